"""The outputs of the reader's network, in order. Training and inference share them."""

from typing import NamedTuple

STANCES = (
    *("love", "like", "fine", "less", "dislike"),
    *("limit", "never", "need", "lift", "max", "min"),
)
"""Span tags that hold a lasting preference."""
OF_THE_BODY = ("limit", "need")
"""Those that are not a matter of choice, and must not be lost."""

TAGS = ("outside", *STANCES, "want", "skip", "when", "until", "who")
CLAUSES = ("none", "fact", "instruction", "retraction", "forget", "quoted")
MARKS = ("span", "clause", "other")
"""A token starts a span; it starts a clause; its span is about someone else."""
FLAGS = ("taste", "request", "yes", "no", "any", "none", "once", "change", "foreign")
VERDICTS = ("none", "love", "like", "fine", "dislike", "maybe")
STAND_INS = ("alpha", "beta", "gamma", "delta")
"""Words that take the place of long names in view."""


class Base(NamedTuple):
    """A pretrained model on huggingface.co."""

    repository: str
    revision: str


SMALL = Base("cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24")
LARGE = Base("cross-encoder/nli-deberta-v3-base", "6c749ce3425cd33b46d187e45b92bbf96ee12ec7")
BASES = {"reader": SMALL, "topics": SMALL, "erasures": SMALL, "hints": LARGE}
"""The base model of each network. Hints need knowledge of the world that the small one lacks."""
MAX_TOKENS = 256


def hypothesis(option: str) -> str:
    """The second text of a pair, phrased so that the base model's entailment carries over."""
    return f"I would like: {option}"


def replacement(later: str) -> str:
    """The second text of a pair whose first is something that was remembered earlier."""
    return f"Later: {later}"


def hint_hypothesis(kind: str, attribute: str, value: str) -> str:
    return f"For {' '.join(filter(None, (kind, attribute)))} I would like: {value}"


HINT_SCORE = tuple({"like": 1.0, "none": -0.5, "dislike": -0.5}.get(one, 0.0) for one in VERDICTS)
"""The weights on the hint network's log verdicts that give a value's log likelihood ratio."""
