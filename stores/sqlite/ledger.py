"""The ledger in SQLite."""

import asyncio
import json
import sqlite3
import time
import uuid
import zlib
from collections.abc import AsyncIterator, Collection, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from penchant.domain.evidence import Evidence, Unread
from penchant.domain.turns import TurnRecord
from penchant.errors import StoreError
from penchant.stores import encoding
from penchant.stores.database import Database, threaded, to_the_end
from penchant.stores.feed import LocalFeed, OutEvent
from penchant.stores.ledger import BUSY, LOCK_SECONDS, UNLOCKED, Changes
from penchant.stores.schema import FORMAT
from penchant.stores.sqlite import records
from penchant.stores.sqlite.tables import BODY, LISTED, hashed, insert, migrate

PERSON = "(SELECT key FROM people WHERE namespace = ? AND user = ?)"
LOCK_FILES, POLL_SECONDS = 8192, 0.005
COMPACT_EVERY = 24 * 3600
"""After an erasure, the file is rewritten on closing or after this many seconds."""
IS_CURRENT = f"""SELECT {PERSON} IS ?3
    AND NOT EXISTS (SELECT 1 FROM evidence WHERE person = ?3 AND version > ?4)
    AND NOT EXISTS (SELECT 1 FROM unread WHERE person = ?3)"""


