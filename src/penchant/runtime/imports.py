"""Take in a history of any size: check every row, sort them on disk, then store each person's."""

import asyncio
import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import groupby, islice
from operator import attrgetter
from typing import Any, NamedTuple

from anyio import to_thread
from cachetools import LRUCache

from penchant.domain.catalogue import Catalogue
from penchant.domain.evidence import Evidence
from penchant.errors import InvalidInputError
from penchant.pipeline.forget import recount
from penchant.pipeline.learn import learn
from penchant.pipeline.services import Services
from penchant.runtime import arguments
from penchant.runtime.engine import Engine
from penchant.runtime.feedback import OffScaleError, share_of
from penchant.runtime.rows import OUR_ROLES, THEIR_ROLES, Items, Row
from penchant.stores.database import store_errors

BATCH, PEOPLE_AT_ONCE = 500, 8
MOST_NAMED = 10_000
WRONG_SCALE = 3, 0.05
"""With this many ratings off the scale, and this share of the rows, the scale itself is wrong."""
TICK = 1e-6
"""In seconds. It keeps in order the rows that have the same time."""

OnProgress = Callable[[int, int], object]


@dataclass(kw_only=True)
class Imported:
    taken: int = 0
    repeated: int = 0
    """Rows that an earlier import had taken."""
    refused: int = 0
    refusals: list[tuple[str, str]] = field(default_factory=list)
    """The place and the fault of each, for the first 10,000."""

    def refuse(self, place: str, error: Exception) -> None:
        self.refused += 1
        if len(self.refusals) < MOST_NAMED:
            self.refusals.append((place, str(error)))


class Entry(NamedTuple):
    user: str
    evidence: Evidence


async def import_history(
    engine: Engine,
    rows: Iterable[Mapping[str, Any]],
    catalogue: Catalogue | None,
    on_progress: OnProgress | None,
) -> Imported:
    result, items, now = Imported(), Items(catalogue), engine.services.clock()
    # A database with no name is a temporary file that nothing else can open.
    with store_errors(), closing(sqlite3.connect("", check_same_thread=False)) as spool:
        total = await to_thread.run_sync(_fill, spool, rows, now, result)
        entries, unchecked = _entries(spool, items, now, result), result.refused
        while batch := await to_thread.run_sync(lambda: [*islice(entries, BATCH)]):
            await _take(engine, batch, result)
            if on_progress:
                on_progress(result.taken + result.repeated + result.refused - unchecked, total)
    return result


def _fill(
    spool: sqlite3.Connection, rows: Iterable[Mapping[str, Any]], now: float, result: Imported
) -> int:
    """Returns how many rows are to be stored."""
    spool.execute("CREATE TABLE rows (user TEXT, at REAL, body TEXT)")
    total, off_scale = 0, 0
    for number, given in enumerate(rows, 1):
        place = str((isinstance(given, Mapping) and given.get("place")) or f"row {number}")
        try:
            row = Row.checked(given, now)
            if row.type == "rating":
                share_of(row.rating, row.scale)
            row.place = place
            body = row.model_dump_json(exclude_defaults=True)
        except ValueError as error:
            off_scale += isinstance(error, OffScaleError)
            result.refuse(place, error)
            continue
        if row.role in THEIR_ROLES + OUR_ROLES and (row.type != "message" or row.text.strip()):
            spool.execute("INSERT INTO rows VALUES (?, ?, ?)", (row.user, row.at or now, body))
            total += row.role in THEIR_ROLES
    if off_scale >= max(WRONG_SCALE[0], WRONG_SCALE[1] * (total + result.refused)):
        raise InvalidInputError(
            f"{off_scale:,} ratings are outside their scale, so nothing was taken. Give the scale."
        )
    return total


def _entries(
    spool: sqlite3.Connection, items: Items, now: float, result: Imported
) -> Iterator[Entry]:
    """Each person's evidence, in order of time."""
    bodies = spool.execute("SELECT body FROM rows ORDER BY user, at, rowid")
    in_order = (Row.model_validate_json(body) for (body,) in bodies)
    for user, own in groupby(in_order, attrgetter("user")):
        replies: LRUCache[str, str] = LRUCache(BATCH)
        for at, together in groupby(own, attrgetter("at")):
            for tick, row in enumerate(together):
                if row.role in OUR_ROLES:
                    replies[row.conversation] = row.text
                    continue
                # With no time to tell them apart, two clicks on one item are still two.
                gist = (*row.gist, tick * (at is None and not row.is_words))
                name = hashlib.sha256(repr(gist).encode()).hexdigest()[:32]
                stamp = name, (at or now) + tick * TICK
                try:
                    if row.type == "message":
                        reply = replies.pop(row.conversation, "")
                        evidence = arguments.message(*stamp, row.text, reply)
                    elif row.type == "note":
                        evidence = arguments.note(*stamp, row.text, None)
                    else:
                        evidence = items.evidence(row, *stamp)
                except InvalidInputError as error:
                    result.refuse(row.place, error)
                else:
                    yield Entry(user, evidence)


async def _take(engine: Engine, batch: list[Entry], result: Imported) -> None:
    services, fresh = engine.services, dict[str, list[Evidence]]()
    for user, entries in groupby(batch, attrgetter("user")):
        by_id = {evidence.id: evidence for _, evidence in entries}
        done = await services.ledger.marked(user, by_id)
        fresh[user] = [evidence for name, evidence in by_id.items() if name not in done]
    result.repeated += len(batch) - sum(map(len, fresh.values()))
    said = (one for own in fresh.values() for one in own if one.source == "statement")
    await services.reader.prepare([(one.quote, one.asked) for one in said])
    turns = asyncio.Semaphore(PEOPLE_AT_ONCE)

    async def store(user: str, own: list[Evidence]) -> None:
        async with turns, engine.user_lock(user, wait=0):
            await _store(user, own, services)
        result.taken += len(own)

    people = (store(user, own) for user, own in fresh.items() if own)
    for outcome in await asyncio.gather(*people, return_exceptions=True):
        if outcome:
            raise outcome


async def _store(user: str, own: list[Evidence], services: Services) -> None:
    for words in (one for one in own if one.text is not None):
        if (await learn(user, replace(words, dated=True), None, services)).forgotten:
            # A second run must not bring back what they have just had erased.
            earlier = own[: own.index(words) + 1]
            await services.ledger.add(user, marks=[e.id for e in earlier if e.text])
    clicks = [one for one in own if one.text is None]
    await services.ledger.add(user, clicks, marks=[one.id for one in own])
    if clicks:
        await recount(user, services)
