"""The ledger in Redis. docs/service.md lists the keys."""

import json
import time
import uuid
import zlib
from collections.abc import Collection, Mapping, Sequence

from penchant.domain.evidence import Evidence, Unread
from penchant.domain.turns import TurnRecord
from penchant.errors import StoreError
from penchant.stores import encoding
from penchant.stores.database import threaded
from penchant.stores.feed import KEPT, OutEvent
from penchant.stores.ledger import UNLOCKED, Changes
from penchant.stores.redis.leases import Leases
from penchant.stores.redis.scripts import EXPIRE, RECORDS, TAIL, WRITE, whole
from penchant.stores.redis.space import RedisSpace
from penchant.stores.redis.streams import OUT
from penchant.stores.words import taken_apart

OWN = (
    "lock",
    "about",
    "evidence",
    "turns",
    "unread",
    "threads",
    "votes",
    "briefs",
    "marks",
    "events",
    "words",
)
EVENTS_LAST = 7 * 24 * 3600
SHARED = ("keys", "waiting", "paused", "owners", "tally", "expiring", OUT)


class RedisLedger:
    def __init__(self, space: RedisSpace) -> None:
        self._space, self._redis, self._leases = space, space.redis, Leases(space)
        self._script = space.redis.register_script(WRITE)
        self._read_tail = space.redis.register_script(TAIL)
        self._read_records = space.redis.register_script(RECORDS)
        self.lock = self._leases.lock

    def close(self) -> None:
        self._leases.close()

    @threaded
    def key(self, user: str) -> str | None:
        return _text(self._redis.hget(self._space.person(user, "about"), "key"))

    def _changes(self, user: str, key: str | None = None, version: int = 0) -> Changes:
        """A version is a count and a checksum, since a restored Redis may have gone back."""
        count = version >> 32
        found, bodies, unread = self._tail(user, max(count - 1, 0))
        anew = found != key or (count > 0 and version != _version(count, bodies[:1]))
        if anew and count:
            found, bodies, unread = self._tail(user, 0)
        elif count:
            bodies = bodies[1:]
        if bodies or anew:
            version = _version((0 if anew else count) + len(bodies), bodies)
        return Changes(found, version, [*map(encoding.read_evidence, bodies)], unread, anew)

    changes = threaded(_changes)

    def is_current(self, user: str, key: str | None, version: int) -> bool:
        since = self._changes(user, key, version)
        return not (since.whole or since.evidence or since.unread)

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
        return self._write(user, evidence, turns, unread, events, enrol=True, marks=[*marks])

    @threaded
    def marked(self, user: str, ids: Collection[str]) -> set[str]:
        return self._members(self._space.person(user, "marks"), ids)

    @threaded
    def unmark(self, user: str, mark: str | None = None) -> None:
        self._write(user, unmark=mark or "")

    @threaded
    def bodies(self, user: str) -> tuple[list[str], list[str], list[str]]:
        return (
            self._records(user, "evidence", "LRANGE", 0, -1),
            self._records(user, "turns", "HVALS"),
            self._records(user, "unread", "HVALS"),
        )

    @threaded
    def scrub(self) -> None:
        self._space.rewrite_log(due=True)

    @threaded
    def briefs(self, user: str, ids: Collection[str]) -> dict[str, str]:
        bodies = self._redis.hmget(self._space.person(user, "briefs"), [*ids]) if ids else []
        return {name: body.decode() for name, body in zip(ids, bodies, strict=True) if body}

    @threaded
    def save_briefs(self, user: str, briefs: Mapping[str, str], expires: float | None) -> None:
        self._write(user, briefs=dict(briefs), expires=_end(expires))

    @threaded
    def rewrite(
        self,
        user: str,
        evidence: Sequence[Evidence] = (),
        turns: Sequence[TurnRecord] = (),
        unread: Sequence[Unread] = (),
        marks: Collection[str] = (),
    ) -> None:
        anything = bool(evidence or turns or unread)
        self._write(user, evidence, turns, unread, erase=True, enrol=anything, marks=[*marks])

    @threaded
    def save_turn(
        self,
        user: str,
        turn: TurnRecord,
        thread: str | None = None,
        events: Sequence[OutEvent] = (),
    ) -> None:
        self._write(
            user, turns=[turn], events=events, enrol=True, replace=True, thread=thread or False
        )

    @threaded
    def turn(self, user: str, turn_id: str) -> TurnRecord | None:
        return next(map(encoding.read_turn, self._records(user, "turns", "HMGET", turn_id)), None)

    async def last_turn(self, user: str, conversation: str | None) -> TurnRecord | None:
        about = self._space.person(user, "about")
        last = _text(await threaded(self._redis.hget)(about, _last(conversation)))
        return await self.turn(user, last.partition(" ")[2]) if last else None

    @threaded
    def turns(self, user: str) -> list[TurnRecord]:
        bodies = self._records(user, "turns", "HVALS")
        return sorted(map(encoding.read_turn, bodies), key=lambda turn: turn.at)

    @threaded
    def expire_turns(self, now: float) -> None:
        while self._redis.eval(EXPIRE, 1, self._space.key("expiring"), now):
            pass

    @threaded
    def unread(self, user: str) -> list[Unread]:
        return _in_order(self._redis.hvals(self._space.person(user, "unread")))

    @threaded
    def people_with_unread(self) -> list[str]:
        return [user.decode() for user in self._redis.smembers(self._space.key("waiting"))]

    @threaded
    def mark_read(self, user: str, ids: Sequence[str]) -> None:
        self._write(user, read=list(ids))

    @threaded
    def threads(self, *, of: str = "", before: float = 0.0) -> list[str]:
        own = self._redis.smembers(self._space.person(of, "threads"))
        old = self._redis.zrangebyscore(self._space.key("paused"), "-inf", f"({before}")
        return [thread.decode() for thread in {*own, *old}]

    @threaded
    def drop_thread(self, thread: str) -> None:
        owners, paused = self._space.key("owners"), self._space.key("paused")
        if own := self._redis.hget(owners, thread):
            steps = self._redis.pipeline(transaction=False)
            steps.zrem(paused, thread).srem(own, thread).hdel(owners, thread).execute()

    @threaded
    def vote(self, user: str, add: Collection[str], remove: Collection[str]) -> None:
        self._write(user, vote=list(add), unvote=list(remove))

    @threaded
    def tally(self, user: str, ids: Collection[str]) -> dict[str, int]:
        if not (names := list(ids)):
            return {}
        steps = self._redis.pipeline().hmget(self._space.key("tally"), names)
        counts, own = steps.smismember(self._space.person(user, "votes"), names).execute()
        others = (int(count or 0) - mine for count, mine in zip(counts, own, strict=True))
        return {name: count for name, count in zip(names, others, strict=True) if count}

    def living(self, keys: Collection[str]) -> set[str]:
        return self._members(self._space.key("keys"), keys)

    def orphans(self, add: Collection[str] = (), remove: Collection[str] = ()) -> set[str]:
        name, steps = self._space.key("orphans"), self._redis.pipeline(transaction=False)
        for command, keys in ((steps.sadd, add), (steps.srem, remove)):
            if keys:
                command(name, *keys)
        return {key.decode() for key in steps.smembers(name).execute()[-1]}

    def _members(self, name: str, among: Collection[str]) -> set[str]:
        present = self._redis.smismember(name, list(among)) if among else []
        return {one for one, there in zip(among, present, strict=True) if there}

    def _tail(self, user: str, start: int) -> tuple[str | None, list[str], list[Unread]]:
        keys = [self._space.person(user, one) for one in ("about", "evidence", "unread", "words")]
        key, waiting, *records = self._read_tail(keys, [start])
        return _text(key), whole(*records), _in_order(waiting)

    def _records(self, user: str, name: str, *command: str | int) -> list[str]:
        keys = [self._space.person(user, name), self._space.person(user, "words")]
        return whole(*self._read_records(keys, command))

    def _write(
        self,
        user: str,
        evidence: Sequence[Evidence] = (),
        turns: Sequence[TurnRecord] = (),
        unread: Sequence[Unread] = (),
        events: Sequence[OutEvent] = (),
        **how: object,
    ) -> str:
        work = {
            "evidence": [(one.id, encoding.write_evidence(one)) for one in evidence],
            "turns": [
                (t.id, encoding.write_turn(t), _last(t.conversation), repr(t.at), _end(t.expires))
                for t in turns
            ],
            "unread": [(one.event.id, encoding.write_unread(one)) for one in unread],
            "events": [*map(taken_apart, events)],
            "events_end": repr(time.time() + EVENTS_LAST),
            "read": [],
        }
        keys = [*(self._space.person(user, name) for name in OWN), *map(self._space.key, SHARED)]
        token, fresh = self._leases.token(user), uuid.uuid4().hex
        key = _text(self._script(keys, [token, user, fresh, KEPT, json.dumps(work | how)]))
        if key is None:
            raise StoreError(UNLOCKED)
        return key


def _text(value: bytes | None) -> str | None:
    return None if value is None else value.decode()


def _last(conversation: str | None) -> str:
    return f"last:{conversation or ''}"


def _end(expires: float | None) -> str | bool:
    """The script takes JSON's null for a value, and false for none."""
    return expires is not None and repr(expires)


def _version(count: int, bodies: list[str]) -> int:
    return count << 32 | zlib.crc32(bodies[-1].encode()) if bodies else 0


def _in_order(bodies: list[bytes]) -> list[Unread]:
    return sorted(map(encoding.read_unread, bodies), key=lambda one: (one.event.at, one.event.id))
