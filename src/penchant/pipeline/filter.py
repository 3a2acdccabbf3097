"""Filter: which options meet a request, and which come nearest if none does. It is exact."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from penchant.domain.constraints import FIRM, GUESS, Condition, Constraints, Term
from penchant.domain.words import stem
from penchant.language.matching import words_in
from penchant.language.requests.index import Index, Mask, Numbers
from penchant.limits.policy import Safety, ban_on
from penchant.limits.screen import contents_of, food_verdicts
from penchant.limits.table import FoodTable

ITEM, EXCLUSION, PLACE, BOUND, THING, VALUE = 12, 10, 8, 6, 5, 4
"""What it costs to miss each sort of condition, where they cannot all be met."""
NO_OTHER = "another one"
NOT_KNOWN = "(the catalogue does not say)"


@dataclass(frozen=True)
class Fit:
    """How well each option of a catalogue meets the constraints."""

    tiers: NDArray[np.intp]
    """Lower is better. Options of one tier are left to the person's taste."""
    misses: Numbers
    """The cost of the firm conditions that each option misses."""
    leanings: Numbers
    """1 for the options that meet a faint condition, which counts as a favourite value does."""
    in_scope: Mask
    """Of the right kind, and not turned down."""
    checks: list[tuple[str, Mask]]
    """The words of each firm condition, and the options that meet it."""
    unverifiable: tuple[str, ...]
    """The words of bounds, orders and exclusions on something that the catalogue does not give."""

    def unmet(self, place: int) -> tuple[str, ...]:
        missed = (said for said, meeting in self.checks if not meeting[place])
        return tuple(dict.fromkeys([*missed, *self.unverifiable]))


def fit(index: Index, constraints: Constraints, table: FoodTable) -> Fit:
    misses, guesses, leanings, lacking = np.zeros((4, index.size))
    in_scope, checks, unverifiable = ~index.mask(), [], []
    for condition in constraints.conditions:
        if condition.is_range and _numbers(index, condition.attribute) is None:
            unverifiable += [condition.said] * (condition.sure >= FIRM)
            continue
        meeting = meets(index, condition, table)
        if condition.is_unverified:
            unverifiable.append(f"{condition.said} {NOT_KNOWN}")
        if condition.field == "kind" and (in_scope & meeting).any():
            in_scope &= meeting
        if condition.wanted and condition.terms and condition.sure >= GUESS:
            lacking += ~meeting * condition.sure * _cost(index, condition)
        if condition.sure >= FIRM:
            checks.append((condition.said, meeting))
            misses += ~meeting * (_cost(index, condition) + _distance(index, condition))
        elif condition.sure >= GUESS:
            guesses[~meeting] += condition.sure
        else:
            leanings[meeting] = 1
    by_order = np.zeros(index.size)
    if (order := constraints.order) and (numbers := _numbers(index, order.attribute)) is None:
        unverifiable.append(order.said)
    elif order and numbers is not None and not order.after_tastes:
        by_order = np.nan_to_num(-numbers if order.descending else numbers, nan=np.inf)
    if not any(condition.field == "kind" for condition in constraints.conditions):
        in_scope &= _kinds_of_best(index, lacking)
    refused = index.mask(
        index.catalogue.places[i] for i in constraints.refused if i in index.catalogue.places
    )
    keys = [~in_scope | refused, misses.round(6), guesses.round(6), by_order]
    return Fit(_tiers(keys), misses, leanings, in_scope & ~refused, checks, tuple(unverifiable))


def meets(index: Index, condition: Condition, table: FoodTable) -> Mask:
    if condition.is_range:
        numbers = _numbers(index, condition.attribute)
        return (
            index.mask()
            if numbers is None
            else (numbers >= condition.low) & (numbers <= condition.high)
        )
    having = index.mask()
    for term in condition.terms:
        having |= _having(index, term, table, wanted=condition.wanted)
    return having if condition.wanted else ~having


def scope_of(index: Index, kinds: Iterable[Term]) -> Mask:
    """The options of these kinds, or all of them if there are none."""
    scope = index.mask()
    for kind in kinds:
        scope |= index.having(kind)
    return scope if scope.any() else ~scope


def _having(index: Index, term: Term, table: FoodTable, *, wanted: bool) -> Mask:
    """What is unwanted is looked for everywhere, and what is wanted only where it counts."""
    if term.field in ("food", "maybe food"):
        if (food := table.foods.get(term.name)) is None:
            return index.mask()
        if wanted:
            return np.array([bool(one.always & food.bit) for one in contents_of(index, table)])
        least = Safety.LIKELY if term.field == "food" else Safety.UNKNOWN
        return food_verdicts(ban_on([food], table), index, table) >= least
    having = index.having(term) if wanted else index.places(term)
    column = index.columns.get(term.attribute)
    if term.field in ("kind", "word") or (column and column.is_flag) or (wanted and not column):
        return having
    keys = [stem(word.text) for word in words_in(term.name)]
    named = ~index.mask() if keys and len(term.name) > 2 else index.mask()
    for key in keys:
        named &= (
            index.mask(index.words.in_labels.get(key, []))
            if wanted
            else index.places(Term("word", key))
        )
    if (
        column
        and not column.is_list
        and (wanted or column.numbers is not None or "colour" in column.topics)
    ):
        # The "Red Wing" boots are brown if their colour says so.
        named &= ~column.present
    return having | named


def _numbers(index: Index, attribute: str) -> Numbers | None:
    column = index.columns.get(attribute)
    return column.numbers if column else None


def _cost(index: Index, condition: Condition) -> float:
    if not condition.wanted:
        return EXCLUSION
    if (column := index.columns.get(condition.attribute)) and "place" in column.topics:
        return PLACE
    if condition.is_range:
        return BOUND if condition.low != condition.high else VALUE - 1
    return {"item": ITEM, "word": THING}.get(condition.field or "", VALUE)


def _distance(index: Index, condition: Condition) -> Numbers | float:
    """How far past a bound each option is, from 0 to 1."""
    numbers = _numbers(index, condition.attribute) if condition.is_range else None
    if numbers is None:
        return 0.0
    past = np.maximum(np.maximum(condition.low - numbers, numbers - condition.high), 0)
    spread = float(np.nanmax(numbers) - np.nanmin(numbers)) or 1.0
    distance: Numbers = np.nan_to_num(past / (past + spread), nan=1.0)
    return distance


def _kinds_of_best(index: Index, lacking: Numbers) -> Mask:
    """Whoever asks for a risotto wants a meal, even if every risotto has to be withheld."""
    best = lacking == lacking.min()
    return scope_of(
        index, (Term("kind", kind) for kind, at in index.kinds.items() if best[at].any())
    )


def _tiers(keys: list[NDArray[np.generic]]) -> NDArray[np.intp]:
    """The rank of each option by these keys in turn, the same for equals."""
    varying = [key for key in keys if (key != key[0]).any()]
    tiers = np.zeros(len(keys[0]), dtype=np.intp)
    if varying:
        order = np.lexsort(varying[::-1])
        differs = np.any([key[order][1:] != key[order][:-1] for key in varying], axis=0)
        tiers[order[1:]] = np.cumsum(differs)
    return tiers
