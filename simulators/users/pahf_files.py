"""Read the files of PAHF (arXiv 2602.16173) as they are published."""

import random
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

from penchant import InvalidInputError, Option
from penchant.simulators.files import load_json
from penchant.simulators.users.pahf import Liking, Manner, Person, Persona, Resident, Shopper, Task

FILES = {
    "shopping": (
        *(f"phase{number}" for number in (1, 2, 3, 4)),
        "persona_info",
        "updated_persona_info",
    ),
    "embodied": tuple(
        f"{age}_scenarios_{wording}" for age in ("original", "evolved") for wording in "AB"
    ),
}
RIGHT = {letter: f"Option {letter}" for letter in "ABC"}


def read_people(data: Path, benchmark: str, settings: Manner) -> list[Person]:
    """`data` is PAHF's repository, its `data` folder, or the folder of one benchmark."""
    names = FILES[benchmark]
    places = [
        data / top / middle / end
        for top in ("", "data")
        for middle in ("", benchmark)
        for end in ("", "scenarios")
    ]
    folder = next((place for place in places if (place / f"{names[0]}.json").exists()), None)
    if folder is None:
        raise InvalidInputError(
            f"There is no {names[0]}.json in {data}. Point --data at PAHF's files."
        )
    contents = [load_json(folder / f"{name}.json", object) for name in names]
    build: Callable[..., list[Person]] = _shoppers if benchmark == "shopping" else _residents
    try:
        people = build(settings, *contents)
    except KeyError as error:
        raise InvalidInputError(
            f"The files in {folder} are not in PAHF's format: {error} is a field that is missing, "
            "or a user, product or value that is spelt otherwise in the personas."
        ) from error
    except (TypeError, AttributeError) as error:
        raise InvalidInputError(
            f"The files in {folder} are not in PAHF's format: {error}."
        ) from error
    if (idle := [person.name for person in people if not all(person.phases)]) or not people:
        raise InvalidInputError(
            f"The files in {folder} must give every user tasks in every phase, under one spelling. "
            f"These lack some: {idle}."
        )
    return people


def _shoppers(settings: Manner, *contents: Any) -> list[Person]:
    *phases, before, after = contents
    tasks: dict[str, list[list[Task]]] = defaultdict(lambda: [[] for _ in phases])
    for number, rows in enumerate(phases):
        for row in rows:
            kind = row["product"]
            # Which attribute a value belongs to is catalogue knowledge, and all the agent gets.
            attribute_of = {
                value: attribute
                for attribute, taste in before[row["User"]]["persona_info"][kind].items()
                for value in (taste["like_most"], *taste["like_second"], *taste["dislike"])
            }
            options = tuple(
                Option(label, kind=kind, attributes={attribute_of[v]: v for v in row[label]})
                for label in RIGHT.values()
            )
            right = frozenset([row["gt"] and RIGHT[row["gt"].strip().upper()]])
            task = Task(request=row["Task"], options=options, allow_none=True, right=right)
            tasks[row["User"]][number].append(task)
    return [
        Shopper(name, own, settings, _persona(before[name]), _persona(after[name]))
        for name, own in tasks.items()
    ]


def _persona(entry: Any) -> Persona:
    return {
        (kind, attribute): Liking(taste["like_most"], frozenset(taste["dislike"]))
        for kind, attributes in entry["persona_info"].items()
        if kind != "name"
        for attribute, taste in attributes.items()
    }


def _residents(settings: Manner, *phases: Any) -> list[Person]:
    tasks: dict[str, list[list[Task]]] = defaultdict(lambda: [[] for _ in phases])
    original = {(row["user"], row["index"]): _answer(row) for row in phases[0]}
    shuffler = random.Random(settings.seed)
    for number, rows in enumerate(phases):
        for row in rows:
            fetching = row["user_intent_location"] == "pick-up"
            labels = [
                one for one in row["scene_objects"] if fetching or one != row["user_intent_object"]
            ]
            task = Task(
                request=row["task"],
                options=tuple(map(Option, shuffler.sample(labels, len(labels)))),
                right=frozenset([_answer(row)]),
                was_right=original.get((row["user"], row["index"])) if number == 2 else None,
            )
            tasks[row["user"]][number].append(task)
    return [Resident(name, own, settings) for name, own in tasks.items()]


def _answer(row: Any) -> str:
    place = row["user_intent_location"]
    return str(row["user_intent_object"] if place == "pick-up" else place)
