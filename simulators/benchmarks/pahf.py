"""PAHF's four phases (arXiv 2602.16173): learn, test, change and learn again, test again."""

from collections.abc import AsyncIterator
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import Field

from penchant.simulators.agents.base import Ask
from penchant.simulators.harness.benchmark import Benchmark, Figure, Stage
from penchant.simulators.harness.episodes import Episode, Tally
from penchant.simulators.users.pahf import Manner, Person, Task
from penchant.simulators.users.pahf_files import read_people
from penchant.simulators.users.pahf_generator import resident, shopper

GENERATED = 6


class Pahf(Manner, Benchmark):
    data: Path | None = Field(None, description="PAHF's files. Without them, people are generated.")
    passes: int = Field(3, ge=1, le=100, description="Passes of phases 1 and 3.")

    @cached_property
    def people(self) -> list[Person]:
        return read_people(self.data, self.name, self)[: self.users] if self.data else []

    def count(self) -> int:
        return len(self.people) or self.users or GENERATED

    def person(self, number: int) -> Person:
        if self.people:
            return self.people[number].afresh()
        return (shopper if self.name == "shopping" else resident)(number, self)

    async def live(self, number: int, stage: Stage) -> AsyncIterator[Episode]:
        person = self.person(number)
        for phase, tasks in enumerate(person.phases, 1):
            laps = self.passes if phase % 2 else 1
            for step, task in enumerate([*tasks] * laps):
                person.progress = {3: step / (laps * len(tasks)), 4: 1.0}.get(phase, -1.0)
                episode = Episode(person=person.name, phase=str(phase), lap=step // len(tasks) + 1)
                await play(episode, person, task, stage, learning=bool(phase % 2))
                yield episode

    def headline(self) -> list[Figure]:
        return [
            Figure(name, f"success.{phase}", (("always buy nothing", f"always_nothing.{phase}"),))
            for phase, name in (("2", "success in phase 2"), ("4", "success in phase 4"))
        ]

    def score(self, tally: Tally) -> dict[str, Any]:
        def by_pass(measure: str) -> list[dict[str, Any]]:
            laps = range(1, self.passes + 1)
            return [
                {phase: tally.mean(measure, phase=phase, lap=n) for phase in "13"} for n in laps
            ]

        success = tally.by("phase", "success")
        split = {name: tally.by("phase", name) for name in SHOPPING_ONLY}
        return {
            "tasks": tally.episodes,
            "success": success,
            "success_by_pass": by_pass("success"),
            "feedback_frequency_by_pass": by_pass("interrupted"),
            "cumulative_error": {phase: round(1 - success[phase], 4) for phase in "13"},
            "calibration_error": tally.calibration_error(),
            "impossible": tally.by("phase", "impossible"),
            **{name: shares for name, shares in split.items() if shares},
        }


SHOPPING_ONLY = ("always_nothing", "success_buy", "success_no_buy")


class Shopping(Pahf):
    """PAHF's four phases, with products that have attributes."""

    name = "shopping"


class Embodied(Pahf):
    """PAHF's four phases, with household errands in plain words."""

    name = "embodied"


async def play(
    episode: Episode, person: Person, task: Task, stage: Stage, *, learning: bool
) -> None:
    """A task whose right answer is not on offer is impossible, and counts as wrong."""
    impossible = not task.right & {None, *(option.id for option in task.options)}
    with episode.attempt(success=0, questions=0, interrupted=0, impossible=impossible):
        episode.say("person", task.request)
        labels = {option.id: option.label for option in task.options}
        right = (labels.get(one, one) if one else "None of these" for one in person.right(task))
        episode.answer = " or ".join(sorted(right))
        if task.options:
            await _exchange(episode, person, task, stage, learning=learning)
    if task.allow_none:
        sort = "success_no_buy" if None in task.right else "success_buy"
        episode.measures |= {
            "always_nothing": None in task.right,
            sort: episode.measures["success"],
        }


async def _exchange(
    episode: Episode, person: Person, task: Task, stage: Stage, *, learning: bool
) -> None:
    agent, reword, measures = stage.agent, stage.voice.reword, episode.measures
    episode.group = task.options[0].kind or ""
    episode.say("on offer", "\n".join(option.description for option in task.options))
    move = await agent.request(
        person.name, Ask(task.request, task.options, task.allow_none, learning)
    )
    if question := move.question:
        measures |= {"questions": 1, "interrupted": 1}
        heard = episode.say("agent", question.text)
        answer = await stage.user(reword, person.answer(task, question), heard)
        move = await agent.answer(person.name, episode.say("person", answer))
    sure = "" if move.confidence is None else f" ({move.confidence:.0%} sure)"
    heard = episode.say("agent", f"{move.choice or 'None of these'}{sure}")
    right = (move.choice.id if move.choice else None) in person.right(task)
    measures["success"], episode.confidence = right, move.confidence
    episode.missed = "" if right else person.fault(move.choice)
    if learning and agent.learns and (reaction := person.react(task, move.choice)):
        measures["interrupted"] = measures["interrupted"] or not right
        await agent.feedback(
            person.name, episode.say("person", await stage.user(reword, reaction, heard))
        )
