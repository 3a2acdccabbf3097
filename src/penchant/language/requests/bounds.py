"""The numbers in a message as bounds on the catalogue's amounts and dates."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from penchant.domain.constraints import FAINT, Condition, Term
from penchant.domain.roles import Role
from penchant.language.matching import singular, words_in
from penchant.language.requests.grading import graded
from penchant.language.requests.index import Column, Mask, value_name
from penchant.language.requests.lexicon import COMMON_WORDS, Adjective
from penchant.language.requests.message import NEGATOR, Message
from penchant.language.requests.quantities import Quantity, quantities_in

FILLER = (
    r"(?:\s+(?:about|around|a|an|the|is|of|be|it|say|like|just|only|maybe|to|start|beginning))*"
    r"[\s:=]*$"
)
BEFORE = {
    "under": r"under|below|beneath|sub|south of|before|<",
    "over": r"over|above|exceeds?|exceeding|beyond|north of|after|>",
    "at most": r"up ?to|at most|max|maximum|within|by|until|budget|limit|ceiling|afford|stretch",
    "at least": r"at least|min|minimum|since|from|starting at",
    "about": r"about|around|roughly|approx|approximately|~",
}
AFTER = {
    "at most": r"or (?:less|under|below|fewer|before)|and (?:under|below)|max|maximum|tops|at most"
    r"|absolute max|at the (?:very )?most|is my (?:\w+ )?(?:limit|budget|ceiling|max)"
    r"|is (?:fine|ok|okay|all i)|limit|budget",
    "at least": r"\+|plus|or (?:more|over|above|after)|and (?:up|above|over)|upwards|min|minimum"
    r"|at least|at the (?:very )?least|onwards?",
    "about": r"or so|ish",
}
TOO = re.compile(r"(?:(?! not\b) [^\W\d]+){0,5}? too (\w+)")
"""As in "150 a night is too dear"."""
OF_A_NUMBER = {"range", "region", "mark", "bracket"}
"""As in "around the 50 mark"."""
ENDS = {"min": "at most", "minimum": "at most", "max": "at least", "maximum": "at least"}
"""A game suits a child of 6 if its minimum age is at most that."""
OPPOSITE = {"under": "at least", "over": "at most"}
INCLUSIVE = {"under": "at most", "over": "at least"}
ABOUT = 0.2
"""How far "around" reaches, as a share of the number."""
PLAUSIBLE = 30
"""A number with no unit fits an attribute whose values are within this factor of it."""
NEAR = 0.6
"""A number that is this plausible for an attribute is within a factor of four of its values."""


def bounds_in(
    message: Message, columns: Sequence[Column], scope: Mask
) -> Iterator[tuple[int, Condition]]:
    """Each bound with its place. A bare number is about the attribute that is expected."""
    for quantity in quantities_in(message, columns):
        relation, adjective, start, end = _relation(message, quantity)
        priced = any(unit.measure == "price" for unit in quantity.units)
        column = _column(message, quantity, adjective, columns, scope)
        # "Older than 2019" is no price, though the catalogue gives no year.
        elsewhere = adjective and adjective.topics and "price" not in adjective.topics
        if column is None and not (quantity.units or quantity.weak or quantity.topic or elsewhere):
            column = _implied(message, quantity, relation, columns, scope)
        sure = relation not in ("", "about") and not (quantity.weak and not quantity.units)
        if column is None and not (sure or priced):
            continue
        end = max(end, _named_after(message, quantity, column))
        message.take(start, end)
        said = message.text[start:end].strip()
        ends = _ends(column, columns) if column and relation in ("", "about") else {}
        for own, how in (
            ends.items() if ends and quantity.low == quantity.high else [(column, relation)]
        ):
            yield from ((start, one) for one in _conditions(said, quantity, how, own, scope))


def _ends(column: Column, columns: Sequence[Column]) -> dict[Column, str]:
    """The attributes that give the least and the most of what `column` is one end of."""
    rest = column.words - ENDS.keys()
    return {
        other: ENDS[word]
        for other in columns
        if other.words - ENDS.keys() == rest and other.numbers is not None
        for word in other.words & ENDS.keys()
    }


def _relation(message: Message, quantity: Quantity) -> tuple[str, Adjective | None, int, int]:
    """How the number limits, by which adjective if any, and the span that says so."""
    before, after = message.before(quantity.start), message.after(quantity.end)
    start, end = quantity.start, quantity.end
    if quantity.low < quantity.high and not quantity.topic:
        lead = re.search(r"\b(?:between|from) $", before)
        return "", None, start - len(lead[0] if lead else ""), end
    if (too := TOO.match(after)) and (grade := graded([too[1]])):
        # "30 is too much" rules 30 out, and "over 30 is too much" does not.
        past = re.search(rf"\b(?:\w+ than|{BEFORE['over']}|{BEFORE['under']}){FILLER}", before)
        relation = "under" if grade.adjective.high else "over"
        if past:
            relation, start = INCLUSIVE[relation], start - len(past[0])
        return relation, grade.adjective, start, end + too.end()
    if than := re.search(rf"\bthan{FILLER}", before):
        last = words_in(before[: than.start()])[-2:]
        # As in "less expensive than", "cheaper than" and "more storage than".
        for words in (last, last[-1:], last[:1]):
            if grade := graded([word.text for word in words]):
                relation = "over" if grade.adjective.high else "under"
                first = start - len(before) + words[0].start
                return _negated(message, relation, grade.adjective, first, end)
    for relation, pattern in BEFORE.items():
        found = re.search(rf"(?<!\w)(?:{pattern})-?{FILLER}", before)
        if found and relation != "about":
            return _negated(message, relation, None, start - len(found[0]), end)
    for relation, pattern in AFTER.items():
        if found := re.match(rf"(?:[ -]?[^\W\d]+){{0,2}}?\s*(?:{pattern})(?!\w| [£$€\d])", after):
            return relation, None, start, end + found.end()
    if quantity.units and (only := re.search(rf"\bonly(?: \w+)?{FILLER}", before)):
        # "I only have £30" is a bound, and "only 5 stars" is not.
        return "at most", None, start - len(only[0]), end
    if "+" in message.text[start:end]:
        return "at least", None, start, end
    if (more := re.match(r"(?: \w+)? or (\w+)", after)) and (grade := graded([more[1]])):
        relation = "at least" if grade.adjective.high else "at most"
        return relation, grade.adjective, start, end + more.end()
    about = re.search(rf"(?<!\w)(?:{BEFORE['about']}) ?$", before)
    return "about" if about else "", None, start - len(about[0] if about else ""), end


def _negated(
    message: Message, relation: str, adjective: Adjective | None, start: int, end: int
) -> tuple[str, Adjective | None, int, int]:
    """A "not" turns the relation round, as in "no more than" and "I can't go over"."""
    before = message.before(start)
    if relation in OPPOSITE and message.is_negated(start, start):
        *_, negator = NEGATOR.finditer(before)
        word_start = before.rfind(" ", 0, negator.start() + 1) + 1
        return OPPOSITE[relation], adjective, start - len(before) + word_start, end
    return relation, adjective, start, end


def _column(
    message: Message,
    quantity: Quantity,
    adjective: Adjective | None,
    columns: Sequence[Column],
    scope: Mask,
) -> Column | None:
    """The attribute that the unit or the words around the number point to."""
    following = [w.text for w in words_in(message.after(quantity.end))][:3]
    leading = [w.text for w in words_in(message.before(quantity.start))][-5:]
    measures = {unit.measure for unit in quantity.units}

    def points(column: Column) -> float:
        own = {column.unit.measure} if column.unit else _measures(column)
        timed = column.role is Role.DATE and column.topics & {"date", "clock"}
        if quantity.topic or timed:
            named = max(map(column.named_by, leading), default=0)
            return (quantity.topic in column.topics) * (1 + named) * bool(timed)
        if measures and own and not measures & own:
            return 0
        after = max(
            (
                column.named_by(word) / (1 + at)
                for at, word in enumerate(following[: _stop(following)])
            ),
            default=0,
        )
        before = max(
            (column.named_by(word) / (1 + at / 4) for at, word in enumerate(leading[::-1])),
            default=0,
        )
        by_adjective = bool(adjective and column.topics & {*adjective.topics})
        by_unit = bool(measures & own) * (1.2 if "price" in own else 1)
        if (quantity.weak and not (after >= 0.7 or by_unit)) or (measures == {"price"} and not own):
            return 0
        found = 3 * after + 1.5 * before + by_adjective + by_unit
        plausible = _plausibility(quantity, column, scope)
        # In "the best rated one under 150", the number is too far from any rating to be one.
        return found + plausible if found and (after or by_unit or plausible > NEAR) else 0

    numeric = (column for column in columns if column.ladder is None and _counts(column))
    best = max(numeric, key=points, default=None)
    return best if best and points(best) else None


def _stop(following: Sequence[str]) -> int:
    """How many of the words after a number can be what it counts."""
    ends = (word in ("and", "or", "with", "for", "in") or word[0].isdigit() for word in following)
    return next((at for at, found in enumerate(ends) if found), len(following))


def _counts(column: Column) -> bool:
    listed = column.is_list and all(name.replace(".", "").isdigit() for name in column.values)
    return column.numbers is not None or listed


def _measures(column: Column) -> set[str]:
    """What an attribute with no unit in its name can be measured in."""
    lengths = {"length"} if column.topics & {"size", "width", "height", "distance"} else set()
    return (
        column.topics | lengths | ({"duration"} if column.topics & {"battery", "length"} else set())
    )


def _implied(
    message: Message,
    quantity: Quantity,
    relation: str,
    columns: Sequence[Column],
    scope: Mask,
) -> Column | None:
    """The attribute of a number that nothing names: the one under discussion, or the price."""
    following = words_in(message.after(quantity.end))[:1]
    counts_something = following and singular(following[0].text) not in COMMON_WORDS | OF_A_NUMBER
    if counts_something and not re.match(rf" ?(?:{'|'.join(AFTER.values())})", following[0].text):
        return None
    bare = not any(word.text.isalpha() for word in message.leftovers())
    numeric = [c for c in columns if c.numbers is not None and not c.ladder]
    fitting = [c for c in numeric if _plausibility(quantity, c, scope)]
    limits = relation or quantity.low < quantity.high
    likely = [c for c in fitting if c.attribute == message.expected and (bare or limits)]
    if limits:
        likely += [c for c in numeric if "price" in c.topics] or fitting * (len(fitting) == 1)
    return max(likely, key=lambda c: _plausibility(quantity, c, scope) > NEAR, default=None)


def _named_after(message: Message, quantity: Quantity, column: Column | None) -> int:
    """Where the words end that name the attribute after its number."""
    end = quantity.end
    for word in words_in(message.after(quantity.end))[:3]:
        if column and column.named_by(word.text):
            end = quantity.end + word.end
    return end


def _scale(quantity: Quantity, column: Column, scope: Mask) -> float:
    """What to multiply the number by, to have it in the attribute's unit."""
    measures = {column.unit.measure} if column.unit else _measures(column)
    unit = next((unit for unit in quantity.units if unit.measure in measures), None)
    if unit is None:
        return 1.0
    if column.unit or unit.measure == "price" or column.numbers is None:
        return unit.size / (column.unit.size if column.unit else 1)
    # The attribute has whichever metric unit, or the person's own, makes its numbers like theirs.
    sizes = {unit.size, 1, 1000, {"length": 10, "duration": 60}.get(unit.measure, 1)}
    typical = abs(float(np.nanmedian(column.numbers[scope]))) or 1
    return min(
        (unit.size / size for size in sorted(sizes)),
        key=lambda scale: abs(math.log((quantity.high or 1) * scale / typical)),
    )


