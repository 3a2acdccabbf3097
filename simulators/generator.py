"""Seeded people and tasks over Penchant's own catalogue and household."""

import random
from typing import Any

from penchant import Option
from penchant.simulators.people import (
    Liking,
    Person,
    Persona,
    Resident,
    Shopper,
    Task,
    best_for,
    data_file,
)
from penchant.simulators.settings import Benchmark, Settings

DEFAULT_USERS = 6
KINDS_EACH, TASKS_A_KIND = 3, 10
SUITS = 0.72
"""The chance that a drawn value suits the shopper; it leaves about a third of tasks with no buy."""
REQUESTS = (
    "I need a new {kind}.",
    "Which {kind} should I get?",
    "Order me the {kind} that suits me.",
    "Time to replace my {kind}. Pick one for me.",
    "Can you sort out my next {kind}?",
)


def generate_people(settings: Settings) -> list[Person]:
    shopping = settings.benchmark is Benchmark.SHOPPING
    make, world = (_shopper, "catalogue.json") if shopping else (_resident, "household.json")
    return [
        make(
            f"person-{number}",
            random.Random(f"{settings.seed} {number}"),
            data_file(world),
            settings,
        )
        for number in range(1, (settings.users or DEFAULT_USERS) + 1)
    ]


def _shopper(name: str, rng: random.Random, catalogue: Any, settings: Settings) -> Person:
    kinds = rng.sample(sorted(catalogue), KINDS_EACH)
    values = {(kind, name): known for kind in kinds for name, known in catalogue[kind].items()}

    def persona() -> Persona:
        likings = {}
        for key, known in values.items():
            favourite, *rest = rng.sample(known, len(known))
            likings[key] = Liking(favourite, frozenset(rest[: rng.randint(1, len(rest) - 1)]))
        return likings

    def task(kind: str, likings: Persona) -> Task:
        def draw(attribute: str) -> str:
            suits, disliked = (
                rng.random() < SUITS ** (3 / len(catalogue[kind])),
                likings[kind, attribute].disliked,
            )
            return str(
                rng.choice([v for v in values[kind, attribute] if (v not in disliked) == suits])
            )

        options = tuple(
            Option(f"Option {letter}", kind=kind, attributes={a: draw(a) for a in catalogue[kind]})
            for letter in "ABC"
        )
        request = rng.choice(REQUESTS).format(kind=kind)
        return Task(
            request=request, options=options, allow_none=True, right=best_for(likings, options)
        )

    before, after = persona(), persona()
    phases = [
        [task(kind, likings) for _ in range(TASKS_A_KIND) for kind in kinds]
        for likings in (before, before, after, after)
    ]
    return Shopper(name, phases, settings, before, after)


def _resident(name: str, rng: random.Random, household: Any, settings: Settings) -> Person:
    """Each situation has two wordings, for its request and its options: to learn and to test."""
    phases: list[list[Task]] = [[], [], [], []]
    for situation in household:
        before, after = rng.sample(situation["options"], 2)
        for number, tasks in enumerate(phases):
            wording = number % 2
            labels = [names[wording] for names in situation["options"]]
            task = Task(
                request=situation["requests"][wording],
                options=tuple(map(Option, rng.sample(labels, len(labels)))),
                right=frozenset([(before if number < 2 else after)[wording]]),
                was_right=before[wording] if number == 2 else None,
            )
            tasks.append(task)
    return Resident(name, phases, settings)
