"""A run's scores: the one source of the figures in the terminal, `scores.json` and the report."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from statistics import pstdev
from typing import Any

from penchant.simulators.harness.benchmark import Benchmark
from penchant.simulators.harness.episodes import Episode, Tally

STUDENT = (12.71, 4.3, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26)
"""Student's t at 97.5%, from one degree of freedom up."""
GROUPS = len(STUDENT) + 1
NO_FIGURES = ("settings", "errors", "headline", "curve", "calibration", "cost")

Scores = dict[str, Any]


def scores_of(benchmark: Benchmark, episodes: Iterable[tuple[int, Episode]]) -> Scores:
    """Each episode comes with its person's place in the benchmark.

    The intervals are a jackknife's: each of ten groups of people is left out in turn.
    """
    groups: dict[int, Tally] = defaultdict(Tally)
    people: dict[int, dict[str, int]] = defaultdict(dict)
    for number, episode in episodes:
        place = people[number].setdefault(episode.person, len(people[number]))
        groups[(number + place) % GROUPS].add(episode)
    whole = Tally.of_all(groups.values())
    rests = [Tally.of_all(t for t in groups.values() if t is not out) for out in groups.values()]
    scores, without = benchmark.score(whole), list[Scores]()
    for rest in rests:
        # With some people left out, a score may have nothing to go by.
        with suppress(LookupError, ArithmeticError, ValueError):
            without.append(benchmark.score(rest))
    headline = [
        {
            "name": figure.name,
            **_estimate(value, [_at(one, figure.path) for one in without]),
            "is_share": figure.is_share,
            "baselines": {name: _at(scores, path) for name, path in figure.baselines},
        }
        for figure in benchmark.headline()
        if (value := _at(scores, figure.path)) is not None
    ]
    return scores | {
        "headline": headline,
        "curve": [*_curve(whole, rests)] if benchmark.has_curve else [],
        "calibration": [[round(one, 4) for one in row] for row in whole.calibration()],
        "cost": {"questions": whole.mean("questions")},
        "episodes": whole.episodes,
        "failed": whole.failed,
        "errors": sorted(whole.errors),
    }


def with_usage(scores: Scores, usage: Mapping[str, int], *, sees_calls: bool) -> Scores:
    """An agent that holds a model of its own makes calls that the run cannot see."""
    spent = {
        "agent's calls": usage.get("agent_calls", 0 if sees_calls else None),
        "agent's tokens": usage.get("agent_tokens", 0 if sees_calls else None),
        "user's and judge's tokens": usage.get("user_tokens", 0) + usage.get("judge_tokens", 0),
    }
    each = {name: total and round(total / scores["episodes"], 2) for name, total in spent.items()}
    return scores | {"usage": dict(usage), "cost": scores["cost"] | each}


def shown(value: float, figure: Mapping[str, Any]) -> str:
    """A number of a headline figure's, as the terminal and the page both give it."""
    return f"{100 * value:.1f}%" if figure.get("is_share", True) else f"{value:.3f}"


def flattened(scores: object, path: str = "") -> Iterator[tuple[str, object]]:
    """Each of the benchmark's own figures, under the names that lead to it."""
    if isinstance(scores, dict | list):
        for name, inner in scores.items() if isinstance(scores, dict) else enumerate(scores, 1):
            if name not in NO_FIGURES:
                yield from flattened(inner, f"{path} {str(name).replace('_', ' ')}".strip())
    elif scores is not None:
        yield path, scores


def _curve(whole: Tally, rests: Sequence[Tally]) -> Iterator[Scores]:
    for phase, lap in whole.steps("success"):
        value, *others = (one.mean("success", phase=phase, lap=lap) for one in (whole, *rests))
        yield {"phase": phase, "pass": lap, **_estimate(value or 0, others)}


def _estimate(value: float, others: Sequence[float | None]) -> Scores:
    """`others` are the value without each group."""
    known = [one for one in others if one is not None]
    if len(known) < 2:
        return {"value": value, "interval": None}
    margin = STUDENT[len(known) - 2] * pstdev(known) * math.sqrt(len(known) - 1)
    ends = max(value - margin, 0), min(value + margin, 1)
    return {"value": value, "interval": [round(end, 4) for end in ends]}


def _at(scores: Any, path: str) -> float | None:
    for key in path.split("."):
        scores = scores.get(key) if isinstance(scores, dict) else None
    return scores if isinstance(scores, int | float) else None
