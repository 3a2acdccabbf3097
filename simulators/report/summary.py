"""What the report says of one run, from a single pass over its transcripts."""

import math
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple

from penchant import InvalidInputError
from penchant.simulators.files import load_json
from penchant.simulators.harness.episodes import Episode, Tally
from penchant.simulators.harness.runs import SCORES, Run

PEOPLE_SHOWN, SHOWN_A_STEP, FAILURES_SHOWN = 8, 4, 50
# Student's t at 97.5%, for 1 to 10 degrees of freedom.
STUDENT = (12.71, 4.3, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23)

Step = tuple[str, int]


class Interval(NamedTuple):
    """A mean over people, and half the width of its 95% interval."""

    mean: float
    margin: float | None


def interval(values: list[float]) -> Interval:
    if (freedom := len(values) - 1) < 1:
        return Interval(values[0], None)
    quantile = STUDENT[freedom - 1] if freedom <= len(STUDENT) else 1.96 + 2.6 / freedom
    return Interval(fmean(values), quantile * stdev(values) / math.sqrt(len(values)))


class Summary:
    def __init__(self, folder: Path) -> None:
        run = Run(folder)
        if not run.done:
            raise InvalidInputError(f"Nobody has finished in {folder}. Resume the run first.")
        self.name, self.settings, self.usage = folder.resolve().name, run.settings, run.usage
        self.people, self.tally = len(run.done), Tally()
        self.finished = (folder / SCORES).exists()
        self.scores = load_json(folder / SCORES, dict[str, Any]) if self.finished else {}
        self.transcripts: dict[str, list[Episode]] = defaultdict(list)
        self.failures: list[Episode] = []
        self._marks: dict[Step, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
        shown, first = Counter[object](), sorted(run.done)[:PEOPLE_SHOWN]
        for one in run.episodes():
            self.tally.add(one)
            if "success" in one.measures:
                self._marks[one.phase, one.lap][one.number].append(one.measures["success"])
            if one.error:
                self.failures += [one] * (len(self.failures) < FAILURES_SHOWN)
            elif one.number in first and one.lines:
                shown[place := (one.number, one.phase, one.lap)] += 1
                self.transcripts[one.person] += [one] * (shown[place] <= SHOWN_A_STEP)

    @property
    def curve(self) -> dict[Step, Interval]:
        return {
            step: interval([*map(fmean, marks.values())]) for step, marks in self._marks.items()
        }

    @property
    def phases(self) -> dict[str, Interval]:
        marks: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
        for (phase, _), people in self._marks.items():
            for number, own in people.items():
                marks[phase][number] += own
        return {phase: interval([*map(fmean, own.values())]) for phase, own in marks.items()}

    def each_episode(self, spent: str) -> float:
        return self.usage[spent] / self.tally.episodes
