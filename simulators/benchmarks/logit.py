"""The baselines for repeated choices: a logit for each person, and a hierarchical logit."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from penchant.simulators.users.choosers import TESTS, Chooser, Task

Matrix = NDArray[np.floating]
Choices = list[tuple[Matrix, int]]
"""For each task: a row of features for each outcome, and the row that was chosen."""
NEWTON_STEPS, EM_ROUNDS, LONGEST_STEP = 12, 15, 1.0


def hits(people: Sequence[Chooser]) -> tuple[list[list[bool]], list[list[bool]]]:
    """Whether each person's last choices are predicted: by their own logit, and hierarchically.

    The first has a standard normal prior on standardised features. The second learns the mean
    and the covariance of that prior, by expectation maximisation with Laplace's approximation.
    """
    everyone = _designs(people)
    size = everyone[0][0][0].shape[1]
    mean, covariance, rounds = np.zeros(size), np.eye(size), []
    for _ in range(EM_ROUNDS):
        precision = np.linalg.inv(covariance)
        fits = [_fit(choices[:-TESTS], mean, precision) for choices in everyone]
        rounds.append(weights := np.array([own for own, _ in fits]))
        mean = weights.mean(axis=0)
        covariance = np.cov(weights.T, bias=True) + np.mean([doubt for _, doubt in fits], axis=0)
    alone, together = (
        [
            [bool((rows @ own).argmax() == chosen) for rows, chosen in choices[-TESTS:]]
            for choices, own in zip(everyone, fitted, strict=True)
        ]
        for fitted in (rounds[0], rounds[-1])
    )
    return alone, together


def _fit(choices: Choices, mean: Matrix, precision: Matrix) -> tuple[Matrix, Matrix]:
    weights = mean
    for _ in range(NEWTON_STEPS):
        gradient, hessian = precision @ (mean - weights), precision.copy()
        for rows, chosen in choices:
            odds = np.exp((worths := rows @ weights) - worths.max())
            centred = rows - (chances := odds / odds.sum()) @ rows
            gradient += centred[chosen]
            hessian += centred.T * chances @ centred
        step = np.linalg.solve(hessian, gradient)
        weights = weights + step / max(length := np.abs(step).max() / LONGEST_STEP, 1)
        if length < 1e-2:
            break
    return weights, np.linalg.inv(hessian)


def _designs(people: Sequence[Chooser]) -> list[Choices]:
    """A column for each value and each number, and a last one for "none of these"."""
    options = [_features(o) for person in people for task in person.tasks for o in task.options]
    names = sorted({name for option in options for name in option})
    numbers = {n: np.array([o[n] for o in options if n in o]) for n in names if not n[1]}
    scales = {name: (own.mean(), own.std() or 1) for name, own in numbers.items()}

    def design(task: Task) -> tuple[Matrix, int]:
        rows = np.zeros((len(task.options) + task.allow_none, len(names) + 1))
        rows[-1, -1] = task.allow_none
        for row, option in zip(rows, task.options, strict=False):
            for name, size in _features(option).items():
                centre, spread = scales.get(name, (0, 1))
                row[names.index(name)] = (size - centre) / spread
        return rows, len(task.options) if task.chosen is None else task.chosen

    return [[*map(design, person.tasks)] for person in people]


def _features(option: dict[str, object]) -> dict[tuple[str, str], float]:
    features = {}
    for name, given in option.items():
        for value in given if isinstance(given, list) else [given]:
            if isinstance(value, str | bool):
                features[name, f"={value}"] = 1.0
            elif isinstance(value, int | float):
                features[name, ""] = value
    return features
