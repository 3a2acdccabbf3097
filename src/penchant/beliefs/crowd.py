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
    moved, weights = usual.copy(), LEVELS * PARAMETERS.vote_step
    votes = np.array([[tally.get(one, 0) for one in _ballots(f, kind)] for f in features])
    votes = votes.reshape(len(features), 2 + len(LEVELS))
    (mean, variance, rate, _), vetoed, counts = moved, votes[:, 0], votes[:, 2:]
    weighers, judges = counts.sum(axis=1), votes[:, :2].sum(axis=1)
    if (at := weighers >= PARAMETERS.quorum).any():
        centre = counts[at] @ weights / weighers[at]
        spread = ((weights - centre[:, None]) ** 2 * counts[at]).sum(axis=1) / (weighers[at] - 1)
        mean[at] += _beyond_chance(centre, spread / weighers[at])
        variance[at] *= PARAMETERS.least_crowd_variance
        variance[at] += PARAMETERS.crowd_variance * spread
    if (at := (judges >= PARAMETERS.quorum) & (rate > 0)).any():
        share = (vetoed[at] + rate[at]) / (judges[at] + 1)
        # How many values they veto is each person's own trait. Only which ones is shared.
        common = float(share.mean())
        beyond = _beyond_chance(share - common, common * (1 - common) / judges[at])
        rate[at] = np.clip(rate[at] + beyond, rate[at] * (1 - VETOED_ABOVE), 1 - ALLOWED_BELOW)
    for column in np.flatnonzero(np.maximum(weighers, judges) < PARAMETERS.quorum).tolist():
        # Nobody's choices tell of it, but their words may.
        if (feature := features[column]) in traits:
            liked, disliked = (
                tally.get(one, 0) for one in _preference_ids(feature, traits[feature])
            )
            if agreed(liked, disliked):
                mean[column] += PARAMETERS.favourite * PARAMETERS.label_scale
                variance[column] *= PARAMETERS.least_crowd_variance
            elif rate[column] and agreed(disliked, liked):
                rate[column] = disliked / (liked + disliked + 1)
    return moved


def _beyond_chance(estimates: Numbers, error_variances: Numbers) -> Numbers:
    """Shrink estimates towards zero by their noise, all together, as James and Stein do."""
    noise = error_variances.sum() / max(float(estimates @ estimates), 1e-9)
    shrunk: Numbers = estimates * max(1 - PARAMETERS.scepticism * noise, 0)
    return shrunk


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
