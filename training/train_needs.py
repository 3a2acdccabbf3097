"""Fit the map from a fact to the requests that need it: `python -m training.train_needs`."""

import numpy as np
from safetensors.numpy import save_file

from penchant.domain.vectors import Vector
from penchant.language.embedder import Embedder
from training.corpus import WEIGHTS, read_lines

RIDGE, OWN_SHARE = 3.0, 0.5
"""The map is drawn towards this multiple of the identity, so that like words still count."""


def read_pairs() -> list[tuple[str, list[str]]]:
    rows = (line.split("|") for line in read_lines("topics/needs*.txt"))
    return [(said.strip(), [one.strip() for one in later.split(";")]) for said, later in rows]


def fitted(sentences: Vector, requests: Vector) -> Vector:
    """Ridge regression on what sets a sentence's requests apart from requests in general."""
    identity = np.eye(sentences.shape[1])
    targets = requests - requests.mean(axis=0)
    targets /= np.linalg.norm(targets, axis=1, keepdims=True)
    right = sentences.T @ targets + RIDGE * OWN_SHARE * identity
    return np.linalg.solve(sentences.T @ sentences + RIDGE * identity, right).astype(np.float32)


def main() -> None:
    pairs, embedder = read_pairs(), Embedder()
    sentences = embedder.compute([said for said, _ in pairs])
    requests = np.stack([embedder.compute(later).mean(axis=0) for _, later in pairs])
    save_file(
        {"map": fitted(sentences, requests).astype(np.float16)}, WEIGHTS / "needs.safetensors"
    )


if __name__ == "__main__":
    main()
