"""One task of one person, as it is written to the transcripts; and the means over many."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from pydantic import BaseModel

BINS = 10


class Episode(BaseModel):
    person: str
    phase: str = ""
    lap: int = 1
    group: str = ""
    """A topic or a domain, to report apart."""
    measures: dict[str, float] = {}
    """`success` is the one that learning curves show."""
    confidence: float | None = None
    lines: list[tuple[str, str]] = []
    error: str | None = None
    answer: str = ""
    """What would have been right."""
    missed: str = ""
    """What the agent's move lacked. With any, the task counts as wrong in the report."""

    @property
    def is_wrong(self) -> bool:
        return bool(self.error or self.missed) or self.measures.get("success", 1) < 1

    def say(self, speaker: str, text: object) -> str:
        self.lines.append((speaker, str(text)))
        return str(text)

    @contextmanager
    def attempt(self, **if_it_fails: float) -> Iterator[None]:
        """A failure ends the episode, which is kept with these measures."""
        self.measures |= if_it_fails
        try:
            yield
        except Exception as error:
            self.error = f"{type(error).__name__}: {error}"


Key = tuple[str, str, int, str]


class Tally:
    """Sums by measure, phase, lap and group. They are exact, so order makes no difference."""

    SCALE = 10**9

    def __init__(self) -> None:
        self._sums: dict[Key, list[int]] = defaultdict(lambda: [0, 0])
        self.episodes = self.failed = 0
        self.errors: set[str] = set()

    def add(self, episode: Episode) -> None:
        self.episodes += 1
        if episode.error:
            self.failed += 1
            self.errors = set(sorted({*self.errors, episode.error[:300]})[:3])
        measures = dict(episode.measures)
        if episode.confidence is not None:
            place = min(int(episode.confidence * BINS), BINS - 1)
            measures[f"confidence {place}"] = episode.confidence
            measures[f"right {place}"] = measures["success"]
        for name, value in measures.items():
            entry = self._sums[name, episode.phase, episode.lap, episode.group]
            entry[0] += round(value * self.SCALE)
            entry[1] += 1

    @classmethod
    def of_all(cls, parts: Iterable["Tally"]) -> "Tally":
        whole = cls()
        for part in parts:
            whole.episodes += part.episodes
            whole.failed += part.failed
            whole.errors = set(sorted(whole.errors | part.errors)[:3])
            for key, (total, count) in part._sums.items():
                whole._sums[key][0] += total
                whole._sums[key][1] += count
        return whole

    def steps(self, measure: str) -> list[tuple[str, int]]:
        """Each phase and pass that has the measure."""
        return sorted({(phase, lap) for name, phase, lap, _ in self._sums if name == measure})

    def mean(self, measure: str, **where: object) -> float | None:
        """`where` fixes any of `phase`, `lap` and `group`."""
        total, count = self._totals(measure, where)
        return round(total / count, 4) if count else None

    def total(self, measure: str, **where: object) -> float:
        return self._totals(measure, where)[0]

    def by(self, field: str, measure: str, **where: object) -> dict[str, Any]:
        values = {_fields(key)[field] for key in self._matching(measure, where)}
        return {str(one): self.mean(measure, **where, **{field: one}) for one in sorted(values)}

    def means(self, **where: object) -> dict[str, Any]:
        names = sorted({key[0] for key in self._sums if " " not in key[0]})
        return {name: mean for name in names if (mean := self.mean(name, **where)) is not None}

    def calibration(self, **where: object) -> list[tuple[float, float, int]]:
        """For each bin of confidence: its mean, the share right, and the number of episodes."""
        bins = [
            (self._totals(f"confidence {at}", where), self.total(f"right {at}", **where))
            for at in range(BINS)
        ]
        return [(total / count, right / count, count) for (total, count), right in bins if count]

    def calibration_error(self, **where: object) -> float | None:
        bins = self.calibration(**where)
        gaps = math.fsum(abs(said - right) * count for said, right, count in bins)
        return round(gaps / sum(count for *_, count in bins), 4) if bins else None

    def _matching(self, measure: str, where: dict[str, object]) -> Iterator[Key]:
        return (k for k in self._sums if k[0] == measure and where.items() <= _fields(k).items())

    def _totals(self, measure: str, where: dict[str, object]) -> tuple[float, int]:
        entries = [self._sums[key] for key in self._matching(measure, where)]
        return sum(total for total, _ in entries) / self.SCALE, sum(count for _, count in entries)


def _fields(key: Key) -> dict[str, Any]:
    return dict(zip(("phase", "lap", "group"), key[1:], strict=True))
