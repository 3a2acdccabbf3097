"""How time and memory grow: `make bench-scale`. Name some of the trials to run only those."""

import gc
import itertools
import json
import random
import sqlite3
import tempfile
import time
import uuid
from contextlib import contextmanager
from copy import copy
from functools import partial
from pathlib import Path
from resource import RUSAGE_SELF, getrusage
from statistics import median
from typing import TypedDict

import psutil
import typer
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, StateGraph

from penchant import Catalogue, Option, Penchant

COLOURS, SIZES = ["red", "olive", "navy", "grey", "cream"], ["small", "medium", "large"]
KINDS = ["bag", "lamp", "coat", "mug", "desk", "rug", "tent", "bike", "sofa", "watch"]
DRINKS = ["espresso", "mint tea", "lemonade", "water"]
WORDINGS = (
    ["Get me", "Bring me", "I'd like", "Could I have", "Fetch", "Make me", "Pour me", "I need"],
    ["a drink", "something to drink", "a cup of something", "a refreshment", "my usual"],
    ["in the kitchen", "at my desk", "on the sofa", "in the garden", "upstairs", "in the car"],
    [
        "now",
        "tonight",
        "at night",
        "this morning",
        "after lunch",
        "soon",
        "later",
        "at noon",
        "today",
    ],
)
LIMITS = [
    *("peanuts", "sesame", "celery", "mustard", "lupin", "shellfish", "pork", "mushrooms", "kiwi"),
    *("coriander", "honey", "alcohol", "olives", "lamb", "walnuts", "raw fish"),
    *("leather", "hostels", "horror", "latex"),
]


def products(kind, count, rng):
    def drawn():
        return {
            "colour": rng.choice(COLOURS),
            "size": rng.choice(SIZES),
            "price": rng.randint(5, 500),
        }

    return [Option(f"{kind} {number}", kind=kind, attributes=drawn()) for number in range(count)]


@contextmanager
def opened():
    with tempfile.TemporaryDirectory() as home, Penchant(home=home, environment={}) as agent:
        yield agent


def turn(agent, user, rng, kinds=KINDS, questions=1):
    """A request and a click on the option that the person wants."""
    kind = rng.choice(kinds)
    options = products(kind, 3, rng)
    done = agent.request(user, f"I need a {kind}", options=options, max_questions=questions)
    if done.question:
        liked = [one for one in COLOURS if one in done.question.choices]
        done = agent.answer(user, done.id, liked[0] if liked else "I don't mind.")
    wanted = min(options, key=lambda one: COLOURS.index(one.attributes["colour"]))
    agent.feedback(user, done.id, preferred=wanted.id)
    return done


def compare(name, target, ours, baseline, rounds=60, *, collect=False):
    """The two take turns, so that a noisy moment falls on both."""
    times = [], []
    for _ in range(rounds):
        for call, spent in zip((ours, baseline), times, strict=True):
            if collect:
                # With many new objects, a full collection would keep falling on the same side.
                gc.collect()
            started = time.perf_counter()
            call()
            spent.append(1000 * (time.perf_counter() - started))
    mine, theirs = map(median, times)
    print(
        f"{name}: {mine:.1f} ms against {theirs:.1f}, ratio {mine / theirs:.2f} (target {target})"
    )


def trained(agent, user, turns, kinds=KINDS):
    rng = random.Random(0)
    for _ in range(turns):
        turn(agent, user, rng, kinds)
    return rng


def bare():
    class Plain(TypedDict):
        count: int

    with opened() as agent:
        rng = trained(agent, "ana", 100)
        steps = [(f"node {n}", lambda state: {"count": state["count"] + 1}) for n in range(6)]
        db = sqlite3.connect(agent.home / "bare.sqlite3", check_same_thread=False)
        graph = StateGraph(Plain).add_sequence(steps).add_edge(START, "node 0")
        graph = graph.compile(SqliteSaver(db))
        for durability in ("async", "exit"):
            compare(
                f"a turn with feedback, against six bare nodes with durability {durability!r}",
                3,
                lambda: turn(agent, "ana", rng),
                lambda d=durability: graph.invoke(
                    {"count": 0}, {"configurable": {"thread_id": uuid.uuid4().hex}}, durability=d
                ),
            )


def worded(agent, user, rng, wordings):
    """A turn over four plain labels, in one of many wordings."""
    text = " ".join(wordings[rng.randrange(len(wordings))])
    done = agent.request(user, text, options=DRINKS, max_questions=0)
    agent.feedback(user, done.id, preferred=DRINKS["night" in text])
    return done


def evidence():
    for kinds in (KINDS, KINDS[:1]):
        long_past(f"{len(kinds)} kinds", partial(turn, kinds=kinds))
    wordings = random.Random(0).sample([*itertools.product(*WORDINGS)], 2000)
    for count in (50, 2000):
        long_past(f"{count} wordings", partial(worded, wordings=wordings[:count]), seen=count)


