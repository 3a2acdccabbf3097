"""Units of measure, and amounts and dates as people write them in a catalogue."""

import re
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple


class Unit(NamedTuple):
    measure: str
    size: float
    """In the smallest usual unit of the same measure."""


def _units(measure: str, sizes: dict[str, float]) -> dict[str, Unit]:
    return {name: Unit(measure, size) for names, size in sizes.items() for name in names.split()}


UNITS = {
    **_units("price", {"£ $ € ¥ ₹ gbp usd eur quid dollar buck euro": 1, "p pence cent": 0.01}),
    **_units(
        "weight",
        {"mg": 0.001, "g gram": 1, "kg kilo kilogram": 1000, "oz ounce": 28.35, "lb": 453.6},
    ),
    **_units(
        "length",
        {
            "mm millimetre millimeter": 1,
            "cm centimetre centimeter": 10,
            'inch inche "': 25.4,
            "ft foot feet": 304.8,
            "m metre meter": 1000,
            "km kilometre kilometer": 1e6,
            "mi mile": 1.609344e6,
        },
    ),
    **_units(
        "duration",
        {
            "sec second": 1 / 60,
            "min minute": 1,
            "h hr hour": 60,
            "day": 1440,
            "week": 10_080,
            "month": 43_830,
            "yr year": 525_960,
        },
    ),
    **_units("storage", {"mb": 0.001, "gb gig gigabyte": 1, "tb terabyte": 1000}),
    **_units("volume", {"ml": 1, "cl": 10, "l ltr litre liter": 1000}),
    **_units("power", {"w watt": 1, "kw": 1000}),
    **_units("frequency", {"hz": 1, "khz": 1e3, "mhz": 1e6, "ghz": 1e9}),
    **_units("calories", {"cal kcal calorie": 1}),
    **_units("noise", {"db decibel": 1}),
    **_units("share", {"% percent": 1}),
    **_units("rating", {"star": 1}),
}
AMOUNT = re.compile(r"\s*([£$€¥₹])?\s*(-?\d{1,3}(?:,\d{3})+|-?\d+)(\.\d+)?\s*(\S+)?\s*")
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
DATE = re.compile(
    rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{{4}}|\d\d)\b|\b\d{{4}}-\d\d\b"
    rf"|\b\d\d?/\d{{4}}\b|\b\d\d?(?:st|nd|rd|th)?[ -](?:of )?{MONTH}\b\.?(?:,?[ -]\d{{4}})?"
    rf"|\b{MONTH}\b\.?[ -](?:\d{{4}}|\d\d?(?:st|nd|rd|th)?\b(?:,? \d{{4}})?)",
    re.IGNORECASE,
)
CLOCK = re.compile(r"\b\d\d?(?::\d\d)? ?[ap]m\b|\b\d\d?:\d\d\b", re.IGNORECASE)
YEAR = re.compile(r"\b(?:19|20)\d\d\b")


def unit_named(word: str) -> Unit | None:
    word = word.lower()
    return UNITS.get(word) or (UNITS.get(word.removesuffix("s")) if len(word) > 2 else None)


@lru_cache(maxsize=20_000)
def amount_in(text: str) -> tuple[float, Unit | None] | None:
    """The number and unit of a text that is nothing else.

    >>> amount_in("1.2 kg")
    (1200.0, Unit(measure='weight', size=1000))
    """
    if not (found := AMOUNT.fullmatch(text)):
        return None
    currency, whole, fraction, suffix = found.groups("")
    unit = unit_named(suffix or currency)
    if suffix and unit is None:
        return None
    return float(whole.replace(",", "") + fraction) * (unit.size if unit else 1), unit


@lru_cache(maxsize=20_000)
def moment_in(
    text: str, *, day_first: bool = False, default: datetime = datetime(2000, 1, 1)
) -> datetime | None:
    """The date or time of day in a text. What it leaves out is taken from `default`."""
    from dateutil import parser

    if not (DATE.search(text) or CLOCK.search(text) or YEAR.fullmatch(text)):
        return None
    try:
        day_first = day_first and not YEAR.match(text)
        moment: datetime = parser.parse(text, default=default, dayfirst=day_first, ignoretz=True)
    except (ValueError, OverflowError):
        return None
    return moment


def days(moment: datetime) -> float:
    return moment.toordinal() + (moment.hour * 60 + moment.minute) / 1440


def dates_in(texts: Iterable[str]) -> dict[str, float]:
    """Each date of a column, in days. It is empty if the order of day and month cannot be told."""
    readings: list[dict[str, float]] = [{}, {}]
    settled = set()
    for text in set(texts):
        for day_first, reading in enumerate(readings):
            if moment := moment_in(text, day_first=bool(day_first)):
                reading[text] = days(moment)
        if parts := re.match(r"(\d\d?)([-/.])(\d\d?)\2", text.strip()):
            settled |= {True} if int(parts[1]) > 12 or parts[2] == "." else set()
            settled |= {False} if int(parts[3]) > 12 else set()
    if len(settled) == 1:
        return readings[settled.pop()]
    one, other = (sorted(reading, key=reading.__getitem__) for reading in readings)
    return readings[0] if one == other else {}
