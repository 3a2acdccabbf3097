"""Batch runs: any agent, the same result at any pace, resuming, failures and the report."""

import gc
import time

import pytest
from distributed import LocalCluster
from hypothesis import given
from hypothesis import strategies as st
from langchain.agents import create_agent
from langchain_core.runnables import RunnableLambda
from langgraph.checkpoint.memory import InMemorySaver

from penchant import InvalidInputError
from penchant.simulators.agents.base import Agent, Move
from penchant.simulators.benchmarks.pahf import Embodied, Shopping
from penchant.simulators.benchmarks.personalens import PersonaLens
from penchant.simulators.benchmarks.style import Style
from penchant.simulators.benchmarks.userbench import UserBench
from penchant.simulators.benchmarks.writing import Writing
from penchant.simulators.harness.episodes import Episode, Tally
from penchant.simulators.harness.jobs import Cast, Job, Pace
from penchant.simulators.harness.runs import Run, simulate
from penchant.simulators.report.page import report
from penchant.testing import ScriptedModel

ROUGH = Embodied(users=3, passes=1, noise=0.1, skip=0.2, change="gradual")
GIVEN = []


def job(benchmark, agent="penchant", model=None, user_model=None, **pace):
    cast = Cast(agent=agent, model=model, user_model=user_model)
    return Job(benchmark=benchmark, cast=cast, pace=Pace(**pace))


def transcripts(folder):
    return sorted(((e.number, e.lines) for e in Run(folder).episodes()), key=lambda one: one[0])


def first_option(messages):
    listed = next((m.text for m in messages if '{"id": "' in m.text), '{"id": "none"')
    return listed.split('{"id": "')[1].split('"')[0]


def curious(messages):
    return (
        "Any colour?" if messages[-1].text.endswith("question to me.") else first_option(messages)
    )


def moody(messages):
    if len(messages[0].text) % 5 == 0:
        raise RuntimeError("<script>alert('out of order')</script>")
    return first_option(messages)


CURIOUS, MOODY = RunnableLambda(curious), RunnableLambda(moody)


def graph(model):
    return create_agent(ScriptedModel(replies=[curious] * 999), checkpointer=InMemorySaver())


class Spy(Agent):
    def __init__(self, model):
        pass

    def __getattribute__(self, name):
        found = super().__getattribute__(name)
        if not callable(found) or name.startswith("_"):
            return found
        return lambda *args, **more: GIVEN.extend([*args, *more.values()]) or found(*args, **more)

    async def request(self, user, ask):
        return Move(choice=ask.options[0])

    async def answer(self, user, text):
        return Move()

    async def hear(self, user, text):
        pass


@pytest.fixture(scope="module")
def plain_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    return folder, simulate(job(ROUGH, concurrency=1), folder)


@pytest.mark.parametrize(
    "benchmark",
    [
        Shopping(users=1),
        Embodied(users=1),
        UserBench(users=2),
        PersonaLens(),
        Writing(users=1),
        Style(users=2),
    ],
    ids=lambda one: one.name,
)
def test_nothing_that_an_agent_is_given_leads_to_a_persona(benchmark):
    GIVEN.clear()
    assert simulate(job(benchmark, f"{__name__}:Spy"))["failed"] == 0
    seen, waiting = {}, list(GIVEN)
    while waiting:
        if id(one := waiting.pop()) not in seen and not isinstance(one, type):
            seen[id(one)] = one
            waiting += gc.get_referents(one)
    modules = {type(one).__module__ for one in seen.values()}
    assert GIVEN and not any(map(callable, seen.values()))
    assert modules <= {"builtins", "penchant.domain.options", "penchant.simulators.agents.base"}


def test_a_seed_gives_one_result_at_any_concurrency(plain_run, tmp_path):
    assert simulate(job(ROUGH, concurrency=3), tmp_path) == plain_run[1]
    assert transcripts(tmp_path) == transcripts(plain_run[0])
    assert not (tmp_path / "default-home").exists()


