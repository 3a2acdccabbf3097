"""Races, cancellations, forks, and stores that are full or damaged."""

import asyncio
import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from redis import Redis
from servers import redis_at, wait_for
from test_storage import files_holding

from penchant import (
    ConflictError,
    ExpiredError,
    InvalidInputError,
    Option,
    Penchant,
    StoreError,
)
from penchant.stores.database import Database
from penchant.testing import offline_agent

DRINKS = ["coffee", "lemonade", "cola"]


@pytest.fixture(params=["embedded", "redis"])
def store(request, home):
    return request.getfixturevalue("shared") if request.param == "redis" else {"home": home}


@pytest.fixture
def own(store):
    with Penchant(**store) as agent:
        yield agent


@pytest.fixture
def redis(tmp_path):
    """A server of the test's own, to set as it likes."""
    with redis_at(tmp_path) as server, Redis.from_url(server.url) as client:
        client.url = server.url
        yield client


def texts(agent, user="ana"):
    return {one.text: one.id for one in agent.preferences(user)}


def test_words_that_are_published_during_a_forget_are_kept(home):
    said = {f"No thing {n}": {f"thing {n}": "hard_limit"} for n in range(20)}
    with offline_agent(home, said) as agent, ThreadPoolExecutor() as pool:
        for text in said:
            (jazz,) = agent.set_preference("ana", "jazz", stance="liked").new
            forgetting = pool.submit(agent.forget, "ana", jazz.id)
            agent.publish({"type": "statement", "user": "ana", "text": text})
            forgetting.result()
        agent.flush()
        assert len(texts(agent)) == 20


def test_a_write_without_the_lock_is_refused(own):
    with pytest.raises(StoreError, match="lock"):
        asyncio.run(own._services.ledger.add("ana"))


def test_a_restored_question_is_not_the_first_persons(own):
    own.observe("ana", "I never eat pork.")
    turn = own.request("ana", "Breakfast", options=["sausage roll"])
    own.restore(own.export("ana") | {"user": "bo"})
    with pytest.raises(ExpiredError):
        own.answer("bo", turn.id, "Yes")
    own.forget("bo", own.preferences("bo")[0].id)
    assert own.answer("ana", turn.id, "No").status == "blocked"


def test_the_longest_edit_can_be_published(own):
    turn = own.record("ana", "Write", output="A draft")
    own.publish({"type": "feedback", "user": "ana", "turn_id": turn.id, "edited": "字" * 48_000})
    own.flush()
    assert [one.source for one in own.history("ana")] == ["edit"]


def test_a_cancelled_call_holds_no_lock_and_can_be_made_again(own):
    async def run():
        for step in range(40):
            arguments = {"options": DRINKS, "event_id": str(step)}
            call = asyncio.create_task(own.arequest(f"user {step}", "A drink", **arguments))
            await asyncio.sleep(step**2 / 50_000)
            call.cancel()
            await asyncio.wait([call])
            turn = await asyncio.wait_for(own.arequest(f"user {step}", "A drink", **arguments), 5)
            assert (await own.aanswer(f"user {step}", turn.id, "cola")).choice.label == "cola"

    own.request("warm", "A drink", options=DRINKS)
    asyncio.run(run())


def test_a_blocking_call_that_would_wait_for_its_own_loop_is_refused(own):
    async def run():
        call = asyncio.create_task(own.aobserve("ana", "I love jazz."))
        await asyncio.sleep(0)
        with pytest.raises(ConflictError, match="async twin"):
            own.preferences("ana")
        assert own.preferences("bo") == [] and await call

    asyncio.run(run())


