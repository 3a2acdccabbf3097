"""Diets and foods in a request. They mean more than their name: "no dairy" bars cheesecake."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from penchant.domain.constraints import FIRM, GUESS, Term
from penchant.language.matching import DENIED_AFTER
from penchant.language.requests.index import Index
from penchant.language.requests.mentions import FEATURE, Mention
from penchant.language.requests.message import Attitude, Message
from penchant.limits import sorts
from penchant.limits.table import FoodMention
from penchant.pipeline.services import Services

WANTED_FOOD = 0.6
"""How sure a wish for a food is, when no label or value has its name."""


async def foods_in(message: Message, index: Index, services: Services) -> Sequence[FoodMention]:
    """The foods that a message names, if it is about a menu."""
    named = services.foods.mentions(message.text)
    if not named or index.has_places:
        return ()
    edible = await sorts.edible(index, services.foods, message.text, services.embedder)
    return named if edible.any() else ()


def avoided(message: Message, named: Sequence[FoodMention], index: Index) -> Iterator[Mention]:
    """The diets that it asks for, the foods that it rules out, and those it no longer minds."""
    for foods, start, end, _ in (m for m in named if message.is_free(m.start, m.end)):
        food, attitude = (
            next((f for f in foods if f.is_diet), foods[0]),
            message.attitude(start, end),
        )
        sure, maybe = Term("food", food.name), Term("maybe food", food.name)
        unwanted = attitude is Attitude.UNWANTED
        if attitude is Attitude.DROPPED or (food.is_diet and unwanted):
            message.take(start, end)
            yield Mention(start=start, end=end, terms=(sure, maybe), attitude=Attitude.DROPPED)
        elif (food.is_diet or (unwanted and food.basic)) and not _in_label(
            message, start, end, index
        ):
            end = free.end() if (free := DENIED_AFTER.match(message.text, end)) else end
            message.take(start, end)
            mention = Mention(start=start, end=end, terms=(maybe,), attitude=Attitude.UNWANTED)
            if food.is_diet:
                yield mention
            else:
                # A diet has to be shown to hold. Here, a dish that says nothing will do.
                yield from (replace(mention, terms=(sure,)), replace(mention, sure=GUESS))


def wanted(message: Message, named: Sequence[FoodMention], index: Index) -> Iterator[Mention]:
    """The foods that are left when the catalogue's own words have been taken."""
    for (food, *_), start, end, _ in (m for m in named if message.is_free(m.start, m.end)):
        tagged = message.claim_on(start, end)
        if not food.is_diet and (food.basic if index.columns else tagged):
            attitude, terms = message.attitude(start, end), (Term("food", food.name),)
            message.take(start, end)
            sure = FIRM if FEATURE.search(message.before(start)) else WANTED_FOOD
            yield Mention(start=start, end=end, terms=terms, sure=sure, attitude=attitude)


def _in_label(message: Message, start: int, end: int, index: Index) -> bool:
    """Whether the words are part of an option's longer name, as "vegan" of "vegan burger"."""
    return any(
        index.names[name][0].field == "item"
        for match in index.matcher.find(message.text)
        if match.start <= start and match.end >= end and match.end - match.start > end - start
        for name in match.names
    )