def with_past(agent, export, user, count):
    """Give a person `count` pieces of evidence, by repeating those of the export."""
    copies = zip(range(count), itertools.cycle(export["evidence"]))
    many = [
        one | {"id": str(n), "turn_id": str(n), "at": time.time() - 20_000 + n} for n, one in copies
    ]
    agent.restore(export | {"user": user, "evidence": many, "turns": []})


def long_past(name, take_turn, seen=100):
    """The long past is `seen` turns, over and over."""
    with opened() as agent:
        rng = random.Random(0)
        for user, turns in (("small", 100), ("model", max(seen, 100))):
            for _ in range(turns):
                take_turn(agent, user, rng)
        with_past(agent, agent.export("model"), "large", 10_000)
        take_turn(agent, "large", rng)
        large, small = (partial(take_turn, agent, user, rng) for user in ("large", "small"))
        compare(f"{name}: 10,000 pieces of evidence against 100", 1.5, large, small)


def people():
    with opened() as many, opened() as few:
        rng = trained(few, "ana", 10)
        export = few.export("ana")
        for agent, count in ((many, 10_000), (few, 100)):
            for number in range(count):
                agent.restore(export | {"user": f"person-{number}"})
        large, small = (
            lambda agent=agent: turn(agent, f"person-{rng.randrange(10)}", rng)
            for agent in (many, few)
        )
        compare("10,000 people against 100", 1.3, large, small)


def rank():
    with opened() as agent:
        rng = trained(agent, "ana", 100)
        catalogue = products("bag", 5000, rng)
        large, small = (
            lambda count=count: agent.rank("ana", "I need a bag", catalogue[:count], k=10)
            for count in (5000, 500)
        )
        compare("rank of 5,000 against 500", 10, large, small, rounds=15)


def catalogue():
    with opened() as agent:
        rng = trained(agent, "ana", 100)
        shops = [
            Catalogue(one for kind in KINDS for one in products(kind, count, rng))
            for count in (1000, 100)
        ]
        for text in ("I need a bag", "a red lamp under 200, not small", "the cheapest sofa"):
            large, small = (
                lambda shop=shop, text=text: agent.request("ana", text, options=shop)
                for shop in shops
            )
            compare(f"{text!r} among 10,000 against 1,000", 3, large, small, rounds=15)


def limits():
    menus = json.loads((Path(__file__).parent / "data" / "menus_practice.json").read_text("utf-8"))
    dishes = itertools.cycle(dish for menu in menus.values() for dish in menu)
    options = [
        Option(
            f"{dish['label']} {number}",
            kind=dish["kind"],
            attributes={"description": dish["description"], "price": number % 30},
        )
        for number, dish in zip(range(5000), dishes, strict=False)
    ]
    kept = Catalogue(options)
    with opened() as agent:
        for limit in LIMITS:
            agent.set_preference("strict", limit, stance="hard_limit")
        for user in ("strict", "easy"):
            agent.set_preference(user, "curry", stance="liked")
        for name, menu in (("a kept", lambda: kept), ("a new", lambda: [*map(copy, options)])):
            strict, easy = (
                lambda user=user, menu=menu: agent.rank(user, "Dinner", menu(), k=10)
                for user in ("strict", "easy")
            )
            title = f"rank of {name} 5,000 under 20 limits against none"
            compare(title, 2, strict, easy, rounds=15, collect=True)


def memory(turns=100_000):
    with opened() as agent:
        rng = random.Random(0)
        for text in ("I live in Leeds.", "I live in York, and I'm allergic to peanuts."):
            agent.observe("ana", text)
        agent.observe("ana", "Please forget where I live.")
        agent.observe("ben", "Je suis allergique aux noix.")
        asked = agent.request("ana", "I need a bag", options=products("bag", 9, rng))
        agent.answer("ana", asked.id, "Everything else that I own looks like a fire engine.")
        for number in range(turns + 1):
            turn(agent, f"person-{number // 50}", rng, questions=number % 50 == 0)
            if number % (turns // 10) == 0:
                now = psutil.Process().memory_info().rss / 1e6
                print(f"after {number:,} turns: {now:.0f} MB", flush=True)
    print(f"peak: {getrusage(RUSAGE_SELF).ru_maxrss * 1024 / 1e6:.0f} MB")


def main(trials: list[str] = typer.Argument(None), turns: int = 100_000):  # noqa: B008
    known = {one.__name__: one for one in (bare, evidence, people, rank, catalogue, limits)}
    for name in trials or [*known, "memory"]:
        memory(turns) if name == "memory" else known[name]()


if __name__ == "__main__":
    typer.run(main)
