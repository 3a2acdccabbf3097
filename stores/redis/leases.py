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
from penchant.forks import tell_of_forks
from penchant.stores.database import threaded, to_the_end
from penchant.stores.ledger import BUSY, LOCK_SECONDS
from penchant.stores.redis.space import RedisSpace

LEASE_SECONDS = 8
ACQUIRE = """#!lua flags=allow-oom
if redis.call('GET', KEYS[1]) == ARGV[1] then return 1 end
return redis.call('SET', KEYS[1], ARGV[1], 'NX', 'EX', ARGV[2])
"""
"""It works on a full server, where people must still be able to export and forget."""


class Leases:
    def __init__(self, space: RedisSpace) -> None:
        self._space = space
        self._acquire = space.redis.register_script(ACQUIRE)
        self._closed = threading.Event()
        self.after_fork()
        tell_of_forks(self)

    def after_fork(self) -> None:
        self._held: dict[str, Lock] = {}
        if not self._closed.is_set():
            self._closed = threading.Event()
            threading.Thread(target=self._renew, name="penchant-leases", daemon=True).start()

    @asynccontextmanager
    async def lock(self, user: str) -> AsyncIterator[None]:
        name = self._space.person(user, "lock")
        lock = Lock(self._space.redis, name, LEASE_SECONDS, thread_local=False)
        deadline, pause = time.monotonic() + LOCK_SECONDS, 0.002
        try:
            # A holder in this process may have lost its lease, and still be at work.
            while user in self._held or not await self._take(lock):
                if time.monotonic() > deadline:
                    raise StoreError(BUSY)
                await anyio.sleep(pause := min(1.5 * pause, 0.05))
            self._held[user] = lock
            yield
        finally:
            if self._held.get(user) is lock:
                del self._held[user]
            if lock.local.token:
                with suppress(StoreError):
                    await to_the_end(threaded(lock.release)())

    @threaded
    def _take(self, lock: Lock) -> bool:
        token = uuid.uuid4().hex.encode()
        if self._acquire([lock.name], [token, LEASE_SECONDS]):
            lock.local.token = token
        return lock.local.token is not None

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
            with suppress(RedisError):
                self._space.rewrite_log()
