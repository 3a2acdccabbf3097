"""Adjectives that grade an amount: "the cheapest", "something lighter", "not too spicy"."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from penchant.domain.constraints import FAINT, FIRM, GUESS, Condition, Order
from penchant.language.matching import Word, words_in
from penchant.language.requests.index import Column, Index, Mask
from penchant.language.requests.lexicon import ADJECTIVES, IRREGULAR, Adjective
from penchant.language.requests.message import Attitude, Message

Degree = Literal["plain", "more", "most"]
SUITS_THEM = re.compile(r"\b(?:that|which)\b(?: \w+)? (?:suits?|fits?|works for|i(?:'d| would))\b")
SELDOM_GRADING = {"new", "old", "good", "bad", "near", "close", "far", "long", "soon", "late"}
"""Unless they compare, these are mostly said in passing: "a new flat", "a good film"."""


class Grade(NamedTuple):
    adjective: Adjective
    degree: Degree


def _forms() -> dict[str, Grade]:
    forms = {}
    for word, adjective in ADJECTIVES.items():
        root = re.sub(r"e?y$", "i", word).removesuffix("e")
        forms[word] = Grade(adjective, "plain")
        for start in (root, root + root[-1]):
            forms |= {
                f"{start}er": Grade(adjective, "more"),
                f"{start}est": Grade(adjective, "most"),
            }
    for word, (plain, degree) in IRREGULAR.items():
        forms[word] = Grade(ADJECTIVES[plain], "most" if degree == "most" else "more")
    return forms


FORMS = _forms()


def graded(words: Sequence[str]) -> Grade | None:
    """What one word, or two such as "less expensive", say of an amount."""
    grade = FORMS.get(words[-1]) if words else None
    if len(words) < 2 or grade is None:
        return grade
    adjective, flipped = grade.adjective, grade.adjective._replace(high=not grade.adjective.high)
    grades: dict[str, Grade] = {
        "more": Grade(adjective, "more"),
        "most": Grade(adjective, "most"),
        "less": Grade(flipped, "more"),
        "least": Grade(flipped, "most"),
    }
    return grades.get(words[0]) if grade.degree == "plain" else None


def grades_in(
    message: Message, index: Index, columns: Sequence[Column], scope: Mask, offered: int | None
) -> Iterator[tuple[int, Condition | Order]]:
    """Each order or bound with its place. Comparisons are with the option at `offered`."""
    numeric = [column for column in columns if column.numbers is not None]
    words = message.words
    for at, word in enumerate(words):
        pair = graded([one.text for one in words[at : at + 2]]) if words[at + 1 :] else None
        last = words[at + 1] if pair else word
        grade = pair or graded([word.text])
        if grade is None or not message.is_free(word.start, last.end):
            continue
        before = message.before(word.start)
        if re.search(r"\bat (?:the )?(?:very )?$", before):
            continue
        column, high, end = _column(message, grade, last, numeric)
        start, degree = word.start, grade.degree
        is_name = bool(index.matcher.find(message.text[start : last.end]))
        negated = message.is_negated(start, last.end)
        if degree == "plain" and before.endswith("as ") and " as poss" in message.after(end):
            degree = "most"
        elif degree == "plain" and before.endswith("too ") and not negated and offered is not None:
            degree, high, start = "more", not high, start - len("too ")
        said = message.text[start:end]
        if column is None:
            # It stays unmet, as nothing in the catalogue can tell.
            checkable = grade.adjective.topics[:1] not in ((), ("rating",)) and bool(index.columns)
            if degree == "most" and checkable and not is_name:
                message.take(start, end)
                yield start, Order(said=f"the {said}", attribute="", descending=high)
            elif degree == "more" and offered is not None and checkable and not is_name:
                message.take(start, end)
                yield start, Condition(said=said)
            continue
        if degree == "most" and not negated:
            soft = bool(SUITS_THEM.search(message.after(end)))
            order = Order(said=f"the {said}", attribute=column.attribute, descending=high)
            yield start, replace(order, after_tastes=soft)
        elif degree == "more" and (than := _compared_with(message, index, end, offered)):
            end = max(end, than[1])
            yield start, _compared(said, column, than[0], high=high, negated=negated)
        elif (is_name and not (negated and column.ladder)) or word.text in SELDOM_GRADING:
            continue
        elif (attitude := message.attitude(start, last.end)) is not Attitude.DROPPED:
            unwanted = attitude is Attitude.UNWANTED
            said = f"not {said}" if unwanted else said
            for condition in _half(said, column, scope, high=high, unwanted=unwanted):
                yield start, condition
        message.take(start, end)


def _column(
    message: Message, grade: Grade, word: Word, numeric: Sequence[Column]
) -> tuple[Column | None, bool, int]:
    """The attribute that is graded, whether high is wanted, and where the words for it end."""
    adjective = grade.adjective
    nearby = [(one.text, word.end + one.end) for one in words_in(message.after(word.end))[:2]]
    if not adjective.topics:
        # As in "whichever costs least".
        nearby += [(one.text, word.end) for one in words_in(message.before(word.start))[-2:]]
    named = [
        (column.named_by(text), -at, end, column)
        for at, (text, end) in enumerate(nearby)
        for column in numeric
        if column.named_by(text)
    ]
    if named:
        _, _, end, column = max(named, key=lambda found: found[:2])
        cheaper = "price" in column.topics and adjective.topics == ("rating",)
        return column, adjective.high != cheaper, end
    if adjective.topics == ("rating",) and grade.degree != "more":
        # "The best" is the one that they would like best.
        return None, adjective.high, word.end
    for topic in adjective.topics:
        for column in (column for column in numeric if topic.lstrip("-") in column.topics):
            return column, adjective.high != topic.startswith("-"), word.end
    return None, adjective.high, word.end


def _compared_with(
    message: Message, index: Index, end: int, offered: int | None
) -> tuple[int, int] | None:
    """The place of the option that a comparison is with, and where its name ends."""
    after = message.after(end)
    for match in index.matcher.find(after)[:1]:
        label = next((name for name in match.names if name in index.labels), None)
        if label and re.fullmatch(r" than (?:the |an? )?", after[: match.start]):
            return index.labels[label][0], end + match.end
    return None if offered is None else (offered, end)


def _compared(said: str, column: Column, place: int, *, high: bool, negated: bool) -> Condition:
    assert column.numbers is not None
    number = float(column.numbers[place])
    if math.isnan(number):
        return Condition(said=said)
    if negated:
        said, high = f"no {said}", not high
    else:
        number = math.nextafter(number, math.inf if high else -math.inf)
    bound = Condition(said=said, attribute=column.attribute)
    return replace(bound, low=number) if high else replace(bound, high=number)


def _half(
    said: str, column: Column, scope: Mask, *, high: bool, unwanted: bool
) -> Iterator[Condition]:
    """Read "cheap" as the cheaper half. That is only exact where the levels have names."""
    assert column.numbers is not None
    bound = Condition(said=said, attribute=column.attribute, sure=FIRM if column.ladder else GUESS)
    numbers = column.numbers[scope]
    middle = column.ladder.first_high - 0.5 if column.ladder else float(np.nanmedian(numbers))
    if not (column.ladder or unwanted or column.topics & {"price", "spice"}):
        bound = replace(bound, sure=FAINT)
    yield replace(bound, low=middle) if high != unwanted else replace(bound, high=middle)


def levels_in(message: Message, columns: Sequence[Column]) -> Iterator[tuple[int, Condition]]:
    """Other names for a level, such as "reasonably priced" where the catalogue has "moderate"."""
    for word in list(message.leftovers()):
        for column in (column for column in columns if column.ladder):
            assert column.ladder is not None and column.numbers is not None
            if column.named_by(word.text) and message.is_negated(word.start, word.end):
                # As in "no spice".
                message.take(word.start, word.end)
                lowest = float(np.nanmin(column.numbers))
                yield (
                    word.start,
                    Condition(said=f"no {word.text}", attribute=column.attribute, high=lowest),
                )
            levels = [at for at, rung in enumerate(column.ladder.rungs) if word.text in rung]
            following = words_in(message.after(word.end))[:1]
            if levels and following and column.named_by(following[0].text):
                end = word.end + following[0].end
                message.take(word.start, end)
                said, level = message.text[word.start : end], levels[0]
                yield (
                    word.start,
                    Condition(said=said, attribute=column.attribute, low=level, high=level),
                )
