"""PAHF's people: shoppers, and residents with a household robot."""

import copy
import random
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from penchant import Option, Question
from penchant.simulators.files import data_file


class Manner(BaseModel):
    """How the people behave."""

    seed: int = 0
    noise: float = Field(0, ge=0, le=1, description="The share of wrong feedback.")
    skip: float = Field(0, ge=0, le=1, description="The share of skipped feedback.")
    change: Literal["sudden", "gradual"] = Field("sudden", description="How tastes change.")
    wording: Literal["held-out", "practice"] = Field("held-out", description="Their sentences.")
    answers: Literal["listed", "favourite"] = Field("listed", description="What shoppers tell.")


@dataclass(frozen=True, kw_only=True)
class Task:
    request: str
    options: tuple[Option, ...]
    allow_none: bool = False
    right: frozenset[str | None]
    """The ids that count as right, with None for "none of these". Never shown to the agent."""
    was_right: str | None = None
    """The answer before the person changed, where they may mention it."""


Phases = Sequence[Sequence[Task]]


@dataclass(frozen=True)
class Liking:
    favourite: str
    disliked: frozenset[str]


Persona = Mapping[tuple[str, str], Liking]
"""By kind and attribute."""


class Person(ABC):
    def __init__(self, name: str, phases: Phases, settings: Manner) -> None:
        self.name, self.phases, self.settings = name, phases, settings
        self.random = random.Random(f"{settings.seed} {name}")
        self.progress = -1.0
        """Negative before the change of taste; then the share of phase 3 that has passed."""

    def afresh(self) -> "Person":
        """The same person, before their first task."""
        Person.__init__(twin := copy.copy(self), self.name, self.phases, self.settings)
        return twin

    @abstractmethod
    def right(self, task: Task) -> frozenset[str | None]: ...

    @abstractmethod
    def answer(self, task: Task, question: Question) -> str: ...

    @abstractmethod
    def _correct(
        self, task: Task, choice: Option | None, wanted: Option | None, honest: bool
    ) -> str: ...

    def fault(self, choice: Option | None) -> str:
        """What is wrong with a choice that is not right."""
        return f"They did not want {choice}." if choice else "An option suited them."

    def react(self, task: Task, choice: Option | None) -> str | None:
        """Feedback on a choice. Wrong feedback is what they would say if they wanted another."""
        if self.random.random() < self.settings.skip:
            return None
        outcomes: list[str | None] = [*(o.id for o in task.options), *[None] * task.allow_none]
        right = [one for one in outcomes if one in self.right(task)]
        others = [one for one in outcomes if one not in right]
        honest = self.random.random() >= self.settings.noise or not others
        if not honest:
            right = [self.random.choice(others)]
        if (choice.id if choice else None) in right:
            return self.say("thanks" if choice else "thanks_none")
        if not right:
            return self.say("wrong")
        wanted = next((option for option in task.options if option.id == right[0]), None)
        return self._correct(task, choice, wanted, honest)

    def say(self, meaning: str, **words: object) -> str:
        wordings = data_file(f"{self.settings.wording.replace('-', '_')}.json")
        template: str = self.random.choice(wordings[meaning])
        sentence = template.format(**words)
        return sentence[0].upper() + sentence[1:] if template.startswith("{") else sentence

    def has_changed(self, taste: object) -> bool:
        """In a gradual change, each taste has its own moment in the first two thirds of phase 3."""
        if self.settings.change == "sudden":
            return self.progress >= 0
        moment = random.Random(f"{self.settings.seed} {self.name} {taste}").uniform(0, 2 / 3)
        return self.progress >= moment

    def _pick(self, task: Task, question: Question) -> str:
        right = [option.label for option in task.options if option.id in self.right(task)]
        listed = [label for label in right if label in question.choices]
        return self.say("pick", x=(listed or right)[0]) if right else self.say("pick_none")


class Resident(Person):
    """Has one right answer for each situation, and names it."""

    def right(self, task: Task) -> frozenset[str | None]:
        stale = task.was_right is not None and not self.has_changed(task.request)
        return frozenset([task.was_right]) if stale and self.progress < 1 else task.right

    def answer(self, task: Task, question: Question) -> str:
        return self._pick(task, question)

    def _correct(
        self, task: Task, choice: Option | None, wanted: Option | None, honest: bool
    ) -> str:
        changed = honest and choice is not None and choice.id == task.was_right
        return self.say("changed" if changed else "wanted", x=wanted, y=choice)


class Shopper(Person):
    """Wants the option with no disliked value and the most favourites, or else nothing."""

    def __init__(
        self, name: str, phases: Phases, settings: Manner, before: Persona, after: Persona
    ) -> None:
        super().__init__(name, phases, settings)
        self._before, self._after = before, after

    @property
    def persona(self) -> Persona:
        return {
            key: self._after[key] if self.has_changed(key) else old
            for key, old in self._before.items()
        }

    def right(self, task: Task) -> frozenset[str | None]:
        in_transit = self.settings.change == "gradual" and 0 <= self.progress < 1
        return best_for(self.persona, task.options) if in_transit else task.right

    def fault(self, choice: Option | None) -> str:
        if choice is None:
            return super().fault(choice)
        faults = faults_for(self.persona, choice)
        return f"They dislike {_listed(faults)}." if faults else "Another has more favourites."

    def answer(self, task: Task, question: Question) -> str:
        if question.attribute is None:
            return self._pick(task, question)
        liking = self.persona[str(task.options[0].kind), question.attribute]
        if self.settings.answers == "favourite":
            return self.say("favourite", x=liking.favourite)
        others = [str(choice) for choice in question.choices if choice != liking.favourite]
        groups = {
            "fine": [value for value in others if value not in liking.disliked],
            "disliked": [value for value in others if value in liking.disliked],
        }
        sentences = [
            self.say(name, xs=_listed(values)) for name, values in groups.items() if values
        ]
        if liking.favourite in question.choices:
            sentences.insert(0, self.say("favourite", x=liking.favourite))
        return " ".join(one if one[-1] in ".!?" else f"{one}." for one in sentences)

    def _correct(
        self, task: Task, choice: Option | None, wanted: Option | None, honest: bool
    ) -> str:
        if choice is None:
            return self.say("missed", option=wanted)
        if not honest and wanted is None:
            return self.say("fault", x=self.random.choice([*choice.attributes.values()]))
        faults = faults_for(self.persona, choice)
        if not honest or not faults:
            return self.say("better", option=wanted)
        was_fine = not faults_for(self._before, choice)
        return self.say("no_longer" if was_fine else "fault", x=faults[0])


def faults_for(persona: Persona, option: Option) -> list[str]:
    kind = str(option.kind)
    return [str(v) for name, v in option.attributes.items() if v in persona[kind, name].disliked]


def best_for(persona: Persona, options: Sequence[Option]) -> frozenset[str | None]:
    favourites = {
        option.id: sum(
            v == persona[str(option.kind), name].favourite for name, v in option.attributes.items()
        )
        for option in options
        if not faults_for(persona, option)
    }
    best = [one for one, count in favourites.items() if count == max(favourites.values())]
    return frozenset(best) or frozenset([None])


def _listed(values: list[str]) -> str:
    return values[0] if len(values) == 1 else f"{', '.join(values[:-1])} and {values[-1]}"
