"""The stores and models that the nodes use."""

import time
from dataclasses import dataclass, replace
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver

from penchant.domain.evidence import Stance
from penchant.domain.turns import TurnRecord
from penchant.language.assistant import Assistant
from penchant.language.chat import Chat
from penchant.language.embedder import Embedder
from penchant.language.model_judge import ModelJudge
from penchant.language.readers.base import Judge, Reader
from penchant.language.readers.model import ModelReader
from penchant.limits.table import FoodTable, built_in
from penchant.pipeline import events
from penchant.rubrics.critic import Critic
from penchant.rubrics.tuning.loading import adapted_model, unload_adapters
from penchant.stores import encoding
from penchant.stores.adapters import Adapters
from penchant.stores.feed import Feed
from penchant.stores.ledger import Ledger
from penchant.stores.people import People, Person


@dataclass(frozen=True, kw_only=True)
class Services:
    ledger: Ledger
    people: People
    checkpointer: BaseCheckpointSaver[Any]
    feed: Feed
    embedder: Embedder
    reader: Reader
    checker: Judge | None = None
    """A chat model that weighs options against hard limits, where the table cannot."""
    local_reader: Reader
    assistant: Assistant | None = None
    reviewer: ModelJudge | None = None
    """Checks what was written against hard limits."""
    critic: Critic | None = None
    adapters: Adapters
    use_adapters: bool = False
    own_foods: FoodTable | None = None
    pooling: bool = False
    """Whether people's tastes count towards a prior for others."""

    @property
    def foods(self) -> FoodTable:
        return self.own_foods or built_in()

    def clock(self) -> float:
        return time.time()

    async def save_turn(self, user: str, turn: TurnRecord, thread: str | None = None) -> None:
        await self.ledger.save_turn(user, turn, thread, events.of_turn(user, turn, self.clock()))

    async def drop_threads(self, threads: list[str]) -> None:
        for thread in threads:
            await self.checkpointer.adelete_thread(thread)
            await self.ledger.drop_thread(thread)

    @property
    def reads_with_model(self) -> bool:
        return isinstance(self.reader, ModelReader)

    def reader_for(self, user: str, person: Person, *, patient: bool = True) -> Reader:
        """Unless `patient`, a text that the chat model has not read yet is read locally."""
        if not isinstance(self.reader, ModelReader):
            return self.reader
        books = person.memory.statements
        claims = (said[-1].claim for book in (books.tastes, books.limits) for said in book.values())
        named = (c.subject for c in claims if not c.stance.bound and c.stance is not Stance.STATED)
        subjects = {subject: person.vectors[subject] for subject in named}
        return replace(self.reader, user=user, subjects=subjects, patient=patient)

    async def writer_for(self, person: Person) -> Assistant | None:
        may_adapt = self.use_adapters or not self.assistant
        if may_adapt and (folder := await self.adapters.of(person.key)):
            return Assistant(Chat(adapted_model(folder), "adapted"))
        return self.assistant

    def without_chat_models(self) -> "Services":
        return replace(self, reader=self.local_reader, checker=None, critic=None)

    def clear(self) -> None:
        """Drop all cached text."""
        for cache in (self.reader, self.checker, self.local_reader, self.embedder, self.critic):
            if cache:
                cache.clear()
        self.foods.mentions.cache_clear()
        encoding.clear_cache()
        unload_adapters()
