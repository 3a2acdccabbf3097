"""People who weigh things up, as panels of repeated choices: from files, or generated."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, Field, StrictInt, model_validator

from penchant import InvalidInputError, Option
from penchant.simulators.files import load_lines

TESTS, FEWEST_TASKS = 3, 8
GENERATED_TASKS = 12


class Task(BaseModel):
    options: list[dict[str, Any]] = Field(min_length=1)
    chosen: StrictInt | None
    allow_none: bool = False

    @model_validator(mode="after")
    def _can_be_chosen(self) -> Self:
        if self.chosen not in (*range(len(self.options)), *([None] if self.allow_none else [])):
            raise ValueError("chosen is not the index of an option, nor null with allow_none")
        try:
            self.shown  # noqa: B018
        except InvalidInputError as error:
            raise ValueError(str(error).rstrip(".")) from error
        return self

    @cached_property
    def shown(self) -> tuple[Option, ...]:
        return tuple(Option(f"Option {n}", attributes=own) for n, own in enumerate(self.options, 1))

    @property
    def choice(self) -> Option | None:
        return None if self.chosen is None else self.shown[self.chosen]


class Chooser(BaseModel):
    person: str
    tasks: list[Task]


class Panel(NamedTuple):
    name: str
    people: list[Chooser]


def read_panels(data: Path) -> Iterator[Panel]:
    """`data` is a file of JSON lines, with a person on each, or a folder of such files."""
    if not (paths := sorted(data.glob("*.jsonl")) if data.is_dir() else [data]):
        raise InvalidInputError(f"There is no .jsonl file in {data}.")
    for path in paths:
        people = [one for one in load_lines(path, Chooser) if len(one.tasks) >= FEWEST_TASKS]
        if not people:
            raise InvalidInputError(f"Nobody in {path} has {FEWEST_TASKS} tasks or more.")
        yield Panel(path.stem, people)


def generated_panel(seed: int, count: int) -> Panel:
    """People choose among rooms by a logit, each with weights near the common ones."""
    rng, areas = np.random.default_rng(seed), ("centre", "harbour", "airport")
    common, people = np.array([-1.2, -0.6, 0.7, 0.8, 0.3, -1.0]), []
    for number in range(count):
        weights, tasks = common + rng.normal(0, 0.9, len(common)), []
        for _ in range(GENERATED_TASKS):
            sizes, breakfasts, places = (
                rng.normal(size=(3, 2)),
                *rng.integers((2, 3), size=(3, 2)).T,
            )
            worths = np.column_stack([sizes, breakfasts, np.eye(3)[places]]) @ weights
            rooms = [
                {
                    "price": round(100 + 20 * price),
                    "minutes to walk": round(20 + 5 * minutes),
                    "breakfast": bool(breakfast),
                    "area": areas[place],
                }
                for (price, minutes), breakfast, place in zip(
                    sizes, breakfasts, places, strict=True
                )
            ]
            tasks.append(Task(options=rooms, chosen=int(np.argmax(worths + rng.gumbel(size=3)))))
        people.append(Chooser(person=f"p{number}", tasks=tasks))
    return Panel("rooms", people)
