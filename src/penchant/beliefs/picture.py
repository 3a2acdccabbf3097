"""A probability for each value being disliked, fine or the favourite.

Updates are assumed-density filtering: Bayes' rule is applied exactly to one clue, and the result
is kept as independent slots.
"""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple

from penchant.domain.options import Slot, Value

States = tuple[int, int, int]
"""Which of disliked, fine and favourite a clue allows."""
DISLIKED: States = (1, 0, 0)
FAVOURITE: States = (0, 0, 1)
ACCEPTABLE: States = (0, 1, 1)
NOT_FAVOURITE: States = (1, 1, 0)

NO_FAVOURITE = ""
"""The name of a value in every slot that stands for "they don't care"."""
UNSEEN_ODDS = {"label": 0.1, "item": 0.1, "category": 0.7, "number": 0.7}
"""The odds that the favourite is a value not met yet, against 1 for each value that was."""
NO_FAVOURITE_ODDS = {"label": 0.1, "item": 0.1, "member": 4.0, "direction": 4.0}
USUAL_INDIFFERENCE = 0.3
"""The same odds for a category."""
DISLIKE_RATES = {"label": 0.1, "member": 0.05, "direction": 0.0, "number": 0.1, "item": 0.1}
SMALLEST = 1e-6

Rivals = dict[str, tuple[float, float]]
"""For each name in a slot: its odds of being the favourite and, if it is not, of dislike."""
Opening = Literal["down", "up", "top"]


class Clue(NamedTuple):
    """Evidence that is `ratio` times as likely if every value is in one of its given states."""

    pattern: tuple[tuple[Value, States], ...]
    ratio: float


