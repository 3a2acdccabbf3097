"""Turn a caller's arguments into records, or refuse them before anything is stored."""

import hashlib
import math
import uuid
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime
from itertools import islice

from anyio import to_thread
from dateutil.parser import parse as parse_date
from pydantic import TypeAdapter, ValidationError

from penchant.beliefs.preferences import describe
from penchant.domain.catalogue import LONG, Catalogue
from penchant.domain.checks import (
    MAX_CRITERION,
    MAX_ID,
    MAX_LABEL,
    MAX_LIST,
    MAX_MATERIAL,
    MAX_OPTIONS,
    MAX_QUESTIONS,
    MAX_TEXT,
    check_sizes,
    checked_text,
)
from penchant.domain.evidence import Claim, Evidence, Occasion, Stance
from penchant.domain.options import Option, Scalar, spoken
from penchant.domain.turns import TurnRecord
from penchant.errors import InvalidInputError, NotFoundError
from penchant.language.readers import structure
from penchant.language.readers.context import question_in
from penchant.language.secrets import masked
from penchant.pipeline.services import Services

Context = Mapping[str, object] | str | None
Options = Iterable[Option | str]
When = datetime | date | str | float | None
EARLIEST, CLOCK_SLACK = 10**8, 24 * 3600
LONGEST_READ = 50_000
"""Of a longer message, less its quotes and code, only the start and the end are read."""
NO_WORDS = "(no words)"
_DATETIME = TypeAdapter(datetime)


def words(text: object, name: str, limit: int = MAX_TEXT) -> str:
    """Text that is about to be stored, without any secret in it."""
    return masked(checked_text(text, name, limit))


def optional_id(value: str | None, name: str) -> str | None:
    return None if value is None else checked_text(value, name, MAX_ID)


def new_id(event_id: str | None, *owner: str) -> str:
    """The same id for the same event, though not the caller's own, which may be personal."""
    if optional_id(event_id, "event id") is None:
        return uuid.uuid4().hex
    return hashlib.sha256(repr((event_id, owner)).encode()).hexdigest()[:32]


def moment(at: When, now: float) -> float:
    """When something happened, in seconds. A time with no zone is taken for UTC."""
    if at is None:
        return now
    given = None if isinstance(at, bool) else _datetime(at)
    seconds = given.replace(tzinfo=given.tzinfo or UTC).timestamp() if given else None
    # A number such as 20240131 or a spreadsheet's day 45322 would pass for a time in 1970.
    if seconds is None or not EARLIEST < seconds < now + CLOCK_SLACK:
        raise InvalidInputError(
            f"The time {str(at)[:40]!r} is unclear or not in the past. Give it as in 2024-01-31 "
            "or 2024-01-31T09:30Z, or in Unix seconds."
        )
    return min(seconds, now)


def _datetime(at: object) -> datetime | None:
    """None unless it is one whole date, whether the day or the month is taken to come first."""
    with suppress(ValidationError):
        return _DATETIME.validate_python(at)
    with suppress(ValueError, OverflowError):
        text = str(at).strip()[:MAX_ID]
        readings = {
            parse_date(text, default=filler, dayfirst=day_first and not text[:4].isdigit())
            for day_first, filler in ((False, datetime(1, 1, 1)), (True, datetime(2, 2, 2)))
        }
        return readings.pop() if len(readings) == 1 else None
    return None


def checked_budget(max_questions: int) -> int:
    if not isinstance(max_questions, int) or not 0 <= max_questions <= MAX_QUESTIONS:
        raise InvalidInputError(f"max_questions must be a whole number from 0 to {MAX_QUESTIONS}.")
    return max_questions


def context_of(context: Context) -> str:
    if isinstance(context, Mapping):
        check_sizes(context, MAX_LIST)
        context = "; ".join(sorted(f"{name}: {fact}" for name, fact in context.items()))
    return checked_text(context, "context") if context else ""


def sentences(given: Iterable[object] | str | None, name: str) -> tuple[str, ...]:
    """One sentence or several, each on a line of its own."""
    several = isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping)
    found = [*islice(given, MAX_LIST + 1)] if several else [given] * (given is not None)  # type: ignore[arg-type]
    if len(found) > MAX_LIST:
        raise InvalidInputError(f"Pass at most {MAX_LIST} at a time.")
    return tuple(" ".join(checked_text(one, name, MAX_CRITERION).split()) for one in found)


async def catalogue(options: Options) -> Catalogue:
    """A long list is checked off the event loop."""
    if isinstance(options, list | tuple) and len(options) >= LONG:
        return await to_thread.run_sync(Catalogue, options)
    return Catalogue(options)


