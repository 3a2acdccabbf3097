"""The measures of a run, as a JSON-ready dict."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import Any

from penchant.simulators.protocol import Episode

BINS = 10


def score(episodes: Sequence[Episode]) -> dict[str, Any]:
    def by_phase(measure: Callable[[Episode], bool], among: Iterable[Episode]) -> dict[str, float]:
        marks = defaultdict(list)
        for episode in among:
            marks[str(episode.phase)].append(measure(episode))
        return {phase: round(fmean(marks[phase]), 4) for phase in sorted(marks)}

    def correct(episode: Episode) -> bool:
        return episode.correct

    def interrupted(episode: Episode) -> bool:
        return bool(episode.question or (episode.feedback and not episode.correct))

    learning = [episode for episode in episodes if episode.phase % 2]
    laps = [[e for e in learning if e.lap == lap] for lap in sorted({e.lap for e in learning})]
    scores: dict[str, Any] = {
        "tasks": len(episodes),
        "success": by_phase(correct, episodes),
        "success_by_pass": [by_phase(correct, lap) for lap in laps],
        "feedback_frequency_by_pass": [by_phase(interrupted, lap) for lap in laps],
        "cumulative_error": by_phase(lambda episode: not episode.correct, learning),
        "calibration_error": round(calibration_error(episodes), 4),
        "impossible": by_phase(_impossible, episodes),
    }
    if any(episode.task.allow_none for episode in episodes):
        scores["always_nothing"] = by_phase(lambda episode: None in episode.task.right, episodes)
        scores["success_buy"] = by_phase(correct, (e for e in episodes if None not in e.task.right))
        scores["success_no_buy"] = by_phase(correct, (e for e in episodes if None in e.task.right))
    return scores


def calibration_error(episodes: Sequence[Episode]) -> float:
    """The gap between confidence and success in ten bins of confidence, weighted by their size."""
    gaps: dict[int, float] = defaultdict(float)
    rated = [(e.confidence, e.correct) for e in episodes if e.confidence is not None]
    for confidence, correct in rated:
        gaps[min(int(confidence * BINS), BINS - 1)] += confidence - correct
    return sum(map(abs, gaps.values())) / max(len(rated), 1)


def _impossible(episode: Episode) -> bool:
    """Whether the right answer is not among the options. Such a task counts as wrong."""
    task = episode.task
    return not task.right & {None, *(option.id for option in task.options)}