def test_and_on_a_cluster_of_two_workers(plain_run):
    local = {"host": "127.0.0.1", "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(n_workers=2, memory_limit=None, **local) as cluster:
        assert simulate(job(ROUGH, scheduler=cluster.scheduler_address)) == plain_run[1]


def test_an_interrupted_run_resumes(plain_run, tmp_path):
    def interrupt(done, total):
        if done == 1:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        simulate(job(ROUGH, concurrency=2), tmp_path, interrupt)
    with (tmp_path / "transcripts.jsonl").open("a") as file:
        file.write('{"person": "torn')
    seen = []
    assert simulate(job(ROUGH), tmp_path, lambda done, _: seen.append(done)) == plain_run[1]
    assert seen[0] >= 1 and transcripts(tmp_path) == transcripts(plain_run[0])
    with pytest.raises(InvalidInputError, match="another agent"):
        simulate(job(ROUGH, "no-memory"), tmp_path)


@pytest.mark.parametrize("name", ["CURIOUS", "graph"])
def test_any_runnable_can_play(name, tmp_path):
    scores = simulate(job(Shopping(users=1, passes=1), f"{__name__}:{name}"), tmp_path)
    speakers = [speaker for speaker, _ in next(Run(tmp_path).episodes()).lines]
    assert scores["failed"] == 0 < scores["success"]["2"] < 0.6
    assert speakers == ["person", "on offer", "agent", "person", "agent", "person"]


def test_the_papers_agent_keeps_notes_and_a_model_can_play_the_people(server, tmp_path):
    def reply(body):
        task, *_, last = (message["content"] for message in body["messages"])
        canned = {
            "Does the": "yes",
            "Write one": "Likes tea.",
            "Merge": "Loves tea.",
            "Sum up": last,
        }
        canned["You play"] = "In my own words."
        return (
            next((canned[one] for one in canned if task.startswith(one)), None)
            or last.split('"')[3]
        )

    server.script(text=[reply])
    scores = simulate(job(Embodied(users=1, passes=1), "notes", server.url, server.url), tmp_path)
    usage = scores["usage"]
    assert usage["agent_calls"] + usage["user_calls"] == server.calls
    assert (scores["errors"], usage["agent_tokens"]) == ([], 10 * usage["agent_calls"])
    assert server.prompt("text")[0].count(" tea.") == 1 and "Loves" in server.prompt("text")[0]
    assert next(Run(tmp_path).episodes()).lines[-1] == ("person", "In my own words.")


def test_calls_are_held_to_the_rate(server):
    started = time.monotonic()
    simulate(job(PersonaLens(tasks=0), "notes", server.url, rate=25))
    assert server.calls / (time.monotonic() - started) < 25 < server.calls


def test_failures_are_counted_and_the_report_shows_them_as_text(plain_run, tmp_path, browser):
    scores = simulate(job(ROUGH, f"{__name__}:MOODY"), tmp_path / "moody")
    assert 0 < scores["failed"] < scores["episodes"] == plain_run[1]["episodes"]
    (page_file := tmp_path / "report.html").write_text(
        report([plain_run[0], tmp_path / "moody"]), "utf-8"
    )
    page, fetched = browser.new_page(), []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(page_file.as_uri())
    assert [url for url in fetched if not url.startswith("data:")] == [page_file.as_uri()]
    assert page.locator("svg").count() == 2
    assert f"{scores['failed']} of {scores['episodes']}" in page.inner_text(".legend")
    assert "<script>alert('out of order')" in page.text_content("article.failed")
    assert page.locator("script").count() == 1


@given(st.lists(st.floats(0, 1), min_size=1), st.randoms())
def test_a_tally_does_not_depend_on_order(values, rng):
    tallies = Tally(), Tally()
    for tally, order in zip(tallies, (values, rng.sample(values, len(values))), strict=True):
        for value in order:
            tally.add(Episode(person="", measures={"success": value}))
    assert (
        tallies[0].total("success")
        == tallies[1].total("success")
        == pytest.approx(sum(values), abs=1e-6)
    )


def test_calibration_error_by_hand():
    tally = Tally()
    for confidence, right in [(0.95, 1), (0.95, 0), (0.25, 0), (0.25, 1)]:
        tally.add(Episode(person="", confidence=confidence, measures={"success": right}))
    assert tally.calibration_error() == pytest.approx((0.45 + 0.25) / 2)
