"""One request from start to finish: what callers see, and what the ledger keeps."""

from dataclasses import dataclass
from typing import Literal

from penchant.beliefs.evidence import Occasion
from penchant.beliefs.options import Option, Scalar, Value

Status = Literal["asking", "done", "blocked"]


@dataclass(frozen=True, kw_only=True)
class Question:
    """A question about one attribute or, if `attribute` is None, about which option."""

    id: str
    text: str
    attribute: str | None
    choices: tuple[Scalar, ...]


@dataclass(frozen=True, kw_only=True)
class Turn:
    id: str
    request: str
    status: Status
    question: Question | None = None
    choice: Option | None = None
    confidence: float = 0.0
    """The chance that the person would have chosen no other."""
    because: tuple[str, ...] = ()
    """The evidence for the choice, in the person's own words, latest first."""
    unchecked: tuple[str, ...] = ()
    """Hard limits that bear on the choice and could not be settled."""


@dataclass(frozen=True, kw_only=True)
class Asked:
    """A question, with what is needed to understand its answer."""

    question: Question
    listed: tuple[Value, ...] = ()
    option_ids: tuple[str, ...] = ()
    confirms: str | None = None


@dataclass(frozen=True, kw_only=True)
class TurnRecord:
    """A turn as stored. It points to evidence by id, so forgotten words leave no copy here."""

    id: str
    at: float
    occasion: Occasion
    status: Status
    conversation: str | None = None
    asked: tuple[Asked, ...] = ()
    choice: str | None = None
    confidence: float = 0.0
    because: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()
