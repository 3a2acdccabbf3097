"""Each person's memory and vectors, cached in this process and checked against the ledger."""

import threading
import time
from collections import ChainMap
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from anyio import to_thread
from cachetools import LRUCache

from penchant.beliefs.learner import Learner
from penchant.beliefs.memory import Memory, Resume
from penchant.beliefs.relevance import RecallIndex
from penchant.beliefs.situations import labels
from penchant.domain.evidence import Evidence, Occasion, Unread
from penchant.domain.vectors import Vector, Vectors
from penchant.errors import StoreError
from penchant.language.embedder import Embedder
from penchant.language.memory_prompt import Lines
from penchant.stores import snapshots
from penchant.stores.ledger import Ledger
from penchant.stores.vectors.index import VectorIndex

CACHED_KILOBYTES = 60_000
UNSTORED_BRIEFS = 500
SNAPSHOT, SNAPSHOT_EVERY = "(beliefs)", 200
"""A snapshot is kept under this id among the briefs, after so many new pieces of evidence."""


@dataclass(kw_only=True)
class RecallCache:
    """A person's preferences at one version of the ledger, ready to be recalled."""

    version: int
    ends: float
    index: RecallIndex | None = None
    lines: Lines = field(default_factory=dict)
    used: bool = False

    def holds(self, version: int, now: float) -> bool:
        return version == self.version and now < self.ends


class Person:
    """It is no dataclass, or a tracer would copy all of it into every run."""

    def __init__(self, user: str) -> None:
        self.user, self.version, self.memory = user, 0, Memory()
        self.key: str | None = None
        self.vectors: dict[str, Vector] = {}
        self.indexed = 0
        """The generation of the index that has these vectors."""
        self.snapshot_covers = 0
        self.unread: list[Unread] = []
        self.recall_cache: RecallCache | None = None
        self.briefs: LRUCache[str, str] = LRUCache(UNSTORED_BRIEFS)
        """Those of conversations that are not to be stored. Any `forget` drops the person."""

    def lacks(self, texts: Iterable[str]) -> set[str]:
        """Those of the texts that have no vector yet."""
        return {text for text in texts if text not in self.vectors}

    def quotes(self, ids: Iterable[str]) -> tuple[str, ...]:
        """The words or acts behind these ids, less any that have been forgotten."""
        held = ChainMap(self.memory.evidence, {one.event.id: one.event for one in self.unread})
        return tuple(dict.fromkeys(held[one].quote for one in ids if one in held))


def texts_of(occasion: Occasion | None, evidence: Evidence | None = None) -> Iterator[str]:
    """The texts that beliefs compare by meaning."""
    if occasion:
        yield occasion.wording
        yield from labels(occasion).values()
        if evidence and evidence.standards:
            yield occasion.request
    for claim in evidence.claims if evidence else ():
        if claim.lasting:
            yield from filter(
                None, (claim.subject, claim.when, None if claim.value else claim.sentence)
            )


class People:
    def __init__(self, ledger: Ledger, index: VectorIndex, embedder: Embedder) -> None:
        self._ledger, self._index, self._embedder = ledger, index, embedder
        self._cache: LRUCache[str, Person] = LRUCache(CACHED_KILOBYTES, getsizeof=_size)
        self._mutex = threading.Lock()

    async def load(self, user: str) -> Person:
        with self._mutex:
            # Taken out, so that a load which fails half way leaves nothing behind.
            person = self._cache.pop(user, None) or Person(user)
        key, version, evidence, unread, whole = await self._ledger.changes(
            user, person.key, person.version
        )
        if whole and person.key is not None:
            person = Person(user)
        person.key = key
        if key and evidence:
            texts = {text for one in evidence for text in texts_of(one.occasion, one)}
            if whole and not person.memory.evidence:
                person.vectors = await self._index.get(key, texts)
                person.indexed = self._index.generation
            await self._embed(person, key, texts)
            if any(one.id not in person.memory.evidence for one in evidence):
                resume = await self._snapshot(person) if len(evidence) >= SNAPSHOT_EVERY else None
                await to_thread.run_sync(person.memory.extend, evidence, person.vectors, resume)
            if len(person.memory.evidence) >= person.snapshot_covers + SNAPSHOT_EVERY:
                await self._save_snapshot(person)
        person.memory.expire(time.time())
        if key and person.indexed != (generation := self._index.generation):
            await self._index.put(key, person.vectors)
            person.indexed = generation
        person.version, person.unread = version, unread
        with self._mutex:
            self._cache[user] = person
        return person

    def cached(self, user: str) -> Person | None:
        """Without their lock, only `recall_cache` is safe to read, while its version holds."""
        with self._mutex:
            return self._cache.get(user)

    async def vectors(self, person: Person, texts: Iterable[str]) -> Vectors:
        """The person's vectors together with those of `texts`, which are not kept."""
        fresh = await self._embedder.embed(person.lacks(texts))
        return ChainMap(person.vectors, fresh) if fresh else person.vectors

    def uncache(self, user: str) -> None:
        with self._mutex:
            self._cache.pop(user, None)

    async def drop(self, user: str, key: str | None) -> None:
        self.uncache(user)
        if key:
            await self._index.delete(key)

    async def _snapshot(self, person: Person) -> Resume | None:
        saved = (await self._ledger.briefs(person.user, [SNAPSHOT])).get(SNAPSHOT, "")

        def resume(evidence: list[Evidence]) -> tuple[Learner, int]:
            learner, count = snapshots.load(saved, evidence, self._embedder.fingerprint)
            person.snapshot_covers = count
            return learner, count

        return resume if saved else None

    async def _save_snapshot(self, person: Person) -> None:
        memory = person.memory
        person.snapshot_covers = len(memory.evidence)
        saved = await to_thread.run_sync(
            lambda: snapshots.dump(memory.learner, memory.standing(), self._embedder.fingerprint)
        )
        # A full store must not stop a call that only reads.
        with suppress(StoreError):
            await self._ledger.save_briefs(person.user, {SNAPSHOT: saved}, None)

    async def _embed(self, person: Person, key: str, texts: Iterable[str]) -> None:
        if missing := await self._embedder.embed(person.lacks(texts)):
            person.vectors |= missing
            await self._index.put(key, missing)


def _size(person: Person) -> int:
    """In kilobytes, roughly. One person with a long past does not push out all the others."""
    memory = person.memory
    return min(
        30 + 10 * len(memory.evidence) + 10 * len(memory.learner.situations), CACHED_KILOBYTES // 2
    )
