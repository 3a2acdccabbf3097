"""One contract for the embedded and the shared back ends."""

import asyncio
import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest
from chat_server import Reply
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from penchant import (
    ConflictError,
    ExpiredError,
    InvalidInputError,
    ModelError,
    NotFoundError,
    Penchant,
)

DRINKS = ["espresso", "mint tea", "cola"]


@pytest.fixture(params=["embedded", "shared", "redis alone", "chroma alone"])
def store(request, home):
    if request.param == "embedded":
        return {"home": home}
    shared = request.getfixturevalue("shared") | {"home": home}
    return shared | {"redis alone": {"chroma_url": None}, "chroma alone": {"redis_url": None}}.get(
        request.param, {}
    )


@pytest.fixture
def another(store):
    with ExitStack() as opened:
        yield lambda **more: opened.enter_context(Penchant(**store | more))


def values(agent, user="ana"):
    return [one.text for one in agent.preferences(user)]


def statement(text, user="ana", **more):
    return {"type": "statement", "user": user, "text": text, **more}


def test_a_turn_moves_between_workers(another):
    first, second = another(), another()
    turn = first.request("ana", "A drink", options=DRINKS, event_id="1")
    assert second.request("ana", "A drink", options=DRINKS, event_id="1") == turn
    assert second.answer("ana", turn.id, "cola").choice.label == "cola"
    first.feedback("ana", turn.id, "I've gone off cola, mint tea from now on")
    assert (
        second.say("ana", "Get me a drink", conversation="c", options=DRINKS).choice.label
        == "mint tea"
    )
    assert first.say("ana", "No, I wanted the espresso", conversation="c").intent == "feedback"
    assert first.history("ana") == another().history("ana")


def test_two_answers_at_once_are_one_action(another):
    asker, *others = another(), another(), another()
    feeds = [one.subscribe(timeout=0) for one in others]
    turn = asker.request("ana", "A drink", options=DRINKS)

    def answer(agent, text):
        with suppress(ConflictError):
            return agent.answer("ana", turn.id, text).choice.label

    with ThreadPoolExecutor() as pool:
        (winner,) = filter(None, pool.map(answer, others, ["cola", "espresso"]))
    assert [one.quote for one in asker.history("ana")] == [winner]
    actions = {
        e["cursor"]: e["choice"] for feed in feeds for e in feed if e["type"] == "action_taken"
    }
    assert list(actions.values()) == [winner]


def test_nothing_crosses_between_people_or_namespaces(another, store):
    base = store.get("namespace", "app")
    places = [
        (base + end, user) for end in ("", ":person", "*") for user in ("a", "a:b", "a*", "José")
    ]
    agents = {name: another(namespace=name) for name, _ in places[::4]}
    feed = agents[base].subscribe(timeout=0)
    for number, (name, user) in enumerate(places):
        agents[name].set_preference(user, f"thing {number}", stance="liked")
    agents[base + "*"].publish(statement("I love jazz.", "a*"))
    agents[base].flush()
    agents[base + "*"].forget("a*")
    for number, (name, user) in enumerate(places):
        kept = [] if (name, user) == (base + "*", "a*") else [f"likes thing {number}"]
        assert values(agents[name], user) == kept
    assert len(list(feed)) == 4


def test_a_person_moves_to_the_other_back_end_and_back(another, tmp_path):
    with Penchant(home=tmp_path / "from") as source, Penchant(home=tmp_path / "to") as target:
        source.answer("ana", source.request("ana", "A drink", options=DRINKS).id, "cola")
        source.observe("ana", 'I love "jazz" \\ 爵士 🎷.')
        agent = another()
        for _ in range(2):
            agent.restore(source.export("ana"))
        target.restore(json.loads(json.dumps(agent.export("ana"))))
        assert target.export("ana") == source.export("ana")
        assert agent.preferences("ana") == source.preferences("ana")


