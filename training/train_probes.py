"""Fit the classifiers of style: `python -m training.train_probes`."""

import random

import numpy as np
from safetensors.numpy import save_file

from penchant.domain.vectors import Vector
from penchant.language.probes import LABELS, Probe, activated, features
from training.corpus import WEIGHTS, Corpus, read_lines

STEPS, RATE, MOMENTUM, DECAY = 400, 8.0, 0.95, 1e-5
FOLDS, OTHER_MESSAGES = 5, 500

Row = tuple[str, set[str]]
"""A text and its labels."""


def read_rows(name: str) -> list[Row]:
    pairs = (line.partition("|")[::2] for line in read_lines(f"style/{name}.txt"))
    return [(text.strip(), {labels.strip(), *labels.split()}) for labels, text in pairs]


def examples() -> dict[Probe, list[Row]]:
    """Most messages are no comment on style and no request for code."""
    corpus, rng = Corpus(seed=0), random.Random(0)
    names = ("searching", "no_taste", "tastes", "facts_life", "replies")
    lines = [line for name in names for line in read_lines(f"sentences/{name}.txt")]
    others = [corpus.fill(line).text for line in rng.sample(lines, OTHER_MESSAGES)]
    requests = read_rows("requests")
    return {
        "sentence": read_rows("sentences"),
        "comment": read_rows("comments")
        + [(text, {"none"}) for text in (*others, *(text for text, _ in requests))],
        "request": requests,
    }


def fitted(probe: Probe, inputs: Vector, targets: Vector) -> Vector:
    """Logistic regression, by gradient descent with momentum."""
    weights, velocity = np.zeros((2, inputs.shape[1], targets.shape[1]), np.float32)
    for _ in range(STEPS):
        errors = activated(probe, inputs @ weights) - targets
        velocity = MOMENTUM * velocity + inputs.T @ errors / len(inputs) + DECAY * weights
        weights = weights - RATE * velocity
    return weights


def main() -> None:
    found = {}
    for probe, rows in examples().items():
        inputs = features([text for text, _ in rows])
        targets = np.array([[one in own for one in LABELS[probe]] for _, own in rows], np.float32)
        held = np.arange(len(rows)) % FOLDS == 0
        tried = activated(probe, inputs[held] @ fitted(probe, inputs[~held], targets[~held])) > 0.5
        scores = 2 * (tried * targets[held]).sum(0) / (tried + targets[held]).sum(0)
        print(f"F1 on a fifth of the {probe}s:", *map("{} {:.2f};".format, LABELS[probe], scores))
        found[str(probe)] = fitted(probe, inputs, targets).astype(np.float16)
    save_file(found, WEIGHTS / "probes.safetensors")


if __name__ == "__main__":
    main()
