"""What only Redis and a Chroma server can go through."""

import asyncio
import json
import shutil
import signal
import time
from contextlib import closing

import chromadb
import pytest
from langgraph.checkpoint.base import empty_checkpoint
from langgraph.checkpoint.conformance import checkpointer_test, validate
from redis import Redis
from servers import chroma_at, free_port, redis_at, wait_for, worker

from benchmarks.workers import trial
from penchant import FormatError, Penchant, StoreError
from penchant.stores.redis.checkpoints import RedisCheckpoints
from penchant.stores.redis.space import RedisSpace

DRINKS = ["espresso", "mint tea", "cola"]


@pytest.fixture
def redis(shared):
    with Redis.from_url(shared["redis_url"]) as client:
        yield client


def stream(settings, name):
    return f"penchant:{settings['namespace']}:events:{name}"


def owners(url):
    """The keys of the people who have vectors on the server."""
    pages = (one.get() for one in chromadb.HttpClient(url).list_collections())
    return {about["person"] for page in pages for about in page["metadatas"]}


def key_of(agent, user):
    return asyncio.run(agent._services.ledger.key(user))


def drink(agent, user="ana"):
    return agent.request(user, "A drink", options=DRINKS, max_questions=0).choice.label


def test_the_checkpointer_conforms(shared):
    @checkpointer_test(name="RedisCheckpoints")
    async def saver():
        with closing(RedisSpace(shared["redis_url"], shared["namespace"])) as space:
            yield RedisCheckpoints(space)

    report = asyncio.run(validate(saver))
    assert report.passed_all_base(), report.to_dict()


def test_a_delete_takes_its_own_thread_whole_and_no_other(shared, redis):
    saver = RedisCheckpoints(RedisSpace(shared["redis_url"], shared["namespace"]))
    threads = ["b*", "user:1", "user", "[ab]ob", "bob", "user:1:x"]
    for thread in threads:
        config = {"configurable": {"thread_id": thread, "checkpoint_ns": "a:b"}}
        saver.put_writes(saver.put(config, empty_checkpoint(), {}, {}), [("x", 1)], "task")
    while threads:
        saver.delete_thread(threads.pop(0))
        assert {s.config["configurable"]["thread_id"] for s in saver.list(None)} == set(threads)
    assert redis.keys(f"penchant:{shared['namespace']}:*") == []


def test_forget_leaves_nothing_in_redis_or_chroma(shared, redis, home):
    gone = "zébedee"
    redis.config_set("rdbcompression", "no")
    with Penchant(home=home, **shared) as agent:
        agent.observe("bo", "I love jazz.")
        agent.observe(gone, "I love parcels labelled QUOKKA-551.")
        agent.request(gone, "A QUOKKA notebook", options=["lined", "dotted"])
        redis.xadd(stream(shared, "in"), {"event": f'{{"user": "{gone}", "text": "QUOKKA'})
        agent.flush()
        assert redis.xlen(stream(shared, "dead")) == 1
        for user in (gone, "bo"):
            agent.publish({"type": "statement", "user": user, "text": f"I am {user}"})
        keys = key_of(agent, gone), key_of(agent, "bo")
        wait_for(lambda: set(keys) <= owners(shared["chroma_url"]))
        agent.forget(gone)
    held = b"".join(
        key + redis.dump(key) for key in redis.keys(f"penchant:{shared['namespace']}:*")
    )
    assert [word for word in (b"QUOKKA", b"bedee", b"jazz", b"I am bo") if word in held] == [
        b"jazz",
        b"I am bo",
    ]
    assert set(keys) & owners(shared["chroma_url"]) == {keys[1]}
    assert not home.exists()


def test_a_worker_takes_plain_json_reclaims_and_buries(shared, redis):
    def send(event):
        redis.xadd(
            stream(shared, "in"),
            {"event": event if isinstance(event, bytes) else json.dumps(event)},
        )

    said = {"version": 1, "type": "statement", "user": "ana"}
    send(said | {"id": "1", "text": "I love jazz."})
    redis.xgroup_create(stream(shared, "in"), "workers", "0")
    assert redis.xreadgroup("workers", "dead worker", {stream(shared, "in"): ">"})
    for bad in (b"\xff{", [1], said | {"version": 7}, said | {"type": "feedback", "turn_id": "x"}):
        send(bad)
    redis.xadd(stream(shared, "in"), {"__data__": b"\xff"})
    send(said | {"text": "I love tea."})
    with Penchant(**shared) as agent, worker(shared) as running:
        wait_for(lambda: redis.xlen(stream(shared, "in")) == 0)
        wait_for(lambda: len(agent.preferences("ana")) == 2)
        reasons = [fields[b"reason"] for _, fields in redis.xrange(stream(shared, "dead"))]
        assert len(reasons) == 5
        assert [sum(word in one for one in reasons) for word in (b"version", b"no turn")] == [1, 1]
        assert redis.xpending(stream(shared, "in"), "workers")["pending"] == 0
        running.process.terminate()
        assert running.process.wait(20) == 0


