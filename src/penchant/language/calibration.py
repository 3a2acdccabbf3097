"""Bring another embedder's similarities to the scale that the cut-offs were set on.

Some models put all texts close together: to e5-small-v2, unrelated ones are 0.8 alike. Taking
out what all texts have in common undoes that (Mu and Viswanath, "All-but-the-Top", 2018).
"""

from itertools import cycle

import numpy as np

from penchant.domain.vectors import Vector

SUBJECTS = (
    *("opera", "plumbing", "oysters", "tax returns", "snowboarding", "velvet", "Portuguese"),
    *("parrots", "chess", "diesel engines", "lavender", "night shifts", "podcasts", "camping"),
    *("spreadsheets", "whisky", "short hair", "volcanoes", "mortgages", "pottery", "yellow"),
    *("crime novels", "dentists", "ferries", "oak shelves", "boxing", "lentil soup", "Kyoto"),
    *("headphones", "astronomy", "cash", "weddings", "umbrellas", "poetry", "bees", "tall boots"),
    *("elections", "mattresses", "karaoke", "rust", "toddlers", "balconies", "vitamins", "trams"),
    *("passwords", "mangoes", "cathedrals", "deadlines"),
)
FORMS = ("I really like {}.", "Can you help me with {}?", "I never bother with {}", "Find me {}")
PROBES = (*SUBJECTS, *(form.format(one) for form, one in zip(cycle(FORMS), SUBJECTS[::-1])))
"""They are of the forms that get compared, and few of them have anything else in common."""
USUAL_LIKENESS = 0.16
"""Between two probes, on average. It is just over that of all-MiniLM-L6-v2."""
STEPS = 50


def unit(vectors: Vector) -> Vector:
    units: Vector = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return units


def common_part(probes: Vector) -> Vector:
    """What to take from each unit vector, so that the probes are no more alike than usual."""
    centre: Vector = probes.mean(axis=0)
    for share in np.linspace(0, 1, STEPS + 1, dtype=np.float32):
        # The squared length of the mean of unit vectors is their mean likeness.
        if np.square(unit(probes - share * centre).mean(axis=0)).sum() <= USUAL_LIKENESS:
            break
    return np.float32(share) * centre
