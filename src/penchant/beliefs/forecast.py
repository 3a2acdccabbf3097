"""Which option the person would pick, by sampling people who fit the beliefs."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from penchant.beliefs.outlook import Outlook
from penchant.beliefs.picture import NO_FAVOURITE
from penchant.domain.options import Option, Slot, Value, ends

WORLDS = 1024
SHORTLIST = 100
RULED_OUT = 1000.0
"""One disliked value outweighs any number of favourites."""
ASKED_FOR = 200.0
"""So does being asked for by name."""
FAVOURITE_ITEM = 10.0
"""Their favourite product outweighs one that merely has their favourite values."""
LEANING = 0.9
"""A passing word of the request counts for a little less than a favourite value."""
SAMPLING_ERROR = 0.03
ENOUGH = 0.15, 0.4
"""Where an unstated floor may lie, on the scale of `_positions`, which ends at a half."""


@dataclass(frozen=True)
class Forecast:
    options: tuple[Option | None, ...]
    """Best first. None stands for "none of these"."""
    best: NDArray[np.bool_]
    """For each sampled person and each option: whether they would have chosen no other."""
    states: dict[Value, NDArray[np.int8]]
    """For each value and sampled person: -1 if disliked, 1 if the favourite, otherwise 0."""

    @property
    def chances(self) -> NDArray[np.float64]:
        chances: NDArray[np.float64] = self.best.mean(axis=0)
        return chances


def ranked(outlook: Outlook, options: Sequence[Option]) -> list[Option]:
    """The options by expected worth, with no sampling. Ties keep the caller's order."""
    slots = {value.slot for option in options for value in option.traits}
    chances = {slot: outlook.chances(slot) for slot in slots}
    positions = _positions(options)
    chances |= {end.slot: outlook.chances(end.slot) for end in positions}

    def worth(index: int) -> float:
        total = 3 * math.log(1.001 - _out_of_bounds(outlook, options[index]))
        total += LEANING * (options[index].id in outlook.favoured)
        total += ASKED_FOR * (options[index].identity == outlook.asked_for)
        for slot, name in options[index].traits:
            top, disliked = chances[slot].get(name, (0.0, 0.0))
            total += expected_worth(slot, top, disliked)
        for (slot, name), position in positions.items():
            total += chances[slot].get(name, (0.0, 0.0))[0] * position[index]
        return round(total, 9)

    return [options[index] for index in sorted(range(len(options)), key=worth, reverse=True)]


def expected_worth(slot: Slot, top: float, disliked: float) -> float:
    """What a value adds, from its chances of being the favourite and of being disliked."""
    return _weight(slot) * top + 3 * math.log(1.001 - disliked)


def _weight(slot: Slot) -> float:
    return FAVOURITE_ITEM if slot.sort == "item" else 1.0


def forecast(outlook: Outlook, options: Sequence[Option], *, allow_none: bool) -> Forecast:
    options = ranked(outlook, options)[:SHORTLIST]
    generator = np.random.default_rng(0)
    positions = _positions(options)
    plain = [option.identity for option in options if not option.identity.slot.quiet]
    spoken_of = {v for option in options for v in option.traits} | positions.keys()
    values = [v for v in spoken_of if any(v in picture for _, picture in outlook.pictures)]
    values = sorted({*values, *(Value(value.slot, NO_FAVOURITE) for value in plain)})
    states = dict(zip(values, _sample(outlook, values, generator), strict=True))

    bounds_hold = generator.random(WORLDS)
    enough = {end: generator.uniform(*ENOUGH, WORLDS) for end in _floors(outlook, positions)}
    worth = np.zeros((len(options) + allow_none, WORLDS))
    for index, option in enumerate(options):
        # Whoever has a favourite product puts up with all of its values.
        is_product = option.identity.slot.sort == "item" and option.identity in states
        veto = RULED_OUT * (states[option.identity] <= 0) if is_product else RULED_OUT
        for value in option.traits.keys() & states.keys():
            worth[index] += np.where(states[value] < 0, -veto, states[value] * _weight(value.slot))
        for end in positions.keys() & states.keys():
            near = positions[end][index]
            worth[index] += (states[end] > 0) * (near >= enough[end] if end in enough else near)
        worth[index] -= RULED_OUT * (bounds_hold < _out_of_bounds(outlook, option))
        worth[index] += LEANING * (option.id in outlook.favoured)
        worth[index] += ASKED_FOR * (option.identity == outlook.asked_for)
        if option.identity in plain:
            # Unless they don't care, people rank even the things that are not their favourite.
            cares = states[Value(option.identity.slot, NO_FAVOURITE)] == 0
            worth[index] += cares * generator.random(WORLDS) * 1e-3
    if allow_none:
        worth[-1] = -RULED_OUT / 2
    best = (worth >= worth.max(axis=0) - 1e-9).T

    chances = best.mean(axis=0)
    leader = int(np.argmax(chances >= chances.max() - SAMPLING_ERROR))
    order = sorted(range(len(chances)), key=lambda i: (i != leader, -chances[i]))
    return Forecast(tuple([*options, None][i] for i in order), best[:, order], states)


def _sample(outlook: Outlook, values: list[Value], rng: np.random.Generator) -> NDArray[np.int8]:
    """The state of each value (rows) for each sampled person (columns)."""
    slots = {slot: row for row, slot in enumerate(dict.fromkeys(value.slot for value in values))}
    table = np.zeros((3, len(values), len(outlook.pictures)))
    for column, (_, picture) in enumerate(outlook.pictures):
        chances = {slot: picture.chances(slot) for slot in slots if slot in picture.slots}
        taken = dict.fromkeys(slots, 0.0)
        for row, (slot, name) in enumerate(values):
            top, dislike = chances.get(slot, {}).get(name, (0.0, 0.0))
            table[:, row, column] = taken[slot], taken[slot] + top, dislike
            taken[slot] += top
    shares = np.cumsum([weight for weight, _ in outlook.pictures])
    drawn = np.searchsorted(shares, (np.arange(WORLDS) + 0.5) / WORLDS * shares[-1])
    start, stop, dislikes = table[:, :, drawn]
    draws = rng.random((len(slots), WORLDS))[[slots[value.slot] for value in values]]
    disliked = rng.random((len(values), WORLDS)) < dislikes
    return np.where((start <= draws) & (draws < stop), 1, -1 * disliked).astype(np.int8)


def _positions(options: Sequence[Option]) -> dict[Value, list[float]]:
    """How near each option is to each end of each number: a tie-break under any favourite."""
    positions = {}
    for slot in {slot for option in options for slot in option.numbers}:
        numbers = [option.numbers.get(slot) for option in options]
        known = [number for number in numbers if number is not None]
        low, high = min(known), max(known)
        for end, far in zip(ends(slot), (high, low), strict=True):
            scale = 0.5 / (high - low) if high > low else 0.0
            positions[end] = [0.0 if n is None else abs(n - far) * scale for n in numbers]
    return positions


def _floors(outlook: Outlook, in_view: Collection[Value]) -> list[Value]:
    """Whoever asks for the cheapest wants no more than enough at the ends of other numbers."""
    asked = (claim.value for wish in outlook.wishes[:1] for claim in wish.claims if claim.value)
    ordered = {value.slot for value in asked if value in in_view}
    return sorted(end for end in in_view if end.slot not in ordered) if ordered else []


def _out_of_bounds(outlook: Outlook, option: Option) -> float:
    """The chance that the option is past the latest bound on one of its numbers."""
    return max([0.0, *(claim.sure for claim in outlook.bounds if claim.broken_by(option))])
