"""Events on Redis Streams.

An entry has plain JSON in `event`, as other programs send it. Penchant's own entries hold no
words: `in` names the person's own hash, which has the JSON under the entry's id.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from redis import ResponseError

from penchant.stores.database import store_errors, threaded
from penchant.stores.feed import KEPT, OutEvent
from penchant.stores.redis.scripts import RECORDS, whole
from penchant.stores.redis.space import RedisSpace

IN, OUT, DEAD = "events:in", "events:out", "events:dead"
GROUP = "workers"
PAGE = 500
DONE = """
redis.pcall('XACK', KEYS[1], ARGV[1], ARGV[2])
local entry = redis.call('XRANGE', KEYS[1], ARGV[2], ARGV[2])[1]
if not entry then return end
redis.call('XDEL', KEYS[1], ARGV[2])
if entry[2][1] == 'in' then redis.pcall('HDEL', entry[2][2], ARGV[2]) end
if ARGV[5] ~= '' then
    redis.call('XADD', KEYS[2], 'MAXLEN', '~', ARGV[3], '*', 'event', ARGV[4], 'reason', ARGV[5])
end
"""
PUT = """
redis.call('HSET', KEYS[2], redis.call('XADD', KEYS[1], '*', 'in', KEYS[2]), ARGV[1])
"""
REBUILD = """
local entries = redis.call('XRANGE', KEYS[1], '-', '+')
if #entries == 0 then return end
redis.call('DEL', KEYS[1])
for _, entry in ipairs(entries) do redis.call('XADD', KEYS[1], entry[1], unpack(entry[2])) end
if ARGV[1] then redis.call('XGROUP', 'CREATE', KEYS[1], ARGV[1], '0') end
"""
"""A deleted entry stays in memory beside its neighbours, and only a new stream is free of it."""

Entry = tuple[bytes, dict[bytes, bytes]]


class RedisFeed:
    def __init__(self, space: RedisSpace) -> None:
        self._space, self._redis, self._stream = space, space.redis, space.key(OUT)

    def end(self) -> str:
        with store_errors():
            last = self._redis.xrevrange(self._stream, count=1)
        return str(last[0][0].decode()) if last else "0-0"

    def read(self, after: str, seconds: float) -> list[tuple[str, OutEvent]]:
        with store_errors():
            found = self._redis.xread({self._stream: after}, PAGE, int(1000 * seconds) or None)
            entries = [entry for _, own in found or () for entry in own]
            holders = {at: fields[b"in"] for at, fields in entries if b"in" in fields}
            steps = self._redis.pipeline(transaction=False)
            for at, holder in holders.items():
                words = holder.removesuffix(b"events") + b"words"
                steps.eval(RECORDS, 2, holder, words, "HMGET", at)
            records = zip(holders, steps.execute(), strict=True)
        held = {at: body for at, own in records for body in whole(*own)}
        # One that was erased still moves the cursor on.
        return [
            (at.decode(), json.loads(held.get(at) or fields.get(b"event", "{}")))
            for at, fields in entries
        ]

    @threaded
    def erase(self, user: str) -> None:
        """The ledger erases the events that entries point at. Format 2 put them in the stream."""
        has_words = any(
            b"event" in fields for _, fields in self._redis.xrange(self._stream, count=1)
        )
        if has_words and _erase(self._redis, self._stream, user):
            self._redis.eval(REBUILD, 1, self._stream)


class Inbox:
    """Events in. An entry is deleted once it is in the ledger, so the stream is only the queue."""

    def __init__(self, space: RedisSpace) -> None:
        self.url, self.stream, self._dead = space.url, space.key(IN), space.key(DEAD)
        self._space = space
        self._redis, self._done = space.redis, space.redis.register_script(DONE)

    @threaded
    def put(self, user: str, event: str) -> None:
        self._redis.eval(PUT, 2, self.stream, self._space.person(user, "queued"), event)

    @threaded
    def followed(self, entries: Sequence[Entry]) -> list[Entry]:
        """The entries, each with the event that it points at, if that is still there."""
        pointers = [(at, fields[b"in"]) for at, fields in entries if b"in" in fields]
        steps = self._redis.pipeline(transaction=False)
        for at, holder in pointers:
            steps.hget(holder, at)
        bodies = zip(pointers, steps.execute(raise_on_error=False), strict=True)
        events = {at: {b"event": body} for (at, _), body in bodies if isinstance(body, bytes)}
        return [(at, events.get(at, fields)) for at, fields in entries]

    @threaded
    def oldest(self, until: bytes) -> list[Entry]:
        return list(self._redis.xrange(self.stream, "-", until, count=64))

    @threaded
    def last(self) -> bytes | None:
        return next((one for one, _ in self._redis.xrevrange(self.stream, count=1)), None)

    @threaded
    def holds(self, entry_id: bytes) -> bool:
        return bool(self._redis.xrange(self.stream, entry_id, entry_id))

    @threaded
    def done(self, entry_id: bytes, event: bytes = b"", reason: str = "") -> None:
        """With a `reason`, the `event` goes to the dead letters, unless it was erased meanwhile."""
        self._done([self.stream, self._dead], [GROUP, entry_id, KEPT, event, reason])

    @threaded
    def erase(self, user: str) -> None:
        queued = self._space.person(user, "queued")
        if ids := self._redis.hkeys(queued):
            self._redis.xdel(self.stream, *ids)
        self._redis.delete(queued)
        _erase(self._redis, self.stream, user)
        self._redis.eval(REBUILD, 1, self.stream, GROUP)
        if _erase(self._redis, self._dead, user):
            self._redis.eval(REBUILD, 1, self._dead)

    @threaded
    def tend(self) -> None:
        """Make the group, from the start of the stream, and drop consumers that are long gone."""
        with suppress(ResponseError):
            self._redis.xgroup_create(self.stream, GROUP, "0", mkstream=True)
        for consumer in self._redis.xinfo_consumers(self.stream, GROUP):
            if not consumer["pending"] and consumer["idle"] > 3_600_000:
                self._redis.xgroup_delconsumer(self.stream, GROUP, consumer["name"])


def _erase(redis: Any, stream: str, user: str) -> bool:
    theirs = [one for one, fields in _entries(redis, stream) if _about(user, fields)]
    if theirs:
        redis.xack(stream, GROUP, *theirs)
        redis.xdel(stream, *theirs)
    return bool(theirs)


def _entries(redis: Any, stream: str) -> Iterator[Entry]:
    start = b"-"
    while page := redis.xrange(stream, start, "+", count=PAGE):
        yield from page
        start = b"(" + page[-1][0]


def _about(user: str, fields: dict[bytes, bytes]) -> bool:
    try:
        return str(json.loads(fields[b"event"])["user"]) == user
    except (ValueError, LookupError, TypeError, RecursionError):
        # What cannot be parsed is theirs if it names them.
        names = {json.dumps(user, ensure_ascii=escaped).encode() for escaped in (True, False)}
        return any(v == user.encode() or any(n in v for n in names) for v in fields.values())
