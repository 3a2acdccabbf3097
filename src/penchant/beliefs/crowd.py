"""A hierarchical prior from other people's votes. Only counts reach it, and never words."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from penchant.beliefs.features import NOTHING, Numbers, signed
from penchant.beliefs.parameters import PARAMETERS
from penchant.beliefs.posterior import Posterior
from penchant.beliefs.statements import preference_id
from penchant.domain.evidence import Claim, Occasion, Stance
from penchant.domain.options import Trait, Value
from penchant.domain.preferences import Preference

MAJORITY = 2.0
"""How many times as many must hold a criterion as hold otherwise."""
LEVELS = np.arange(-4, 5)
"""The weights that can be voted for, in steps of `vote_step`."""
VETOED_ABOVE, ALLOWED_BELOW = 0.7, 0.05


def agreed(held_by: int, otherwise: int) -> bool:
    return held_by >= max(PARAMETERS.quorum, MAJORITY * otherwise)


def votes(preferences: Iterable[Preference]) -> list[str]:
    """A hard limit tells of health or faith, and is nobody else's business."""
    counted = (Stance.FAVOURITE, Stance.LIKED, Stance.DISLIKED, Stance.WRITING)
    return [one.id for one in preferences if one.stance in counted and not one.about]


def weight_votes(posterior: Posterior, kind: str) -> dict[str, bool]:
    """For each ballot on what is known, whether this person casts it."""
    cast: dict[str, bool] = {}
    for feature, column in (pair for pair in posterior.columns.items() if _is_pooled(pair[0])):
        mean, variance, veto = posterior.merged[:3, column].tolist()
        usual, usual_variance = posterior.prior[:2, column].tolist()
        reliability = max(1 - variance / usual_variance, PARAMETERS.least_reliability)
        level = round((mean - usual) / reliability / PARAMETERS.vote_step)
        weighs = veto < VETOED_ABOVE and (mean, variance) != (usual, usual_variance)
        sides = weighs & (np.clip(level, LEVELS[0], LEVELS[-1]) == LEVELS)
        own = [veto >= VETOED_ABOVE, veto < ALLOWED_BELOW, *sides.tolist()]
        cast |= dict(zip(_ballots(feature, kind), own, strict=True))
    return cast


def ballots(occasion: Occasion) -> Iterator[str]:
    """The ids of all the votes that bear on an occasion."""
    kinds = {option.family for option in occasion.options}
    yield from (ballot for kind in kinds for ballot in _ballots(NOTHING, kind))
    for value, trait in occasion.traits.items():
        yield from _preference_ids(value, trait) if not value.slot.quiet else ()
        yield from _ballots(signed(value)[0], "") if _is_pooled(value) else ()


def prior(
    features: Sequence[Value],
    usual: Numbers,
    kind: str,
    traits: Mapping[Value, Trait],
    tally: Mapping[str, int],
) -> Numbers:
    """The `usual` prior, moved as far as other people agree beyond chance."""
    moved = usual.copy()
    for column, feature in enumerate(features):
        mean, variance, rate = usual[:3, column].tolist()
        vetoed, allowed, *counts = (tally.get(ballot, 0) for ballot in _ballots(feature, kind))
        if feature in traits and max(sum(counts), vetoed + allowed) < PARAMETERS.quorum:
            # Nobody's choices tell of it, but their words may.
            liked, vetoed = (tally.get(one, 0) for one in _preference_ids(feature, traits[feature]))
            allowed = liked
            mean += PARAMETERS.favourite * PARAMETERS.label_scale * agreed(liked, vetoed)
            variance *= PARAMETERS.least_crowd_variance if agreed(liked, vetoed) else 1
        elif (voters := sum(counts)) >= PARAMETERS.quorum:
            weights = LEVELS * PARAMETERS.vote_step
            centre = float(weights @ counts / voters)
            spread = float((weights - centre) ** 2 @ counts / (voters - 1))
            mean += _beyond_chance(centre, spread / voters)
            variance = (
                PARAMETERS.crowd_variance * spread + PARAMETERS.least_crowd_variance * variance
            )
        if rate and (voters := vetoed + allowed) >= PARAMETERS.quorum:
            share = (vetoed + rate) / (voters + 1)
            rate += _beyond_chance(share - rate, rate * (1 - rate) / voters)
        moved[:3, column] = mean, variance, rate
    return moved


def _beyond_chance(estimate: float, error_variance: float) -> float:
    """An estimate shrunk towards zero by its own noise, as James and Stein's is."""
    return estimate * max(1 - PARAMETERS.scepticism * error_variance / max(estimate**2, 1e-9), 0)


def _is_pooled(feature: Value) -> bool:
    """What a label is worth depends too much on the request."""
    return feature == NOTHING or (bool(feature.slot.attribute) and not feature.slot.quiet)


@lru_cache(maxsize=10_000)
def _ballots(feature: Value, kind: str) -> tuple[str, ...]:
    """The ids for a veto, for none, and for each level of weight."""
    name = repr((*feature.slot, feature.name, kind if feature == NOTHING else ""))
    sides = ("vetoed", "allowed", *LEVELS.tolist())
    return tuple(hashlib.sha256(f"{name}{side}".encode()).hexdigest()[:12] for side in sides)


@lru_cache(maxsize=10_000)
def _preference_ids(value: Value, trait: Trait) -> tuple[str, ...]:
    """The ids of a liking for the value, and of a dislike."""
    claim = Claim(subject=trait.words, stance=Stance.FAVOURITE, quote="", attribute=trait.attribute)
    liking = replace(claim, kind=value.slot.kind)
    return preference_id(liking), preference_id(replace(liking, stance=Stance.DISLIKED))
