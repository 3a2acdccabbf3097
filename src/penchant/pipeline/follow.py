"""Add a message to the constraints that its conversation has so far."""

import math
from collections import Counter
from dataclasses import replace

from penchant.domain.catalogue import Catalogue
from penchant.domain.constraints import FIRM, GUESS, SURE_GUESS, Condition, Constraints, Term
from penchant.domain.options import Option
from penchant.domain.turns import TurnRecord
from penchant.domain.words import folded, stems
from penchant.language.pointers import ORDINALS, position
from penchant.language.requests import acts
from penchant.language.requests.index import Index
from penchant.language.requests.message import Message
from penchant.language.requests.quantities import has_number
from penchant.limits.table import FoodTable
from penchant.pipeline.filter import fit, meets
from penchant.pipeline.interpret import Interpretation
from penchant.pipeline.services import Services
from penchant.stores.people import Person

THINGS = ("item", "word", "food")
"""The fields that say what the thing is, and not what it is like."""
GOES_ON = {*stems("or nor and too also either same goes for")}
"""Words that only carry on the message before. "And" alone may start a new wish."""
MOST_CONDITIONS, MOST_OFFERS = 60, 30
LESS_SURE = 0.1
"""A guess that is this much less sure than an earlier one does not replace it."""


def changes_subject(
    earlier: Constraints, new: Interpretation, catalogue: Catalogue, table: FoodTable
) -> bool:
    """Whether the message asks for another kind of thing than the conversation has."""
    index = Index.of(catalogue)
    scope = fit(index, replace(earlier, refused=()), table).in_scope
    return any(
        not (meeting := meets(index, condition, table))[scope].any() and meeting.any()
        for condition in new.constraints.conditions
        if condition.wanted and condition.sure >= GUESS
        if condition.field in ("kind", "item")
        or (condition.field == "word" and condition.sure >= FIRM)
    )


def rules_out_more(earlier: Constraints, new: Interpretation) -> bool:
    """Whether the message goes on with an exclusion, as "or red" does after "not white"."""
    if not earlier.conditions or earlier.conditions[-1].wanted or not new.constraints.conditions:
        return False
    named = (stems(c.said) for c in new.constraints.conditions if c.wanted and c.terms)
    rest = {*stems(new.text)}.difference(*named)
    return bool(rest) and rest <= GOES_ON and rest != {"and"}


def added(
    earlier: Constraints,
    new: Interpretation,
    catalogue: Catalogue,
    table: FoodTable,
    offered: Option | None = None,
    *,
    refused: bool = False,
) -> Constraints:
    """A later condition replaces an earlier one on the same matter. The rest add up."""
    index, later = Index.of(catalogue), new.constraints
    old = list(earlier.conditions)
    if moved := changes_subject(earlier, new, catalogue, table):
        # What they avoid still holds, and "what about a kettle?" keeps the budget too.
        carries_on = bool(acts.RELATIVE.search(new.text)) and not later.names_item
        old = [c for c in old if not c.wanted or (carries_on and c.field not in ("kind", *THINGS))]
    fresh = list(later.conditions)
    if rules_out_more(earlier, new):
        fresh = [replace(one, said=f"not {one.said}", wanted=False) for one in fresh]
    elif acts.ADDS_CHOICE.search(new.text):
        fresh = [_widened(condition, old) for condition in fresh]

    def stands(condition: Condition) -> bool:
        if new.dropped & {condition.attribute, *condition.terms}:
            return False
        if condition.field == "item" and condition.wanted and refused:
            return False
        return not any(_replaces(one, condition, index, table) for one in fresh)

    conditions = [*filter(stands, old), *fresh]
    lost_name = any(c.field in THINGS and c.wanted and c not in conditions for c in old)
    compares = any(c.is_range and not has_number(c.said) for c in fresh)
    has_kind = any(condition.field == "kind" for condition in conditions)
    if offered and offered.kind and not (moved or has_kind) and (lost_name or compares):
        conditions.append(Condition(said=offered.kind, terms=(Term("kind", folded(offered.kind)),)))
    named = {term.name for c in fresh if c.field == "item" and c.wanted for term in c.terms}
    turned_down = [*earlier.refused, *([offered.id] if offered and refused else [])]
    keeps_order = earlier.order and not moved and earlier.order.attribute not in new.dropped
    return Constraints(
        conditions=tuple(dict.fromkeys(conditions))[-MOST_CONDITIONS:],
        order=later.order or (earlier.order if keeps_order else None),
        wishes=(later.wishes if moved else (*earlier.wishes, *later.wishes))[-MOST_CONDITIONS:],
        refused=tuple(
            one
            for one in turned_down
            if one in catalogue.places and catalogue[catalogue.places[one]].label not in named
        ),
        people=later.people or earlier.people,
    )


