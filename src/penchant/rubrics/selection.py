"""PARL (arXiv 2605.31545): keep what holds on a person's texts and sets them apart."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from penchant.rubrics.proposals import Candidate, Numbers

MOST_CRITERIA = 12
SHARPNESS = 20
HOLDS_ON = 0.8
"""The share of their texts that a criterion must pass. The paper wants all, of only ten."""
LEAST_LEAD = 0.75
"""The standard errors by which the person's marks must lead the rivals'."""
SLACK = 0.05


def log_margins(own: Numbers, rivals: Numbers) -> Numbers:
    """The log of the sigmoid of each own score's lead over each rival's."""
    logs: Numbers = -np.logaddexp(0, -SHARPNESS * (own[..., :, None] - rivals[..., None, :]))
    return logs


def reward(own: Numbers, rivals: Numbers, variant: Literal["A", "B"]) -> float:
    """The paper's reward for a set of rules, given each rule's (row's) mark for each text."""
    if not len(own):
        return 0.0
    survivors = (own > 0.5).all(axis=1)
    if survivors.sum() < 2:
        return 0.1
    scores = own[survivors].mean(axis=0)
    margins = np.exp(log_margins(scores, rivals[survivors].mean(axis=0)).sum(axis=1))
    return 0.1 + 10 * float(np.mean(margins * scores if variant == "A" else margins))


def select(
    candidates: Sequence[Candidate], own: int, *, self_validation: bool = True, margin: bool = True
) -> list[Candidate]:
    """The first `own` marks of each candidate are for the person's texts."""
    pool = [
        one
        for one in candidates
        if not self_validation or np.mean(one.marks[:own] >= 0.5) >= HOLDS_ON
        if not margin or _lead(one.marks[:own], one.marks[own:]) > LEAST_LEAD
    ]
    chosen: list[Candidate] = []
    best, rng = -np.inf, np.random.default_rng(0)
    while pool and len(chosen) < MOST_CRITERIA:
        total = sum(one.marks for one in chosen)
        # Each is tried as one of a full rubric, so that the first few are not overrated.
        scores = ((total + one.marks) / MOST_CRITERIA for one in pool)
        gains = [log_margins(one[:own], one[own:]).mean() for one in scores]
        place = int(np.argmax(gains) if margin else rng.integers(len(pool)))
        if margin and gains[place] < best - SLACK:
            break
        best = max(best, gains[place])
        chosen.append(pool[place])
        pool = [one for one in pool if one.matter != chosen[-1].matter]
    return chosen


def _lead(own: Numbers, rivals: Numbers) -> float:
    both = np.concatenate([own, rivals])
    error = (both.std() + 0.02) * np.sqrt(1 / len(own) + 1 / len(rivals))
    return float((own.mean() - rivals.mean()) / error)
