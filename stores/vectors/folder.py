"""The vector index in a Chroma folder. A damaged one is simply thrown away."""

import json
import logging
import shutil
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from penchant.domain.vectors import Vector
from penchant.forks import never_finalise, tell_of_forks
from penchant.stores.database import threaded
from penchant.stores.sqlite.ledger import SqliteLedger
from penchant.stores.vectors.index import (
    BATCH,
    Rows,
    VectorIndex,
    chroma_settings,
    fetch,
    rows_of,
    upsert,
)

log = logging.getLogger("penchant")


class FolderIndex(VectorIndex):
    """Two processes would corrupt one folder, so only the holder of its lock uses it."""

    def __init__(self, home: Path, ledger: SqliteLedger, fingerprint: Callable[[], str]) -> None:
        self._folder, self._ledger, self._fingerprint = home / "vectors", ledger, fingerprint
        self._owner = FileLock(home / "locks" / "vectors", thread_local=False)
        self._mutex = threading.Lock()
        self._client: Any = None
        self._collection: Any = None
        self._touched = False
        self._pending: Rows = {}
        self._forked = False
        tell_of_forks(self)

    def after_fork(self) -> None:
        """Chroma's threads stay with the parent, so a child keeps its vectors in memory."""
        never_finalise(self._client)
        self._forked, self._mutex = True, threading.Lock()

    @threaded
    def get(self, person: str, texts: Iterable[str]) -> dict[str, Vector]:
        with self._usable() as usable:
            if usable and self._folder.exists():
                return fetch(self._open(), person, texts)
        return {}

    @threaded
    def put(self, person: str, vectors: Mapping[str, Vector]) -> None:
        """Writes go in batches, as one costs as much as a whole turn."""
        with self._usable() as usable:
            if usable:
                self._pending |= rows_of(person, vectors)
                if len(self._pending) >= BATCH:
                    self._flush()

    @threaded
    def delete(self, person: str) -> None:
        with self._usable() as usable:
            self._pending = {one: row for one, row in self._pending.items() if row[0] != person}
            if usable and self._folder.exists():
                self._open().delete(where={"person": person})

    def close(self) -> None:
        if self._forked:
            return
        with self._usable() as usable:
            # Chroma cannot start once the interpreter is shutting down.
            if usable and threading.main_thread().is_alive():
                if (
                    self._folder.exists()
                    and self._stamp().get("erasures") != self._ledger.erasures()
                ):
                    self._take_survivors()
                self._flush()
            self._touched = self._client is not None
            self._disconnect()
        self._owner.release(force=True)

    @contextmanager
    def _usable(self) -> Iterator[bool]:
        with self._mutex:
            if not self._forked and not self._owner.is_locked:
                with suppress(Timeout):
                    self._owner.acquire(blocking=False)
            if self._forked or not self._owner.is_locked:
                yield False
                return
            try:
                yield True
            except Exception as error:
                log.warning("The vector index failed and will be rebuilt: %s", error)
                self._discard()
            self._blank_spare_bytes()

    def _blank_spare_bytes(self) -> None:
        """Chroma fills unused parts of its files from raw memory, where anyone's words may lie."""
        if not self._touched:
            return
        self._touched = False
        # Lengths serve only cosine distance, and the vectors' file is unused until it is synced.
        for lengths in self._folder.glob("*/*/length.bin"):
            synced = lengths.with_name("index_metadata.pickle").exists()
            for path in [lengths] if synced else [lengths, lengths.with_name("data_level0.bin")]:
                with path.open("r+b") as file:
                    file.write(bytes(path.stat().st_size))

    def _open(self) -> Any:
        self._touched = True
        if self._collection is None:
            import chromadb

            if self._stamp().get("model") != self._fingerprint():
                self._discard()
                self._folder.mkdir()
                # Chroma remembers a path that once failed, so each index gets a new one.
                stamp = {
                    "model": self._fingerprint(),
                    "erasures": self._ledger.erasures(),
                    "path": uuid.uuid4().hex,
                }
                (self._folder / "stamp.json").write_text(json.dumps(stamp))
            path = self._folder / self._stamp()["path"]
            self._client = chromadb.PersistentClient(path, chroma_settings())
            self._collection = self._client.get_or_create_collection(
                "preferences", embedding_function=None
            )
        return self._collection

    def _stamp(self) -> dict[str, Any]:
        stamp = self._folder / "stamp.json"
        return dict(json.loads(stamp.read_bytes())) if stamp.exists() else {}

    def _flush(self) -> None:
        if not self._pending:
            return
        # Opened first: an erasure after this point shows in the stamp, one before it in `living`.
        collection, rows, self._pending = self._open(), self._pending, {}
        upsert(collection, rows, self._ledger.living({person for person, _ in rows.values()}))

    def _take_survivors(self) -> None:
        """Chroma keeps deleted vectors in its files; only a new folder is free of them."""
        collection = self._open()
        for start in range(0, collection.count(), BATCH):
            page = collection.get(include=["embeddings", "metadatas"], offset=start, limit=BATCH)
            for one, about, vector in zip(
                page["ids"], page["metadatas"], page["embeddings"], strict=True
            ):
                self._pending[one] = about["person"], vector
        self._discard()

    def _discard(self) -> None:
        self._disconnect()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _disconnect(self) -> None:
        if self._client is not None:
            self._client.close()
        self._client = self._collection = None
