"""Run the reader's networks: an NLI cross-encoder with a low-rank update and heads for each."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Encoding, Tokenizer

from penchant.language.hub import Session, batches, once
from penchant.language.readers import labels
from penchant.language.readers.tensors import WeightsFile, quantised
from penchant.language.readers.unigram import small_tokenizer

WEIGHTS = Path(__file__).parent / "weights"
WORDS = "deberta.embeddings.word_embeddings.weight"
EXCLUSIVE = ("tags", "clauses", "verdicts")
"""The heads whose chances add up to one."""
LEVELS = 63
"""Weights take seven bits. With eight, processors that lack VNNI overflow."""

Chances = NDArray[np.float32]
Name = Literal["reader", "hints", "topics", "erasures"]


class Output(NamedTuple):
    encoding: Encoding
    chances: dict[str, Chances]
    """By the name of the head."""


@once
def tokenizer() -> Tokenizer:
    """Both base models have the same one."""
    return small_tokenizer(*labels.SMALL, labels.MAX_TOKENS)


class Network:
    def __init__(self, name: str) -> None:
        self.tokenizer, base = tokenizer(), WeightsFile(*labels.BASES[name])
        self._words = base.table(WORDS)
        updates = load_file(WEIGHTS / f"{name}.safetensors")
        weights: dict[str, NDArray[Any]] = {}
        for layer in {key.rpartition(".")[0] for key in updates}:
            # In single precision, the result would depend on the number of threads.
            update = updates[f"{layer}.down"].astype(np.float64) @ updates[f"{layer}.up"]
            matrix = base.tensor(f"{layer}.weight").T + update.astype(np.float32)
            weights[layer], weights[f"{layer}.scale"] = quantised(matrix, LEVELS)
        self._session = Session(WEIGHTS / f"{name}.onnx", weights)

    def run(self, inputs: Sequence[tuple[str, str | None]]) -> list[Output]:
        """One output for each text, or pair of texts."""
        encodings = [self.tokenizer.encode(*texts) for texts in inputs]
        outputs = {}
        for batch, ids in batches(encodings):
            unique, inverse = np.unique(ids, return_inverse=True)
            rows = self._words(unique.tolist())
            feed = {"embedded": rows[inverse], "mask": (ids != 0).astype(np.float32)}
            heads = {
                name: _softmax(logits) if name in EXCLUSIVE else _sigmoid(logits)
                for name, logits in self._session.run(feed).items()
            }
            for row, index in enumerate(batch):
                own = {name: chances[row] for name, chances in heads.items()}
                outputs[index] = Output(encodings[index], own)
        return [outputs[index] for index in range(len(inputs))]


@once
def network(name: Name) -> Network:
    """The one copy in this process."""
    return Network(name)


def _sigmoid(logits: Chances) -> Chances:
    return (0.5 + 0.5 * np.tanh(logits / 2)).astype(np.float32)


def _softmax(logits: Chances) -> Chances:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    chances: Chances = powers / powers.sum(axis=-1, keepdims=True)
    return chances