@pytest.mark.parametrize("used", [True, False])
def test_a_forked_child_works_and_outlives_its_parents_agent(spawn, store, used):
    settings = {f"PENCHANT_{name.upper()}": str(value) for name, value in store.items()}
    code = f"""
        import os, sys
        if {used}:
            agent.observe("ana", "I love jazz.")
            agent.request("ana", "A drink", options=["tea", "cola"])
        closed, closing = os.pipe()
        if child := os.fork():
            agent.observe("bo", "I love opera.")
            agent.close()
            os.write(closing, b"!")
            sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        turn = agent.request("cy", "A drink", options=["tea", "cola"])
        os.read(closed, 1)
        agent.answer("cy", turn.id, "I'd like the cola")
        agent.publish(dict(type="statement", user="cy", text="I love sushi."))
        agent.flush()
    """
    process = spawn(code, **settings)
    assert process.wait(60) == 0
    with Penchant(**store) as agent:
        assert {*texts(agent, "cy")} == {"prefers cola", "prefers sushi"} and texts(agent, "bo")


def test_a_snapshot_of_an_ordinary_redis_has_nothing_of_the_forgotten(redis, tmp_path):
    redis.config_set("rdbcompression", "no")
    with Penchant(redis_url=redis.url) as agent:
        for user, text in (("bo", "I love jazz."), ("zebedee", "I love quokkas.")):
            event = {"type": "statement", "user": user, "text": text}
            agent.observe(user, text)
            agent.publish(event)
            redis.xadd("penchant:default:events:in", {"event": json.dumps(event)})
            long = {"text": text * 100_000, "type": "statement", "user": user}
            redis.xadd("penchant:default:events:in", {"event": json.dumps(long)})
        agent.flush()
        for user in ("zebedee", "bo"):
            event = {"type": "statement", "user": user, "text": "Hello"}
            redis.xadd("penchant:default:events:in", {"event": json.dumps(event)})
        agent.forget("zebedee")
        wait_for(lambda: files_holding(tmp_path, b"quokka") == [])
        redis.save()
        assert files_holding(tmp_path, b"quokka") == files_holding(tmp_path, b"zebedee") == []
        assert "dump.rdb" in files_holding(tmp_path, b"jazz")
        assert redis.xlen("penchant:default:events:in") == 1


def test_a_full_redis_still_exports_and_forgets(redis):
    with Penchant(redis_url=redis.url) as agent:
        for text in ("I love jazz.", "I love opera."):
            agent.observe("ana", text)
        agent.request("ana", "A drink", options=DRINKS)
    redis.config_set("maxmemory", 1)
    with Penchant(redis_url=redis.url) as agent:
        agent.forget("ana", texts(agent)["prefers jazz"])
        assert [one["text"] for one in agent.export("ana")["evidence"]] == ["I love opera."]
        agent.forget("ana")
    assert redis.keys("*person*") == []


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        (("appendonly", "no"), "appendonly"),
        (("appendfsync", "everysec"), "appendfsync"),
        (("maxmemory", "1gb", "maxmemory-policy", "allkeys-lru"), "maxmemory-policy"),
    ],
)
def test_a_redis_that_can_lose_writes_is_refused(redis, settings, named):
    redis.config_set(*settings)
    with pytest.raises(StoreError, match=f"Set {named} "):
        Penchant(redis_url=redis.url)
    with Penchant(redis_url=redis.url, accept_redis_risk=True) as agent:
        assert agent.preferences("ana") == []


def test_a_forget_that_failed_for_lack_of_room_finishes_when_tried_again(home, monkeypatch):
    def full(_):
        raise sqlite3.OperationalError("database or disk is full")

    with Penchant(home=home) as agent:
        (quokkas,) = agent.observe("ana", "I love quokkas.").new
        with monkeypatch.context() as patch, pytest.raises(StoreError, match="full"):
            patch.setattr(Database, "empty_log", full)
            agent.forget("ana", quokkas.id)
        agent.forget("ana", quokkas.id)
        assert files_holding(home, b"quokka") == []


