"""Run the reader's networks: an NLI cross-encoder with a low-rank update and heads for each."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file
from tokenizers import Encoding, Tokenizer

from penchant.language.hub import Session, batches, load_tokenizer, model_file, once
from penchant.language.readers import labels

WEIGHTS = Path(__file__).parent / "weights"
WORDS = "deberta.embeddings.word_embeddings.weight"
EXCLUSIVE = ("tags", "clauses", "verdicts")
"""The heads whose chances add up to one."""
LEVELS = 63
"""Weights take seven bits. With eight, processors that lack VNNI overflow."""

Chances = NDArray[np.float32]


class Output(NamedTuple):
    encoding: Encoding
    chances: dict[str, Chances]
    """By the name of the head."""


@once
def tokenizer() -> Tokenizer:
    """Both base models have the same one."""
    loaded = load_tokenizer(*labels.SMALL, labels.MAX_TOKENS)
    # A person's "[SEP]" is text like any other.
    loaded.encode_special_tokens = True
    return loaded


class Network:
    def __init__(self, name: str) -> None:
        self.tokenizer, base = tokenizer(), model_file(*labels.BASES[name], "model.safetensors")
        # Most of the model is this table; reading rows on demand keeps it out of memory.
        table: Any = safe_open(base, "numpy")
        self._words = table.get_slice(WORDS)
        updates = load_file(WEIGHTS / f"{name}.safetensors")
        weights = {}
        for layer in {key.rpartition(".")[0] for key in updates}:
            # In single precision, the result would depend on the number of threads.
            update = updates[f"{layer}.down"].astype(np.float64) @ updates[f"{layer}.up"]
            # What is read of the file stays in memory for as long as it is open.
            with safe_open(base, "numpy") as file:
                matrix = file.get_tensor(f"{layer}.weight").T + update.astype(np.float32)
            weights[f"{layer}.scale"] = scale = np.abs(matrix).max(axis=0) / np.float32(LEVELS)
            weights[layer] = np.rint(matrix / scale).astype(np.int8, order="C")
        self._session = Session(WEIGHTS / f"{name}.onnx", weights)

    def run(self, inputs: Sequence[tuple[str, str | None]]) -> list[Output]:
        """One output for each text, or pair of texts."""
        encodings = [self.tokenizer.encode(*texts) for texts in inputs]
        outputs = {}
        for batch, ids in batches(encodings):
            unique, inverse = np.unique(ids, return_inverse=True)
            rows = np.concatenate([self._words[token : token + 1] for token in unique.tolist()])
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
def network(name: Literal["reader", "hints", "topics"]) -> Network:
    """The one copy in this process."""
    return Network(name)


def _sigmoid(logits: Chances) -> Chances:
    return (0.5 + 0.5 * np.tanh(logits / 2)).astype(np.float32)


def _softmax(logits: Chances) -> Chances:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    chances: Chances = powers / powers.sum(axis=-1, keepdims=True)
    return chances
