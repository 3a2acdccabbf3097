"""A lock for each person in Redis. It is a lease, so a dead worker's runs out."""

import threading
import time
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import anyio
from redis import RedisError
from redis.lock import Lock

from penchant.errors import StoreError
from penchant.stores.database import threaded
from penchant.stores.ledger import BUSY, LOCK_SECONDS
from penchant.stores.redis.space import RedisSpace

LEASE_SECONDS = 8


class Leases:
    def __init__(self, space: RedisSpace) -> None:
        self._space = space
        self._held: dict[str, Lock] = {}
        self._closed = threading.Event()
        threading.Thread(target=self._renew, name="penchant-leases", daemon=True).start()

    @asynccontextmanager
    async def lock(self, user: str) -> AsyncIterator[None]:
        name = self._space.person(user, "lock")
        lock = Lock(self._space.redis, name, LEASE_SECONDS, blocking=False, thread_local=False)
        deadline, pause = time.monotonic() + LOCK_SECONDS, 0.002
        # A holder in this process may have lost its lease, and still be at work.
        while user in self._held or not await threaded(lock.acquire)(token=uuid.uuid4().hex):
            if time.monotonic() > deadline:
                raise StoreError(BUSY)
            await anyio.sleep(pause := min(1.5 * pause, 0.05))
        self._held[user] = lock
        try:
            yield
        finally:
            del self._held[user]
            with anyio.CancelScope(shield=True), suppress(StoreError):
                await threaded(lock.release)()

    def token(self, user: str) -> bytes:
        """What a write must show, if this process holds the lock: a lapsed lease cannot write."""
        lock = self._held.get(user)
        return bytes(lock.local.token or b"") if lock else b""

    def close(self) -> None:
        self._closed.set()

    def _renew(self) -> None:
        while not self._closed.wait(LEASE_SECONDS / 4):
            for lock in list(self._held.values()):
                with suppress(RedisError):
                    lock.reacquire()
