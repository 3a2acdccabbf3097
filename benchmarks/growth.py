"""How each call's time grows with what a person has: `make bench-growth`."""

import itertools
import random

import typer

from benchmarks.contenders import SUBJECTS
from benchmarks.scale import compare, opened, trained, turn, with_past
from penchant import Option, Penchant

TENFOLD = 12


def evidence():
    with opened() as agent:
        trained(agent, "model", 100)
        for number in range(20):
            agent.observe("model", f"I love {SUBJECTS[25 * (number % 5)]}.")
        for count in (240, 2400):
            with_past(agent, agent.export("model"), str(count), count)
        for call, rounds in ((agent.preferences, 9), (agent.history, 1)):
            large, small = (lambda user=user, call=call: call(user) for user in ("2400", "240"))
            large(), small()
            compare(f"{call.__name__} at ten times the evidence", TENFOLD, large, small, rounds)


def restart():
    with opened() as agent:
        rng = trained(agent, "model", 1000)
        for count in (100, 10_000):
            with_past(agent, agent.export("model"), str(count), count)
            turn(agent, str(count), rng)

        def first_turn(user):
            with Penchant(home=agent.home, environment={}) as again:
                again._services.clear()
                turn(again, user, rng)

        large, small = (lambda user=user: first_turn(user) for user in ("10000", "100"))
        compare("the first turn after a restart, 10,000 against 100", 10, large, small, 5)


def values():
    def click(agent, count):
        options = [
            Option(
                f"Bag {n}",
                kind=f"bag {count}",
                attributes={f"part {a}": f"style {rng.randrange(20)}" for a in range(count)},
            )
            for n in range(12)
        ]
        agent.picked(str(count), "A bag", options, options[0].id)

    rng = random.Random(0)
    with opened() as agent:
        large, small = (lambda count=count: click(agent, count) for count in (100, 10))
        compare("a click at ten times the values", TENFOLD, large, small, 15)


def limits():
    def answer(agent, user):
        options = [f"{subject} {next(numbers)}" for subject in ("tea", "cola", "juice")]
        asked = agent.request(user, f"Pick drink number {next(numbers)}", options=options)
        if asked.question:
            agent.answer(user, asked.id, str(asked.question.choices[0]))

    numbers = itertools.count()
    with opened() as agent:
        for count in (20, 200):
            for subject in SUBJECTS[12::2][:count]:
                agent.set_preference(str(count), subject, stance="hard_limit")
        large, small = (lambda user=user: answer(agent, user) for user in ("200", "20"))
        compare("a question and its answer at ten times the limits", TENFOLD, large, small, 15)


def forgetting():
    with opened() as many, opened() as few:
        trained(few, "model", 10)
        export = few.export("model")
        for agent, count in ((many, 5000), (few, 50)):
            for number in range(count):
                agent.restore(export | {"user": f"person-{number}"})
        names = (f"person-{number}" for number in itertools.count())
        large, small = (lambda agent=agent: agent.forget(next(names)) for agent in (many, few))
        compare("forgetting a person among 5,000, against among 50", 1.5, large, small, 5)


def main(trials: list[str] = typer.Argument(None)):  # noqa: B008
    known = {one.__name__: one for one in (evidence, restart, values, limits, forgetting)}
    for name in trials or known:
        known[name]()


if __name__ == "__main__":
    typer.run(main)
