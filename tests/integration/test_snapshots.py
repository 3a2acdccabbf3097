"""A snapshot of beliefs changes nothing but the time that a restart takes."""

import base64
import os
import pickle
import random
import zlib

import pytest

from penchant import Option, Penchant
from penchant.beliefs.learner import Learner
from penchant.stores import people, snapshots

BAGS = [Option(c, kind="bag", attributes={"colour": c, "price": len(c)}) for c in ("red", "olive")]


@pytest.fixture(params=["embedded", "shared"])
def opened(request, home, monkeypatch):
    monkeypatch.setattr(people, "SNAPSHOT_EVERY", 20)
    settings = request.getfixturevalue("shared") if request.param == "shared" else {}
    return lambda: Penchant(home=home, **settings)


@pytest.fixture
def replayed(monkeypatch):
    seen, add = [], Learner.add
    monkeypatch.setattr(Learner, "add", lambda *given: (seen.append(given[1]), add(*given)))
    return seen


def live(agent, user, count):
    rng = random.Random(0)
    for _ in range(count):
        options = rng.choice([BAGS, ["quokka tea", "cola"]])
        agent.picked(user, rng.choice(["Pick one", "Choose"]), options, options[rng.random() < 0.2])


def believed(agent, user):
    return agent.preferences(user), agent.rank(user, "Pick one", BAGS)


def test_a_restart_replays_only_what_came_after(opened, user, replayed):
    with opened() as agent:
        live(agent, user, 45)
        before = believed(agent, user)
    replayed.clear()
    with opened() as agent:
        assert believed(agent, user) == before and before[0]
    assert len(replayed) == 5


def test_evidence_that_arrives_late_makes_it_void(opened, user, replayed):
    with opened() as agent:
        live(agent, user, 25)
        agent.picked(user, "Pick one", BAGS, "olive", at="2020-01-01")
        before = believed(agent, user)
    replayed.clear()
    with opened() as agent:
        assert believed(agent, user) == before
    assert len(replayed) == 26


def test_a_forgotten_taste_does_not_come_back_from_it(opened, user):
    with opened() as agent:
        live(agent, user, 45)
        tea = next(one for one in agent.preferences(user) if one.value == "quokka tea")
        agent.forget(user, tea.id)
        before = believed(agent, user)
    with opened() as agent:
        assert believed(agent, user) == before
        assert tea.id not in [one.id for one in before[0]]


def test_it_loads_nothing_but_beliefs(tmp_path):
    class Maker:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    head = snapshots.dump(Learner(), [], "embedder").rpartition(" ")[0]
    for body in (base64.b64encode(zlib.compress(pickle.dumps(Maker()))).decode(), "damaged"):
        assert snapshots.load(f"{head} {body}", [], "embedder")[1] == 0
    assert not (tmp_path / "made").exists()
