"""Write evidence and turns as JSON in the stored shapes, and read them back."""

import hashlib
import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import orjson
from cachetools import LRUCache
from pydantic import ValidationError

from penchant.domain.catalogue import Catalogue
from penchant.domain.checks import MAX_ID, MAX_OPTIONS, MAX_ROLES, check_sizes, checked_text
from penchant.domain.evidence import IN_ORDER, Evidence, Occasion, Unread
from penchant.domain.turns import TurnRecord
from penchant.errors import DamageError, FormatError, InvalidInputError
from penchant.stores import schema
from penchant.stores.words import Record, taken_apart

MOST_RECORDS = 1_000_000
LARGE = 200
"""A paused turn holds its whole catalogue. Past this size, that is encoded and indexed once."""
CACHED_CATALOGUES = 2

_large: LRUCache[bytes, Catalogue] = LRUCache(CACHED_CATALOGUES)
_mutex = threading.Lock()


class Export(NamedTuple):
    user: str
    evidence: list[Evidence]
    turns: list[TurnRecord]
    unread: list[Unread]


def write_evidence(evidence: Evidence) -> Record:
    return taken_apart(_plain(schema.Evidence.model_validate(evidence)))


def read_evidence(body: str | bytes) -> Evidence:
    with _undamaged("piece of evidence"):
        evidence: Evidence = schema.Evidence.model_validate_json(body).load()
    return evidence


def write_unread(unread: Unread) -> str:
    return schema.Unread.model_validate(unread).model_dump_json(exclude_defaults=True)


def read_unread(body: str | bytes) -> Unread:
    with _undamaged("unread message"):
        unread: Unread = schema.Unread.model_validate_json(body).load()
    return unread


def write_turn(turn: TurnRecord) -> Record:
    occasion = turn.occasion
    if len(occasion.options) > LARGE:
        sample = replace(turn, occasion=replace(occasion, options=occasion.options[:1]))
        body = _plain(schema.Turn.model_validate(sample))
        body["occasion"]["options"] = _large_options(occasion)
    else:
        body = _plain(schema.Turn.model_validate(turn))
    if turn.text is not None:
        # The assistant wrote this, so it stays in the turn.
        body["text"] = orjson.Fragment(orjson.dumps(turn.text))
    return taken_apart(body)


def _large_options(occasion: Occasion) -> orjson.Fragment:
    def encoded() -> tuple[bytes, bytes]:
        plain = _plain(schema.Occasion.model_validate(occasion))
        return orjson.dumps(plain["options"]), _digest(plain)

    options, digest = occasion.catalogue.derived("stored", encoded)
    with _mutex:
        _large[digest] = occasion.catalogue
    return orjson.Fragment(options)


def read_turn(body: str | bytes) -> TurnRecord:
    with _undamaged("turn"):
        return _read_turn(body)


@contextmanager
def _undamaged(what: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError) as error:
        raise DamageError(
            f"One {what} of this person's is damaged in the store. Export them, which lists it "
            'under "damaged"; then forget them, and restore the export.'
        ) from error


def _read_turn(body: str | bytes) -> TurnRecord:
    plain, known = orjson.loads(body), None
    if len(plain["occasion"]["options"]) > LARGE:
        with _mutex:
            known = _large.get(_digest(plain["occasion"]))
    if known:
        plain["occasion"]["options"] = []
    turn: TurnRecord = schema.Turn.model_validate(plain).load()
    return replace(turn, occasion=replace(turn.occasion, options=known)) if known else turn


def clear_cache() -> None:
    with _mutex:
        _large.clear()
    schema.shared_option.cache_clear()


def write_export(user: str, *bodies: list[str]) -> dict[str, Any]:
    """From the stored evidence, turns and unread words. One that cannot be read is given as is."""
    damaged: list[str] = []

    def sound(read: Callable[[str], Any], own: list[str]) -> Iterator[Any]:
        for body in own:
            try:
                yield read(body)
            except DamageError:
                damaged.append(body)

    readers = read_evidence, read_turn, read_unread
    evidence, turns, unread = ([*sound(*pair)] for pair in zip(readers, bodies, strict=True))
    turns.sort(key=lambda turn: turn.at)
    unread.sort(key=lambda words: IN_ORDER(words.event))
    fields = Export(user, evidence, turns, unread)._asdict()
    export = _plain(schema.Export.model_validate({"format": schema.FORMAT, **fields}))
    return export | {"damaged": damaged} if damaged else export


def read_export(data: Any) -> Export:
    version = data.get("format") if isinstance(data, dict) else None
    if not isinstance(version, int) or version < 1:
        raise InvalidInputError("This is not a Penchant export: it has no format version.")
    check_format(version, "The export")
    for records in filter(None, map(data.get, ("evidence", "turns", "unread"))):
        if not isinstance(records, list) or len(records) > MOST_RECORDS:
            raise InvalidInputError(f"An export holds lists of at most {MOST_RECORDS:,} records.")
        for record in records:
            check_sizes(record, MAX_OPTIONS, MAX_ROLES)
    try:
        stored = schema.Export.model_validate_json(json.dumps(data, allow_nan=False), strict=True)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise InvalidInputError(f"The export is damaged at {place}: {first['msg']}") from error
    except (TypeError, ValueError, RecursionError) as error:
        raise InvalidInputError(f"The export is not plain JSON: {error}") from error
    return Export(
        checked_text(stored.user, "user id", MAX_ID),
        [record.load() for record in stored.evidence],
        [record.load() for record in stored.turns],
        [record.load() for record in stored.unread],
    )


def check_format(version: int, what: str) -> None:
    if version > schema.FORMAT:
        raise FormatError(
            f"{what} has format {version}, and this release reads up to {schema.FORMAT}. "
            "Upgrade Penchant; nothing was changed."
        )


def _plain(stored: schema.Stored | schema.Export) -> dict[str, Any]:
    return stored.model_dump(mode="json", exclude_defaults=True)


def _digest(occasion: dict[str, Any]) -> bytes:
    return hashlib.sha256(orjson.dumps([occasion["options"], occasion.get("roles")])).digest()
