"""The background work: reading words that are stored but not yet read, and expiring turns."""

import asyncio
import concurrent.futures
import logging
import threading
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from cachetools import LRUCache

from penchant.domain.checks import MAX_TEXT
from penchant.domain.evidence import SPOKEN, Evidence, Unread
from penchant.errors import ReplyError, StoreError
from penchant.forks import tell_of_forks
from penchant.language.grounding import read_in_view
from penchant.pipeline.learn import KEPT, learn
from penchant.pipeline.services import Services
from penchant.rubrics.reactions import comments_on
from penchant.runtime.bridge import Bridge
from penchant.runtime.reactions import as_feedback

DRAIN_SECONDS = 30
LONGEST_PAUSE = 60
BAD_REPLIES = 3
"""After this many refusals or senseless replies, the local reader takes a text over."""
AT_ONCE = 16
EXPIRE_EVERY = 3600

log = logging.getLogger("penchant")


class Setback(NamedTuple):
    failures: int
    retry_at: float
    bad_replies: Counter[str]


class Backlog:
    """Each person's words are read in order, with their lock free while the reader works."""

    def __init__(self, services: Services, bridge: Bridge) -> None:
        self._services, self._bridge = services, bridge
        self.after_fork()
        tell_of_forks(self)

    def after_fork(self) -> None:
        self._jobs: dict[str, Future[None]] = {}
        self._setbacks: LRUCache[str, Setback] = LRUCache(10_000)
        self._mutex = threading.RLock()
        self._slots = asyncio.Semaphore(AT_ONCE)
        self._expiring: Future[None] | None = None
        self._expired = 0.0

    def expire_turns(self) -> None:
        """Start deleting the turns whose time is up, unless that was done lately."""
        now = self._services.clock()
        with self._mutex:
            if now - self._expired > EXPIRE_EVERY:
                self._expired, self._expiring = now, self._bridge.submit(self._expire(now))

    async def _expire(self, now: float) -> None:
        try:
            await self._services.ledger.expire_turns(now)
        except StoreError as error:
            log.warning("Old turns could not be deleted yet: %s", error)

    async def keep(self, user: str, words: Sequence[Unread]) -> str:
        """The caller holds the person's lock."""
        for_model = self._services.reads_with_model
        unread = [replace(one, for_model=for_model) for one in words]
        return await self._services.ledger.add(user, unread=unread)

    async def add(
        self,
        user: str,
        events: Sequence[Evidence],
        after: str | None = None,
        *,
        in_chat: bool = False,
    ) -> str:
        """`keep`, and start reading. Returns the person's key as soon as the words are safe."""
        key = await self.keep(user, [Unread(event=e, after=after, in_chat=in_chat) for e in events])
        self._start(user)
        return key

    async def settle(self, user: str, seconds: float | None) -> None:
        """Wait until the person's words are read, reading has failed, or the time is up."""
        if await self._services.ledger.unread(user):
            with self._mutex:
                job = self._jobs.get(user) or self._start(user)
            await asyncio.wait([asyncio.wrap_future(job)], timeout=seconds)

    async def flush(self) -> None:
        """Read everyone's words now, and raise the first failure."""
        await self._services.ledger.expire_turns(self._services.clock())
        users = await self._services.ledger.people_with_unread()
        jobs = [asyncio.wrap_future(self._start(user, insist=True)) for user in users]
        for outcome in await asyncio.gather(*jobs, return_exceptions=True):
            if isinstance(outcome, BaseException):
                raise outcome

    def drain(self) -> None:
        """Let the work in hand finish. What does not is still stored, for the next start."""
        with self._mutex:
            jobs = [*self._jobs.values(), *filter(None, [self._expiring])]
        concurrent.futures.wait(jobs, DRAIN_SECONDS)

    def _start(self, user: str, *, insist: bool = False) -> Future[None]:
        def ended(job: Future[None]) -> None:
            with self._mutex:
                if self._jobs.get(user) is job:
                    del self._jobs[user]

        with self._mutex:
            job = self._bridge.submit(self._work(user, self._jobs.get(user), insist=insist))
            self._jobs[user] = job
            job.add_done_callback(ended)
            return job

    async def _work(self, user: str, earlier: Future[None] | None, *, insist: bool) -> None:
        if earlier:
            with suppress(Exception):
                await asyncio.wrap_future(earlier)
        setback = self._setbacks.get(user, Setback(0, 0.0, Counter()))
        if time.monotonic() < setback.retry_at and not insist:
            return
        try:
            async with self._slots:
                waiting = await self._services.ledger.unread(user)
                if len(waiting) > 1:
                    statements = (one.event for one in waiting if not one.event.occasion)
                    await self._services.reader.prepare([(e.quote, e.asked) for e in statements])
                for unread in waiting:
                    if insist or self._services.reads_with_model or not unread.for_model:
                        await self._read_somehow(user, unread, setback.bad_replies)
        except Exception as error:
            pause = min(2 ** min(setback.failures, 10) - 1, LONGEST_PAUSE)
            self._setbacks[user] = setback._replace(
                failures=setback.failures + 1, retry_at=time.monotonic() + pause
            )
            if insist:
                raise
            log.warning("A person's words could not be read yet: %s", error)
        else:
            self._setbacks.pop(user, None)

    async def _read_somehow(self, user: str, unread: Unread, bad_replies: Counter[str]) -> None:
        try:
            await _read(user, unread, self._services)
        except ReplyError:
            bad_replies[unread.event.id] += 1
            if bad_replies[unread.event.id] < BAD_REPLIES:
                raise
            await _read(user, unread, self._services.without_chat_models())


async def _read(user: str, unread: Unread, services: Services) -> None:
    event, ledger = unread.event, services.ledger
    turn_id = unread.after or event.turn_id
    turn = await ledger.turn(user, turn_id) if turn_id else None
    asked = {one.question.id + KEPT: one for one in turn.asked}.get(event.id) if turn else None
    reader = services.reader
    may_react = bool(
        turn
        and unread.after
        and len(event.quote) <= MAX_TEXT
        and (turn.occasion.options or comments_on(event.quote, turn))
    )
    if services.reads_with_model:
        async with ledger.lock(user):
            reader = services.reader_for(user, await services.people.load(user))
    # The slow part, outside the lock. The reader keeps its result for the calls below.
    if event.text is not None and event.source in SPOKEN:
        if occasion := event.occasion or (turn.occasion if turn and may_react else None):
            await read_in_view(event.text, occasion, asked, reader)
        if not event.occasion:
            await reader.read(event.text, asked=event.asked)
    async with ledger.lock(user):
        person = await services.people.load(user)
        # Meanwhile another process may have read the words, or the person been forgotten.
        if unread in person.unread:
            if turn and may_react:
                event = await as_feedback(event, turn, person, services) or event
            await learn(user, event, asked, services)
