"""The benchmarks measure what they say, and the agent does well on small runs of them."""

import asyncio
import shutil
from dataclasses import replace
from string import Formatter

import pytest

from penchant import Penchant
from penchant.simulators.generator import generate_people
from penchant.simulators.pahf_files import read_people
from penchant.simulators.people import Task, best_for, data_file
from penchant.simulators.protocol import Episode, simulate
from penchant.simulators.scores import calibration_error, score
from penchant.simulators.settings import Agent, Benchmark, Change, Settings

SHOPPING = Settings(benchmark=Benchmark.SHOPPING, users=1)
EMBODIED = Settings(benchmark=Benchmark.EMBODIED, users=2)


def run(settings, data=None):
    people = read_people(data, settings) if data else generate_people(settings)
    return asyncio.run(simulate(people, settings))


def test_both_channels_beat_each_alone_and_no_memory():
    runs = {agent: score(run(replace(EMBODIED, agent=agent))) for agent in Agent}
    errors = {agent: sum(scores["cumulative_error"].values()) for agent, scores in runs.items()}
    both = errors.pop(Agent.PAHF)
    assert both < min(errors.values())
    assert min(runs[Agent.PAHF]["success"].values()) > 0.8
    assert max(runs[Agent.NO_MEMORY]["success"].values()) < 0.55


def test_a_seed_gives_one_result_even_with_noise_and_gradual_change():
    rough = replace(EMBODIED, noise=0.1, skip=0.2, change=Change.GRADUAL)
    first = run(rough)
    assert first == run(rough)
    assert score(first)["success"]["4"] > 0.7
    assert 0.1 < sum(e.feedback is None for e in first if e.phase == 1) / (3 * 36) < 0.3


def test_wrong_feedback_is_wrong_and_a_gradual_change_is_gradual():
    (liar,) = generate_people(replace(SHOPPING, noise=1.0))
    thanks = {*data_file("held_out.json")["thanks"], *data_file("held_out.json")["thanks_none"]}
    for task in liar.phases[0]:
        right = next((option for option in task.options if option.id in task.right), None)
        assert liar.react(task, right) not in thanks or len(task.right) == 4

    (slow,) = generate_people(replace(SHOPPING, change=Change.GRADUAL))
    shares = []
    for slow.progress in (-1, 0.33, 0.67):
        shares.append(sum(map(slow.has_changed, slow.persona)) / len(slow.persona))
    assert 0 == shares[0] < shares[1] < shares[2] == 1


def test_the_agent_gets_only_requests_options_and_sentences(monkeypatch):
    seen = []
    for name in ("arequest", "aanswer", "afeedback"):
        method = getattr(Penchant, name)

        async def spy(self, *args, _call=method, **more):
            seen.append((args, set(more)))
            return await _call(self, *args, **more)

        monkeypatch.setattr(Penchant, name, spy)
    episodes = run(replace(SHOPPING, passes=1))
    assert all(isinstance(argument, str) for args, _ in seen for argument in args)
    assert set().union(*(names for _, names in seen)) == {"options", "allow_none", "max_questions"}
    assert not any(e.question or e.feedback for e in episodes if e.phase in (2, 4))


def test_the_two_sets_of_wordings_say_the_same_things_differently():
    practice, held_out = data_file("practice.json"), data_file("held_out.json")
    assert practice.keys() == held_out.keys()
    for meaning in practice:
        assert not set(practice[meaning]) & set(held_out[meaning])
        fields = [
            {f for _, f, _, _ in Formatter().parse(t) if f}
            for t in practice[meaning] + held_out[meaning]
        ]
        assert len({frozenset(names - {"y"}) for names in fields}) == 1


def test_calibration_error_by_hand():
    task = Task(request="", options=(), right=frozenset())
    rated = [(0.95, True), (0.95, False), (0.25, False), (0.25, True)]
    episodes = [
        Episode(person="", phase=1, lap=1, task=task, confidence=c, correct=ok) for c, ok in rated
    ]
    assert calibration_error(episodes) == pytest.approx((0.45 + 0.25) / 2)


def test_pahfs_shopping_files_agree_with_the_rule(outside_data):
    people = read_people(outside_data("data/pahf"), replace(SHOPPING, users=None))
    assert [sum(len(person.phases[n]) for person in people) for n in range(4)] == [900] * 4
    for person in people:
        for progress, tasks in zip((-1, -1, 0, 1), person.phases, strict=True):
            person.progress = progress
            assert all(task.right <= best_for(person.persona, task.options) for task in tasks)


def test_pahfs_repository_layout(outside_data, tmp_path):
    data = outside_data("data/pahf")
    shutil.copytree(data / "embodied", tmp_path / "data" / "embodied" / "scenarios")
    (first, _), (same, _) = read_people(data, EMBODIED), read_people(tmp_path, EMBODIED)
    assert first.phases == same.phases


@pytest.mark.parametrize("settings", [SHOPPING, EMBODIED], ids=["shopping", "embodied"])
def test_a_sample_of_pahf(outside_data, settings):
    success = score(run(settings, outside_data("data/pahf")))["success"]
    assert min(success["2"], success["4"]) > 0.85
