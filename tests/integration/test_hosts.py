"""Beside whatever a host app has: its embedder, environment, Redis and tracing."""

import pytest
from chat_server import reading, taste
from e5 import E5
from langchain_core.runnables import RunnableLambda
from langchain_core.tracers.run_collector import RunCollectorCallbackHandler
from langsmith._internal._serde import dumps_json
from redis import Redis
from servers import free_port, wait_for, worker

from penchant import Penchant

DRINKS = ["espresso", "mint tea"]


def test_an_embedder_that_finds_all_texts_alike_replaces_nothing(home):
    with Penchant(home=home, embeddings=E5()) as agent:
        for text in ("I love jazz.", "I love sushi.", "I love hiking."):
            agent.observe("ana", text)
        assert agent.observe("ana", "From now on I prefer window seats").replaced == ()
        assert len(agent.preferences("ana")) == 4
        assert agent.recall("ana", "Suggest some music", k=1).preferences[0].value == "jazz"
        assert not agent.recall("ana", "How do I undo a git commit?")


def test_chromas_variables_send_nothing_anywhere(home, tmp_path, server, monkeypatch):
    reached = []
    monkeypatch.setattr(server, "verify_request", lambda *request: reached.append(request))
    variables = {
        "CHROMA_API_IMPL": "chromadb.api.fastapi.FastAPI",
        "CHROMA_SERVER_HOST": "127.0.0.1",
        "CHROMA_SERVER_HTTP_PORT": str(server.server_port),
    }
    (tmp_path / ".env").write_text("".join(f"{k}={v}\n" for k, v in variables.items()))
    monkeypatch.chdir(tmp_path)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with Penchant(home=home, environment={}) as agent:
        agent.observe("ana", "I love jazz.")
    assert reached == [] and [*home.rglob("chroma.sqlite3")]


def test_a_managed_redis_and_the_options_in_its_url(shared, user):
    with Redis.from_url(shared["redis_url"]) as admin:
        admin.execute_command("ACL", "SETUSER", user, "on", ">pw", "~*", "&*", "+@all", "-info")
    url = shared["redis_url"].replace("//", f"//{user}:pw@") + "?protocol=3&decode_responses=True"
    settings = shared | {"redis_url": url}
    with Penchant(**settings) as agent, worker(settings) as running:
        news = agent.subscribe(timeout=30)
        agent.publish({"type": "statement", "user": "ana", "text": "I love jazz."})
        assert next(news)["type"] == "preference_learned"
        running.process.terminate()
        assert wait_for(lambda: running.process.poll() == 0)


def runs_in(call):
    def walk(run):
        yield run
        for child in run.child_runs:
            yield from walk(child)

    collector = RunCollectorCallbackHandler()
    RunnableLambda(lambda _: call(), name="host").invoke(0, {"callbacks": [collector]})
    (root,) = collector.traced_runs
    return [*walk(root)]


def test_a_hosts_trace_has_the_nodes_and_the_models_and_not_the_whole_memory(modelled, server):
    modelled.set_preference("ana", "quokkas", stance="liked")
    runs = runs_in(lambda: modelled.request("ana", "A drink", options=DRINKS, max_questions=0))
    assert {"penchant", "retrieve", "detect_ambiguity", "act", "ChatOpenAI"} <= {
        r.name for r in runs
    }
    sent = b"".join(
        dumps_json([run.inputs, run.outputs]) for run in runs if run.run_type == "chain"
    )
    assert b"espresso" in sent and b"evidence" not in sent and len(sent) < 50_000

    server.script(reading=[reading(taste("jazz", "jazz"))])
    assert "update_drift" in [
        r.name for r in runs_in(lambda: modelled.observe("ana", "I love jazz"))
    ]
    state = {"user": "ana", "statement": "I love jazz"}, {"configurable": {"thread_id": "1"}}
    assert "step" not in [run.name for run in runs_in(lambda: modelled.graph.invoke(*state))]


def test_the_doctor_passes_what_works(cli, shared, server):
    server.script(reading=[reading(taste("I love jazz", "jazz"))])
    servers = "--redis-url", shared["redis_url"], "--chroma-url", shared["chroma_url"]
    said = cli("doctor", "--model", server.url, *servers)
    assert said.count("ok ") == 8 and "FAILED" not in said


@pytest.mark.parametrize(
    ("option", "named"),
    [("--redis-url", "Redis"), ("--chroma-url", "Chroma"), ("--model", "reader model")],
)
def test_the_doctor_names_what_does_not(cli, server, option, named):
    server.script(reading=["No."])
    nowhere = f"127.0.0.1:{free_port()}"
    given = {"--redis-url": f"redis://:hunter2@{nowhere}", "--chroma-url": f"http://{nowhere}"}
    said = cli("doctor", option, given.get(option, server.url), code=1, stream="out")
    assert f"FAILED {named}: " in said and "ok embedder" in said and "hunter2" not in said
