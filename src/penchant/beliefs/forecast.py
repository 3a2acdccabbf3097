"""Which option the person would pick, by sampling people who fit the beliefs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from penchant.beliefs.combined import Beliefs
from penchant.beliefs.features import Numbers, signed, slope
from penchant.beliefs.parameters import PARAMETERS
from penchant.domain.options import Option, Value
from penchant.domain.words import folded

SAMPLES = 1024
SHORTLIST = 100
SAMPLING_ERROR = 0.03
TIE_BREAK = 0.1
DRAWS = 512
"""How many rows of random numbers are kept. More features than this reuse them."""


@dataclass(frozen=True)
class Forecast:
    options: tuple[Option | None, ...]
    """Best first. None stands for "none of these"."""
    chances: Numbers
    """That the person would choose each option, or one that is just like it."""
    good: NDArray[np.bool_]
    """For each sampled person and each option: whether it would be no mistake."""
    rows: dict[Value, int]
    weights: Numbers
    """For each feature, in the order of `rows`, and each sampled person."""
    vetoes: NDArray[np.bool_]

    def attitudes(self, value: Value) -> NDArray[np.intp]:
        """What each sampled person would say of a value: -1 if vetoed, 1 if liked, or else 0."""
        feature, sign = signed(value)
        liked = sign * self.weights[self.rows[feature]] > PARAMETERS.mentioned
        return np.where(self.vetoes[self.rows[feature]], -1, liked)


def veto_cost(chance: Numbers | float) -> Numbers:
    """What a chance of a veto adds to an expected worth."""
    cost: Numbers = PARAMETERS.expected_veto * np.log(1.001 - chance)
    return cost


def expected_weights(beliefs: Beliefs) -> dict[Value, float]:
    """What each feature adds to a worth, with a veto counted as a heavy weight."""
    mean, _, veto, _ = beliefs.posterior.merged
    worths = (mean + veto_cost(veto)).tolist()
    weights = dict(zip(beliefs.posterior.columns, worths, strict=True))
    return weights | {feature: TIE_BREAK * sign for feature, sign in _ordered(beliefs).items()}


def _ordered(beliefs: Beliefs) -> dict[Value, int]:
    """The slopes that the request puts in order, with 1 if the highest comes first."""
    if (order := beliefs.order) is None:
        return {}
    own = (slope(slot) for slot in beliefs.scales if slot.attribute == folded(order.attribute))
    return {one: 1 if order.descending else -1 for one in own if one in beliefs.posterior.columns}


def ranked(beliefs: Beliefs, options: Sequence[Option]) -> list[Option]:
    """The options by expected worth, with no sampling. Ties keep the caller's order."""
    weights = expected_weights(beliefs)

    def worth(option: Option) -> float:
        own = sum(weights[feature] * size for feature, size in beliefs.features(option).items())
        broken = veto_cost(_out_of_bounds(beliefs, option))
        return round(own + float(broken) + _asked_for(beliefs, option), 9)

    return sorted(options, key=worth, reverse=True)


def forecast(beliefs: Beliefs, options: Sequence[Option], *, allow_none: bool) -> Forecast:
    outcomes: list[Option | None] = [*ranked(beliefs, options)[:SHORTLIST]]
    outcomes += [None] if allow_none else []
    posterior, ordered, (normal, uniform) = beliefs.posterior, _ordered(beliefs), _draws()
    features = [beliefs.features(option) for option in outcomes]
    rows = {feature: row for row, feature in enumerate(sorted(set().union(*features)))}
    design = np.zeros((len(outcomes), len(rows)))
    for place, own in enumerate(features):
        design[place, [rows[feature] for feature in own]] = [*own.values()]

    drawn = np.searchsorted(np.cumsum(posterior.shares), (np.arange(SAMPLES) + 0.5) / SAMPLES)
    states = posterior.states[:, :, at := [posterior.columns[feature] for feature in rows]]
    mean, variance, veto, tie = states.transpose(1, 2, 0)[:, :, drawn.clip(max=len(states) - 1)]
    draws = np.arange(len(rows)) % DRAWS
    scores = tie * normal[DRAWS] + np.sqrt(np.maximum(1 - tie**2, 0)) * normal[draws]
    weights, vetoes = mean + np.sqrt(variance) * scores, uniform[draws] < veto
    order = np.array([ordered.get(feature, 0) for feature in rows])
    if order.any():
        # What suits them is what they have shown, and not what people usually like.
        weights -= posterior.prior[0, at, None] * np.minimum(
            variance / posterior.prior[1, at, None], 1
        )
        weights[order != 0] = 0
    worth = design @ (weights - PARAMETERS.veto * vetoes)
    for place, option in enumerate(outcomes):
        if option:
            broken = uniform[-1] < _out_of_bounds(beliefs, option)
            worth[place] += _asked_for(beliefs, option) - PARAMETERS.veto * broken
    if order.any():
        suits = worth >= worth.max(axis=0) - PARAMETERS.suits
        worth = PARAMETERS.veto * np.where(suits, (design @ order)[:, None], -np.inf)
    good = worth >= worth.max(axis=0) - PARAMETERS.near_enough
    # Options that differ in nothing have the same noise, and so tie.
    _, twins = np.unique(design, axis=0, return_inverse=True)
    worth += normal[-1 - twins.ravel()]
    chances = (worth >= worth.max(axis=0) - 1e-9).mean(axis=1)

    leader = int(np.argmax(chances >= chances.max() - SAMPLING_ERROR))
    places = sorted(range(len(chances)), key=lambda place: (place != leader, -chances[place]))
    best_first = tuple(outcomes[place] for place in places)
    return Forecast(best_first, chances[places], good[places].T, rows, weights, vetoes)


@cache
def _draws() -> tuple[Numbers, Numbers]:
    """The same numbers every time, so that the same beliefs give the same choice."""
    generator, shape = np.random.default_rng(0), (DRAWS + SHORTLIST + 2, SAMPLES)
    return generator.standard_normal(shape), generator.random(shape)


def _asked_for(beliefs: Beliefs, option: Option) -> float:
    by_name = PARAMETERS.asked_for * (option.identity == beliefs.asked_for)
    return by_name + PARAMETERS.leaning * (option.id in beliefs.favoured)


def _out_of_bounds(beliefs: Beliefs, option: Option) -> float:
    """The chance that the option is past the latest bound on one of its numbers."""
    return max([0.0, *(claim.sure for claim in beliefs.bounds if claim.broken_by(option))])
