"""The verdict on one option under one hard limit about food."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from penchant.domain.evidence import Claim, Stance
from penchant.language.matching import singular, words_in
from penchant.language.requests.lexicon import COMMON_WORDS, word_set
from penchant.limits.contents import Contents
from penchant.limits.table import Food, FoodTable, union

FILLERS = COMMON_WORDS | word_set(
    """allergy allergic intolerance intolerant diet dish food meal product derivative ingredient
    free strict strictly severe trace"""
)
"""Words beside a food's name that do not narrow it."""
COMPOUND = re.compile(r"(?<=\w{2})(?=allergi|intoleran|unvertr)", re.IGNORECASE)


class Safety(IntEnum):
    SAFE = 0
    UNKNOWN = 1
    """The limit bears on it and nothing settles it. It comes after safe ones, with a warning."""
    LIKELY = 2
    """It usually breaks the limit, and is offered only after the person's yes."""
    BREAKS = 3


class Ruling(NamedTuple):
    safety: Safety
    reason: str = ""
    foods: int = 0
    """What takes the place of "{}" in the reason."""


class Ban(NamedTuple):
    """The foods that a limit rules out."""

    foods: int
    doubtful: int = 0
    """Foods that a diet allows only in some forms, as halal does meat."""
    diet: int = 0
    regulated: bool = False
    """A list of allergens would show each of them."""
    exact: bool = True
    """False for "raw fish", which is only some of what it names."""


def ban_of(limit: Claim, table: FoodTable) -> Ban | None:
    """None if the limit names no food that the table knows."""
    text = COMPOUND.sub(" ", limit.subject) if limit.foreign else limit.subject
    mentions = table.mentions(text)
    required = limit.stance is Stance.REQUIRED
    diets = [
        f for m in mentions for f in m.foods if f.is_diet and (required or not limit.by_choice)
    ]
    foods = [
        food
        for mention in mentions
        for food in mention.foods
        if not any(other.is_diet for other in mention.foods) and (mention.denied or not required)
    ]
    if not diets and not foods:
        return None
    rest = (w for w in words_in(text) if not any(m.start <= w.start < m.end for m in mentions))
    exact = limit.foreign or bool(diets) or all(singular(word.text) in FILLERS for word in rest)
    return ban_on([*diets, *foods], table)._replace(exact=exact)


def ban_on(named: Sequence[Food], table: FoodTable) -> Ban:
    """The ban on these foods, and on whatever these diets rule out."""
    diets = [food for food in named if food.is_diet]
    foods = [food for food in named if not food.is_diet]
    foods += [table.foods[name] for diet in diets for name in diet.parts]
    doubtful = union(diet.usually for diet in diets)
    return Ban(
        foods=union(food.bit for food in foods),
        doubtful=doubtful,
        diet=diets[0].bit if len(diets) == len(named) == 1 else 0,
        regulated=not doubtful and all(f.always & table.regulated and f.plain for f in foods),
    )


SAFE, UNKNOWN = Ruling(Safety.SAFE), Ruling(Safety.UNKNOWN, "nothing says what it contains")


def verdict(ban: Ban, contents: Contents, *, others_tagged: bool = False) -> Ruling:
    """The first rule that applies decides, so the surest evidence comes first.

    `others_tagged` says that the menu marks the dishes of this kind that suit the diet.
    """
    foods = ban.foods
    if found := contents.listed & foods:
        return Ruling(Safety.BREAKS, "its contents include {}", found)
    if contents.unsuited & ban.diet:
        return Ruling(Safety.BREAKS, "it is marked as unsuitable")
    if found := contents.may_contain & foods:
        return Ruling(Safety.LIKELY, "its contents may include {}", found)
    denied = not foods & ~contents.denied
    if contents.diets & ban.diet or (ban.diet and denied and not contents.named & ban.doubtful):
        # A vegan burger "with cheese" may mean vegan cheese, and may be a slip.
        doubt = Safety.UNKNOWN if contents.tagged & ban.diet else Safety.LIKELY
        found = contents.named & foods
        return Ruling(doubt, "it is said to be suitable, but has {}", found) if found else SAFE
    if found := contents.named & foods:
        return Ruling(Safety.BREAKS, "it has {}", found)
    if (denied and not ban.doubtful) or (ban.regulated and contents.lists_allergens):
        return SAFE
    if found := contents.in_ingredients & foods:
        return Ruling(Safety.LIKELY, "one of its ingredients usually has {}", found)
    in_doubt = (contents.listed | contents.in_ingredients | contents.always) & ban.doubtful
    if contents.lists_ingredients:
        return UNKNOWN if in_doubt else SAFE
    if found := contents.always & foods & ~contents.denied:
        return Ruling(Safety.BREAKS, "it is made with {}", found)
    if found := contents.usually & foods & ~contents.denied:
        return Ruling(Safety.LIKELY, "it usually has {}", found)
    if contents.plain and not in_doubt:
        return SAFE
    if others_tagged:
        return Ruling(Safety.LIKELY, "it is not marked as suitable, and others are")
    return UNKNOWN