class SqliteLedger:
    def __init__(self, home: Path, namespace: str, feed: LocalFeed) -> None:
        self._namespace, self._locks, self._feed = namespace, home / "locks", feed
        self._compacted, self._held = time.time(), set[str]()
        pragmas = "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
        self._database = Database(home / "ledger.sqlite3", pragmas)
        try:
            (version,) = self._database.connection.execute("PRAGMA user_version").fetchone()
            encoding.check_format(version, f"The store in {home}")
            if version < FORMAT:
                migrate(self._database.connection, version)
        except BaseException:
            self._database.close()
            raise

    @asynccontextmanager
    async def lock(self, user: str) -> AsyncIterator[None]:
        path = self._locks / str(zlib.crc32(user.encode()) % LOCK_FILES)
        lock, deadline = FileLock(path, thread_local=False), time.monotonic() + LOCK_SECONDS
        try:
            while not await _took(lock):
                if time.monotonic() > deadline:
                    raise StoreError(BUSY)
                await asyncio.sleep(POLL_SECONDS)
            self._held.add(user)
            yield
        finally:
            if lock.is_locked:
                self._held.discard(user)
                await to_the_end(threaded(lock.release)())

    @threaded
    def changes(self, user: str, key: str | None = None, version: int = 0) -> Changes:
        with self._transaction("DEFERRED") as db:
            current = self._key(db, user)
            version = version if current == key else 0
            rows = db.execute(
                f"SELECT version, {BODY} FROM evidence WHERE person = ? AND version > ? ORDER BY 1",
                (current, version),
            ).fetchall()
            bodies = records.whole(db, current, [body for _, body in rows])
            unread = self._unread(db, user)
        evidence = [*map(encoding.read_evidence, bodies)]
        return Changes(current, rows[-1][0] if rows else version, evidence, unread, current != key)

    def is_current(self, user: str, key: str | None, version: int) -> bool:
        with self._database.mutex:
            found = self._database.connection.execute(IS_CURRENT, (*self._who(user), key, version))
            return bool(found.fetchall()[0][0])

    @threaded
    def add(
        self,
        user: str,
        evidence: Sequence[Evidence] = (),
        turns: Sequence[TurnRecord] = (),
        unread: Sequence[Unread] = (),
        events: Sequence[OutEvent] = (),
        marks: Collection[str] = (),
    ) -> str:
        with self._writing(user, marks) as db:
            records.write(db, key := self._enrol(db, user), evidence, turns, unread)
        self._feed.emit(events)
        return key

    @threaded
    def marked(self, user: str, ids: Collection[str]) -> set[str]:
        query = f"SELECT id FROM marks WHERE namespace = ? AND user = ? AND id IN {LISTED}"
        with self._transaction("DEFERRED") as db:
            return {one for (one,) in db.execute(query, (*self._who(user), json.dumps([*ids])))}

    @threaded
    def unmark(self, user: str, mark: str | None = None) -> None:
        query = "DELETE FROM marks WHERE namespace = ? AND user = ? AND id = coalesce(?, id)"
        with self._writing(user) as db:
            db.execute(query, (*self._who(user), mark))

    @threaded
    def bodies(self, user: str) -> tuple[list[str], list[str], list[str]]:
        def of(table: str, order: str) -> list[str]:
            query = f"SELECT CAST({BODY} AS BLOB) FROM {table} WHERE person = ? ORDER BY {order}"
            found = [body.decode(errors="replace") for (body,) in db.execute(query, (key,))]
            return records.whole(db, key, found)

        with self._transaction("DEFERRED") as db:
            key = self._key(db, user)
            return of("evidence", "version"), of("turns", "at"), of("unread", "at, id")

    @threaded
    def briefs(self, user: str, ids: Collection[str]) -> dict[str, str]:
        query = f"SELECT id, {BODY} FROM briefs WHERE person = {PERSON} AND id IN {LISTED}"
        with self._transaction("DEFERRED") as db:
            return dict(db.execute(query, (*self._who(user), json.dumps([*ids]))))

    @threaded
    def save_briefs(self, user: str, briefs: Mapping[str, str], expires: float | None) -> None:
        with self._writing(user) as db:
            key = self._key(db, user)
            for name, body in briefs.items():
                db.execute("DELETE FROM briefs WHERE person = ? AND id = ?", (key, name))
                insert(db, "briefs", body, person=key, id=name, expires=expires)

    @threaded
    def key(self, user: str) -> str | None:
        with self._transaction("DEFERRED") as db:
            return self._key(db, user)

    @threaded
    def unread(self, user: str) -> list[Unread]:
        with self._transaction("DEFERRED") as db:
            return self._unread(db, user)

    @threaded
    def people_with_unread(self) -> list[str]:
        with self._transaction("DEFERRED") as db:
            query = f"""SELECT {BODY} FROM people
                WHERE key IN (SELECT person FROM unread) AND +namespace = ?"""
            return [user for (user,) in db.execute(query, (self._namespace,))]

    @threaded
    def mark_read(self, user: str, ids: Sequence[str]) -> None:
        with self._writing(user) as db:
            query = f"DELETE FROM unread WHERE person = {PERSON} AND id = ?"
            db.executemany(query, [(*self._who(user), one) for one in ids])

    @threaded
    def save_turn(
        self,
        user: str,
        turn: TurnRecord,
        thread: str | None = None,
        events: Sequence[OutEvent] = (),
    ) -> None:
        with self._writing(user) as db:
            key = self._enrol(db, user)
            db.execute("DELETE FROM turns WHERE person = ? AND id = ?", (key, turn.id))
            records.write(db, key, [], [turn], [])
            if thread:
                db.execute("REPLACE INTO threads VALUES (?, ?, ?)", (thread, key, turn.at))
        self._feed.emit(events)

    async def turn(self, user: str, turn_id: str) -> TurnRecord | None:
        return next(iter(await self._turns(user, "AND id = ?", turn_id)), None)

    async def last_turn(self, user: str, conversation: str | None) -> TurnRecord | None:
        found = await self._turns(
            user, "AND conversation IS ? ORDER BY at DESC LIMIT 1", hashed(conversation)
        )
        return next(iter(found), None)

    async def turns(self, user: str) -> list[TurnRecord]:
        return await self._turns(user, "ORDER BY at")

    @threaded
    def expire_turns(self, now: float) -> None:
        with self._transaction() as db:
            deleted = db.execute("DELETE FROM turns WHERE expires <= ?", (now,)).rowcount
            db.execute("DELETE FROM briefs WHERE expires <= ?", (now,))
            db.execute("DELETE FROM words WHERE expires <= ?", (now,))
            if deleted:
                # This makes the file due to be rewritten, as an erasure does.
                db.execute("UPDATE erasures SET compacted = compacted - 1")
        if now - self._compacted > COMPACT_EVERY:
            self._compact()
        elif deleted:
            self._database.empty_log()

    @threaded
    def scrub(self) -> None:
        self._compact("compacted IS NULL")
        self._database.empty_log()

    def close(self) -> None:
        # If there is no room to do it now, it is done at a later closing.
        with suppress(StoreError, sqlite3.Error):
            self._compact()
        self._database.close()

    def _compact(self, due: str = "compacted IS NOT count") -> None:
        """Rewrite the file if that is `due`, which removes the hashes of what was erased."""
        with self._transaction("DEFERRED") as db:
            erased = db.execute(f"SELECT count FROM erasures WHERE {due}").fetchone()
        if erased:
            self._database.compact()
            self._compacted = time.time()
            with self._transaction() as db:
                db.execute("UPDATE erasures SET compacted = ?", erased)

    @threaded
    def threads(self, *, of: str = "", before: float = 0.0) -> list[str]:
        with self._transaction("DEFERRED") as db:
            query = f"SELECT id FROM threads WHERE person = {PERSON} OR at < ?"
            return [thread for (thread,) in db.execute(query, (*self._who(of), before))]

    @threaded
    def drop_thread(self, thread: str) -> None:
        with self._transaction() as db:
            db.execute("DELETE FROM threads WHERE id = ?", (thread,))

    @threaded
    def rewrite(
        self,
        user: str,
        evidence: Sequence[Evidence] = (),
        turns: Sequence[TurnRecord] = (),
        unread: Sequence[Unread] = (),
        marks: Collection[str] = (),
    ) -> None:
        with self._writing(user, marks) as db:
            old = self._key(db, user)
            db.execute("DELETE FROM people WHERE key = ?", (old,))
            db.execute("UPDATE erasures SET count = count + 1")
            if evidence or turns or unread:
                key = self._enrol(db, user)
                records.write(db, key, evidence, turns, unread)
                db.execute("UPDATE threads SET person = ? WHERE person = ?", (key, old))

    @threaded
    def vote(self, user: str, add: Collection[str], remove: Collection[str]) -> None:
        with self._writing(user) as db:
            key = self._enrol(db, user)
            drop = "DELETE FROM votes WHERE preference = ? AND person = ?"
            db.executemany(drop, [(one, key) for one in remove])
            db.executemany("REPLACE INTO votes VALUES (?, ?)", [(one, key) for one in add])

    @threaded
    def tally(self, user: str, ids: Collection[str]) -> dict[str, int]:
        query = """SELECT preference, count(*) FROM votes CROSS JOIN people ON person = key
            WHERE preference IN (SELECT value FROM json_each(?)) AND namespace = ? AND user != ?
            GROUP BY preference"""
        with self._transaction("DEFERRED") as db:
            return dict(db.execute(query, (json.dumps(list(ids)), *self._who(user))))

    def erasures(self) -> int:
        with self._transaction("DEFERRED") as db:
            return int(db.execute("SELECT count FROM erasures").fetchone()[0])

    def living(self, keys: Collection[str]) -> set[str]:
        with self._transaction("DEFERRED") as db:
            query = f"SELECT key FROM people WHERE key IN {LISTED}"
            return {key for (key,) in db.execute(query, (json.dumps(list(keys)),))}

    def orphans(self, add: Collection[str] = (), remove: Collection[str] = ()) -> set[str]:
        with self._transaction("IMMEDIATE" if add or remove else "DEFERRED") as db:
            db.executemany(
                "REPLACE INTO orphans VALUES (?, ?)", [(k, self._namespace) for k in add]
            )
            db.executemany("DELETE FROM orphans WHERE key = ?", [(key,) for key in remove])
            query = "SELECT key FROM orphans WHERE namespace = ?"
            return {key for (key,) in db.execute(query, (self._namespace,))}

    @threaded
    def _turns(self, user: str, clause: str, *arguments: str | bytes | None) -> list[TurnRecord]:
        with self._transaction("DEFERRED") as db:
            query = f"SELECT {BODY} FROM turns WHERE person = ? {clause}"
            key = self._key(db, user)
            bodies = records.whole(db, key, [b for (b,) in db.execute(query, (key, *arguments))])
        return [*map(encoding.read_turn, bodies)]

    @contextmanager
    def _transaction(self, mode: str = "IMMEDIATE") -> Iterator[sqlite3.Connection]:
        with self._database.mutex, self._database.connection as db:
            db.execute(f"BEGIN {mode}")
            yield db

    @contextmanager
    def _writing(self, user: str, marks: Collection[str] = ()) -> Iterator[sqlite3.Connection]:
        """The one way to write for a person."""
        if user not in self._held:
            raise StoreError(UNLOCKED)
        with self._transaction() as db:
            rows = [(*self._who(user), mark) for mark in marks]
            db.executemany("INSERT OR IGNORE INTO marks VALUES (?, ?, ?)", rows)
            yield db

    def _who(self, user: str) -> tuple[str, bytes | None]:
        return self._namespace, hashed(user)

    def _key(self, db: sqlite3.Connection, user: str) -> str | None:
        key: str | None = db.execute(f"SELECT {PERSON}", self._who(user)).fetchone()[0]
        return key

    def _unread(self, db: sqlite3.Connection, user: str) -> list[Unread]:
        query = f"SELECT {BODY} FROM unread WHERE person = {PERSON} ORDER BY at, id"
        return [encoding.read_unread(body) for (body,) in db.execute(query, self._who(user))]

    def _enrol(self, db: sqlite3.Connection, user: str) -> str:
        if (key := self._key(db, user)) is None:
            key = uuid.uuid4().hex
            insert(db, "people", user, key=key, namespace=self._namespace, user=hashed(user))
        return key


@threaded
def _took(lock: FileLock) -> bool:
    with suppress(Timeout):
        lock.acquire(blocking=False)
    return lock.is_locked
