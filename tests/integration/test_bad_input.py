"""Bad input gets a clear error and loses nothing."""

import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from penchant import (
    ConflictError,
    FormatError,
    InvalidInputError,
    NotFoundError,
    Option,
    Penchant,
    StoreError,
)

TWO = ["tea", "coffee"]
CALLS = {
    "user id is empty": lambda a, u, t: a.observe(" ", "I love tea."),
    "user id must be a string": lambda a, u, t: a.preferences(None),
    "user id has 300": lambda a, u, t: a.forget("u" * 300),
    "statement is empty": lambda a, u, t: a.observe(u, ""),
    "limit is 10,000": lambda a, u, t: a.observe(u, "I love tea. " * 1000),
    "not valid Unicode": lambda a, u, t: a.say(u, "I love \ud800"),
    "needs options": lambda a, u, t: a.request(u, "A drink"),
    "options is empty": lambda a, u, t: a.request(u, "A drink", options=[]),
    "list of strings": lambda a, u, t: a.request(u, "A drink", options="tea"),
    "duplicate": lambda a, u, t: a.request(u, "A drink", options=["tea", Option("chai", id="tea")]),
    "label is empty": lambda a, u, t: a.request(u, "A drink", options=["tea", ""]),
    "over 10,000 options": lambda a, u, t: a.request(u, "A drink", options=map(str, range(10**9))),
    "finite number": lambda a, u, t: Option("tea", attributes={"price": float("nan")}),
    "flat list": lambda a, u, t: Option("tea", attributes={"sizes": [[1]]}),
    "max_questions": lambda a, u, t: a.request(u, "A drink", options=TWO, max_questions=-1),
    "feedback is empty": lambda a, u, t: a.feedback(u, t),
    "True or False": lambda a, u, t: a.feedback(u, t, accepted="no"),
    "stance must be one of": lambda a, u, t: a.set_preference(u, "tea", stance="meh"),
    "needs a number": lambda a, u, t: a.set_preference(u, "tea", stance="at_most"),
    "impossible time": lambda a, u, t: a.restore(
        a.export(u) | {"evidence": [{"id": "a", "at": 1e300, "source": "statement"}]}
    ),
    "no format version": lambda a, u, t: a.restore({"user": u}),
    "damaged at evidence.1": lambda a, u, t: a.restore(
        {
            "format": 1,
            "user": u,
            "turns": [],
            "evidence": [{"id": "a", "at": 1, "source": "statement"}, {}],
        }
    ),
}


@pytest.mark.parametrize("message", CALLS)
def test_invalid_input(agent, user, message):
    turn = agent.request(user, "A drink", options=TWO, max_questions=0)
    before = agent.export(user)
    with pytest.raises(InvalidInputError, match=message):
        CALLS[message](agent, user, turn.id)
    assert agent.export(user) == before


def test_unknown_ids(agent, user):
    paused = agent.request(user, "A drink", options=TWO)
    with pytest.raises(NotFoundError, match="no turn"):
        agent.turn(user, "nonesuch")
    with pytest.raises(NotFoundError, match="no such question"):
        agent.answer(user, paused.id, "tea", question_id="nonesuch")
    with pytest.raises(ConflictError, match="waiting"):
        agent.feedback(user, paused.id, accepted=True)
    agent.answer(user, paused.id, "tea")
    with pytest.raises(NotFoundError, match="no option"):
        agent.feedback(user, paused.id, preferred="juice")


def test_a_newer_export_is_refused(agent, user):
    with pytest.raises(FormatError, match="Upgrade"):
        agent.restore({"format": 99, "user": user})


def test_a_home_that_cannot_be_used(home):
    home.write_text("a file")
    with pytest.raises(StoreError, match="home folder"):
        Penchant(home=home)


def test_a_closed_agent_says_so(home):
    with Penchant(home=home) as agent:
        pass
    with pytest.raises(StoreError, match="closed"):
        agent.preferences("ana")


def test_a_failed_download_is_named_and_loses_nothing(home, spawn, tmp_path):
    with Penchant(home=home) as agent:
        turn = agent.request("ana", "A drink", options=TWO)
    code = f"""
        try:
            agent.answer("ana", {turn.id!r}, "The tea, please")
        except ModelError as error:
            print(error)
    """
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{hub.server_port}"
        failing = spawn(
            code, HF_HOME=str(tmp_path), HF_HUB_CACHE=str(tmp_path), HF_ENDPOINT=address
        )
        assert "Could not download" in failing.communicate()[0]
        hub.shutdown()
    with Penchant(home=home) as agent:
        assert agent.answer("ana", turn.id, "The coffee, please").choice.label == "coffee"


def test_nothing_goes_out_once_the_models_are_cached(agent, user, spawn):
    agent.observe(user, "I love tea.")
    process = spawn("""
        import os, sys
        reached = []
        outward = ("socket.connect", "socket.getaddrinfo")
        sys.addaudithook(lambda event, _: event in outward and reached.append(event))
        agent.observe("ana", "I love tea.")
        agent.request("ana", "A drink", options=["tea", "coffee"])
        agent.close()
        print(reached, os.environ["ORT_DISABLE_TELEMETRY"])
    """)
    assert process.communicate()[0] == "[] 1\n"