def test_workers_that_are_killed_lose_and_double_nothing(shared):
    result = trial(shared, workers=2, people=10, events=300, kills=2)
    assert (result["differing_people"], result["dead_letters"]) == (0, 0)
    assert result["evidence"] > 200


def test_redis_is_restarted(tmp_path):
    with redis_at(tmp_path) as server:
        settings = {"redis_url": server.url}
        with Penchant(**settings) as agent, worker(settings):
            agent.observe("ana", "I love jazz.")
            paused = agent.request("ana", "A drink", options=DRINKS)
            server.kill()
            started = time.monotonic()
            for call in (lambda: agent.observe("ana", "I love tea."), lambda: Penchant(**settings)):
                with pytest.raises(StoreError, match="Redis"):
                    call()
            assert time.monotonic() - started < 5
            server.start()
            assert agent.answer("ana", paused.id, "cola").choice.label == "cola"
            agent.publish({"type": "statement", "user": "ana", "text": "I hate opera."})
            wait_for(lambda: len(agent.preferences("ana")) == 3)

            Redis.from_url(server.url).flushall()
            agent.publish({"type": "statement", "user": "ana", "text": "I love tea."})
            wait_for(lambda: [one.value for one in agent.preferences("ana")] == ["tea"])


def test_a_cache_notices_that_redis_has_gone_back(shared, redis):
    with Penchant(**shared) as agent, Penchant(**shared) as other:
        for value in ("jazz", "tea"):
            agent.set_preference("ana", value, stance="liked")
        redis.rpop(*redis.keys(f"penchant:{shared['namespace']}:person:*:evidence"))
        other.set_preference("ana", "opera", stance="liked")
        assert [one.value for one in agent.preferences("ana")] == ["jazz", "opera"]


def test_a_worker_that_lost_its_lock_cannot_write(shared, redis):
    async def stall(ledger):
        async with ledger.lock("ana"):
            redis.set(*redis.keys(f"penchant:{shared['namespace']}:person:*:lock"), "another's")
            await ledger.add("ana")

    with Penchant(**shared) as agent, pytest.raises(StoreError, match="lost its lock"):
        asyncio.run(stall(agent._services.ledger))


def test_chroma_is_down_wiped_and_frozen(shared, tmp_path):
    with chroma_at(tmp_path / "chroma") as server:
        settings = shared | {"chroma_url": server.url}
        with Penchant(**settings) as agent:
            for user in ("ana", "bo"):
                agent.observe(user, "I love cola.")
            ana, bo = key_of(agent, "ana"), key_of(agent, "bo")
            wait_for(lambda: owners(server.url) == {ana, bo})

            server.kill()
            agent.forget("bo")
            with Penchant(**settings) as cold:
                assert drink(cold) == "cola"
            server.start()
            wait_for(lambda: owners(server.url) == {ana})

            server.kill()
            shutil.rmtree(tmp_path / "chroma")
            server.start()
            wait_for(lambda: drink(agent) == "cola" and owners(server.url) == {ana})

            with Penchant(**settings) as cold:
                server.process.send_signal(signal.SIGSTOP)
                started = time.monotonic()
                assert drink(cold) == "cola"
                assert time.monotonic() - started < 10
                server.process.send_signal(signal.SIGCONT)


def test_a_newer_store_and_a_wrong_address_are_named(shared, redis):
    redis.set(f"penchant:{shared['namespace']}:format", 99)
    with pytest.raises(FormatError):
        Penchant(**shared)
    with pytest.raises(StoreError, match="Redis") as error:
        Penchant(redis_url=f"redis://:hunter2@127.0.0.1:{free_port()}")
    assert "hunter2" not in str(error.value)
