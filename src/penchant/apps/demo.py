"""A few exchanges with simulated shoppers, and their scores."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from penchant.apps.display import console, scores_table, speak
from penchant.apps.simulate import run
from penchant.simulators.benchmarks.pahf import Shopping
from penchant.simulators.harness.episodes import Episode
from penchant.simulators.harness.jobs import Cast, Job
from penchant.simulators.harness.runs import Run

PEOPLE = 3
COLOURS = {"person": "green", "agent": "cyan", "on offer": "white"}
SCENES: dict[str, tuple[str, Callable[[dict[str, float]], object]]] = {
    "It knows nothing yet, so it asks": ("1", lambda marks: marks["questions"]),
    "It gets one wrong, and is corrected": ("1", lambda marks: not marks["success"]),
    "Later it needs no question": ("2", lambda marks: marks.get("success_buy")),
    "A taste has changed": ("3", lambda marks: not marks["success"]),
    "It has followed the change": ("4", lambda marks: marks.get("success_buy")),
}


def demo() -> None:
    console.print(f"Penchant meets {PEOPLE} simulated shoppers, and hears only what they say.")
    benchmark = Shopping(users=PEOPLE)
    with tempfile.TemporaryDirectory(prefix="penchant-") as folder:
        scores = run(Job(benchmark=benchmark), Path(folder))
        episodes = list(Run(Path(folder)).episodes())
    shown: Episode | None = None
    for number, (title, (phase, fits)) in enumerate(SCENES.items()):
        # The first scenes are of different people; the change of taste is followed in one.
        own = (e for e in episodes if (e.number, e.phase) == (min(number, PEOPLE - 1), phase))
        kind = shown.group if shown and shown.phase == "3" else None
        if shown := next((e for e in own if fits(e.measures) and kind in (None, e.group)), None):
            console.rule(title, style="dim")
            for speaker, text in shown.lines:
                name = {"person": shown.person, "agent": "penchant"}.get(speaker, speaker)
                speak(name, text, COLOURS[speaker])
    baseline = run(Job(benchmark=benchmark, cast=Cast(agent="no-memory")))
    console.print()
    console.print(scores_table({"Penchant": scores, "no memory": baseline}))
