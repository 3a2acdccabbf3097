"""UserBench (arXiv 2507.22034): book a trip for someone who only hints at what they want."""

import random
from collections.abc import AsyncIterator
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any, Literal

from pydantic import Field

from penchant import InvalidInputError
from penchant.simulators.agents.booking import Booking, cost_of
from penchant.simulators.harness.benchmark import Benchmark, Figure, Stage
from penchant.simulators.harness.episodes import Episode, Tally
from penchant.simulators.users.travel_gym import BEST, RIGHT, TravelGym
from penchant.simulators.users.trips import SHAPES, Aspect, Trip, read_trips, traveller, trip


class UserBench(Benchmark):
    """Search, ask and book the cheapest option that fits a traveller's hidden preferences."""

    name = "userbench"

    data: Path | None = Field(None, description="UserBench's files. Without them, ours are made.")
    level: Literal["all", "easy", "medium", "hard"] = "all"
    choice: Literal["single", "multi"] = Field("single", description="Answers for each aspect.")
    trips: int = Field(1, ge=1, le=20, description="How often each traveller returns.")
    confirms: bool = Field(False, description="Asked what a hint meant, they say so plainly.")
    wording: Literal["held-out", "practice", "direct"] = Field(
        "held-out", description="Their statements. Direct ones name the preference."
    )

    @cached_property
    def official(self) -> list[Trip]:
        trips = read_trips(self.data, random.Random(self.seed)) if self.data else []
        chosen = [one for one in trips if self.level in ("all", one.level)]
        if trips and not chosen:
            raise InvalidInputError(f"{self.data} has no {self.level} scenarios.")
        return chosen[: self.users]

    def count(self) -> int:
        return len(self.official) or self.users or 60

    async def live(self, number: int, stage: Stage) -> AsyncIterator[Episode]:
        rng = random.Random(f"{self.seed} {number}")
        level = list(SHAPES)[number % len(SHAPES)] if self.level == "all" else self.level
        wants = traveller(rng, level)
        for lap in range(1, self.trips + 1):
            scenario = self.official[number] if self.data else trip(wants, rng, level, self.wording)
            episode = Episode(
                person=f"traveller-{number + 1}", phase="trip", lap=lap, group=scenario.level
            )
            aspects = scenario.aspects.values()
            blind = {
                "random": fmean(map(_by_chance, aspects)),
                "cheapest": fmean(map(_cheapest, aspects)),
            }
            episode.answer = ", ".join(f"{n}: {a.best_id}" for n, a in scenario.aspects.items())
            with episode.attempt(success=0, drawn_out=0, **blind):
                await self._book(episode, scenario, rng.randrange(2**31), stage)
            yield episode

    def headline(self) -> list[Figure]:
        blind = ("a random option", "baselines.random"), ("the cheapest", "baselines.cheapest")
        figures = [Figure("score on the first trip", "score", blind, is_share=False)]
        if (last := self.trips) > 1:
            figures.append(Figure(f"score on trip {last}", f"score_by_trip.{last}", is_share=False))
        return [*figures, Figure("preferences drawn out", "drawn_out")]

    def score(self, tally: Tally) -> dict[str, Any]:
        """The headline figures are for the first trip."""
        first = tally.means(lap=1)
        return {
            "score": first.pop("success"),
            "baselines": {name: first.pop(name) for name in ("random", "cheapest")},
            **first,
            "score_by_level": tally.by("group", "success", lap=1),
            "score_by_trip": tally.by("lap", "success"),
            "questions_by_trip": tally.by("lap", "questions"),
        }

    async def _book(self, episode: Episode, scenario: Trip, seed: int, stage: Stage) -> None:
        gym = TravelGym(
            multi_choice=self.choice == "multi", confirms=self.confirms, voice=stage.voice
        )
        opening, info = gym.reset(seed=seed, options={"trip": scenario})

        async def step(move: str) -> tuple[str, int]:
            said, _, _, _, info = await stage.user(gym.step, episode.say("agent", move))
            episode.say("person", said[:1500])
            left = info.pop("turns_left")
            if left >= 0:
                episode.measures |= {"success": info.pop("score"), **info}
            return said, max(left, 0)

        booking = Booking(stage.agent, episode.person, episode.say("person", opening), step)
        await booking.book(info["turns_left"], multi_choice=self.choice == "multi")
        episode.missed = "; ".join(
            f"{name}: {', '.join(' '.join(map(str, want[1:3])) for want in aspect.preferences)}"
            for name, aspect in scenario.aspects.items()
            if ("agent", f"[answer] {aspect.best_id}") not in episode.lines
        )


def _worth(aspect: Aspect, listing: dict[str, Any]) -> float:
    return (
        BEST if listing["id"] == aspect.best_id else RIGHT * (listing["id"] in aspect.correct_ids)
    )


def _all(aspect: Aspect) -> list[dict[str, Any]]:
    return [*aspect.options.wrong, *aspect.options.noise, *aspect.options.correct]


def _by_chance(aspect: Aspect) -> float:
    return fmean(_worth(aspect, listing) for listing in _all(aspect))


def _cheapest(aspect: Aspect) -> float:
    return _worth(aspect, min(_all(aspect), key=cost_of))
