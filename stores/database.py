"""Run storage code off the loop, with clear errors; and SQLite as processes can share it."""

import asyncio
import os
import sqlite3
import threading
import weakref
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from functools import partial, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from anyio import CancelScope, to_thread
from redis import RedisError

from penchant.errors import StoreError

WAIT_SECONDS = 60
PRAGMAS = "PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON;"

P = ParamSpec("P")
R = TypeVar("R")


@contextmanager
def store_errors() -> Iterator[None]:
    try:
        yield
    except RedisError as error:
        raise StoreError(
            f"Cannot use Redis: {error} Check that it is running and that redis_url is right, "
            "then try again."
        ) from error
    except (sqlite3.Error, OSError) as error:
        raise StoreError(
            f"Cannot use Penchant's home folder: {error}. Check its path, its permissions "
            "and the free space."
        ) from error


async def to_the_end(work: Awaitable[R]) -> R:
    """A caller who is cancelled still waits for `work`, so that it ends under their lock."""
    task = asyncio.ensure_future(work)
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        while not task.done():
            with CancelScope(shield=True), suppress(asyncio.CancelledError):
                await asyncio.wait([task])
        raise


def threaded(function: Callable[P, R]) -> Callable[P, Coroutine[Any, Any, R]]:
    """Run blocking storage code in a thread, from any event loop. A cancellation waits for it."""

    @wraps(function)
    async def run(*args: P.args, **kwargs: P.kwargs) -> R:
        with store_errors():
            return await to_thread.run_sync(partial(function, *args, **kwargs))

    return run


class Database:
    """One connection to a SQLite file. Hold `mutex` to use it.

    A connection that crossed a `fork()` would lose its locks and so its writes. It is closed
    before one, and each process opens its own again.
    """

    def __init__(self, path: Path, pragmas: str) -> None:
        self._path, self._pragmas, self.mutex = path, pragmas, threading.Lock()
        self._connection: sqlite3.Connection | None = None
        self._closed = False
        _databases.add(self)

    @property
    def connection(self) -> sqlite3.Connection:
        if self._closed:
            raise StoreError("This Penchant is closed. Make a new one.")
        if self._connection is None:
            opened = sqlite3.connect(self._path, timeout=WAIT_SECONDS, check_same_thread=False)
            try:
                opened.executescript(f"{PRAGMAS} {self._pragmas}")
            except BaseException:
                opened.close()
                raise
            self._connection = opened
        return self._connection

    def compact(self) -> None:
        """Rewrite the file, as `secure_delete` misses the copies that moved rows leave behind."""
        with self.mutex:
            self.connection.execute("VACUUM")
        self.empty_log()

    def empty_log(self) -> None:
        """The log holds earlier states of the pages."""
        with self.mutex:
            (busy, _, _) = self.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if busy:
            raise StoreError("Another program holds the store open. Close it and forget again.")

    def close(self) -> None:
        with self.mutex:
            self.disconnect()
            self._closed = True

    def disconnect(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None


_databases: weakref.WeakSet[Database] = weakref.WeakSet()
_paused: list[Database] = []


def _pause() -> None:
    for database in [*_databases]:
        database.mutex.acquire()
        _paused.append(database)
        database.disconnect()


def _resume() -> None:
    while _paused:
        _paused.pop().mutex.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_pause, after_in_parent=_resume, after_in_child=_resume)