def occasion(
    text: str,
    options: Iterable[Option | str] | None,
    context: Context,
    *,
    allow_none: bool,
) -> Occasion:
    return Occasion(
        request=checked_text(text, "request"),
        options=() if options is None else Catalogue(options),
        context=context_of(context),
        allow_none=bool(allow_none),
    )


def turn(
    services: Services, turn_id: str, occasion: Occasion, material: str | None = None
) -> TurnRecord:
    return TurnRecord(
        id=turn_id,
        at=services.clock(),
        occasion=_stored(occasion),
        status="asking",
        material=words(material, "material", MAX_MATERIAL) if material else None,
    )


def _stored(occasion: Occasion) -> Occasion:
    return replace(occasion, request=masked(occasion.request), context=masked(occasion.context))


def carried_out(
    turn_id: str, now: float, occasion: Occasion, chosen: Option | str | None, output: str | None
) -> TurnRecord:
    if not isinstance(chosen, Option | str | None):
        raise InvalidInputError("chosen must be an Option or its id, such as ranked.option.")
    choice = chosen.id if isinstance(chosen, Option) else chosen
    if chosen is not None and not occasion.option(choice):
        if occasion.options:
            raise NotFoundError(f"None of the options has the id {str(choice)[:80]!r}.")
        occasion = replace(occasion, options=Catalogue([chosen]))
    text = None if output is None else words(output, "output", MAX_MATERIAL)
    return TurnRecord(
        id=turn_id, at=now, occasion=_stored(occasion), status="done", choice=choice, text=text
    )


def statement(
    evidence_id: str, now: float, text: str, asked: str | None = None, longest: int = MAX_TEXT
) -> Evidence:
    question = words(asked, "assistant's message", MAX_MATERIAL) if asked not in (None, "") else ""
    return Evidence(
        id=evidence_id,
        at=now,
        source="statement",
        text=words(text, "statement", longest),
        asked=question_in(question),
    )


def note(evidence_id: str, now: float, text: str, kind: str | None) -> Evidence:
    text, kind = words(text, "note"), optional_id(kind, "kind")
    return Evidence(id=evidence_id, at=now, source="note", text=text, kind=kind)


def message(evidence_id: str, now: float, text: str, reply: str) -> Evidence:
    """A chat message of any length, after the assistant's `reply`."""
    text = structure.shortened(text, MAX_MATERIAL)
    if len(text) > MAX_TEXT:
        text = structure.collapsed(text) or NO_WORDS
    text, asked = structure.shortened(text, LONGEST_READ), reply[-MAX_TEXT:].strip()
    return statement(evidence_id, now, text, asked, LONGEST_READ)


def invalid(what: str, error: ValidationError) -> InvalidInputError:
    first = error.errors()[0]
    place = f" at {'.'.join(map(str, first['loc']))}" if first["loc"] else ""
    return InvalidInputError(f"The {what} is wrong{place}: {first['msg']}")


def checked_count(k: int) -> int:
    if not isinstance(k, int) or k < 1:
        raise InvalidInputError("k must be a whole number, 1 or more.")
    return min(k, MAX_OPTIONS)


def setting(
    now: float, value: Scalar, stance: Stance | str, attribute: str | None, kind: str | None
) -> Evidence:
    try:
        stance = Stance(str(stance).lower().replace(" ", "_").replace("favorite", "favourite"))
    except ValueError:
        stance = Stance.STATED
    if stance in (unsettable := (Stance.STATED, Stance.RETRACTED, Stance.WRITING)):
        known = ", ".join(one for one in Stance if one not in unsettable)
        raise InvalidInputError(f"The stance must be one of: {known}.")
    for name, given in (("attribute", attribute), ("kind", kind)):
        if given is not None:
            checked_text(given, name, MAX_LABEL)
    number = None
    if isinstance(value, bool) and attribute:
        subject = spoken(attribute) if value else f"not {spoken(attribute)}"
    elif (
        isinstance(value, int | float)
        and attribute
        and abs(value) < 2**63
        and not math.isnan(value)
    ):
        subject, number = f"{value:.12g}", float(value)
    elif isinstance(value, str):
        subject = words(value, "value", MAX_LABEL).strip()
    else:
        raise InvalidInputError("The value must be a string, or an attribute's number or boolean.")
    if stance.bound and number is None:
        raise InvalidInputError(f"The stance {stance} needs a number and its attribute.")
    quote = describe(stance, subject, attribute)
    claim = Claim(
        subject=subject,
        stance=stance,
        quote=quote,
        start=len(describe(stance, "", None)),
        attribute=attribute,
        kind=kind,
        number=number,
    )
    return Evidence(id=new_id(None), at=now, source="setting", text=quote, claims=(claim,))