def test_forget_is_a_fence(another):
    agent, warm = another(), another()
    for user in ("ana", "bo"):
        agent.observe(user, "I love jazz.")
    paused = agent.request("ana", "A drink", options=DRINKS)
    assert values(warm) == ["prefers jazz"]
    for _ in range(20):
        agent.publish(statement("I love parcels labelled QUOKKA-551."))
    agent.forget("ana")
    warm.flush()
    assert warm.export("ana") == {"format": 3, "user": "ana", "evidence": [], "turns": []}
    assert (values(warm), values(warm, "bo")) == ([], ["prefers jazz"])
    assert {event["user"] for event in agent.subscribe(after="0-0", timeout=0)} == {"bo"}
    with pytest.raises(NotFoundError):
        warm.answer("ana", paused.id, "cola")


def test_one_preference_is_corrected_and_one_erased(another):
    agent, other = another(), another()
    agent.observe("ana", "I'm allergic to peanuts.")
    agent.observe("ana", "I love jazz.")
    paused = agent.request("ana", "A drink", options=DRINKS)
    limit, jazz = other.preferences("ana")
    assert agent.correct("ana", limit.id, stance="liked").replaced[0].id == limit.id
    agent.forget("ana", jazz.id)
    assert values(other) == ["likes peanuts"]
    assert "jazz" not in json.dumps([other.export("ana"), *agent.subscribe(after="0-0", timeout=0)])
    assert other.answer("ana", paused.id, "cola").status == "done"


def test_a_question_expires(another, days_pass):
    agent = another()
    turn = agent.request("ana", "A drink", options=DRINKS)
    days_pass(8)
    with pytest.raises(ExpiredError):
        agent.answer("ana", turn.id, "cola")
    agent.request("bo", "A drink", options=DRINKS)
    assert agent.graph.get_state({"configurable": {"thread_id": turn.id}}).next == ()


def test_kept_words_are_read_by_another_worker(another, server):
    server.script(reading=[Reply(status=401)])
    with pytest.raises(ModelError):
        another(model=server.url).observe("ana", "I love jazz.")
    other = another()
    assert other.recall("ana", "Music").unread == ("I love jazz.",)
    other.flush()
    assert values(other) == ["prefers jazz"]


def test_events_out(another):
    agent = another()
    agent.observe("ana", "I love jazz.")
    feed, everyone = agent.subscribe("ana", timeout=0), agent.subscribe(timeout=0)
    turn = agent.answer("ana", agent.request("ana", "A drink", options=DRINKS).id, "cola")
    agent.observe("bo", "I love jazz.")
    text = "I've gone off cola, mint tea from now on"
    agent.publish({"type": "feedback", "user": "ana", "turn_id": turn.id, "text": text})
    agent.flush()
    events = list(feed)
    sorts = ["question_asked", "preference_learned", "action_taken", "preference_changed"]
    assert [event["type"] for event in events] == sorts
    assert json.loads(json.dumps(events)) == events
    assert len(list(everyone)) == 5

    async def resume():
        return [e async for e in agent.asubscribe("ana", after=events[1]["cursor"], timeout=0.1)]

    assert asyncio.run(resume()) == events[2:]


SAID = ["I love jazz.", "I hate jazz.", "I love tea.", "I've gone off tea.", "It is raining."]


@settings(max_examples=6, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.sampled_from(SAID), st.integers(1, 4)), max_size=6), st.data())
def test_any_order_and_any_repeats_give_the_same_beliefs(another, said, data):
    agent, user, now = another(), str(data.draw(st.uuids())), time.time()
    events = [statement(t, user, id=str(n), at=now - age) for n, (t, age) in enumerate(said)]
    outcomes = []
    for order in (events, data.draw(st.permutations(events + events[:2]))):
        agent.forget(user)
        for event in order:
            agent.publish(event)
            agent.flush()
        outcomes.append((agent.preferences(user), agent.history(user)))
    assert outcomes[0] == outcomes[1]


@pytest.mark.parametrize(
    ("event", "error"),
    [
        ("text", InvalidInputError),
        (statement(""), InvalidInputError),
        (statement("Hi", version=2), InvalidInputError),
        (statement("Hi", at="2999-01-01T00:00:00Z"), InvalidInputError),
        (statement("Hi", at="2020-01-01T00:00:00"), InvalidInputError),
        (statement("Hi", txt="a slip"), InvalidInputError),
        ({"type": "feedback", "user": "ana", "turn_id": "none", "accepted": True}, NotFoundError),
    ],
)
def test_a_bad_event_is_refused(agent, event, error):
    with pytest.raises(error):
        agent.publish(event)
