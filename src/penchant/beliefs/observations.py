"""What a piece of evidence says of weights and worths."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from penchant.beliefs.features import NOTHING, USUAL_RATING, Features, Scale, features_of, signed
from penchant.beliefs.parameters import PARAMETERS
from penchant.domain.evidence import Claim, Evidence, Stance
from penchant.domain.options import Option, Slot, Value


class Interval(NamedTuple):
    """With chance `sure`, a weight lies between two limits and its value is vetoed or not."""

    low: float = -math.inf
    high: float = math.inf
    vetoed: bool | None = None
    sure: float = 1.0


@dataclass(frozen=True, kw_only=True)
class Observation:
    intervals: Mapping[Value, Interval] = field(default_factory=dict)
    better: Features = field(default_factory=dict)
    """Its worth, with noise, was greater than that of each of the `worse`."""
    worse: Sequence[Features] = ()
    rating: float | None = None
    """In place of a comparison, a noisy reading of the worth of `better`."""
    slip: float = PARAMETERS.slip
    """The prior chance that it is a stray click or a misreading."""
    shift: float = 0.0
    """The prior chance that just these features have changed."""

    @cached_property
    def features(self) -> list[Value]:
        return sorted({*self.intervals, *self.better}.union(*self.worse))

    def verdicts(self) -> dict[Value, bool]:
        """Whether it speaks for or against each value that it tells apart."""
        lost = {value: False for rival in self.worse for value in rival if value not in self.better}
        won = {v: True for v in self.better if any(v not in rival for rival in self.worse)}
        told = {v: one.low > 0 for v, one in self.intervals.items() if one.low > 0 or one.high <= 0}
        allowed = {v: True for v, one in self.intervals.items() if one.low == one.high}
        chosen = {v: side for v, side in (lost | won).items() if v.slot.sort != "direction"}
        return chosen | told | allowed


def observation_of(
    evidence: Evidence, scales: Mapping[Slot, Scale], known: Collection[Value]
) -> Observation:
    """What an answer or feedback says. `known` are the features that there are beliefs about."""
    occasion = evidence.occasion
    assert occasion is not None
    # A bound says nothing of which end of a number is better.
    claims = [c for c in evidence.claims if c.value and not c.when and not c.stance.bound]
    better, worse = _comparison(evidence) if evidence.confirms is None else ((), ())
    if (best := evidence.best) and better and any(_are_twins(best, other) for other in worse):
        claims.append(Claim(subject="", quote="", stance=Stance.FAVOURITE, value=best.identity))
    shown = [option.identity for option in worse if option] if best else []
    shrugged = evidence.listed if evidence.indifferent else ()
    intervals = {signed(value)[0]: Interval(0, 0, False) for value in shrugged}
    slots = {claim.value.slot for claim in claims if claim.value}
    rivals = [value for value in (*known, *occasion.traits) if value.slot in slots] if slots else []
    listed = [*evidence.listed, *shown, *([best.identity] if best and shown else [])]
    intervals |= intervals_of(claims, rivals, listed)
    rated = occasion.option(evidence.offered) if evidence.rating is not None else None
    singled_out = {value for value in occasion.traits if value in intervals or value in known}
    singled_out |= {rated.identity} if rated else set()

    def features(option: Option | None) -> Features:
        return features_of(option, scales, singled_out) if option else {NOTHING: 1.0}

    rating = PARAMETERS.rating_range * (2 * (evidence.rating or 0) - 1) if rated else None
    taken = evidence.favoured if rated or better else None
    for value in features(taken) if taken else ():
        intervals.setdefault(value, Interval(vetoed=False))
    spoke = any(claim.quote and claim.lasting for claim in claims) or evidence.source == "answer"
    return Observation(
        intervals=intervals,
        better=features(rated) | {USUAL_RATING: 1.0} if rated else _mean(map(features, better)),
        worse=[*map(features, worse)],
        rating=rating,
        slip=0 if shrugged else PARAMETERS.slip,
        shift=PARAMETERS.announced_shift if evidence.change else PARAMETERS.spoken_shift * spoke,
    )


def intervals_of(
    claims: Iterable[Claim], rivals: Collection[Value], listed: Collection[Value] = ()
) -> dict[Value, Interval]:
    """What claims say of weights. A favourite also says that its `rivals` are lower."""
    named, beaten = {}, {}
    for claim in claims:
        assert claim.value is not None
        feature, sign = signed(claim.value)
        if feature.slot.sort == "direction":
            least, rises = PARAMETERS.wanted_slope, (sign > 0) == claim.stance.positive
            limits = (least, math.inf) if rises else (-math.inf, -least)
            named[feature] = Interval(*limits, sure=claim.sure)
            continue
        named[feature] = _interval(claim.stance, feature.slot)._replace(sure=claim.sure)
        tops = claim.stance in (Stance.FAVOURITE, Stance.REQUIRED)
        for rival in (rival for rival in rivals if tops and rival.slot == feature.slot):
            unlisted = feature in listed and rival not in listed
            sure = claim.sure * (PARAMETERS.unlisted_rival if unlisted else 1)
            beaten[rival] = Interval(high=0, sure=sure)
    return beaten | named


def _interval(stance: Stance, slot: Slot) -> Interval:
    scale = {"item": PARAMETERS.product_scale, "label": PARAMETERS.label_scale}.get(slot.sort, 1)
    if stance in (Stance.DISLIKED, Stance.HARD_LIMIT):
        return Interval(high=PARAMETERS.disliked, vetoed=True)
    if stance is Stance.LESSER:
        return Interval(high=0)
    if stance is Stance.LIFTED:
        return Interval(low=0, vetoed=False)
    if stance is Stance.FINE:
        return Interval(0, 0, vetoed=False)
    least = PARAMETERS.liked if stance is Stance.LIKED else PARAMETERS.favourite
    return Interval(low=least * scale, vetoed=False)


def _comparison(evidence: Evidence) -> tuple[Sequence[Option | None], Sequence[Option | None]]:
    """What was better, on average, than what. None stands for "none of these"."""
    occasion = evidence.occasion
    assert occasion is not None
    offered, options = occasion.option(evidence.offered), occasion.options
    if evidence.source == "answer":
        listed = tuple(option for option in options if option.identity in evidence.listed)
        # Asked about an attribute, they may name the very option.
        options = options if evidence.wanted and not listed else listed
    if evidence.wanted_none or (evidence.accepted and not offered and occasion.allow_none):
        return [None], options
    if best := evidence.best:
        others = [option for option in options if option is not best]
        return [best], [*others, None] if occasion.allow_none else others
    if evidence.accepted is not False:
        return (), ()
    if offered is None:
        return options, [None]
    if any(claim.value in offered.traits for claim in evidence.claims):
        return (), ()
    return [option for option in options if option is not offered] or [None], [offered]


def _are_twins(best: Option, other: Option | None) -> bool:
    """Whether only the label tells them apart, so that to pick one is to name a favourite."""
    if other is None or not best.identity.slot.quiet:
        return other is not None
    alike = (best.values, best.numbers) == (other.values, other.numbers)
    return alike and best.identity != other.identity


def _mean(options: Iterable[Features]) -> Features:
    totals: Features = defaultdict(float)
    for features in (options := list(options)):
        for value, amount in features.items():
            totals[value] += amount / len(options)
    return dict(totals)
