"""What foods are made of, from the files in `foods/`. A set of foods is the bits of an integer."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache, reduce
from importlib.resources import files
from operator import or_
from typing import NamedTuple

from penchant.domain.checks import MAX_LABEL, checked_text
from penchant.errors import InvalidInputError
from penchant.language.matching import Matcher, singular

LINE = re.compile(r"([^=~!]+)(?:=([^~!]*))?(?:~([^!]*))?(!)?\s*")
REGULATED = (
    *("milk", "egg", "peanut", "tree nut", "gluten", "soy", "sesame", "fish", "crustacean"),
    *("mollusc", "celery", "mustard", "lupin", "sulphite"),
)
"""The allergens that a list of allergens must name, by EU or US law."""
ONLY_REGULATED = ("nut", "shellfish", "seafood")
"""Classes that have no other members."""
COOKED = ("meat", "seafood", "egg", "vegetable", "mushroom")
"""A dish that is named for one of these has been prepared with something more."""
DIETS = "diets.txt"

MoreFoods = Mapping[str, Iterable[str]]


@dataclass(eq=False)
class Food:
    """A line of the table: a food, or else a diet."""

    name: str
    bit: int
    parts: list[str] = field(default_factory=list)
    usual_parts: list[str] = field(default_factory=list)
    plain: bool = False
    basic: bool = False
    is_diet: bool = False
    always: int = 0
    """A food itself and all that it always holds; or what a diet rules out."""
    usually: int = 0
    members: int = 0
    """The plain foods that are sorts of it, or of what a diet rules out."""


class FoodMention(NamedTuple):
    foods: tuple[Food, ...]
    start: int
    end: int
    denied: bool


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def _food_word(word: str) -> str:
    """The plural of the diet "veggie" means vegetables."""
    return "veg" if word == "veggies" else singular(word)


class FoodTable:
    def __init__(self, more: MoreFoods | None = None) -> None:
        self.foods: dict[str, Food] = {}
        self._named: dict[str, list[Food]] = defaultdict(list)
        folder = files("penchant.limits").joinpath("foods")
        for file in sorted(folder.iterdir(), key=lambda one: (one.name != "basics.txt", one.name)):
            if file.name.endswith(".txt"):
                for line in file.read_text(encoding="utf-8").splitlines():
                    if line.strip() and not line.startswith("#"):
                        self._add(line, file.name)
        self._matcher = Matcher(self._named, _food_word)
        self.mentions = lru_cache(50_000)(self._mentions)
        if more:
            self._extend(more)
        self._link()
        regulated = [self.foods[name] for name in (*REGULATED, *ONLY_REGULATED)]
        self.regulated = union(food.bit for food in regulated)
        self.cooked = union(self.foods[name].bit for name in COOKED)

    def _mentions(self, text: str) -> tuple[FoodMention, ...]:
        return tuple(
            FoodMention(
                tuple(dict.fromkeys(food for name in match.names for food in self._named[name])),
                match.start,
                match.end,
                match.denied,
            )
            for match in self._matcher.find(text)
        )

    def name_of(self, foods: int) -> str:
        """The name of one of the foods in a set."""
        return next(food.name for food in self.foods.values() if food.bit & foods)

    def _add(self, line: str, source: str) -> None:
        found = LINE.fullmatch(line)
        assert found is not None, line
        names, parts, usual = (
            [name.strip() for name in (group or "").split(",") if name.strip()]
            for group in found.groups()[:3]
        )
        is_new = names[0] not in self.foods
        food = self._food(names[0])
        if is_new or parts or usual:
            food.plain = bool(found[4]) and (is_new or food.plain)
        food.basic |= source == "basics.txt"
        food.is_diet |= source == DIETS
        food.parts += parts
        food.usual_parts += usual
        for name in names:
            self._named[name].append(food)

    def _food(self, name: str) -> Food:
        return self.foods.setdefault(name, Food(name, 1 << len(self.foods)))

    def _extend(self, more: MoreFoods) -> None:
        """An app's own foods, each with what it always contains."""
        if not isinstance(more, Mapping):
            raise InvalidInputError("foods must be a mapping from a name to what it contains.")
        for name, parts in more.items():
            food = self._food(checked_text(name, "food's name", MAX_LABEL))
            food.plain = False
            for part in [parts] if isinstance(parts, str) else parts:
                known = self._mentions(checked_text(part, "food's name", MAX_LABEL))
                if not known and part not in more:
                    raise InvalidInputError(
                        f"{name!r} contains {part!r}, which is no known food. Add it to foods too."
                    )
                food.parts += [part] if part in more else [f.name for m in known for f in m.foods]
        for name in more:
            self._named[name].append(self.foods[name])
        self._matcher = Matcher(self._named, _food_word)

    def _link(self) -> None:
        """Work out what each food holds through its parts, and the members of each class."""
        foods = [food for food in self.foods.values() if not food.is_diet]
        changed = True
        while changed:
            changed = False
            for food in foods:
                parts = [self.foods[name] for name in food.parts]
                usual = [self.foods[name] for name in food.usual_parts]
                always = food.bit | union(part.always for part in parts)
                usually = union(p.usually for p in parts) | union(
                    p.always | p.usually for p in usual
                )
                changed |= (always, usually) != (food.always, food.usually)
                food.always, food.usually = always, usually
        plain = [food for food in foods if food.plain]
        for basic in (food for food in foods if food.basic):
            basic.members = union(food.bit for food in plain if food.always & basic.bit)
        for diet in (food for food in self.foods.values() if food.is_diet):
            diet.always = union(self.foods[name].bit for name in diet.parts)
            diet.usually = union(self.foods[name].bit for name in diet.usual_parts)
            diet.members = union(self.foods[name].members for name in diet.parts)


@cache
def built_in() -> FoodTable:
    return FoodTable()
