"""What an option holds, by its name, its description and its lists of contents."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from penchant.domain.options import Option
from penchant.domain.roles import Role, name_words
from penchant.language.matching import singular, words_in
from penchant.language.requests.lexicon import word_set
from penchant.limits.table import FoodMention, FoodTable, union

HEDGE = re.compile(
    r"\b(?:available|request|ask|can be|swap|possible|except)"
    r"|^(?!.*\b(?:is|are) an? (?:\S+ ){1,3}option).*\boption",
    re.IGNORECASE,
)
"""Words that turn "vegan" into something that has to be asked for."""
JOINED = re.compile(r"\b(?:with|and|on|in|or|plus)\b|[,;:.&+/()]", re.IGNORECASE)
SAID_OF_ALL = re.compile(r"^(?!.*\b(?:with|whose)\b).*\b(?:is|are) (?:\w+ ){0,2}$", re.IGNORECASE)
"""What stands before "nut-free" in "our brownies are completely nut-free"."""
CLAUSE = re.compile(r"[^.;,()]+")
CODE = re.compile(r"(?<!\S)[\w./\\-]*[a-z]\.[a-z]{1,4}(?!\S)")
"""The name of a file, in which a word means nothing."""
TRACES = re.compile(r"\b(?:may|traces?)\b")
NOTHING = {"none", "no allergens", "nil", "keine"}
YES_NO = {"yes": True, "true": True, "y": True, "no": False, "false": False, "n": False}
MARKS = {
    "v": "vegetarian",
    "vg": "vegetarian",
    "ve": "vegan",
    "gf": "gluten-free",
    "df": "dairy-free",
}
"""Most menus mean vegan by "vg", but not all, so it is read as the weaker claim."""
_MARK = rf"(?:{'|'.join(MARKS)})"
MARKED = re.compile(rf"(?:^|[(\[]){_MARK}(?:[,/ ]+{_MARK})*(?:$|[)\]])", re.IGNORECASE)
NEUTRAL = word_set(
    """a and the of small medium regular large double single fresh freshly iced hot cold still pure
    sparkling organic whole squeezed glass cup pot bottle bottled can plain black steamed boiled
    warm lukewarm chilled naturally fully completely suitable for free no non without from"""
)
"""Words that add no ingredient to a name."""


class Text(NamedTuple):
    """What one text says. Each number is a set of foods."""

    named: int = 0
    """The basic foods that it names, with the classes that they belong to."""
    always: int = 0
    usually: int = 0
    vague: int = 0
    """The members of any class that it names: "nuts" may be peanuts."""
    denied: int = 0
    diets: int = 0
    is_food: bool = False
    plain: bool = False
    """It names nothing but plain foods that are served as they are."""


@dataclass(slots=True)
class Contents:
    named: int = 0
    always: int = 0
    usually: int = 0
    denied: int = 0
    diets: int = 0
    """The diets that it is said to suit."""
    tagged: int = 0
    """Those of them that an attribute gives, and not its name."""
    unsuited: int = 0
    """Those that it is said not to."""
    listed: int = 0
    """What its lists and flags of contents say that it has."""
    may_contain: int = 0
    """What its list of allergens leaves open, or gives as traces."""
    in_ingredients: int = 0
    """What its listed ingredients usually hold."""
    lists_allergens: bool = False
    lists_ingredients: bool = False
    plain: bool = False


def read_text(text: str, table: FoodTable, *, is_name: bool) -> Text:
    """A name speaks for the whole option. In a description, "vegan mayo" speaks for the mayo."""
    mentions = tuple(_with_diets(text, table))
    named = always = usually = vague = stripped = 0
    claims: list[tuple[FoodMention, int]] = []
    end, plain = 0, True
    for mention in mentions:
        if JOINED.search(text, end, mention.start) or text.count(" ", end, mention.start) > 3:
            stripped = 0
        end = mention.end
        if mention.denied or any(food.is_diet for food in mention.foods):
            absent = _absent(mention)
            claims.append((mention, absent))
            stripped |= 0 if HEDGE.search(text) and is_name else absent
            continue
        for food in mention.foods:
            own = food.always & ~stripped
            named |= own if food.basic else 0
            always, usually = always | own, usually | food.usually & ~stripped
            vague |= food.members & ~stripped
            plain &= food.plain and not food.always & table.cooked
    whole = [
        (m, absent)
        for m, absent in claims
        if _is_about_all(text, m, absent & always, is_name, mentions)
    ]
    return Text(
        named=named,
        always=always,
        usually=usually,
        vague=vague,
        denied=union(absent for _, absent in whole),
        diets=union(f.bit for m, _ in whole for f in m.foods if f.is_diet and not m.denied),
        is_food=bool(mentions),
        plain=plain and bool(always) and _only_foods(text, mentions),
    )


def _with_diets(text: str, table: FoodTable) -> Iterator[FoodMention]:
    """The foods in a text. "Vegan chocolate" is one food, and it also says "vegan"."""
    for mention in table.mentions(text):
        first, more, _ = text[mention.start : mention.end].partition(" ")
        for own in table.mentions(first) if more else ():
            if own.foods[0].is_diet and own.foods[0].plain:
                yield own._replace(start=mention.start, end=mention.start + own.end)
        yield mention


def _absent(mention: FoodMention) -> int:
    """What "nut-free" or "vegan" says is not there."""
    diets = [food for food in mention.foods if food.is_diet]
    if diets:
        return 0 if mention.denied else union(diet.members for diet in diets if diet.plain)
    return union(food.bit | food.members for food in mention.foods)


def _is_about_all(
    text: str, claim: FoodMention, contradicted: int, is_name: bool, mentions: Sequence[FoodMention]
) -> bool:
    if contradicted or HEDGE.search(text):
        return False
    if is_name and not re.search(r"\bwith\b", text[: claim.start], re.IGNORECASE):
        earlier = (m for m in mentions if m.end <= claim.start and not m.denied)
        if not any(not food.is_diet for mention in earlier for food in mention.foods):
            return True
    if is_name and SAID_OF_ALL.search(text, 0, claim.start):
        return not any(0 <= mention.start - claim.end <= 1 for mention in mentions)
    clause = next(found for found in CLAUSE.finditer(text) if found.end() > claim.start)
    claims = [m for m in mentions if m.denied or any(food.is_diet for food in m.foods)]
    return _only_foods(text, claims, *clause.span())


def _only_foods(
    text: str, mentions: Sequence[FoodMention], start: int = 0, end: int | None = None
) -> bool:
    words = (word for word in words_in(text[:end]) if word.start >= start)
    return all(
        singular(word.text) in NEUTRAL
        or word.text[0].isdigit()
        or any(mention.start <= word.start < mention.end for mention in mentions)
        for word in words
    )


class ContentsReader:
    """Reads each distinct text of a catalogue once."""

    def __init__(self, table: FoodTable) -> None:
        self._table = table
        self._texts: dict[tuple[str, bool], Text] = {}

    def read(self, option: Option) -> Contents:
        name = option.label
        contents, label = Contents(), self._text(CODE.sub(" ", name) if "." in name else name)
        contents.plain = label.plain
        _merge(contents, label)
        if option.kind:
            contents.usually |= self._text(option.kind).always
        for attribute, given in option.attributes.items():
            role, name = option.roles.get(attribute), _spaced(attribute)
            flag = YES_NO.get(given.lower()) if isinstance(given, str) else given
            if isinstance(flag, bool) and self._text(name).is_food:
                self._flag(contents, name, flag)
            elif role is Role.CONTENTS and isinstance(given, str | list) and given != "":
                items = re.split(r"[,;|\n]", given) if isinstance(given, str) else given
                self._list(contents, name, [str(item) for item in items if str(item).strip()])
            elif role is not Role.DISPLAY and isinstance(given, str | list):
                for value in given if isinstance(given, list) else [given]:
                    text = self._text(str(value), is_name=role is not Role.TEXT)
                    _merge(contents, text)
                    if role is Role.TEXT:
                        contents.plain &= text.plain
                    else:
                        contents.tagged |= text.diets
        return contents

    def _text(self, text: str, *, is_name: bool = True) -> Text:
        if (text, is_name) not in self._texts:
            self._texts[text, is_name] = read_text(_spelt_out(text), self._table, is_name=is_name)
        return self._texts[text, is_name]

    def _flag(self, contents: Contents, name: str, flag: bool) -> None:
        """As in `contains_nuts`, `nut_free` and `vegan`."""
        for mention in self._table.mentions(name):
            own = union(food.always for food in mention.foods if not food.is_diet)
            diets = union(food.bit for food in mention.foods if food.is_diet)
            if diets and flag != mention.denied:
                contents.diets |= diets
                contents.denied |= _absent(mention._replace(denied=False))
            elif diets:
                contents.unsuited |= diets
            elif flag != mention.denied:
                contents.listed |= own
                contents.may_contain |= union(food.members for food in mention.foods)
            elif not TRACES.search(name):
                contents.denied |= _absent(mention)

    def _list(self, contents: Contents, name: str, items: list[str]) -> None:
        """A list is believed only if every item in it is understood."""
        items = [item for item in items if item.strip().lower() not in NOTHING]
        texts = [self._text(item) for item in items]
        understood, allergens = all(text.is_food for text in texts), "allerg" in name
        for text in texts:
            if TRACES.search(name):
                contents.may_contain |= text.always | text.usually | text.vague
                continue
            contents.listed |= text.always
            if allergens:
                contents.may_contain |= text.vague & ~text.always
            else:
                contents.in_ingredients |= text.usually | text.vague
        if understood and not TRACES.search(name):
            # A bare "contains" is a list of allergens if it names nothing else.
            only_allergens = all(text.always & self._table.regulated for text in texts)
            is_recipe = bool(texts) and not allergens and ("ingredi" in name or not only_allergens)
            contents.lists_ingredients |= is_recipe
            contents.lists_allergens |= not is_recipe and "ingredi" not in name


@lru_cache(maxsize=1024)
def _spaced(attribute: str) -> str:
    return " ".join(name_words(attribute))


def _spelt_out(text: str) -> str:
    """The text with a menu's marks in full, as in "Dal (v, gf)"."""

    def in_full(marks: re.Match[str]) -> str:
        return re.sub(r"\w+", lambda mark: MARKS[mark[0].lower()], marks[0])

    return MARKED.sub(in_full, text)


def _merge(contents: Contents, text: Text) -> None:
    contents.named |= text.named
    contents.always |= text.always
    contents.usually |= text.usually | text.vague
    contents.denied |= text.denied
    contents.diets |= text.diets
