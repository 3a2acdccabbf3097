"""One request from start to finish: what callers see, and what the ledger keeps."""

from dataclasses import asdict, dataclass, replace
from typing import Literal

from penchant.domain.constraints import Constraints
from penchant.domain.evidence import Occasion
from penchant.domain.options import Option, Scalar, Value

Status = Literal["asking", "done", "blocked"]
REPLIES = "(replies with options)"
"""The conversation under which the middleware keeps the replies that offered something."""


@dataclass(frozen=True, kw_only=True)
class Question:
    """A question about one attribute or, if `attribute` is None, about which option."""

    id: str
    text: str
    attribute: str | None
    choices: tuple[Scalar, ...]

    def as_json(self) -> dict[str, object]:
        return asdict(self) | {"choices": list(self.choices)}


@dataclass(frozen=True, kw_only=True)
class Mark:
    """How a text did on one criterion. The rest is None where no model was there to mark it."""

    criterion: str
    score: float | None = None
    passed: bool | None = None


@dataclass(frozen=True, kw_only=True)
class Verdict:
    score: float
    """The mean of the marks, from 0 to 1. A doubtful criterion counts for less."""
    marks: tuple[Mark, ...]

    @property
    def failed(self) -> list[str]:
        return [mark.criterion for mark in self.marks if mark.passed is False]

    @property
    def passed(self) -> bool:
        return not self.failed


@dataclass(frozen=True, kw_only=True)
class Withheld:
    """An option that fitted the request better than the choice, and that a hard limit removed."""

    option: str
    """Its label."""
    limit: str
    """The limit, in the person's words. A stored turn has the id of its evidence."""
    reason: str


@dataclass(frozen=True, kw_only=True)
class Turn:
    id: str
    request: str
    status: Status
    question: Question | None = None
    choice: Option | None = None
    text: str | None = None
    """What was written, for a request with no options."""
    confidence: float = 0.0
    """The chance that the person would have chosen no other."""
    because: tuple[str, ...] = ()
    """The evidence for the choice, in the person's own words, latest first."""
    unchecked: tuple[str, ...] = ()
    """Hard limits that could not be settled, and words not yet read, which may hold one."""
    unmet: tuple[str, ...] = ()
    """The parts of the request, and any remembered bound, that the choice does not meet."""
    withheld: tuple[Withheld, ...] = ()
    details: tuple[str, ...] = ()
    """The attributes of the choice that are worth showing, such as "price: 18"."""
    marks: tuple[Mark, ...] = ()
    """How the text did on each criterion of the person's rubric."""
    plan: tuple[str, ...] = ()
    """The steps that it was written by, recalled from a similar task."""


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
    text: str | None = None
    material: str | None = None
    """Text to work on. It is never evidence, and is dropped when the turn ends."""
    constraints: Constraints | None = None
    """None until the request has been read."""
    at_once: bool = False
    """The person expects an offer, and no question about their taste."""
    follows: str | None = None
    """The id of the turn whose offer this one replaces."""
    unmet: tuple[str, ...] = ()
    withheld: tuple[Withheld, ...] = ()
    marks: tuple[Mark, ...] = ()
    plan: tuple[str, ...] = ()
    expires: float | None = None
    """When it is deleted, unless it has had feedback by then."""

    @property
    def next_question_id(self) -> str:
        return f"{self.id}/{len(self.asked) + 1}"

    @property
    def asked_about(self) -> Occasion:
        """The occasion of the latest question. With no options, its choices stand in for them."""
        if self.occasion.options:
            return self.occasion.narrowed(self.asked[-1].option_ids)
        choices = (Option(str(choice)) for choice in self.asked[-1].question.choices)
        return replace(self.occasion, options=tuple(choices))
