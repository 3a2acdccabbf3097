"""What the report says of one run. Every figure comes from its `scores.json`."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from penchant import InvalidInputError
from penchant.simulators.files import load_json
from penchant.simulators.harness.episodes import Episode
from penchant.simulators.harness.runs import SCORES, Run

PEOPLE_SHOWN, SHOWN_A_STEP = 3, 4
"""Of the tasks that went right, the page has only these many."""


class Summary:
    def __init__(self, folder: Path) -> None:
        run = Run(folder)
        if not run.done:
            raise InvalidInputError(f"Nobody has finished in {folder}. Resume the run first.")
        self.folder, self.settings = folder.resolve(), run.settings
        finished = (folder / SCORES).exists()
        self.scores = load_json(folder / SCORES, dict[str, Any]) if finished else {}
        self.headline = {one["name"]: one for one in self.scores.get("headline", ())}
        self.wrong: list[Episode] = []
        self.samples: dict[str, list[Episode]] = defaultdict(list)
        shown, first = Counter[object](), sorted(run.done)[:PEOPLE_SHOWN]
        for one in run.episodes():
            if one.is_wrong:
                self.wrong.append(one)
            elif one.number in first and one.lines:
                shown[step := (one.number, one.phase, one.lap)] += 1
                if shown[step] <= SHOWN_A_STEP:
                    self.samples[one.person].append(one)

    def name_among(self, runs: Sequence["Summary"]) -> str:
        """As much of the end of its path as no other run has."""
        own = self.folder.parts
        others = [run.folder.parts for run in runs if run.folder != self.folder]
        lengths = (n for n in range(1, len(own)) if all(own[-n:] != one[-n:] for one in others))
        return "/".join(own[-next(lengths, len(own)) :])

    def differences(self, runs: Sequence["Summary"]) -> str:
        """Its agent, and each setting that is not the same in all of the runs."""
        return ", ".join(
            f"{name.replace('_', ' ')}: {value}"
            for name, value in self.settings.items()
            if name == "agent" or any(run.settings.get(name) != value for run in runs)
        )
