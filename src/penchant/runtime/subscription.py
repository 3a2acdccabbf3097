"""Events out, one after another, with `for` or `async for`."""

import math
import re
import time
from collections import deque
from collections.abc import Callable
from copy import deepcopy
from typing import Self

from anyio import CapacityLimiter, to_thread

from penchant.errors import InvalidInputError
from penchant.stores.feed import Feed, OutEvent

CURSOR = re.compile(r"[0-9]{1,19}-[0-9]{1,19}")
TURN_SECONDS = 1.0


class Subscription:
    """It stops when the agent closes, or until asked again when `timeout` passes with none."""

    def __init__(
        self,
        feed: Feed,
        is_open: Callable[[], bool],
        user: str | None,
        after: str | None,
        timeout: float | None,
    ) -> None:
        if after is not None and not CURSOR.fullmatch(str(after)):
            raise InvalidInputError('after must be the "cursor" of an earlier event.')
        self._feed, self._is_open, self._user = feed, is_open, user
        self._timeout = math.inf if timeout is None else timeout
        self._after = after or feed.end()
        self._fetched: deque[OutEvent] = deque()

    def __iter__(self) -> Self:
        return self

    def __aiter__(self) -> Self:
        return self

    def __next__(self) -> OutEvent:
        deadline = time.monotonic() + self._timeout
        while not self._fetched and self._fetch(deadline):
            pass
        if not self._fetched:
            raise StopIteration
        return self._fetched.popleft()

    async def __anext__(self) -> OutEvent:
        deadline, own_thread = time.monotonic() + self._timeout, CapacityLimiter(1)
        while not self._fetched and await to_thread.run_sync(
            self._fetch, deadline, limiter=own_thread
        ):
            pass
        if not self._fetched:
            raise StopAsyncIteration
        return self._fetched.popleft()

    def _fetch(self, deadline: float) -> bool:
        """Whether there may be more to come."""
        if not self._is_open():
            return False
        left = max(deadline - time.monotonic(), 0)
        found = self._feed.read(self._after, min(left, TURN_SECONDS))
        for self._after, event in found:
            if event and self._user in (None, event["user"]):
                self._fetched.append(deepcopy(event) | {"cursor": self._after})
        return bool(found) or left > TURN_SECONDS
