"""Which known label a new one stands for, as "decaf tea" does for "decaffeinated drink"."""

from collections.abc import Mapping
from itertools import islice

import numpy as np

from penchant.beliefs.parameters import PARAMETERS
from penchant.beliefs.posterior import MOST_FEATURES
from penchant.domain.options import Value
from penchant.domain.vectors import Vector, Vectors

MOST_READ = 4
"""How many new labels the reader is asked about, and how many known ones for each."""

Labels = Mapping[Value, str]
Entailed = Mapping[tuple[Value, Value], float]
"""For (new, known) labels: how far a wish for the known one speaks for the new, from -1 to 1."""


def heirs(
    in_view: Labels, known: dict[Value, str], vectors: Vectors, entailed: Entailed | None = None
) -> list[tuple[Value, Value, float]]:
    """Pair new labels with the latest known ones that are out of view, most alike first."""
    new, old, alike = _unpaired(in_view, known, vectors)
    # Opposites have like vectors, and only the reader tells them apart.
    for (one, other), degree in (entailed or {}).items():
        if one in new and other in old:
            alike[new.index(one), old.index(other)] += PARAMETERS.entailment * degree
    pairs = []
    for _ in range(min(alike.shape)):
        row, column = np.unravel_index(alike.argmax(), alike.shape)
        pairs.append((new[row], old[column], float(alike[row, column])))
        alike[row], alike[:, column] = -np.inf, -np.inf
    return pairs


def in_doubt(
    in_view: Labels, known: dict[Value, str], vectors: Vectors
) -> list[tuple[Value, Value]]:
    """The pairs that `heirs` has to choose among, if it has a choice and they are few."""
    new, old, alike = _unpaired(in_view, known, vectors)
    if alike.size < 2 or len(new) > MOST_READ:
        return []
    nearest = np.argsort(-alike)[:, :MOST_READ].tolist()
    return [(one, old[at]) for one, row in zip(new, nearest, strict=True) for at in row]


def _unpaired(
    in_view: Labels, known: dict[Value, str], vectors: Vectors
) -> tuple[list[Value], list[Value], Vector]:
    new = sorted(value for value in in_view if value not in known)
    old = sorted(v for v in islice(reversed(known), MOST_FEATURES) if v not in in_view)
    if not new or not old:
        return [], [], np.zeros((0, 0), np.float32)
    rows, columns = [vectors[in_view[v]] for v in new], [vectors[known[v]] for v in old]
    return new, old, np.stack(rows) @ np.stack(columns, axis=1)
