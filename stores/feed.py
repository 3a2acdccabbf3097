"""Events out: what the agent asked, did and learned, for whoever subscribes."""

import threading
import uuid
from collections import deque
from collections.abc import Iterable
from itertools import takewhile
from typing import Any, Protocol

OutEvent = dict[str, Any]
"""An event as plain JSON."""

KEPT = 10_000


class Feed(Protocol):
    """A cursor is two numbers with a dash between them, as the id of a Redis stream entry is."""

    def end(self) -> str:
        """The cursor after which only new events come."""

    def read(self, after: str, seconds: float) -> list[tuple[str, OutEvent]]:
        """The next events with their cursors, waiting this long for the first."""

    async def erase(self, user: str) -> None: ...


class LocalFeed:
    """The latest events of this process."""

    def __init__(self) -> None:
        self._events: deque[tuple[int, OutEvent]] = deque(maxlen=KEPT)
        self._changed = threading.Condition()
        self._life, self._count = str(uuid.uuid4().int >> 80), 0

    def emit(self, events: Iterable[OutEvent]) -> None:
        with self._changed:
            for one in events:
                self._count += 1
                self._events.append((self._count, one))
            self._changed.notify_all()

    def end(self) -> str:
        return f"{self._life}-{self._count}"

    def read(self, after: str, seconds: float) -> list[tuple[str, OutEvent]]:
        life, _, count = after.partition("-")
        # A cursor from before a restart comes before all that has happened since.
        seen = int(count) if life == self._life else 0
        with self._changed:
            self._changed.wait_for(lambda: self._events and self._events[-1][0] > seen, seconds)
            later = [*takewhile(lambda event: event[0] > seen, reversed(self._events))]
        return [(f"{self._life}-{number}", event) for number, event in reversed(later)]

    async def erase(self, user: str) -> None:
        with self._changed:
            self._events = deque((e for e in self._events if e[1]["user"] != user), KEPT)
