"""Embeddings kept so that a person's evidence is not embedded again at each start.

An index holds vectors under opaque ids, never text. The ledger is the truth: whatever is missing
from an index is computed again, so a failure of one is logged and goes no further.
"""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from penchant.domain.vectors import Vector

BATCH = 500

Rows = dict[str, tuple[str, Vector]]
"""By id: the person's key, and the vector."""


class VectorIndex:
    """The index that keeps nothing, which leaves each process with the vectors in its memory."""

    generation = 0
    """It rises when the index may have lost vectors, which must then be put again."""

    async def get(self, person: str, texts: Iterable[str]) -> dict[str, Vector]:
        return {}

    async def put(self, person: str, vectors: Mapping[str, Vector]) -> None:
        pass

    async def delete(self, person: str) -> None:
        pass

    def close(self) -> None:
        pass


def chroma_settings() -> Any:
    """Chroma's own would take a server's address from the host app's environment or `.env`."""
    from chromadb.config import Settings

    return Settings.model_construct(anonymized_telemetry=False)


def rows_of(person: str, vectors: Mapping[str, Vector]) -> Rows:
    return {_id(person, text): (person, vector) for text, vector in vectors.items()}


def fetch(collection: Any, person: str, texts: Iterable[str]) -> dict[str, Vector]:
    by_id = {_id(person, text): text for text in texts}
    ids, found = list(by_id), dict[str, Vector]()
    for start in range(0, len(ids), BATCH):
        page = collection.get(ids=ids[start : start + BATCH], include=["embeddings"])
        vectors = np.asarray(page["embeddings"], np.float32)
        found |= {by_id[one]: vector for one, vector in zip(page["ids"], vectors, strict=True)}
    return found


def upsert(collection: Any, rows: Rows, living: set[str]) -> None:
    kept = [(one, *row) for one, row in rows.items() if row[0] in living]
    for start in range(0, len(kept), BATCH):
        ids, people, vectors = zip(*kept[start : start + BATCH], strict=True)
        collection.upsert(list(ids), list(vectors), [{"person": person} for person in people])


def _id(person: str, text: str) -> str:
    return hashlib.sha256(f"{person}:{text}".encode()).hexdigest()[:32]
