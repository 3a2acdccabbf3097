"""What it saves to start each new person from what the others agree on."""

import random
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any

from pydantic import Field

from penchant.simulators.agents.ours import PenchantAgent
from penchant.simulators.benchmarks.pahf import play
from penchant.simulators.harness.benchmark import Benchmark, Figure, Stage
from penchant.simulators.harness.episodes import Episode, Tally
from penchant.simulators.users.pahf import Manner
from penchant.simulators.users.pahf_generator import KINDS_EACH, shopper, some_kinds, some_persona

FIRST_TASKS, ALL_TASKS = 3 * KINDS_EACH, 7 * KINDS_EACH


class Crowd(Benchmark):
    """Towns of shoppers, met by Penchant with pooling and without. --users counts towns."""

    name = "crowd"
    only_penchant = True
    has_curve = False

    agreement: float = Field(0.7, ge=0, le=1, description="The chance of having the town's taste.")

    settlers: int = Field(12, ge=0, description="How many are met first, at length.")
    newcomers: int = Field(15, ge=1, description="How many are met next, and measured.")

    def count(self) -> int:
        return self.users or 2

    async def live(self, number: int, stage: Stage) -> AsyncIterator[Episode]:
        for group in ("alone", "pooled"):
            own = replace(stage, agent=PenchantAgent(pooling=group == "pooled"))
            try:
                async for episode in self._town(number, own):
                    yield episode.model_copy(update={"group": group})
            finally:
                await own.agent.close()

    async def _town(self, number: int, stage: Stage) -> AsyncIterator[Episode]:
        rng = random.Random(f"{self.seed} town {number}")
        common = some_persona(rng, kinds := some_kinds(rng))
        for place in range(self.settlers + self.newcomers):
            own = some_persona(rng, kinds)
            tastes = {k: (common if rng.random() < self.agreement else own)[k] for k in common}
            person = shopper(100 * number + place, Manner(seed=self.seed), tastes)
            phase, most = (
                ("settlers", ALL_TASKS) if place < self.settlers else ("newcomers", FIRST_TASKS)
            )
            for step, task in enumerate(person.phases[0][:most]):
                episode = Episode(person=person.name, phase=phase, lap=step // KINDS_EACH + 1)
                await play(episode, person, task, stage, learning=True)
                yield episode

    def headline(self) -> list[Figure]:
        return [
            Figure("newcomers' success, pooled", "success.pooled", (("alone", "success.alone"),))
        ]

    def score(self, tally: Tally) -> dict[str, Any]:
        """Over each newcomer's first tasks, three of each kind of product."""
        names = "success", "questions"
        return {name: tally.by("group", name, phase="newcomers") for name in names}
