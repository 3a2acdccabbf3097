"""Numbers, amounts and dates in a message, in digits or in words."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import pairwise

import numpy as np
from text_to_num import text2num

from penchant.domain.roles import Role
from penchant.domain.units import CLOCK, DATE, UNITS, YEAR, Unit, days, moment_in, unit_named
from penchant.language.matching import singular
from penchant.language.requests.index import Column
from penchant.language.requests.message import Message

_WORD = (
    r"(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|thousand"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)\b"
)
NUMERAL = re.compile(
    r"(?:(?P<currency>[£$€¥₹]) ?|(?<![\w.']))(?:"
    r"(?P<digits>\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{1,15}(?:[.,]\d+)?)(?P<thousands>k\b)?"
    rf"|(?:a )?(?P<words>{_WORD}(?:(?:[ -]|(?<=hundred) and |(?<=thousand) and ){_WORD}){{0,6}})"
    r"|(?:an? )?(?P<slang>fiver|tenner|grand)\b|(?P<article>half an?|an?)(?= ))"
    r"(?P<half> and a half)?",
    re.IGNORECASE,
)
SLANG = {"fiver": 5, "tenner": 10, "grand": 1000}
SUFFIX = re.compile(r'\+?[ -]?([£$€](?! ?\d)|[%"]|[^\W\d_]+)(?P<half> and a half)?')
YEARS_OLD = re.compile(r"[ -]?(?:years?|yrs?)(?=[ -]olds?\b)", re.IGNORECASE)
RANGE = re.compile(r"\s*(?:-|\N{EN DASH}|to|or|and)\s*")
COMPARED = re.compile(r"\b(?:least|most|than|under|over) $")
POUND = UNITS["lb"]


@dataclass(frozen=True, kw_only=True)
class Quantity:
    start: int
    end: int
    low: float
    high: float
    """The same as `low`, except for a range or a period such as a month."""
    units: tuple[Unit, ...] = ()
    """What its unit can be: "pounds" has two meanings."""
    topic: str = ""
    """"date" or "clock", for a moment in time."""
    weak: bool = False
    """It is "a" or "one", which are seldom numbers."""


def quantities_in(message: Message, columns: Sequence[Column]) -> Iterator[Quantity]:
    return _joined(message, [*_moments(message, columns), *_numbers(message)])


def has_number(text: str) -> bool:
    return any(not found["article"] for found in NUMERAL.finditer(text))


def _numbers(message: Message) -> Iterator[Quantity]:
    for found in NUMERAL.finditer(message.text):
        start, end = found.span()
        suffix = SUFFIX.match(message.text, end)
        word = suffix[1].lower() if suffix else ""
        unit = unit_named(word)
        units: tuple[Unit, ...] = (
            (UNITS["£"], POUND) if singular(word) == "pound" else (unit,) if unit else ()
        )
        if age := YEARS_OLD.match(message.text, end):
            units, end = (), age.end()
        elif suffix and units:
            end = suffix.end()
        elif found["article"] or _is_name(message, start, end, word):
            continue
        number = _value(found) + 0.5 * bool(found["half"] or (suffix and suffix["half"]))
        if found["currency"] or found["slang"] or word == "grand":
            units, number = (UNITS["£"],), number * (1000 if word == "grand" else 1)
        if message.is_free(start, end) and not math.isnan(number):
            weak = found[0].lower() in ("a", "an", "one")
            yield Quantity(start=start, end=end, low=number, high=number, units=units, weak=weak)


def _is_name(message: Message, start: int, end: int, suffix: str) -> bool:
    """Whether a number with letters on it is a name such as "3d", and not as in "over 20mp"."""
    attached = suffix and message.text[end].isalpha() and len(suffix) < 3
    return bool(attached) and not COMPARED.search(message.before(start))


def _value(found: re.Match[str]) -> float:
    if digits := found["digits"]:
        decimal_comma = re.fullmatch(r"\d+,\d\d?", digits)
        number = float(digits.replace(",", "." if decimal_comma else ""))
        return number * (1000 if found["thousands"] else 1)
    if words := (found["words"] or "").lower():
        with suppress(ValueError):
            return float(text2num(words, "en"))
        with suppress(ValueError):
            # "Nine fifty" is a price.
            whole, _, cents = words.partition(" ")
            return float(text2num(whole, "en") + text2num(cents, "en") / 100)
        return math.nan
    if found["slang"]:
        return SLANG[found["slang"].lower()]
    return 0.5 if found["article"].lower().startswith("half") else 1


def _moments(message: Message, columns: Sequence[Column]) -> Iterator[Quantity]:
    """Dates and times of day, each as the period that it names."""
    dated = [c.numbers for c in columns if c.role is Role.DATE and "date" in c.topics]
    known = [numbers for numbers in dated if numbers is not None]
    year = datetime.fromordinal(int(np.nanmedian(known[0]))).year if known else 2000
    first, last = datetime(year, 1, 1), datetime(year, 12, 31, 23, 59)
    for topic, pattern in (("date", DATE), ("clock", CLOCK), *[("date", YEAR)] * bool(dated)):
        for found in pattern.finditer(message.text):
            start, end = found.span()
            priced = re.search(r"[£$€¥₹] ?$", message.text[max(start - 2, 0) : start])
            suffix = SUFFIX.match(message.text, end)
            if priced or (suffix and unit_named(suffix[1])) or not message.is_free(start, end):
                continue
            low = moment_in(found[0]) if topic == "clock" else moment_in(found[0], default=first)
            high = low if topic == "clock" else moment_in(found[0], default=last)
            if low and high:
                message.take(start, end)
                yield Quantity(start=start, end=end, low=days(low), high=days(high), topic=topic)


def _joined(message: Message, quantities: list[Quantity]) -> Iterator[Quantity]:
    """Two numbers are one range in "from 200 to 500" and "2 or 3 beds"."""
    in_order = sorted(quantities, key=lambda quantity: quantity.start)
    used = None
    for first, second in pairwise([*in_order, None]):
        if first is None or first is used:
            continue
        link = second and RANGE.fullmatch(message.text, first.end, second.start)
        if second and link and first.topic == second.topic and first.low < second.low:
            alike = not first.units or not second.units or first.units[0] == second.units[0]
            if alike and ("and" not in link[0] or "between" in message.before(first.start)):
                units, used = first.units or second.units, second
                yield replace(first, end=second.end, high=second.high, units=units, weak=False)
                continue
        yield first
