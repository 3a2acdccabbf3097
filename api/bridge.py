"""The one way from blocking code to the async methods."""

import threading
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from functools import partial, wraps
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from anyio.from_thread import BlockingPortal, start_blocking_portal


class Bridge:
    """An event loop in a thread, started on first use. It works under a running loop too."""

    def __init__(self) -> None:
        self._stack, self._mutex = ExitStack(), threading.Lock()
        self._portal: BlockingPortal | None = None

    @property
    def portal(self) -> BlockingPortal:
        with self._mutex:
            self._portal = self._portal or self._stack.enter_context(start_blocking_portal())
            return self._portal

    def close(self) -> None:
        with self._mutex:
            self._stack.close()
            self._portal = None


class Bridged(Protocol):
    _bridge: Bridge


Owner = TypeVar("Owner", bound=Bridged)
P = ParamSpec("P")
R = TypeVar("R")


def blocking(
    method: Callable[Concatenate[Owner, P], Awaitable[R]],
) -> Callable[Concatenate[Owner, P], R]:
    """The blocking twin of an async method, with its signature and documentation."""

    @wraps(method)
    def twin(self: Owner, /, *args: P.args, **kwargs: P.kwargs) -> R:
        return self._bridge.portal.call(partial(method, self, *args, **kwargs))

    twin.__name__ = method.__name__.removeprefix("a")
    return twin
