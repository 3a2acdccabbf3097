"""Importing against one call for each row: `python -m benchmarks.imports [--laps FOLDER]`."""

import asyncio
import random
import time
from pathlib import Path

import psutil
import typer

from benchmarks.scale import opened, products
from penchant import Catalogue
from penchant.language.readers.local import LocalReader
from penchant.simulators.users.chats import read_laps

ONE_BY_ONE = 300


def ratings(count, people):
    rng = random.Random(0)
    shop = Catalogue(products("bag", 2000, rng))

    def rows(count):
        for number in range(count):
            who, stars = f"person-{rng.randrange(people)}", rng.randint(1, 5)
            row = {"type": "rating", "user": who, "item": rng.choice(shop).id, "rating": stars}
            yield row | {"at": 1.6e9 + number}

    with opened() as agent:
        agent.picked("warm", "A bag", ["red", "blue"], "red")
        started = time.perf_counter()
        for row in rows(ONE_BY_ONE):
            option = shop[shop.places[row["item"]]]
            turn = agent.record(row["user"], "A bag", chosen=option, at=row["at"])
            agent.feedback(row["user"], turn.id, rating=row["rating"], at=row["at"])
        single, started, sizes = (
            (time.perf_counter() - started) / ONE_BY_ONE,
            time.perf_counter(),
            [],
        )
        agent.import_history(
            rows(count),
            catalogue=shop,
            on_progress=lambda *_: sizes.append(psutil.Process().memory_info().rss / 1e6),
        )
        each = (time.perf_counter() - started) / count
    print(f"ratings: {1000 * each:.2f} ms against {1000 * single:.1f}, ratio {single / each:.0f}")
    print(f"memory: {sizes[0]:.0f} MB after the first batch, and {sizes[-1]:.0f} MB at the end")


def chats(laps, count):
    said = [(one.person, m) for one in read_laps(laps) for m in one.messages][:count]
    rows = [
        {"type": "message", "user": who, "role": role, "text": text, "at": 1.6e9 + number}
        for number, (who, message) in enumerate(said)
        for role, text in (("assistant", message.asked), ("user", message.text))
    ]
    with opened() as agent:
        agent.observe("warm", "I love jazz.")
        started = time.perf_counter()
        asyncio.run(LocalReader().prepare([(one.text, one.asked) for _, one in said]))
        reading, started = time.perf_counter() - started, time.perf_counter()
        agent.import_history(rows)
        whole = time.perf_counter() - started
    print(f"chats: {len(said) / whole:.0f} a second, against {len(said) / reading:.0f} for reading")


def main(laps: Path | None = None, count: int = 100_000, people: int = 1000, messages: int = 1000):
    if count:
        ratings(count, people)
    if laps:
        chats(laps, messages)


if __name__ == "__main__":
    typer.run(main)
