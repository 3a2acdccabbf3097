"""`agent.graph` by itself, inside a host's graph, and served for Studio."""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import TypedDict

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command
from langgraph_sdk import get_sync_client
from servers import ROOT, free_port, wait_for

from penchant import ExpiredError, InvalidInputError, Option, Penchant

DRINK = {"request": "A drink", "options": ["tea", "cola"]}


class HostState(TypedDict, total=False):
    user: str
    request: str
    options: list
    turn: dict


def thread(name):
    return {"configurable": {"thread_id": name}}


def host_of(agent, saver=None):
    builder = StateGraph(HostState).add_node("penchant", agent.graph).add_edge(START, "penchant")
    return builder.compile(saver or InMemorySaver())


def test_one_thread_takes_a_request_feedback_and_a_statement(agent, user):
    def run(**given):
        return agent.graph.invoke({"user": user, **given}, thread(user))

    assert run(**DRINK)["turn"]["status"] == "asking"
    turn = agent.graph.invoke(Command(resume="tea"), thread(user))["turn"]
    assert turn["choice"]["label"] == "tea"
    taught = run(feedback={"turn_id": turn["id"], "text": "I've gone off tea, cola from now on"})
    assert (taught["turn"], taught["learned"]["effect"]) == (None, "changed")
    assert run(statement="I love jazz.")["learned"]["effect"] == "new"
    options = [Option("tea"), {"label": "cola"}]
    assert run(request="A drink", options=options)["turn"]["choice"]["label"] == "cola"


def test_what_it_streams_is_json(agent, user):
    given = {"user": user, "max_questions": 0, **DRINK}
    updates = list(agent.graph.stream(given, thread(user), stream_mode="updates"))
    assert [next(iter(one)) for one in updates] == ["retrieve", "detect_ambiguity", "act", "judge"]
    assert json.loads(json.dumps(updates))[-1]["judge"]["turn"]["status"] == "done"


@pytest.mark.parametrize(
    "given",
    [
        DRINK,
        {"user": "a"},
        {"user": "a", "statement": "Hi", **DRINK},
        {"user": "a", **DRINK, "options": 3},
    ],
)
def test_bad_input_is_named(agent, user, given):
    with pytest.raises(InvalidInputError):
        agent.graph.invoke(given, thread(user))


def test_as_an_async_subgraph_it_pauses_the_host(agent, user):
    async def talk():
        host = host_of(agent)
        paused = await host.ainvoke({"user": user, **DRINK}, thread("1"))
        assert paused["__interrupt__"][0].value["choices"] == ["tea", "cola"]
        return await host.ainvoke(Command(resume="cola"), thread("1"))

    assert asyncio.run(talk())["turn"]["because"] == ("cola",)
    assert len(agent.history(user)) == 1


def test_forget_ends_the_question_and_leaves_the_hosts_thread(home):
    saver = InMemorySaver()
    with Penchant(home=home, checkpointer=saver) as agent:
        host = host_of(agent, saver)
        host.invoke({"user": "ana", **DRINK}, thread("1"))
        agent.forget("ana")
        assert "1" in saver.storage
        with pytest.raises(ExpiredError):
            host.invoke(Command(resume="cola"), thread("1"))
        assert agent.history("ana") == []


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("studio"), free_port()
    (folder / "langgraph.json").write_text((ROOT / "langgraph.json").read_text())
    quiet = {"LANGGRAPH_NO_VERSION_CHECK": "true", "LANGGRAPH_CLI_NO_ANALYTICS": "1"}
    command = [Path(sys.executable).with_name("langgraph"), "dev", "--no-browser", "--no-reload"]
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(
            [*command, "--host", "127.0.0.1", "--port", str(port)],
            cwd=folder,
            env=os.environ | quiet | {"PENCHANT_HOME": str(folder / "home")},
            stdout=log,
            stderr=log,
        ) as process,
    ):
        try:
            client = get_sync_client(url=f"http://127.0.0.1:{port}", api_key=None)
            wait_for(client.assistants.search, seconds=90)
            yield client
        finally:
            process.kill()


def test_studio_shows_a_form_and_why_it_asks(studio):
    (loop,) = studio.assistants.search(graph_id="loop")
    schemas = studio.assistants.get_schemas(loop["assistant_id"])
    assert schemas["input_schema"]["required"] == ["user"]
    assert {"beliefs", "ambiguity", "why"} <= schemas["state_schema"]["properties"].keys()
    assert len(studio.assistants.get_graph(loop["assistant_id"])["nodes"]) == 8

    one = studio.threads.create()["thread_id"]
    studio.runs.wait(one, "loop", input={"user": "ana", "statement": "I'm allergic to peanuts."})
    studio.runs.wait(one, "loop", input={"user": "ana", **DRINK})
    state = studio.threads.get_state(one)
    assert state["next"] == ["clarify"]
    assert state["values"]["beliefs"][0]["text"] == "must never have peanuts"
    assert 0.3 < state["values"]["ambiguity"] < 0.7
    assert "which option" in state["values"]["why"]
    done = studio.runs.wait(one, "loop", command={"resume": "Cola, please"})
    assert done["turn"]["choice"]["label"] == "cola"


def test_studio_runs_a_simulated_person(studio):
    one = studio.threads.create()["thread_id"]
    result = studio.runs.wait(one, "simulation", input={"tasks": 4})
    assert len(result["right"]) == 4
    assert len(result["messages"]) > 12
    assert result["beliefs"]
