"""Events in: their JSON, and how each becomes words in the backlog."""

import asyncio
import json
import logging
import time
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any, Literal, Self

from pydantic import (
    AwareDatetime,
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StrictFloat,
    ValidationError,
    model_validator,
)

from penchant.domain.checks import MAX_ID, MAX_LIST, check_sizes, checked_text
from penchant.domain.evidence import Evidence, Unread
from penchant.errors import InvalidInputError, PenchantError, StoreError
from penchant.language.readers.structure import shortened
from penchant.language.secrets import masked
from penchant.runtime import arguments
from penchant.runtime.engine import Engine
from penchant.runtime.feedback import FIVE_STARS, Stars, feedback_on
from penchant.stores.redis.streams import Entry, Inbox

LONGEST_EVENT = 1_000_000
"""In bytes. The longest edit fits, however its characters are escaped."""
LONGEST_LETTER = 100_000
TEXTS = ("text", "asked", "edited")

log = logging.getLogger("penchant")


class Event(BaseModel):
    """A statement, or feedback on a turn. The same id twice is one event."""

    model_config = ConfigDict(extra="forbid")

    version: Literal[1] = 1
    type: Literal["statement", "feedback"]
    user: str
    id: str | None = None
    at: AwareDatetime | None = None
    text: str | None = None
    asked: str | None = None
    turn_id: str | None = None
    accepted: StrictBool | None = None
    preferred: str | None = None
    rating: StrictFloat | None = None
    scale: Stars = FIVE_STARS
    edited: str | None = None
    plan: list[str] | None = Field(None, max_length=MAX_LIST)

    @model_validator(mode="before")
    @classmethod
    def _bounded(cls, given: object) -> object:
        return check_sizes(given, MAX_LIST)

    @model_validator(mode="after")
    def _plausible(self) -> Self:
        checked_text(self.user, "user id", MAX_ID)
        if self.at and not 0 < self.at.timestamp() < time.time() + arguments.CLOCK_SLACK:
            raise ValueError("its time is before 1970 or in the future")
        forms = self.accepted, self.preferred, self.rating, self.edited, self.plan
        if self.type == "statement" and forms != (None,) * len(forms):
            raise ValueError("a statement has only text")
        if self.type == "feedback" and self.asked is not None:
            raise ValueError("only a statement has asked")
        return self


async def publish(engine: Engine, given: Event | Mapping[str, Any]) -> str:
    engine.check_open()
    event = _completed(given, arguments.new_id(None), engine.services.clock())
    async with engine.user_lock(event.user, wait=0):
        await _queue(engine, event)
    return str(event.id)


async def _queue(engine: Engine, event: Event) -> None:
    evidence = await _evidence(engine, event)
    if engine.inbox:
        said: dict[str, object] = {
            name: masked(text) for name in TEXTS if (text := getattr(event, name))
        }
        said |= {"plan": [*map(masked, event.plan)]} if event.plan else {}
        body = event.model_copy(update=said).model_dump_json(exclude_none=True)
        await engine.inbox.put(event.user, body)
    else:
        await engine.backlog.add(event.user, [evidence])


async def flush(engine: Engine) -> None:
    """Do the workers' job on all that is queued now, beside any workers that there are."""
    engine.check_open()
    if engine.inbox and (last := await engine.inbox.last()):
        while entries := await engine.inbox.oldest(last):
            await take(engine, engine.inbox, entries)
    await engine.backlog.flush()


async def take(engine: Engine, inbox: Inbox, entries: Iterable[Entry]) -> None:
    """Move entries from the stream to the ledger, and wait while they are read."""
    entries = await inbox.followed([*entries])
    outcomes = await asyncio.gather(
        *(_take(engine, inbox, *e) for e in entries), return_exceptions=True
    )
    users = {one for one in outcomes if isinstance(one, str)}
    await asyncio.gather(*(engine.backlog.settle(user, None) for user in users))
    for outcome in outcomes:
        if isinstance(outcome, BaseException):
            raise outcome


async def _take(
    engine: Engine, inbox: Inbox, entry_id: bytes, fields: dict[bytes, bytes]
) -> str | None:
    raw = fields.get(b"event")
    try:
        if raw is None or len(raw) > LONGEST_EVENT:
            raise InvalidInputError(
                f"The entry needs a field `event` of at most {LONGEST_EVENT:,} bytes."
            )
        event = _completed(raw, entry_id.decode(), int(entry_id.partition(b"-")[0]) / 1000)
        async with engine.user_lock(event.user, wait=0):
            # Under the lock: if the person was forgotten, the entry has gone from the stream.
            if await inbox.holds(entry_id):
                await engine.backlog.keep(
                    event.user, [Unread(event=await _evidence(engine, event))]
                )
            await inbox.done(entry_id)
    except StoreError:
        raise
    except PenchantError as error:
        named = {k.decode(errors="replace"): v.decode(errors="replace") for k, v in fields.items()}
        letter = shortened((raw or json.dumps(named).encode()).decode("latin-1"), LONGEST_LETTER)
        await inbox.done(entry_id, masked(letter).encode("latin-1"), str(error))
        log.warning("An event went to the dead letters: %s", error)
        return None
    return event.user


def _completed(given: Event | Mapping[str, Any] | bytes, event_id: str, now: float) -> Event:
    try:
        event = (
            Event.model_validate_json(given)
            if isinstance(given, bytes)
            else Event.model_validate(given)
        )
    except ValidationError as error:
        raise arguments.invalid("event", error) from error
    at = event.at or datetime.fromtimestamp(now, UTC)
    return event.model_copy(update={"id": event_id if event.id is None else event.id, "at": at})


async def _evidence(engine: Engine, event: Event) -> Evidence:
    assert event.at is not None
    stamp = arguments.new_id(event.id, event.user), event.at.timestamp()
    if event.type == "statement":
        return arguments.statement(*stamp, event.text or "", event.asked)
    turn = await engine.runner.record(event.user, event.turn_id or "")
    forms = event.model_dump(include={"accepted", "preferred", "edited", "plan", "rating", "scale"})
    return feedback_on(*stamp, turn, event.text, **forms)