def test_damage_is_named_and_the_person_can_be_moved_past_it(home):
    with Penchant(home=home) as agent:
        for text in ("I love jazz.", "I love opera."):
            agent.observe("ana", text)
    with closing(sqlite3.connect(home / "ledger.sqlite3")) as db, db:
        db.execute("UPDATE bodies SET text = substr(text, 1, 99) WHERE text LIKE '%opera%'")
    (home / "checkpoints.sqlite3").write_bytes(b"not a database" * 100)
    with Penchant(home=home) as agent:
        with pytest.raises(StoreError, match="damaged"):
            agent.preferences("ana")
        export = agent.export("ana")
        agent.forget("ana")
        agent.restore(export)
        assert len(export["damaged"]) == 1 and [*texts(agent)] == ["prefers jazz"]


def test_input_past_a_bound_is_refused(agent, user):
    nested = []
    for _ in range(5000):
        nested = [nested]
    long = {"id": "a", "at": 1, "source": "statement", "text": "x" * 5_000_000}
    for call in (
        lambda: agent.recall(user, "Music", k=None),
        lambda: agent.recall(user, "Music", context={"where": nested}),
        lambda: agent.restore({"format": 3, "user": user, "evidence": [long], "turns": []}),
        lambda: agent.publish({"type": "feedback", "user": user, "plan": [1] * 1_000_000}),
    ):
        with pytest.raises(InvalidInputError):
            call()
    agent.observe(user, "I love jazz.")
    assert agent.recall(user, "Music", k=10**30)


def test_a_forgotten_limit_is_in_no_question_ending_or_output(home):
    with Penchant(home=home) as agent:
        agent.observe("ana", "I'm allergic to milk and penicillin.")
        assert "penicillin" in agent.request("ana", "A drink", options=["flat white"]).question.text
        agent.observe("ana", "I'm no longer allergic to penicillin.")
        agent.observe("ana", "I'm allergic to penicillin again.")
        agent.record("ana", "Fill in the form", output="Allergies: penicillin")
        agent.forget("ana", texts(agent)["must never have penicillin"])
        assert files_holding(home, b"penicillin") == []
        assert [*texts(agent)] == ["must never have milk"]


@pytest.mark.parametrize(
    ("said", "card"),
    [("I've gone off that", 0), ("I hate coffee now", 0), ("I hate coffee now", 1)],
)
def test_what_was_given_up_stays_given_up(agent, user, said, card):
    turn = agent.answer(user, agent.request(user, "A drink", options=DRINKS).id, "coffee")
    agent.feedback(user, turn.id, f"{said}, lemonade from now on")
    before = texts(agent, user)
    agent.forget(user, before.pop(sorted(before)[card]))
    assert texts(agent, user) == before


def test_forgetting_one_taste_keeps_the_others_that_the_same_clicks_taught(agent, user):
    rows = ("red", "cork"), ("blue", "felt")
    bags = [Option(f"bag {c}", kind="bag", attributes={"colour": c, "cloth": m}) for c, m in rows]
    for _ in range(12):
        agent.picked(user, "A bag", bags, bags[0])
    agent.observe(user, "I love jazz.")
    turn = agent.record(user, "A bag", options=bags, chosen=bags[0])
    agent.feedback(user, turn.id, "I love red and I love cork")
    before = texts(agent, user)
    agent.forget(user, before.pop("prefers red (colour)"))
    assert texts(agent, user) == before and "prefers cork (cloth)" in before


def test_a_taste_that_is_corrected_to_a_requirement_is_one_preference(agent, user):
    (jazz,) = agent.observe(user, "I love jazz.").new
    agent.correct(user, jazz.id, stance="required")
    assert [*texts(agent, user)] == ["must have jazz"]


def test_a_choice_with_many_attribute_names_is_restored(tmp_path):
    options = [
        Option(f"bag {i}", attributes={f"image {i} {j} url": "http://x/y" for j in range(60)})
        for i in range(3)
    ]
    with offline_agent(tmp_path) as agent:
        agent.picked("ana", "A bag", options, "bag 1")
        exported = agent.export("ana")
        assert len(exported["evidence"][0]["occasion"]["roles"]) > 100
        agent.restore(exported | {"user": "bo"})
        assert agent.export("bo")["evidence"] == exported["evidence"]
