"""Small linear classifiers of style, over the local embedding of a sentence and its words."""

import re
import zlib
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Literal

import numpy as np
from safetensors.numpy import load_file

from penchant.domain.vectors import Vector
from penchant.language.embedder import in_eight_bits

WEIGHTS = Path(__file__).parent / "readers" / "weights" / "probes.safetensors"
BUCKETS, STEM, LONGEST = 4096, 5, 400
TOKEN = re.compile(r"\w+(?:'\w+)?|[^\w\s]")

Probe = Literal["sentence", "comment", "request"]
LABELS: dict[Probe, tuple[str, ...]] = {
    "sentence": (
        *("formal", "casual", "apology", "smalltalk", "thanks"),
        *("request", "hedge", "warm", "gushing", "jargon"),
    ),
    "comment": (
        *("none", "other style", "shorter", "longer", "less formal", "more formal"),
        *("less apology", "more apology", "less smalltalk", "more smalltalk"),
        *("less thanks", "more thanks", "more request first", "less hedge", "more hedge"),
        *("more warm", "less gushing", "less jargon"),
    ),
    "request": ("other", "code"),
}
"""A sentence can have any of its labels. A comment or a request has just one."""


def chances(probe: Probe, texts: Sequence[str]) -> list[dict[str, float]]:
    if not texts:
        return []
    shares = activated(probe, features(texts) @ _weights()[probe])
    return [dict(zip(LABELS[probe], row, strict=True)) for row in shares.tolist()]


def activated(probe: Probe, logits: Vector) -> Vector:
    odds = np.exp(logits)
    shares: Vector = odds / (1 + odds if probe == "sentence" else odds.sum(1, keepdims=True))
    return shares


def features(texts: Sequence[str]) -> Vector:
    """An embedding blurs "more" and "less", so words and their pairs are hashed in beside it."""
    texts = [text[:LONGEST].replace("\N{RIGHT SINGLE QUOTATION MARK}", "'") for text in texts]
    words = np.zeros((len(texts), BUCKETS), np.float32)
    for row, text in zip(words, texts, strict=True):
        tokens = ["^", *(token[:STEM] for token in TOKEN.findall(text.lower()))]
        grams = [*tokens, *map(" ".join, pairwise(tokens))]
        row[[zlib.crc32(gram.encode()) % BUCKETS for gram in grams]] = len(grams) ** -0.5
    return np.hstack([in_eight_bits(texts), words, np.ones((len(texts), 1), np.float32)])


@cache
def _weights() -> dict[str, Vector]:
    return {name: one.astype(np.float32) for name, one in load_file(WEIGHTS).items()}
