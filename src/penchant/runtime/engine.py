"""Open an agent's stores and models, let calls in one person at a time, and close it all."""

import threading
import weakref
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import replace
from typing import Any

from langchain_core.embeddings import Embeddings
from langgraph.checkpoint.base import BaseCheckpointSaver

from penchant.domain.checks import MAX_ID, checked_text
from penchant.domain.evidence import Evidence
from penchant.domain.preferences import Learned
from penchant.errors import ConflictError, DamageError, StoreError
from penchant.language.assistant import Assistant
from penchant.language.chat import Chat
from penchant.language.embedder import Embedder
from penchant.language.model_judge import ModelJudge
from penchant.language.readers.base import Reader
from penchant.language.readers.local import LocalReader
from penchant.language.readers.model import ModelReader
from penchant.limits.table import FoodTable
from penchant.pipeline.services import Services
from penchant.rubrics.critic import Critic
from penchant.runtime.arguments import When, moment, new_id
from penchant.runtime.backlog import Backlog
from penchant.runtime.bridge import BLOCKED_THREAD, Bridge
from penchant.runtime.runner import Runner
from penchant.runtime.settings import Settings
from penchant.stores.adapters import Adapters
from penchant.stores.backends import open_stores
from penchant.stores.database import store_errors
from penchant.stores.people import People

WAIT_FOR_WORDS = 10.0
"""The seconds that a call waits for words that are being read in the background."""


class Engine:
    def __init__(
        self,
        settings: Settings,
        embeddings: Embeddings | None,
        checkpointer: BaseCheckpointSaver[Any] | None,
        reader: Reader | None,
    ) -> None:
        embedder, self.bridge = Embedder(embeddings), Bridge()
        with store_errors(), ExitStack() as opened:
            ledger, checkpointer, index, self.feed, self.inbox = open_stores(
                opened,
                home=settings.home,
                namespace=settings.namespace,
                redis_url=settings.redis_url,
                accept_redis_risk=settings.accept_redis_risk,
                chroma_url=settings.chroma_url,
                checkpointer=checkpointer,
                fingerprint=lambda: embedder.fingerprint,
            )
            adapters = Adapters(settings.home, settings.namespace, settings.redis_url, ledger)
            adapters.sweep()
            opened.callback(self.bridge.close)
            self._release = weakref.finalize(self, opened.pop_all().close)
        self.namespace = settings.namespace
        people, local = People(ledger, index, embedder), reader or LocalReader()
        self.services = Services(
            ledger=ledger,
            people=people,
            checkpointer=checkpointer,
            feed=self.feed,
            embedder=embedder,
            adapters=adapters,
            own_foods=FoodTable(settings.foods) if settings.foods else None,
            pooling=settings.pooling,
            use_adapters=settings.use_adapters,
            **_models(settings, embedder, local),
        )
        self._in_flight: dict[tuple[str, int | None], int] = {}
        self.runner = Runner(self.services)
        self.backlog = Backlog(self.services, self.bridge)

    def is_open(self) -> bool:
        return self._release.alive

    def check_open(self) -> None:
        if not self.is_open():
            raise StoreError("This Penchant is closed. Make a new one.")

    def admit(self, user: str) -> None:
        self.check_open()
        checked_text(user, "user id", MAX_ID)

    @asynccontextmanager
    async def user_lock(self, user: str, *, wait: float = WAIT_FOR_WORDS) -> AsyncIterator[None]:
        """Hold the person's lock, after waiting up to `wait` seconds for their unread words."""
        self.admit(user)
        if self._in_flight.get((user, BLOCKED_THREAD.get())):
            raise ConflictError(
                "This call would block the event loop on which another call for the person is "
                "running. Await its async twin instead."
            )
        self.backlog.expire_turns()
        if wait:
            # Damaged words are reported by whatever needs them.
            with suppress(DamageError):
                await self.backlog.settle(user, wait)
        # Only this thread changes the count under its own key.
        here = user, threading.get_ident()
        self._in_flight[here] = self._in_flight.get(here, 0) + 1
        try:
            async with self.services.ledger.lock(user):
                yield
        finally:
            if left := self._in_flight.pop(here) - 1:
                self._in_flight[here] = left

    def close(self) -> None:
        if self._release.alive:
            self.backlog.drain()
        self._release()


class Methods:
    """A group of `Penchant`'s methods."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._bridge, self._user_lock = engine, engine.bridge, engine.user_lock
        self._services, self._runner = engine.services, engine.runner

    def _stamp(self, at: When, event_id: str | None, *owner: str) -> tuple[str, float]:
        """The id and the time of an event."""
        return new_id(event_id, *owner), moment(at, self._services.clock())

    async def _learn(self, user: str, event: Evidence, at: When) -> Learned:
        return await self._runner.learn(user, replace(event, dated=at is not None))


def _models(settings: Settings, embedder: Embedder, local: Reader) -> dict[str, Any]:
    """The model for each role in `Services`."""
    reader, chat, weigher = local, None, None
    if settings.reader:
        chat = Chat(settings.reader, "reader")
        weigher = ModelJudge(chat)
        reader = ModelReader(chat=chat, weigher=weigher, embedder=embedder, stand_in=local)
    reviewing = settings.judge or settings.assistant
    judge = Chat(reviewing, "judge") if reviewing else chat
    reviewer = ModelJudge(judge) if judge else None
    writer = Chat(settings.assistant, "assistant") if settings.assistant else None
    return {
        "reader": reader,
        "local_reader": local,
        "checker": reviewer if settings.judge else weigher,
        "assistant": Assistant(writer) if writer else None,
        "reviewer": reviewer,
        "critic": Critic(chat, judge) if judge else None,
    }
