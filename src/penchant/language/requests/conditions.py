"""Turn what a message mentions into conditions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from penchant.domain.constraints import FIRM, Condition
from penchant.language.requests import acts
from penchant.language.requests.index import Index
from penchant.language.requests.mentions import Mention
from penchant.language.requests.message import Attitude, Message

ALTERNATIVE = re.compile(r"\s*(?:/|,?\s*\b(?:or)\b(?:\s+(?:an?|maybe|the|in|even|some))*)\s*", re.I)
Placed = tuple[int, Condition]
"""A condition, after the place in the message where it starts."""


def conditions_of(
    message: Message, found: Sequence[Mention], bounds: Iterable[Placed], index: Index
) -> tuple[Condition, ...]:
    placed = sorted([*_conditions(message, found), *bounds], key=lambda pair: pair[0])
    return _one_for_each(message, placed, index)


def _conditions(message: Message, found: Sequence[Mention]) -> Iterator[Placed]:
    """Mentions that are joined by "or" make one condition."""
    groups: list[list[Mention]] = []
    for mention in sorted(found, key=lambda one: one.start):
        last = groups[-1][-1] if groups else None
        both_wanted = last and last.attitude is mention.attitude is Attitude.WANTED
        if last and both_wanted and ALTERNATIVE.fullmatch(message.text[last.end : mention.start]):
            groups[-1].append(mention)
        elif mention.attitude is not Attitude.DROPPED:
            groups.append([mention])
    for group in groups:
        if group[0].attitude is Attitude.WANTED or any(mention.terms for mention in group):
            yield group[0].start, _condition(message, group)


def _condition(message: Message, group: Sequence[Mention]) -> Condition:
    first, terms = group[0], tuple(term for mention in group for term in mention.terms)
    said, wanted = message.text[first.start : group[-1].end], first.attitude is Attitude.WANTED
    if not wanted:
        is_diet = terms[0].field == "maybe food" and first.sure >= FIRM
        if not (is_diet or said.lower().endswith("free") or said.lower().startswith("un")):
            is_thing = terms[0].field in ("food", "word") or first.sure < FIRM
            said = f"{'no' if is_thing else 'not'} {said}"
    attributes = {term.attribute for term in terms} or {first.attribute}
    return Condition(
        said=said,
        terms=terms,
        wanted=wanted,
        attribute=attributes.pop() if len(attributes) == 1 else "",
        sure=max(mention.sure for mention in group),
    )


def _one_for_each(
    message: Message, placed: Sequence[Placed], index: Index
) -> tuple[Condition, ...]:
    """An option has one kind and one colour, so a second is a correction or an alternative."""
    kept: dict[object, Placed] = {}
    unwanted = {term for _, c in placed if not c.wanted and c.sure >= FIRM for term in c.terms}
    for start, condition in placed:
        if condition.wanted and condition.terms and unwanted.issuperset(condition.terms):
            # As in "not black, all that I own is black".
            continue
        column = index.columns.get(condition.attribute)
        single = condition.field in ("kind", "item") or (column and not column.is_list)
        rivalry = single and condition.wanted and condition.terms and condition.sure >= FIRM
        key = (condition.field, condition.attribute) if rivalry else condition
        if rivalry and key in kept:
            first, other = kept[key]
            if not acts.CORRECTS.search(message.text[first:].lower()):
                same = set(other.terms) == set(condition.terms)
                said = other.said if same else f"{other.said} or {condition.said}"
                condition = replace(
                    other, said=said, terms=tuple(dict.fromkeys(other.terms + condition.terms))
                )
        kept[key] = start, condition
    return tuple(condition for _, condition in kept.values())
