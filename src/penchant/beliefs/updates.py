"""Bayes' rule for one observation, by moment matching (assumed-density filtering).

A state has four rows over features: the mean of each weight, its variance, the chance of a veto,
and its correlation with the slope of the price, which is what they will pay for it. These
functions take a stack of states, of which the last is the prior, and update it in place. They
return how likely the observation was in each.
"""

import math
from collections.abc import Sequence

import numpy as np

from penchant.beliefs.features import Numbers
from penchant.beliefs.observations import Interval
from penchant.beliefs.parameters import PARAMETERS

SMALLEST = 1e-4
_erfc = np.frompyfunc(math.erfc, 1, 1)


def normal_cdf(z: Numbers) -> Numbers:
    return np.array(_erfc(-z / math.sqrt(2)) / 2, dtype=float)


def mixed(first: Numbers, second: Numbers, share: Numbers | float) -> Numbers:
    """The moments of a mixture that has `share` of `second`."""
    gap = second - first
    mixture: Numbers = first + share * gap
    mixture[..., 1:2, :] += share * (1 - share) * gap[..., :1, :] ** 2
    return mixture


def bound(states: Numbers, at: list[int], intervals: Sequence[Interval], shift: float) -> Numbers:
    """Move the weights in the columns `at` into their intervals, as far as those are believed."""
    low, high, vetoed, sure = np.array(intervals, dtype=float).T
    before = states[:, :, at]
    mean, variance, veto, correlation = before.swapaxes(0, 1)
    spread = np.sqrt(variance + PARAMETERS.blur**2)
    inside = normal_cdf((mean - low + PARAMETERS.slack) / spread)
    inside -= normal_cdf((mean - high - PARAMETERS.slack) / spread)
    fits = np.select([vetoed == 1, vetoed == 0], [veto, (1 - veto) * inside], inside) + SMALLEST
    if_true = sure * ((1 - shift) * fits / fits[-1] + shift)
    spoken_of = np.isfinite(low) | np.isfinite(high)
    after = np.stack(
        [
            mean.clip(low, high),
            np.where(spoken_of, np.minimum(variance, PARAMETERS.told_variance), variance),
            np.where(np.isnan(vetoed), veto, vetoed),
            np.where(spoken_of, 0, correlation),
        ],
        axis=1,
    )
    likelihoods: Numbers = if_true + 1 - sure
    states[:, :, at] = mixed(before, after, (if_true / likelihoods)[:, None])
    return np.asarray(likelihoods.prod(axis=1))


def compare(states: Numbers, better: Numbers, worse: Numbers) -> Numbers:
    """Each row of `worse` had a veto, or else less worth than `better`: a probit for each."""
    mean, _, veto, _ = states.swapaxes(0, 1)
    # The noise on the chosen option is the same in every comparison, so it is learned too.
    luck, luck_variance, likelihood = np.zeros(len(states)), *np.ones((2, len(states)))
    for rival in worse:
        gap, own = better - rival, (rival != 0) & (better == 0)
        spread = np.sqrt(_covariances(states, gap) @ gap + luck_variance + 1)
        z = (mean @ gap + luck) / spread
        allowed = (1 - veto[:, own]).prod(axis=1)
        chance = np.maximum(1 - allowed * normal_cdf(-z), SMALLEST)
        pull = allowed * np.exp(-(z**2) / 2) / math.sqrt(2 * math.pi) / chance
        step, shrink = pull / spread, np.minimum(pull * (pull + z), 1) / spread**2
        _move(states, gap, step, shrink)
        luck += luck_variance * step
        luck_variance -= luck_variance**2 * shrink
        veto[:, own] = np.minimum(veto[:, own] / chance[:, None], 1)
        likelihood *= chance
    return likelihood


def rate(states: Numbers, features: Numbers, worth: float) -> Numbers:
    """The worth of `features`, with noise, was `worth`: a Kalman update."""
    total, error = _covariances(states, features) @ features + 1, worth - states[:, 0] @ features
    _move(states, features, error / total, 1 / total)
    likelihood: Numbers = np.exp(-(error**2) / total / 2) / np.sqrt(total) + SMALLEST
    return likelihood


def _covariances(states: Numbers, features: Numbers) -> Numbers:
    """Of each weight with the worth of `features`. Weights are tied only through the price."""
    _, variance, _, correlation = states.swapaxes(0, 1)
    tied = correlation * np.sqrt(variance)
    covariances: Numbers = (variance - tied**2) * features + tied * (tied @ features)[:, None]
    return covariances


def _move(states: Numbers, features: Numbers, step: Numbers, shrink: Numbers) -> None:
    """Shift the worth of `features`, and narrow it."""
    mean, variance, _, correlation = states.swapaxes(0, 1)
    covariances, tied = _covariances(states, features), correlation * np.sqrt(variance)
    with_price, shrink = (tied @ features)[:, None], shrink[:, None]
    mean += covariances * step[:, None]
    variance -= covariances**2 * shrink
    tied -= covariances * with_price * shrink
    correlation[:] = (tied / np.sqrt(variance * (1 - with_price**2 * shrink))).clip(-1, 1)
