"""What other people agree on, as a weak prior for someone new. Only counts reach it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from penchant.beliefs.clues import Lesson
from penchant.beliefs.picture import DISLIKED, FAVOURITE, Clue
from penchant.beliefs.statements import preference_id
from penchant.domain.evidence import Claim, Stance
from penchant.domain.options import Slot, Trait, Value
from penchant.domain.preferences import Preference

QUORUM = 5
MAJORITY = 2.0
"""How many times as many must hold a taste as hold otherwise."""
STRONGEST = 30.0
"""The most that a crowd can count for: a tenth of one clear word of the person's own."""

Ballots = dict[tuple[Value, bool], str]
"""The preference id of each value as a favourite (True) and as a dislike (False)."""


def ballots(traits: Mapping[Value, Trait]) -> Ballots:
    return {
        (value, liked): preference_id(
            Claim(
                subject=trait.words,
                stance=Stance.FAVOURITE if liked else Stance.DISLIKED,
                quote="",
                attribute=trait.attribute,
                kind=value.slot.kind,
            )
        )
        for value, trait in traits.items()
        if not value.slot.quiet
        for liked in (True, False)
    }


def votes(preferences: Iterable[Preference]) -> list[str]:
    """A hard limit tells of health or faith, and is nobody else's business."""
    counted = (Stance.FAVOURITE, Stance.LIKED, Stance.DISLIKED, Stance.WRITING)
    return [one.id for one in preferences if one.stance in counted and not one.about]


def agreed(held_by: int, otherwise: int) -> bool:
    return held_by >= max(QUORUM, MAJORITY * otherwise)


def prior(ids: Ballots, counts: Mapping[str, int]) -> Lesson:
    held = {side: counts.get(one, 0) for side, one in ids.items()}
    favourites: dict[Slot, int] = defaultdict(int)
    for (value, liked), count in held.items():
        favourites[value.slot] += count * liked
    clues = []
    for (value, liked), count in sorted(held.items()):
        otherwise = held[value, not liked] + (favourites[value.slot] - count) * liked
        if agreed(count, otherwise):
            ratio = min(3 * (count + 1) / (otherwise + 1), STRONGEST)
            clues.append(Clue(((value, FAVOURITE if liked else DISLIKED),), ratio))
    return Lesson(clues=tuple(clues), openings=(), shift=0.0, noise=0.0)
