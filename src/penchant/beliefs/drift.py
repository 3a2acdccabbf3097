"""Follow a taste that may change, and notice when a person is changing as a whole.

Both are Bayesian online changepoint detection (Adams and MacKay, 2007): a few weighted
hypotheses about when the last change was.
"""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from penchant.beliefs.clues import Lesson
from penchant.beliefs.picture import Picture

HAZARD = 0.01
"""The chance of a change between two requests of one kind, with no other sign of it."""
HAZARD_PER_SECOND = 0.3 / (365 * 24 * 3600)
KEPT_IN_CHANGE = 0.1
MAX_HYPOTHESES = 4

UPHEAVAL = 0.002
"""The chance, at each piece of evidence, that many of a person's tastes change together."""
REACH = 0.7
"""The share of tastes that an upheaval changes."""

Hypotheses = tuple[tuple[float, Picture], ...]


class Step(NamedTuple):
    lesson: Lesson
    hazard: float
    dislike_rate: float


@dataclass(frozen=True)
class Taste:
    hypotheses: Hypotheses = ((1.0, Picture({}, 0.0)),)
    fit: float = 0.0
    """The log of how much better than no memory it predicted its latest lesson."""
    surprise: float = 1.0
    """How much likelier that lesson was if the person had changed."""

    def facing(self, hazard: float) -> Hypotheses:
        """The hypotheses now, the last of them being a change since the latest lesson."""
        merged = self.merged()
        changed = merged.blank().blended(merged, KEPT_IN_CHANGE)
        return (*((w * (1 - hazard), picture) for w, picture in self.hypotheses), (hazard, changed))

    def merged(self) -> Picture:
        total, merged = self.hypotheses[0]
        for weight, picture in self.hypotheses[1:]:
            total += weight
            merged = merged.blended(picture, weight / total)
        return merged

    def after(self, step: Step) -> "Taste":
        lesson, values = step.lesson, step.lesson.values
        prior = self.facing(step.hazard) if step.hazard else self.hypotheses
        prior = tuple((w, picture.including(values, step.dislike_rate)) for w, picture in prior)
        _, by_chance = prior[0][1].blank().given(lesson.clues)
        posterior, likelihoods = [], []
        for weight, before in prior:
            opened = before.blended(before.reopened(lesson.openings), lesson.shift)
            taught, if_true = opened.given(lesson.clues)
            if_true *= (1 - lesson.noise) / by_chance
            likelihood = if_true + lesson.noise
            likelihoods.append(likelihood)
            posterior.append((weight * likelihood, before.blended(taught, if_true / likelihood)))
        total = sum(weight for weight, _ in posterior)
        unchanged = (total - posterior[-1][0]) / (1 - step.hazard)
        return Taste(
            _thinned([(weight / total, picture) for weight, picture in posterior]),
            fit=math.log(total),
            surprise=likelihoods[-1] / unchanged if step.hazard else 1.0,
        )


def _thinned(hypotheses: list[tuple[float, Picture]]) -> Hypotheses:
    """Merge the least likely hypotheses, which keeps their weight."""
    hypotheses.sort(key=lambda hypothesis: -hypothesis[0])
    while len(hypotheses) > MAX_HYPOTHESES or hypotheses[-1][0] < 1e-3:
        (light, picture), (heavy, other) = hypotheses.pop(), hypotheses.pop()
        hypotheses.append((light + heavy, other.blended(picture, light / (light + heavy))))
    return tuple(hypotheses)


class Unrest:
    """When the person last changed as a whole. Surprise in one taste loosens the others."""

    def __init__(self) -> None:
        self._weights = {-1: 1.0}
        self._clock = 0

    def hazard(self, last_seen: int, idle_seconds: float) -> float:
        """The chance that a taste has changed since it was met at tick `last_seen`."""
        upheaval = sum(weight for tick, weight in self._weights.items() if tick > last_seen)
        calm = math.exp(-HAZARD_PER_SECOND * max(idle_seconds, 0))
        return min(1 - (1 - HAZARD) * (1 - REACH * upheaval) * calm, 0.9)

    def note(self, last_seen: int | None, surprise: float) -> int:
        """Weigh one lesson's surprise, and return the tick at which it came."""
        self._clock += 1
        weights = self._weights | {self._clock: UPHEAVAL}
        if last_seen is not None:
            ratio = (REACH * surprise + 1 - REACH) / (HAZARD * surprise + 1 - HAZARD)
            weights = {tick: w * (ratio if tick > last_seen else 1) for tick, w in weights.items()}
        kept = sorted(weights.items(), key=lambda item: -item[1])[:24]
        total = sum(weight for _, weight in kept)
        self._weights = {tick: weight / total for tick, weight in kept}
        return self._clock


class Slips:
    """How often a person's feedback is a slip, judged by choices that went A, B, then A again."""

    def __init__(self) -> None:
        self._latest: dict[Hashable, tuple[Hashable, ...]] = {}
        self._slips, self._chances = 0.6, 20.0

    @property
    def rate(self) -> float:
        return min(max(self._slips / self._chances, 0.03), 0.3)

    def note(self, choice: Hashable, outcome: Hashable) -> None:
        earlier = self._latest.get(choice, ())
        if len(earlier) == 2 and earlier[0] == outcome:
            self._chances += 1
            self._slips += earlier[1] != outcome
        self._latest[choice] = (*earlier[-1:], outcome)
