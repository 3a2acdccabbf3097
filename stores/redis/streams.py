"""Events on Redis Streams. An entry has one field, `event`, which holds plain JSON."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from redis import ResponseError

from penchant.stores.database import store_errors, threaded
from penchant.stores.feed import KEPT, OutEvent
from penchant.stores.redis.space import RedisSpace

IN, OUT, DEAD = "events:in", "events:out", "events:dead"
GROUP = "workers"
PAGE = 500
BURY = """
redis.pcall('XACK', KEYS[1], ARGV[1], ARGV[2])
if redis.call('XDEL', KEYS[1], ARGV[2]) == 1 then
    redis.call('XADD', KEYS[2], 'MAXLEN', '~', ARGV[3], '*', 'event', ARGV[4], 'reason', ARGV[5])
end
"""

Entry = tuple[bytes, dict[bytes, bytes]]


class RedisFeed:
    def __init__(self, space: RedisSpace) -> None:
        self._redis, self._stream = space.redis, space.key(OUT)

    def end(self) -> str:
        with store_errors():
            last = self._redis.xrevrange(self._stream, count=1)
        return str(last[0][0].decode()) if last else "0-0"

    def read(self, after: str, seconds: float) -> list[tuple[str, OutEvent]]:
        with store_errors():
            found = self._redis.xread({self._stream: after}, PAGE, int(1000 * seconds) or None)
        entries = (entry for _, own in found or () for entry in own)
        return [(cursor.decode(), json.loads(fields[b"event"])) for cursor, fields in entries]

    @threaded
    def erase(self, user: str) -> None:
        _erase(self._redis, self._stream, user)


class Inbox:
    """Events in. An entry is deleted once it is in the ledger, so the stream is only the queue."""

    def __init__(self, space: RedisSpace) -> None:
        self.url, self.stream, self._dead = space.url, space.key(IN), space.key(DEAD)
        self._redis, self._bury = space.redis, space.redis.register_script(BURY)

    @threaded
    def put(self, event: str) -> None:
        self._redis.xadd(self.stream, {"event": event})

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
    def done(self, entry_id: bytes) -> None:
        steps = self._redis.pipeline()
        steps.xack(self.stream, GROUP, entry_id).xdel(self.stream, entry_id).execute()

    @threaded
    def bury(self, entry_id: bytes, event: bytes, reason: str) -> None:
        """Move an entry to the dead letters, unless it has been erased meanwhile."""
        self._bury([self.stream, self._dead], [GROUP, entry_id, KEPT, event, reason])

    @threaded
    def erase(self, user: str) -> None:
        for stream in (self.stream, self._dead):
            _erase(self._redis, stream, user)

    @threaded
    def tend(self) -> None:
        """Make the group, from the start of the stream, and drop consumers that are long gone."""
        with suppress(ResponseError):
            self._redis.xgroup_create(self.stream, GROUP, "0", mkstream=True)
        for consumer in self._redis.xinfo_consumers(self.stream, GROUP):
            if not consumer["pending"] and consumer["idle"] > 3_600_000:
                self._redis.xgroup_delconsumer(self.stream, GROUP, consumer["name"])


def _erase(redis: Any, stream: str, user: str) -> None:
    theirs = [one for one, fields in _entries(redis, stream) if _about(user, fields)]
    if theirs:
        redis.pipeline().xack(stream, GROUP, *theirs).xdel(stream, *theirs).execute()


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