class Picture:
    """An immutable belief. `dislike_rate` is the prior for a category that it has not met."""

    def __init__(self, slots: dict[Slot, Rivals], dislike_rate: float) -> None:
        self.slots = slots
        self.dislike_rate = dislike_rate

    def __contains__(self, value: Value) -> bool:
        return value.name in self.slots.get(value.slot, ())

    def chances(self, slot: Slot) -> Rivals:
        """For each name: the chance of being the favourite, and of dislike if it is not."""
        rivals = self.slots[slot]
        total = _total(slot, rivals)
        return {name: (odds / total, dislike) for name, (odds, dislike) in rivals.items()}

    def including(self, values: Iterable[Value], dislike_rate: float) -> "Picture":
        """This picture under a new prior, with the values that it has not met."""
        known = self._under(dislike_rate)
        slots = dict(known)
        for slot, name in values:
            if name not in slots.get(slot, ()):
                if slots.get(slot) is known.get(slot):
                    start = {NO_FAVOURITE: _prior(slot, NO_FAVOURITE, dislike_rate)}
                    slots[slot] = start | known.get(slot, {})
                slots[slot][name] = _prior(slot, name, dislike_rate)
        return Picture(slots, dislike_rate)

    def _under(self, rate: float) -> dict[Slot, Rivals]:
        """The slots as they would stand had the prior rate of dislike been `rate` all along."""
        if rate == self.dislike_rate:
            return self.slots
        slots = dict(self.slots)
        for slot in (slot for slot in self.slots if slot.sort == "category"):
            slots[slot] = dict(self.slots[slot])
            for name, (odds, dislike) in self.slots[slot].items():
                if name != NO_FAVOURITE:
                    disliked = dislike * rate / self.dislike_rate
                    otherwise = disliked + (1 - dislike) * (1 - rate) / (1 - self.dislike_rate)
                    slots[slot][name] = odds / otherwise, disliked / otherwise
        return slots

    def fussiness(self) -> tuple[float, float]:
        """How many categories are disliked, and out of how many whose standing is known.

        A value half settled counts in part, such that the ratio is a Newton step towards the
        likeliest rate of dislike.
        """
        rate, pull, known = self.dislike_rate, 0.0, 0.0
        for slot in (slot for slot in self.slots if slot.sort == "category"):
            for name, (top, dislike) in self.chances(slot).items():
                if name != NO_FAVOURITE:
                    pull += (1 - top) * (dislike - rate)
                    known += (1 - top) * (dislike - rate) ** 2 / (rate * (1 - rate))
        return rate * known + pull, known

    def blank(self) -> "Picture":
        """The same values with nothing known about them."""
        slots = {
            slot: {name: _prior(slot, name, self.dislike_rate) for name in rivals}
            for slot, rivals in self.slots.items()
        }
        return Picture(slots, self.dislike_rate)

    def reopened(self, openings: Iterable[tuple[Value, Opening]]) -> "Picture":
        """This picture if the person might have moved these values down, up or to the top."""
        slots = dict(self.slots)
        for (slot, name), opening in openings:
            odds, dislike = slots[slot][name]
            prior_odds, prior_dislike = _prior(slot, name, self.dislike_rate)
            if opening == "down":
                if odds > _total(slot, slots[slot]) / 2:
                    # If the favourite falls, whatever it had beaten is in the running again.
                    slots[slot] = {
                        other: (max(rival, _prior(slot, other, 0)[0] * (1 - disliked)), disliked)
                        for other, (rival, disliked) in slots[slot].items()
                    }
                moved = min(odds, prior_odds), max(dislike, prior_dislike)
            else:
                top = max(rival for rival, _ in slots[slot].values()) if opening == "top" else odds
                moved = max(top, prior_odds), min(dislike, prior_dislike)
            slots[slot] = slots[slot] | {name: moved}
        return Picture(slots, self.dislike_rate)

    def inheriting(self, heirs: Iterable[tuple[Value, Value, float]]) -> "Picture":
        """Give each new value the standing of an old one, as far as they are the same thing."""
        slots = dict(self.slots)
        for (slot, new), (_, old), same in heirs:
            (new_odds, new_dislike), (odds, dislike) = slots[slot][new], slots[slot][old]
            slots[slot] = slots[slot] | {
                new: (
                    same * odds + (1 - same) * new_odds,
                    same * dislike + (1 - same) * new_dislike,
                ),
                old: (max((1 - same) * odds, SMALLEST), dislike),
            }
        return Picture(slots, self.dislike_rate)

    def given(self, clues: Iterable[Clue]) -> tuple["Picture", float]:
        """The posterior, and the likelihood of the clues up to a constant."""
        slots = dict(self.slots)
        likelihood = 1.0
        for pattern, ratio in clues:
            matches = []
            for (slot, name), (disliked, fine, favourite) in pattern:
                odds, dislike = slots[slot][name]
                top = odds / _total(slot, slots[slot])
                otherwise = disliked * dislike + fine * (1 - dislike)
                matches.append(max(favourite * top + (1 - top) * otherwise, SMALLEST))
            whole = math.prod(matches)
            likelihood *= (1 + (ratio - 1) * whole) / max(ratio, 1)
            for ((slot, name), states), match in zip(pattern, matches, strict=True):
                lift = (ratio - 1) * whole / match
                if slots[slot] is self.slots[slot]:
                    slots[slot] = dict(slots[slot])
                odds, dislike = slots[slot][name]
                if_disliked = dislike * (1 + lift * states[0])
                otherwise = if_disliked + (1 - dislike) * (1 + lift * states[1])
                odds *= (1 + lift * states[2]) / otherwise
                slots[slot][name] = min(max(odds, SMALLEST), 1 / SMALLEST), if_disliked / otherwise
        return Picture(slots, self.dislike_rate), likelihood

    def blended(self, other: "Picture", share: float) -> "Picture":
        """A mixture with `share` of `other`, which must hold the same values."""
        slots = dict(self.slots)
        for slot, mine in self.slots.items():
            theirs = other.slots[slot]
            if theirs is mine:
                continue
            my_scale, their_scale = (1 - share) / _total(slot, mine), share / _total(slot, theirs)
            slots[slot] = mixed = {}
            for name, (my_odds, my_dislike) in mine.items():
                their_odds, their_dislike = theirs[name]
                my_top, their_top = my_odds * my_scale, their_odds * their_scale
                my_rest, their_rest = 1 - share - my_top, share - their_top
                mixed[name] = (
                    (my_top + their_top) / (my_scale + their_scale),
                    (my_rest * my_dislike + their_rest * their_dislike) / (my_rest + their_rest),
                )
        return Picture(slots, self.dislike_rate)


def _total(slot: Slot, rivals: Rivals) -> float:
    return sum([odds for odds, _ in rivals.values()], UNSEEN_ODDS.get(slot.sort, 0.01))


def _prior(slot: Slot, name: str, dislike_rate: float) -> tuple[float, float]:
    if name == NO_FAVOURITE:
        return NO_FAVOURITE_ODDS.get(slot.sort, USUAL_INDIFFERENCE), 0.0
    return 1.0, DISLIKE_RATES.get(slot.sort, dislike_rate)
