"""Run the reader's networks: the NLI cross-encoder with a low-rank update and heads for each."""

import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file
from tokenizers import Encoding, Tokenizer

from penchant.language.hub import model_file, open_session, padded
from penchant.language.readers import labels

WEIGHTS = Path(__file__).parent / "weights"
BATCH = 16

Chances = NDArray[np.float32]


class Output(NamedTuple):
    encoding: Encoding
    tags: Chances
    starts: Chances
    flags: Chances
    verdicts: Chances


@cache
def _base() -> tuple[Tokenizer, Any]:
    """The tokenizer and the base model's weights, which the networks share."""

    def download(file: str) -> Path:
        return model_file(labels.BASE_MODEL, labels.BASE_REVISION, file)

    tokenizer = Tokenizer.from_file(str(download("tokenizer.json")))
    tokenizer.no_padding()
    tokenizer.enable_truncation(labels.MAX_TOKENS)
    # A person's "[SEP]" is text like any other.
    tokenizer.encode_special_tokens = True
    return tokenizer, safe_open(download("model.safetensors"), "numpy")


class Network:
    def __init__(self, name: str) -> None:
        self.tokenizer, base = _base()
        # Two thirds of the model is this table; reading rows on demand keeps it out of memory.
        self._words = base.get_slice("deberta.embeddings.word_embeddings.weight")
        updates = load_file(WEIGHTS / f"{name}.safetensors")
        layers = sorted({key.rpartition(".")[0] for key in updates})
        factors = [(updates[f"{one}.down"], updates[f"{one}.up"]) for one in layers]
        # One block goes back to the system once the session has copied it. Many small ones do not.
        sizes = [len(down) * up.shape[1] for down, up in factors]
        block = np.split(np.empty(sum(sizes), np.float32), np.cumsum(sizes)[:-1])
        weights = {}
        for layer, (down, up), room in zip(layers, factors, block, strict=True):
            update, own = down.astype(np.float32) @ up, base.get_tensor(f"{layer}.weight").T
            weights[layer] = np.add(own, update, out=room.reshape(update.shape))
        self._session = open_session(WEIGHTS / f"{name}.onnx", weights)

    def run(self, inputs: Sequence[tuple[str, str | None]]) -> list[Output]:
        """One output for each text, or pair of texts."""
        encodings = [self.tokenizer.encode(*texts) for texts in inputs]
        order = sorted(range(len(inputs)), key=lambda index: len(encodings[index]))
        outputs = {}
        for start in range(0, len(order), BATCH):
            batch = order[start : start + BATCH]
            ids = padded([encodings[index] for index in batch])
            unique, inverse = np.unique(ids, return_inverse=True)
            rows = np.concatenate([self._words[token : token + 1] for token in unique.tolist()])
            feed = {"embedded": rows[inverse], "mask": (ids != 0).astype(np.float32)}
            tags, starts, flags, verdicts = self._session.run(None, feed)
            chances = _softmax(tags), _sigmoid(starts), _sigmoid(flags), _softmax(verdicts)
            for index, *row in zip(batch, *chances, strict=True):
                outputs[index] = Output(encodings[index], *row)
        return [outputs[index] for index in range(len(inputs))]


_loading = threading.Lock()
_load = cache(Network)


def network(name: Literal["reader", "hints"]) -> Network:
    """The one copy in this process."""
    with _loading:
        return _load(name)


def _sigmoid(logits: Chances) -> Chances:
    return (0.5 + 0.5 * np.tanh(logits / 2)).astype(np.float32)


def _softmax(logits: Chances) -> Chances:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    chances: Chances = powers / powers.sum(axis=-1, keepdims=True)
    return chances
