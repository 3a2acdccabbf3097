"""Each sentence is stored once, and lasts as long as the records that point at it."""

import asyncio
import sqlite3
import time
from contextlib import closing
from dataclasses import replace

import pytest
from redis import Redis

from penchant import Penchant, StoreError
from penchant.domain.evidence import Evidence, Occasion
from penchant.domain.turns import TurnRecord

LATER = time.time() + 24 * 3600
SAID = "I am badly allergic to peanuts"


@pytest.fixture(params=["embedded", "shared"])
def store(request, home):
    return {"home": home} | (request.getfixturevalue("shared") if request.param == "shared" else {})


@pytest.fixture
def agent(store):
    with Penchant(**store) as opened:
        yield opened


def copies(store, sentence):
    """In the ledger and the events. A paused question also has a checkpoint, until its answer."""
    if "redis_url" not in store:
        with closing(sqlite3.connect(store["home"] / "ledger.sqlite3")) as db:
            return str(db.execute("SELECT text FROM bodies").fetchall()).count(sentence)
    with Redis.from_url(store["redis_url"]) as redis:
        readers = {b"hash": redis.hvals, b"list": lambda key: redis.lrange(key, 0, -1)}
        keys = redis.keys(f"penchant:{store['namespace']}:person:*")
        return str([readers.get(redis.type(key), str)(key) for key in keys]).count(sentence)


def write(agent, *, now, evidence=(), turns=()):
    async def run():
        ledger = agent._services.ledger
        async with ledger.lock("ana"):
            await ledger.add("ana", evidence, turns)
        await ledger.expire_turns(LATER + now)

    asyncio.run(run())


def turn(name, request, expires):
    occasion = Occasion(request=request, options=())
    expires = expires and LATER + expires
    return TurnRecord(id=name, at=1.0, occasion=occasion, status="done", expires=expires)


def test_a_request_its_evidence_and_a_question_share_one_copy(agent, store):
    agent.request("ana", f"{SAID}. A snack, please.", options=["apple", "pear"], max_questions=0)
    paused = agent.request("ana", "Some dinner", options=["pad thai"])
    assert SAID in paused.question.text and agent.turn("ana", paused.id) == paused
    assert copies(store, SAID) == 1
    agent.forget("ana", agent.preferences("ana")[0].id)
    assert copies(store, SAID) == 0


@pytest.mark.parametrize("order", [1, -1])
def test_a_sentence_goes_with_the_last_record_that_points_at_it(agent, store, order):
    turns = [turn("a", "Say it. Keep it.", 10.0), turn("b", "Say it.", 20.0)]
    for one in [*turns, turn("c", "Keep it.", None)][::order]:
        write(agent, now=5.0, turns=[one])
    write(agent, now=15.0)
    assert agent.turn("ana", "b").request == "Say it."
    write(agent, now=25.0)
    assert copies(store, "Say it") == 0 and agent.turn("ana", "c").request == "Keep it."


def test_a_record_that_is_refused_as_a_repeat_leaves_no_sentence(agent, store):
    first = Evidence(id="1", at=1.0, source="statement", text="The first words")
    write(agent, now=1.0, evidence=[first], turns=[turn("a", "The first words", None)])
    write(agent, now=1.0, evidence=[replace(first, text=SAID)], turns=[turn("a", SAID, None)])
    assert copies(store, SAID) == 0


def test_a_lost_sentence_is_named_as_damage(home):
    with Penchant(home=home) as agent:
        agent.observe("ana", SAID)
    with closing(sqlite3.connect(home / "ledger.sqlite3")) as db, db:
        db.execute("DELETE FROM words")
    with Penchant(home=home) as agent, pytest.raises(StoreError, match="damaged"):
        agent.preferences("ana")
