"""Seeded people and tasks over Penchant's own catalogue and household."""

import random

from penchant import Option
from penchant.simulators.files import data_file
from penchant.simulators.users.pahf import (
    Liking,
    Manner,
    Person,
    Persona,
    Resident,
    Shopper,
    Task,
    best_for,
)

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


def some_kinds(rng: random.Random) -> list[str]:
    return rng.sample(sorted(data_file("catalogue.json")), KINDS_EACH)


def some_persona(rng: random.Random, kinds: list[str]) -> Persona:
    likings = {}
    for kind in kinds:
        for name, known in data_file("catalogue.json")[kind].items():
            favourite, *rest = rng.sample(known, len(known))
            likings[kind, name] = Liking(
                favourite, frozenset(rest[: rng.randint(1, len(rest) - 1)])
            )
    return likings


def shopper(number: int, settings: Manner, before: Persona | None = None) -> Person:
    rng, catalogue = random.Random(f"{settings.seed} {number + 1}"), data_file("catalogue.json")
    kinds = list(dict.fromkeys(kind for kind, _ in before)) if before else some_kinds(rng)
    values = {(kind, name): known for kind in kinds for name, known in catalogue[kind].items()}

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

    before, after = before or some_persona(rng, kinds), some_persona(rng, kinds)
    phases = [
        [task(kind, likings) for _ in range(TASKS_A_KIND) for kind in kinds]
        for likings in (before, before, after, after)
    ]
    return Shopper(f"person-{number + 1}", phases, settings, before, after)


def resident(number: int, settings: Manner) -> Person:
    """Each situation has two wordings, for its request and its options: to learn and to test."""
    phases: list[list[Task]] = [[], [], [], []]
    rng = random.Random(f"{settings.seed} {number + 1}")
    for situation in data_file("household.json"):
        before, after = rng.sample(situation["options"], 2)
        for phase, tasks in enumerate(phases):
            wording = phase % 2
            labels = [names[wording] for names in situation["options"]]
            task = Task(
                request=situation["requests"][wording],
                options=tuple(map(Option, rng.sample(labels, len(labels)))),
                right=frozenset([(before if phase < 2 else after)[wording]]),
                was_right=before[wording] if phase == 2 else None,
            )
            tasks.append(task)
    return Resident(f"person-{number + 1}", phases, settings)
