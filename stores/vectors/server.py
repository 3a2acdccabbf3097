"""The vector index on a Chroma server. No call waits long for it, or fails with it."""

import hashlib
import logging
import threading
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from anyio import fail_after, to_thread

from penchant.domain.vectors import Vector
from penchant.errors import StoreError
from penchant.forks import tell_of_forks
from penchant.stores.database import threaded
from penchant.stores.ledger import Ledger
from penchant.stores.vectors.index import Rows, VectorIndex, chroma_settings, fetch, rows_of, upsert

PATIENCE = 3.0
ROUND_SECONDS = 1.0
MOST_PENDING = 20_000

log = logging.getLogger("penchant")


class ServerIndex(VectorIndex):
    """A thread of its own connects, writes in batches, and finishes any erasure that failed."""

    def __init__(
        self, url: str, namespace: str, ledger: Ledger, fingerprint: Callable[[], str]
    ) -> None:
        self._url, self._ledger, self._fingerprint = url, ledger, fingerprint
        self._family = f"penchant-{_digest(namespace)}-"
        self._closing = threading.Event()
        self.after_fork()
        tell_of_forks(self)

    def after_fork(self) -> None:
        self._client: Any = None
        self._collection: Any = None
        self._pending: Rows = {}
        self._mutex, self._tried = threading.Lock(), threading.Event()
        if not self._closing.is_set():
            self._closing = threading.Event()
            self._keeper = threading.Thread(target=self._keep, name="penchant-chroma", daemon=True)
            self._keeper.start()

    async def get(self, person: str, texts: Iterable[str]) -> dict[str, Vector]:
        found: dict[str, Vector] | None = await self._briefly(
            lambda: fetch(self._collection, person, texts)
        )
        return found or {}

    async def put(self, person: str, vectors: Mapping[str, Vector]) -> None:
        with self._mutex:
            if len(self._pending) < MOST_PENDING:
                self._pending |= rows_of(person, vectors)

    async def delete(self, person: str) -> None:
        try:
            await threaded(self._ledger.orphans)(add=[person])
        except StoreError:
            # A full store cannot take the note, so the vectors have to go now.
            if await self._briefly(partial(self._sweep, person)) is None:
                raise
        if await self._briefly(self._sweep) is None:
            log.warning("Chroma is not answering; the erased vectors will leave it when it does.")

    def close(self) -> None:
        self._closing.set()
        self._keeper.join(2 * PATIENCE)

    async def _briefly(self, work: Callable[[], Any]) -> Any:
        def attempt() -> Any:
            self._tried.wait(PATIENCE)
            return work() if self._collection is not None else None

        if self._tried.is_set() and self._collection is None:
            return None
        try:
            with fail_after(PATIENCE):
                return await to_thread.run_sync(attempt, abandon_on_cancel=True)
        except Exception as error:
            self._lost(error)
            return None

    def _keep(self) -> None:
        while True:
            last_round = self._closing.is_set()
            try:
                self._connect()
                self._tried.set()
                self._flush()
                self._sweep()
            except Exception as error:
                self._lost(error)
            if last_round:
                return
            self._closing.wait(ROUND_SECONDS)

    def _connect(self) -> None:
        import chromadb

        self._client = self._client or chromadb.HttpClient(self._url, settings=chroma_settings())
        name = self._family + _digest(self._fingerprint())
        found = self._client.get_or_create_collection(name, embedding_function=None)
        if self._tried.is_set() and getattr(self._collection, "id", None) != found.id:
            self.generation += 1
        self._collection = found

    def _flush(self) -> None:
        with self._mutex:
            rows, self._pending = self._pending, {}
        if living := self._ledger.living({person for person, _ in rows.values()}):
            try:
                upsert(self._collection, rows, living)
            finally:
                # Someone may have been forgotten while their vectors were on the way.
                self._ledger.orphans(add=living - self._ledger.living(living))

    def _sweep(self, *also: str) -> bool:
        if orphans := self._ledger.orphans() | {*also}:
            # Each embedding model that was ever used has a collection.
            for collection in self._client.list_collections():
                if collection.name.startswith(self._family):
                    collection.delete(where={"person": {"$in": list(orphans)}})
            self._ledger.orphans(remove=orphans)
        return True

    def _lost(self, error: Exception) -> None:
        if self._collection is not None or not self._tried.is_set():
            log.warning("Chroma is not answering, so vectors are computed afresh: %r", error)
        self._collection = None
        self._tried.set()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
