"""Run storage code off the loop, with clear errors; and SQLite as processes can share it."""

import sqlite3
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from anyio import to_thread
from redis import RedisError

from penchant.errors import StoreError

WAIT_SECONDS = 60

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


def threaded(function: Callable[P, R]) -> Callable[P, Coroutine[Any, Any, R]]:
    """Run blocking storage code in a thread, from any event loop."""

    @wraps(function)
    async def run(*args: P.args, **kwargs: P.kwargs) -> R:
        with store_errors():
            return await to_thread.run_sync(partial(function, *args, **kwargs))

    return run


def connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=WAIT_SECONDS, check_same_thread=False)
    connection.executescript("PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON;")
    return connection


def scrub(connection: sqlite3.Connection) -> None:
    """Leave no deleted byte in the database or its log.

    `secure_delete` alone misses the copies that are left behind when pages split.
    """
    connection.execute("VACUUM")
    (busy, _, _) = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if busy:
        raise StoreError("Another program is holding the store open. Close it and forget again.")
