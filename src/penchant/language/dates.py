"""When something ends, from words such as "until Sunday" or "for the next ten days"."""

import re
from datetime import UTC, datetime, time

from dateutil.relativedelta import SU, relativedelta

LEAD = re.compile(r"^(?:(?:up|just|only) )?(?:(?:un)?till?|through|thru|to|for|over|during)\b ?")
REST_OF = re.compile(r"(?:all |(?:the )?(?:rest|end) of )?(?:this|the|(next)) (week|month|year)")
ENDS = {
    "week": relativedelta(weekday=SU),
    "month": relativedelta(day=31),
    "year": relativedelta(month=12, day=31),
}
LENGTH = re.compile(r"(?:the |another |next |coming )*(.*\b(?:hour|day|week|month|year)s?)")
AMOUNTS = {
    r"\b(?:a )?fortnight\b": "2 weeks",
    r"\b(?:a )?couple(?: of)?\b": "2",
    r"\b(?:a )?few\b": "4",
    r"\b(?:tonight|this (?:morning|afternoon|evening))\b": "today",
    r"\b(?:(?:this|the) )?weekend\b": "sunday",
    r" more\b": "",
}
"""Everyday wordings that the date parser does not know."""
FURTHEST = relativedelta(years=50)


def end_of(words: str, now: float) -> float | None:
    """The end of that day in UTC, or None if the words give no day to come.

    >>> friday = datetime(2027, 1, 1, tzinfo=UTC).timestamp()
    >>> [round((end_of(one, friday) - friday) / 86400) for one in ("till Sunday", "for a week")]
    [3, 8]
    """
    start, words = datetime.fromtimestamp(now, UTC).replace(tzinfo=None), words.lower().strip()
    for wording, plain in AMOUNTS.items():
        words = re.sub(wording, plain, words)
    day = _day(LEAD.sub("", words), start)
    if day is None or not start.date() <= day.date() <= (start + FURTHEST).date():
        return None
    return datetime.combine(day, time.max, UTC).timestamp()


def _day(words: str, start: datetime) -> datetime | None:
    # It takes half a second to load, and few messages need it.
    import dateparser

    if found := REST_OF.fullmatch(words):
        later = start + relativedelta(**{f"{found[2]}s": 1 if found[1] else 0})
        end: datetime = later + ENDS[found[2]]
        return end
    if found := LENGTH.fullmatch(words):
        words = f"in {found[1]}" if " " in found[1] else f"in 1 {found[1]}"
    words = re.sub(r"^(?:the )?(?:end of |next |this )?", "", words)
    settings = {
        "PREFER_DATES_FROM": "future",
        "PREFER_DAY_OF_MONTH": "last",
        "RELATIVE_BASE": start,
    }
    day: datetime | None = dateparser.parse(words, languages=["en"], settings=settings)
    return day
