"""What a person's choices have taught, saved so that a restart need not replay them all.

A snapshot can always be thrown away. It points at the evidence, is erased with any of it, and is
void once the model, the embedder or the evidence behind it has changed.
"""

import base64
import hashlib
import io
import logging
import pickle
import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from penchant import beliefs
from penchant.beliefs.drift import Upheavals
from penchant.beliefs.features import Scale
from penchant.beliefs.journal import Journal
from penchant.beliefs.learner import Learner
from penchant.beliefs.posterior import Posterior
from penchant.beliefs.situations import Situation, Situations, Track
from penchant.domain.evidence import Evidence, Occasion
from penchant.domain.options import Slot, Value

log = logging.getLogger("penchant")

CLASSES = (Learner, Situations, Situation, Track, Posterior, Upheavals, Scale, Slot, Value)
"""Only these can be loaded, so a snapshot cannot run code."""


def dump(learner: Learner, evidence: Sequence[Evidence], embedder: str) -> str:
    """`evidence` is all that the learner has taken in."""
    file = io.BytesIO()
    _Writer(file, evidence).dump(learner)
    body = base64.b64encode(zlib.compress(file.getbuffer(), 1)).decode()
    return f"{len(evidence)} {_digest(evidence, embedder)} {body}"


def load(snapshot: str, evidence: Sequence[Evidence], embedder: str) -> tuple[Learner, int]:
    """A learner, and how much of `evidence` it has taken in: none, if the snapshot is void."""
    try:
        count, digest, body = snapshot.split(" ")
        if digest == _digest(covered := evidence[: int(count)], embedder):
            file = io.BytesIO(zlib.decompress(base64.b64decode(body)))
            return _Reader(file, covered).load(), len(covered)
    except Exception as error:
        log.warning("A snapshot of beliefs is damaged, and will be made again: %s", error)
    return Learner(), 0


def _digest(evidence: Sequence[Evidence], embedder: str) -> str:
    """Feedback that has been replaced has no occasion, so that changes the digest too."""
    names = "\n".join(f"{one.id} {one.occasion is None}" for one in evidence)
    return hashlib.sha256(_model() + f"{embedder}\n{names}".encode()).hexdigest()


@cache
def _model() -> bytes:
    """It changes with any change to the code that beliefs come from."""
    package = Path(beliefs.__file__).parents[1]
    files = sorted([*package.glob("beliefs/*.py"), *package.glob("domain/*.py")])
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).digest()


class _Writer(pickle.Pickler):
    def __init__(self, file: io.BytesIO, evidence: Sequence[Evidence]) -> None:
        super().__init__(file)
        self._places = {one.id: place for place, one in enumerate(evidence)}
        self._occasions = {id(one.occasion): place for place, one in enumerate(evidence)}

    def reducer_override(self, part: object) -> Any:
        """Each of these is written as a call, which the reader answers from the evidence."""
        if isinstance(part, Evidence):
            return Evidence, (self._places[part.id], part.listed)
        if isinstance(part, Occasion):
            return Occasion, (self._occasions[id(part)],)
        if isinstance(part, np.ndarray):
            return np.ndarray, (part.tobytes(), part.itemsize, part.shape)
        if isinstance(part, np.floating):
            return float, (float(part),)
        return (Journal, ()) if isinstance(part, Journal) else NotImplemented


class _Reader(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, evidence: Sequence[Evidence]) -> None:
        super().__init__(file)

        def as_learned(place: int, listed: tuple[Value, ...]) -> Evidence:
            stored = evidence[place]
            return stored if stored.listed == listed else replace(stored, listed=listed)

        self._makers: dict[str, Any] = {one.__name__: one for one in (*CLASSES, Journal)} | {
            "Evidence": as_learned,
            "Occasion": lambda place: evidence[place].occasion,
            "ndarray": _array,
            "float": float,
        }

    def find_class(self, module: str, name: str) -> Any:
        return self._makers[name]


def _array(data: bytes, size: int, shape: tuple[int, ...]) -> Any:
    return np.frombuffer(data, {4: np.float32, 8: np.float64}[size]).reshape(shape).copy()