def _plausibility(quantity: Quantity, column: Column, scope: Mask) -> float:
    """From 1, for a number among the attribute's own, down to 0 for one far outside them."""
    if column.numbers is None:
        return 0.5
    number = max(quantity.high * _scale(quantity, column, scope), 1e-9)
    low, high = np.nanmin(column.numbers[scope]), np.nanmax(column.numbers[scope])
    outside = max(low / number, number / max(high, 1e-9), 1)
    return max(1 - math.log(outside, PLAUSIBLE), 0)


def _conditions(
    said: str, quantity: Quantity, relation: str, column: Column | None, scope: Mask
) -> Iterator[Condition]:
    if column and column.numbers is None:
        term = Term("value", value_name(float(quantity.low)), column.attribute)
        yield Condition(said=said, terms=(term,), attribute=column.attribute)
        return
    scale = _scale(quantity, column, scope) if column else 1
    low, high = round(quantity.low * scale, 9), round(quantity.high * scale, 9)
    bound = Condition(said=said, attribute=column.attribute if column else "", low=low, high=high)
    topics = column.topics if column else {"price"}
    if not relation and low == high and "price" in topics:
        relation = "at most"
    elif not relation and low == high and topics & {"people", "battery"}:
        # A table for four will seat three.
        yield replace(bound, sure=FAINT)
        relation = "at least"
    elif relation == "at least" and low == high and topics & {"bedrooms", "bathrooms", "people"}:
        # More than they need costs more.
        yield replace(bound, sure=FAINT)
    margin = 1 / 24 if quantity.topic else ABOUT * high
    low, high = {
        "under": (-math.inf, math.nextafter(low, -math.inf)),
        "over": (math.nextafter(high, math.inf), math.inf),
        "at most": (-math.inf, high),
        "at least": (low, math.inf),
        "about": (low - margin, high + margin),
    }.get(relation, (low, high))
    yield replace(bound, low=low, high=high)
