"""An option as the features that carry weights, and what is believed of each before evidence."""

import math
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from penchant.beliefs.parameters import PARAMETERS
from penchant.domain.options import Option, Slot, Value, ends
from penchant.domain.roles import PRICE_WORDS, RATING_WORDS, name_words

Numbers = NDArray[np.float64]
Features = dict[Value, float]
"""1 for each value. A number is the high end of its direction, in standard deviations."""

NOTHING = Value(Slot("direction"), "nothing")
"""The one feature of "none of these"."""
USUAL_RATING = Value(Slot("direction"), "rating")
"""It takes up how generous a person is with stars."""
FARTHEST = 4.0
"""In standard deviations."""


class Scale(NamedTuple):
    """The centre of a number's logarithm, and its spread among options that are shown together."""

    seen: int = 0
    total: float = 0.0
    squares: float = 0.0
    freedom: int = 0

    def including(self, numbers: Sequence[float]) -> "Scale":
        logs = _logarithm(np.array(numbers)).tolist()
        if len(logs) == 1 and self.seen:
            # A lone option can be compared only with earlier ones.
            squares, freedom = (logs[0] - self.total / self.seen) ** 2, 1
        else:
            centre = sum(logs) / len(logs)
            squares, freedom = sum((log - centre) ** 2 for log in logs), len(logs) - 1
        return Scale(
            self.seen + len(logs),
            self.total + sum(logs),
            self.squares + squares,
            self.freedom + freedom,
        )

    def standardised(self, numbers: Numbers | float) -> Numbers:
        spread = math.sqrt(self.squares / self.freedom) if self.squares > 1e-18 else math.inf
        offsets: Numbers = (_logarithm(numbers) - self.total / self.seen) / spread
        return np.minimum(np.maximum(offsets, -FARTHEST), FARTHEST)


def _logarithm(numbers: Numbers | float) -> Numbers:
    logarithms: Numbers = np.copysign(np.log1p(np.abs(numbers)), numbers)
    return logarithms


def scales_with(known: Mapping[Slot, Scale], options: Iterable[Option]) -> dict[Slot, Scale]:
    """The scale of each number of these options, counting them too."""
    numbers = defaultdict(list)
    for option in options:
        for slot, number in option.numbers.items():
            numbers[slot].append(number)
    return {slot: known.get(slot, Scale()).including(sorted(own)) for slot, own in numbers.items()}


def features_of(
    option: Option, scales: Mapping[Slot, Scale], singled_out: Container[Value]
) -> Features:
    """A product or an exact number counts only once the person has singled it out."""
    values = (value for value in option.traits if value in option.values or value in singled_out)
    slopes = {slope(at): float(scales[at].standardised(n)) for at, n in option.numbers.items()}
    return dict.fromkeys(values, 1.0) | slopes


@lru_cache(maxsize=1_000)
def slope(direction: Slot) -> Value:
    return ends(direction)[1]


def signed(value: Value) -> tuple[Value, int]:
    """The feature behind a value. To like the low end of a number is to have a negative slope."""
    if value.slot.sort != "direction" or not value.slot.attribute:
        return value, 1
    return slope(value.slot), 1 if value == slope(value.slot) else -1


def prior_over(features: Iterable[Value], veto_rate: float) -> Numbers:
    """The state before any evidence, in which no weights are correlated."""
    prior = np.array([(*_prior(feature), 0) for feature in features]).reshape(-1, 4).T
    prior[2, np.isnan(prior[2])] = veto_rate
    return prior


def is_price(feature: Value) -> bool:
    return feature.slot.sort == "direction" and feature != NOTHING and _prior(feature)[0] < 0


@lru_cache(maxsize=50_000)
def _prior(feature: Value) -> tuple[float, float, float]:
    """The chance of a veto is NaN where it is the person's own rate."""
    slot, name = feature
    if feature in (NOTHING, USUAL_RATING):
        return PARAMETERS.none_mean * (feature == NOTHING), PARAMETERS.none_spread**2, 0.0
    if slot.sort == "direction":
        words = set(name_words(slot.attribute))
        sense = -1 if words & PRICE_WORDS else int(bool(words & RATING_WORDS))
        return sense * PARAMETERS.common_sense, PARAMETERS.slope_spread**2, 0.0
    if slot.sort == "member":
        return 0.0, PARAMETERS.member_spread**2, PARAMETERS.rare_veto
    if slot.sort != "category":
        return 0.0, PARAMETERS.label_spread**2, PARAMETERS.rare_veto
    flag = slot.attribute.replace("_", " ")
    if name in (flag, f"not {flag}"):
        appeal = PARAMETERS.feature_appeal * (1 if name == flag else -1)
        return appeal, PARAMETERS.flag_spread**2, math.nan
    return 0.0, PARAMETERS.category_spread**2, math.nan
