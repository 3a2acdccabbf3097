"""The one way from blocking code to the async methods."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Awaitable, Callable, Coroutine, Iterator
from concurrent.futures import Future
from contextlib import ExitStack
from contextvars import ContextVar
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from anyio.from_thread import BlockingPortal, start_blocking_portal

from penchant.forks import never_finalise, tell_of_forks
from penchant.language.tracing import traced_context

P = ParamSpec("P")
R = TypeVar("R")

BLOCKED_THREAD: ContextVar[int | None] = ContextVar("blocked_thread", default=None)
"""The thread that is waiting for this work, and so cannot run any event loop of its own."""


class Bridge:
    """An event loop in a thread, started on first use. It works under a running loop too."""

    def __init__(self) -> None:
        self._stack, self._mutex = ExitStack(), threading.Lock()
        self._running: tuple[BlockingPortal, asyncio.AbstractEventLoop] | None = None
        tell_of_forks(self)

    def after_fork(self) -> None:
        never_finalise(self._stack.pop_all())
        self._mutex, self._running = threading.Lock(), None

    def call(self, function: Callable[P, Awaitable[R]], /, *args: P.args, **kwargs: P.kwargs) -> R:
        """Wait for `function`, which runs with the caller's context variables."""
        token = BLOCKED_THREAD.set(threading.get_ident())
        try:
            return self._start()[0].call(partial(function, *args, **kwargs))
        finally:
            BLOCKED_THREAD.reset(token)

    def submit(self, work: Coroutine[Any, Any, R]) -> Future[R]:
        """Start work that outlives the caller, and shares only their trace."""
        return traced_context().run(asyncio.run_coroutine_threadsafe, work, self._start()[1])

    def close(self) -> None:
        with self._mutex:
            stack, self._running = self._stack.pop_all(), None
        stack.close()

    def _start(self) -> tuple[BlockingPortal, asyncio.AbstractEventLoop]:
        with self._mutex:
            if self._running is None:
                portal = self._stack.enter_context(start_blocking_portal())
                self._running = portal, portal.call(asyncio.get_running_loop)
            return self._running


class Bridged(Protocol):
    _bridge: Bridge


Owner = TypeVar("Owner", bound=Bridged)


def blocking(
    method: Callable[Concatenate[Owner, P], Awaitable[R]],
) -> Callable[Concatenate[Owner, P], R]:
    """The blocking twin of an async method, with its signature and documentation."""

    @wraps(method)
    def twin(self: Owner, /, *args: P.args, **kwargs: P.kwargs) -> R:
        return self._bridge.call(method, self, *args, **kwargs)

    twin.__name__ = method.__name__.removeprefix("a")
    return twin


def blocking_iterator(
    method: Callable[Concatenate[Owner, P], AsyncGenerator[R, None]],
) -> Callable[Concatenate[Owner, P], Iterator[R]]:
    """The same for a method that returns an async generator."""

    @wraps(method)
    def twin(self: Owner, /, *args: P.args, **kwargs: P.kwargs) -> Iterator[R]:
        bridge, items = self._bridge, method(self, *args, **kwargs)
        try:
            while (item := bridge.call(_next, items)) is not None:
                yield item
        finally:
            bridge.call(items.aclose)

    twin.__name__ = method.__name__.removeprefix("a")
    return twin


async def _next(items: AsyncGenerator[R, None]) -> R | None:
    return await anext(items, None)
