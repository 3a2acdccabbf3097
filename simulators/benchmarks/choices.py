"""Learn from people's own choices, and predict their last three."""

from collections.abc import AsyncIterator
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any

from pydantic import Field

from penchant.simulators.agents.base import Agent, Ask
from penchant.simulators.benchmarks import logit
from penchant.simulators.harness.benchmark import Benchmark, Figure, Stage
from penchant.simulators.harness.episodes import Episode, Tally
from penchant.simulators.users.choosers import TESTS, Panel, Task, generated_panel, read_panels

GENERATED = 60
REQUEST = "Which would I choose?"
PHASES = ("alone", "pooled")


class Choices(Benchmark):
    """Panels of repeated choices, alone and with pooling, beside a logit for each."""

    name = "choices"
    has_curve = False

    data: Path | None = Field(None, description="A folder of panels. Without it, one is made.")

    @cached_property
    def panels(self) -> list[Panel]:
        if self.data is None:
            return [generated_panel(self.seed, self.users or GENERATED)]
        return [Panel(name, people[: self.users]) for name, people in read_panels(self.data)]

    def count(self) -> int:
        """Each panel is one run alone, and one with pooling."""
        return len(self.panels) * len(PHASES)

    async def live(self, number: int, stage: Stage) -> AsyncIterator[Episode]:
        panel, pooled = self.panels[number // len(PHASES)], number % len(PHASES)
        agent = stage.agent.with_pooling() if pooled else stage.agent
        names = [f"{panel.name}-{place + 1}-{PHASES[pooled]}" for place in range(len(panel.people))]
        try:
            for name, person in zip(names, panel.people, strict=True):
                with (shown := Episode(person=name, phase="learn", group=panel.name)).attempt():
                    for task in person.tasks[:-TESTS]:
                        await agent.picked(name, _ask(task), task.choice)
                if shown.error:
                    yield shown
            baseline = logit.hits(panel.people)[pooled]
            for name, person, hits in zip(names, panel.people, baseline, strict=True):
                for task, hit in zip(person.tasks[-TESTS:], hits, strict=True):
                    episode = Episode(person=name, phase=PHASES[pooled], group=panel.name)
                    with episode.attempt(success=0, logit=hit):
                        await _predict(episode, task, agent)
                    yield episode
        finally:
            if agent is not stage.agent:
                await agent.close()

    def headline(self) -> list[Figure]:
        return [
            Figure("predicted alone", "alone.mean", (("a logit for each", "logit_for_each.mean"),)),
            Figure("pooled", "pooled.mean", (("hierarchical logit", "hierarchical_logit.mean"),)),
        ]

    def score(self, tally: Tally) -> dict[str, Any]:
        """A mean is over panels, whatever their sizes."""

        def by_panel(measure: str, phase: str) -> dict[str, float]:
            shares = tally.by("group", measure, phase=phase)
            return {"mean": round(fmean(shares.values()), 4), **shares}

        def errors(phase: str) -> dict[str, float]:
            names = (panel.name for panel in self.panels)
            own = {name: tally.calibration_error(phase=phase, group=name) or 0 for name in names}
            return {"worst": max(own.values()), **own}

        return {
            "alone": by_panel("success", "alone"),
            "logit_for_each": by_panel("logit", "alone"),
            "pooled": by_panel("success", "pooled"),
            "hierarchical_logit": by_panel("logit", "pooled"),
            "calibration_error": {phase: errors(phase) for phase in PHASES},
        }


def _ask(task: Task) -> Ask:
    return Ask(REQUEST, task.shown, task.allow_none)


async def _predict(episode: Episode, task: Task, agent: Agent) -> None:
    episode.say("on offer", "\n".join(f"{one}: {dict(one.attributes)}" for one in task.shown))
    move = await agent.request(episode.person, _ask(task))
    episode.say("agent", move.choice or "None of these")
    episode.answer = str(task.choice or "None of these")
    episode.measures["success"] = move.choice == task.choice
    episode.confidence = move.confidence