def _replaces(new: Condition, old: Condition, index: Index, table: FoodTable) -> bool:
    if old.sure >= FIRM > new.sure and not (new.sure >= SURE_GUESS and new.attribute):
        return False
    if set(new.terms) & set(old.terms) or _moves_bound(new, old):
        return True
    if not old.wanted:
        return False
    if old.field == "kind":
        return new.field == "kind" and new.wanted
    if not _may_clash(new, old) or new.sure <= old.sure - LESS_SURE < FIRM - LESS_SURE:
        return False
    return not (meets(index, new, table) & meets(index, old, table)).any()


def _moves_bound(new: Condition, old: Condition) -> bool:
    """Whether both limit the same end of one number, or leave no room between them."""
    if not (new.is_range and old.is_range and new.attribute and new.attribute == old.attribute):
        return False
    same_end = min(new.low, old.low) > -math.inf or max(new.high, old.high) < math.inf
    return same_end or new.low > old.high or new.high < old.low


def _may_clash(new: Condition, old: Condition) -> bool:
    """Whether a wish gives way to the new condition, if no option meets both."""
    if (new.attribute and new.attribute == old.attribute) or old.field == "item":
        return True
    if new.wanted:
        both_things = old.field in THINGS and new.field in THINGS
        return both_things or (new.field == "item" and not old.is_range)
    return old.field != "value" and not set(stems(new.said)).isdisjoint(stems(old.said))


def _widened(new: Condition, old: list[Condition]) -> Condition:
    """A message such as "or red" adds a colour to the one that was asked for."""
    for other in (c for c in old if c.wanted and new.wanted and new.terms):
        if (other.field, other.attribute) == (new.field, new.attribute):
            return replace(new, said=f"{other.said} or {new.said}", terms=other.terms + new.terms)
    return new


async def earlier_offer(
    text: str, last: TurnRecord, user: str, services: Services
) -> TurnRecord | None:
    """The turn of this search that "go back to the first one" means, if it has had several."""
    found = acts.GOES_BACK.search(text)
    if not found or not last.follows or Message(text).is_negated(*found.span()):
        return None
    offers, turn = [last], await services.ledger.turn(user, last.follows)
    while turn and len(offers) < MOST_OFFERS:
        offers[:0] = [turn] if turn.choice and turn.choice != offers[0].choice else []
        turn = await services.ledger.turn(user, turn.follows) if turn.follows else None
    which = (found["which"] or "").lower().replace("original", "first")
    place = position(which, len(offers)) if which in ORDINALS else len(offers) - 2
    return offers[place] if place is not None and len(offers) > 1 else None


async def with_repeat(
    new: Interpretation, catalogue: Catalogue, person: Person, services: Services
) -> Interpretation:
    """Read "the same as last time" as what they last ended up with, of the kind in question."""
    if not (found := acts.REPEAT.search(new.text)):
        return new
    turns = await services.ledger.turns(person.user)
    replaced = {turn.follows for turn in turns}
    outcomes = {
        turn.id: turn.occasion.option(turn.choice) for turn in turns if turn.id not in replaced
    }
    for evidence in person.memory.evidence.values():
        if evidence.turn_id in outcomes and evidence.accepted is not None and not evidence.confirms:
            outcomes[evidence.turn_id] = evidence.best
    index, own = Index.of(catalogue), new.constraints
    kinds = tuple(c for c in own.conditions if c.field == "kind" and c.sure >= FIRM)
    scope = fit(index, Constraints(conditions=kinds), services.foods).in_scope
    labels = [
        o.label for o in outcomes.values() if o and scope[index.labels.get(o.label, [])].any()
    ]
    counts = Counter(labels if "usual" in found[0].lower() else ())
    label = max(reversed(labels), key=counts.__getitem__, default=None)
    condition = Condition(said=found[0], terms=(Term("item", label),) if label else ())
    firm = (c for c in own.conditions if c.sure >= FIRM)
    return replace(new, constraints=replace(own, conditions=(*firm, condition)))
