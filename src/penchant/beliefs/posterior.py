"""A distribution over a person's weights, as a few hypotheses of when they last changed.

That is Bayesian online changepoint detection (Adams and MacKay, 2007).
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from penchant.beliefs import updates
from penchant.beliefs.features import Features, Numbers, is_price, prior_over, signed
from penchant.beliefs.observations import Observation
from penchant.beliefs.parameters import PARAMETERS
from penchant.beliefs.updates import SMALLEST, mixed, normal_cdf
from penchant.domain.options import Value

MOST_HYPOTHESES, MOST_FEATURES = 4, 1_000
"""These bound the cost of an update. The features that say least are dropped first."""


@dataclass(frozen=True, eq=False)
class Posterior:
    """It is immutable. Each hypothesis is one state, as `updates` describes it.

    >>> from penchant.domain.options import Slot
    >>> red, blue = (Value(Slot("category", "bag", "colour"), name) for name in ("red", "blue"))
    >>> pick = Observation(better={red: 1}, worse=[{blue: 1}])
    >>> Posterior().learned(pick, hazard=0, veto_rate=0.1).merged[0].round(1).tolist()
    [-0.3, 0.3]
    """

    columns: Mapping[Value, int] = field(default_factory=dict)
    prior: Numbers = field(default_factory=lambda: np.zeros((4, 0)))
    states: Numbers = field(default_factory=lambda: np.zeros((1, 4, 0)))
    shares: Numbers = field(default_factory=lambda: np.ones(1))
    fit: float = 0.0
    """The log of how much better than the prior it predicted its latest observation."""
    surprise: float = 1.0
    """How much likelier that observation was if the person had changed."""

    @staticmethod
    def mixture(parts: Sequence[tuple[float, "Posterior"]]) -> "Posterior":
        """The parts must be over the same features."""
        states = np.concatenate([part.states for _, part in parts])
        shares = np.concatenate([share * part.shares for share, part in parts])
        return replace(parts[0][1], states=states, shares=shares)

    @cached_property
    def merged(self) -> Numbers:
        """The one state that has the moments of all the hypotheses together."""
        state: Numbers = np.tensordot(self.shares, self.states, 1)
        state[1] += self.shares @ (self.states[:, 0] - state[0]) ** 2
        return state

    def over(self, features: Sequence[Value], prior: Numbers) -> "Posterior":
        """The beliefs about these features, had the prior been this one all along."""
        sources = np.array([self.columns.get(feature, -1) for feature in features], dtype=int)
        known, states = sources >= 0, np.tile(prior, (len(self.shares), 1, 1))
        old = self.prior[:, sources[known]]
        states[:, :, known] = _rebased(self.states[:, :, sources[known]], old, prior[:, known])
        columns = {feature: column for column, feature in enumerate(features)}
        return Posterior(columns, prior, states, self.shares)

    def unlearned(self) -> "Posterior":
        """The prior, over the same features."""
        return Posterior(self.columns, self.prior, self.prior[None])

    def inheriting(self, heirs: Iterable[tuple[Value, Value, float]]) -> "Posterior":
        """Give each new feature the standing of an old one, as far as they are the same thing."""
        states = self.states.copy()
        for new, old, same in heirs:
            own, theirs = [self.columns[new]], [self.columns[old]]
            states[:, :, own] = mixed(states[:, :, own], states[:, :, theirs], same)
        return replace(self, states=states)

    def facing(self, hazard: float) -> "Posterior":
        """With one more hypothesis, the last: that the person has just changed."""
        if not hazard:
            return self
        changed = mixed(self.prior, self.merged, PARAMETERS.kept_in_change)
        states = np.concatenate([self.states, changed[None]])
        return replace(self, states=states, shares=np.append(self.shares * (1 - hazard), hazard))

    def learned(self, observation: Observation, hazard: float, veto_rate: float) -> "Posterior":
        """The posterior after a chance of change, and then an observation."""
        features = [*dict.fromkeys([*self._telling(), *observation.features])]
        before = self.over(features, prior_over(features, veto_rate)).facing(hazard)
        after = before.given(observation)
        odds = after.shares[-1] / max(1 - after.shares[-1], SMALLEST**2)
        return replace(after._thinned(), surprise=odds * (1 - hazard) / hazard if hazard else 1.0)

    def given(self, observation: Observation) -> "Posterior":
        """Bayes' rule. Every feature of the observation must have a column."""
        features, intervals = observation.features, observation.intervals
        if not features:
            return self
        at = [self.columns[feature] for feature in features]
        taught = np.concatenate([self.states[:, :, at], self.prior[None, :, at]])
        likelihoods, shift = np.ones(len(taught)), observation.shift
        # The slope of the price is wholly correlated with itself.
        taught[:, 3, [place for place, one in enumerate(features) if is_price(one)][:1]] = 1

        def row(option: Features) -> Numbers:
            return np.array([option.get(feature, 0.0) for feature in features])

        if bounded := [place for place, feature in enumerate(features) if feature in intervals]:
            own = [intervals[features[place]] for place in bounded]
            likelihoods *= updates.bound(taught, bounded, own, shift)
        if observation.rating is not None:
            likelihoods *= updates.rate(taught, row(observation.better), observation.rating)
        elif observation.worse:
            worse = np.array([*map(row, observation.worse)])
            likelihoods *= updates.compare(taught, row(observation.better), worse)
        if_true = (1 - observation.slip) * (
            (1 - shift) * likelihoods[:-1] / likelihoods[-1] + shift
        )
        totals, states = if_true + observation.slip, self.states.copy()
        states[:, :, at] = mixed(states[:, :, at], taught[:-1], (if_true / totals)[:, None, None])
        fit = float(self.shares @ totals)
        return replace(self, states=states, shares=self.shares * totals / fit, fit=math.log(fit))

    def chances(self, values: Sequence[Value]) -> Numbers:
        """Two rows: the chance that each value is liked, and that it is disliked.

        What the prior alone expects, such as a low price, does not count as a liking.
        """
        features, signs = zip(*map(signed, values), strict=True) if values else ((), ())
        at = [self.columns[feature] for feature in features]
        mean, variance, veto, _ = self.states[:, :, at].swapaxes(0, 1)
        mean = signs * (mean - self.prior[0, at] * np.minimum(variance / self.prior[1, at], 1))
        liked, disliked = (
            normal_cdf((side * mean - PARAMETERS.noticeable) / np.sqrt(variance))
            for side in (1, -1)
        )
        by_hypothesis: Numbers = np.stack([(1 - veto) * liked, veto + (1 - veto) * disliked])
        return self.shares @ by_hypothesis

    def fussiness(self) -> tuple[float, float]:
        """How many categories are vetoed, and out of how many whose standing is known.

        A value that is half settled counts in part, such that the ratio is a Newton step
        towards the likeliest rate of vetoes.
        """
        at = [column for value, column in self.columns.items() if value.slot.sort == "category"]
        rate, gap = self.prior[2, at], self.merged[2, at] - self.prior[2, at]
        known = gap**2 / (rate * (1 - rate))
        return float(rate @ known + gap.sum()), float(known.sum())

    def _telling(self) -> Iterable[Value]:
        if len(self.columns) <= MOST_FEATURES:
            return self.columns
        features, moved = [*self.columns], np.abs(self.merged - self.prior).sum(axis=0)
        return [features[at] for at in np.argsort(moved, kind="stable")[-MOST_FEATURES:]]

    def _thinned(self) -> "Posterior":
        """Merge the least likely hypotheses, which keeps their share."""
        order = np.argsort(-self.shares, kind="stable")
        states, shares = [*self.states[order]], self.shares[order].tolist()
        while len(shares) > MOST_HYPOTHESES or shares[-1] < SMALLEST:
            state, share = states.pop(), shares.pop()
            shares[-1] += share
            states[-1] = mixed(states[-1], state, share / max(shares[-1], SMALLEST**2))
        return replace(self, states=np.array(states), shares=np.array(shares))


def _rebased(states: Numbers, old: Numbers, new: Numbers) -> Numbers:
    """Divide one prior out of the states, and multiply another in."""
    if np.array_equal(old, new):
        return states
    mean, variance, veto, correlation = states.swapaxes(0, 1)
    evidence = np.maximum(1 / variance - 1 / old[1], 0)
    before, after = 1 / old[1] + evidence, 1 / new[1] + evidence
    mean = (mean * before - old[0] / old[1] + new[0] / new[1]) / after
    vetoed = veto * new[2] / np.maximum(old[2], SMALLEST)
    veto = vetoed / (vetoed + (1 - veto) * (1 - new[2]) / (1 - old[2]))
    return np.stack([mean, variance * before / after, veto, correlation], axis=1)
