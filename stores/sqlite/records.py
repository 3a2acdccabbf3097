"""Write a person's records in SQLite with their sentences apart, and put them together again."""

import json
import sqlite3
from collections.abc import Sequence

from penchant.domain.evidence import Evidence, Unread
from penchant.domain.turns import TurnRecord
from penchant.stores import encoding
from penchant.stores.sqlite.tables import BODY, LISTED, hashed, insert
from penchant.stores.words import Record, filled, pointers

# In SQL the greater of a time and null is null, which stands for no end.
PROLONG = "UPDATE words SET expires = max(expires, ?) WHERE person = ? AND id = ? AND expires"


def write(
    db: sqlite3.Connection,
    key: str,
    evidence: Sequence[Evidence],
    turns: Sequence[TurnRecord],
    unread: Sequence[Unread],
) -> None:
    """Add whichever of these the person with this key does not have yet."""
    for one in evidence:
        _add(db, key, "evidence", encoding.write_evidence(one), id=one.id)
    for turn in turns:
        when = {"at": turn.at, "expires": turn.expires, "conversation": hashed(turn.conversation)}
        _add(db, key, "turns", encoding.write_turn(turn), id=turn.id, **when)
    for waiting in unread:
        body, event = encoding.write_unread(waiting), waiting.event
        insert(db, "unread", body, person=key, id=event.id, at=event.at)


def _add(db: sqlite3.Connection, key: str, table: str, record: Record, **columns: object) -> None:
    if insert(db, table, record.body, person=key, **columns):
        expires = columns.get("expires")
        for name, sentence in record.sentences.items():
            if not insert(db, "words", sentence, person=key, id=name, expires=expires):
                db.execute(PROLONG, (expires, key, name))


def whole(db: sqlite3.Connection, key: str | None, bodies: list[str]) -> list[str]:
    """The bodies, with the sentences that they point at."""
    if not (names := pointers(bodies)):
        return bodies
    query = f"SELECT id, CAST({BODY} AS BLOB) FROM words WHERE person = ? AND id IN {LISTED}"
    rows = db.execute(query, (key, json.dumps(names)))
    # An emptied sentence is left out, so that its record shows as damaged.
    sentences = {name: text.decode(errors="replace") for name, text in rows if text}
    return [filled(body, sentences) for body in bodies]
