"""Workers on real servers against one embedded process: `make trial-workers`."""

import json
import random
import tempfile
import time
import uuid
from contextlib import ExitStack
from pathlib import Path

import typer
from redis import Redis
from servers import chroma_at, redis_at, wait_for, worker

from penchant import Penchant

THINGS = ["jazz", "opera", "tea", "coffee", "cycling", "sushi", "olives", "museums", "camping"]
SAYINGS = (
    "I love {}.",
    "I can't stand {}.",
    "I've gone off {}.",
    "I quite like {}.",
    "Is {} cheap?",
)
DRINKS = ["espresso", "mint tea", "cola"]


def make_events(people, count, turns):
    """Seven in ten are statements, the rest are feedback; a tenth are sent twice, all shuffled."""
    rng, start, events = random.Random(0), time.time(), []
    for number in range(count):
        user = people[number % len(people)]
        event = {"version": 1, "id": str(number), "user": user, "at": start + number / 1000}
        if rng.random() < 0.7:
            event |= {"type": "statement", "text": rng.choice(SAYINGS).format(rng.choice(THINGS))}
        else:
            event |= {"type": "feedback", "turn_id": turns[user], "preferred": rng.choice(DRINKS)}
        events.append(event)
    sent = events + rng.sample(events, count // 10)
    return events, rng.sample(sent, len(sent))


def trial(settings, *, workers, people, events, kills, compare=True):
    redis, prefix = Redis.from_url(settings["redis_url"]), f"penchant:{settings['namespace']}:"
    names = [f"person-{number}" for number in range(people)]
    with ExitStack() as running:
        agent = running.enter_context(Penchant(**settings))
        turn = {"options": DRINKS, "chosen": "cola"}
        turns = {name: agent.record(name, "A drink", **turn).id for name in names}
        before = [agent.export(name) for name in names]
        in_order, sent = make_events(names, events, turns)
        crew = [running.enter_context(worker(settings)) for _ in range(workers)]

        def left():
            return redis.xlen(prefix + "events:in")

        started, steps = time.monotonic(), redis.pipeline()
        for event in sent:
            steps.xadd(prefix + "events:in", {"event": json.dumps(event)})
        steps.execute()
        for kill in range(kills):
            wait_for(lambda k=kill: left() < len(sent) * (1 - (k + 1) / (kills + 2)), 900)
            crew[kill % workers].kill()
            crew[kill % workers].start()
        wait_for(lambda: left() + redis.scard(prefix + "waiting") == 0, 900)
        seconds = time.monotonic() - started

        own = sum(
            redis.memory_usage(key, 0) or 0 for key in redis.scan_iter(prefix + "person:*", 1000)
        )
        result = {
            "events_a_second": round(len(sent) / seconds),
            "redis_bytes_a_person": own // people,
            "dead_letters": redis.xlen(prefix + "events:dead"),
            "evidence": sum(len(agent.export(name)["evidence"]) for name in names),
        }
        if compare:
            result["differing_people"] = _differing(agent, before, in_order)
        return result


def _differing(agent, before, events):
    def held(source, user):
        evidence = sorted(source.export(user)["evidence"], key=lambda one: one["id"])
        return evidence, [(one.text, one.evidence_ids) for one in source.preferences(user)]

    with tempfile.TemporaryDirectory() as home, Penchant(home=home, environment={}) as alone:
        users = [alone.restore(export) for export in before]
        for event in events:
            alone.publish(event)
        alone.flush()
        return sum(held(agent, user) != held(alone, user) for user in users)


def main(
    workers: int = 4, people: int = 1000, events: int = 20_000, kills: int = 6, compare: bool = True
):
    with tempfile.TemporaryDirectory() as folder:
        vectors = Path(folder, "chroma")
        with redis_at(folder) as redis, chroma_at(vectors) as chroma:
            settings = {
                "redis_url": redis.url,
                "chroma_url": chroma.url,
                "namespace": uuid.uuid4().hex,
            }
            result = trial(
                settings,
                workers=workers,
                people=people,
                events=events,
                kills=kills,
                compare=compare,
            )
            on_disk = sum(path.stat().st_size for path in vectors.rglob("*") if path.is_file())
            print(json.dumps(result | {"chroma_bytes_a_person": on_disk // people}, indent=2))


if __name__ == "__main__":
    typer.run(main)
