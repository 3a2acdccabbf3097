"""The JSON of the HTTP API. Each body has the arguments of the Python method of the same name."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictFloat, model_validator

from penchant import Mark, Option, Preference, Question, Stance, Withheld
from penchant.domain.checks import MAX_ID, MAX_OPTIONS, MAX_QUESTIONS, check_sizes
from penchant.domain.evidence import Source
from penchant.domain.options import Scalar
from penchant.domain.turns import Status
from penchant.graphs.schemas import OptionInput
from penchant.runtime.conversation import Intent
from penchant.runtime.feedback import FIVE_STARS, Stars

Context = str | dict[str, Scalar] | None


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")

    user: str = Field(min_length=1, max_length=MAX_ID)

    @model_validator(mode="before")
    @classmethod
    def _bounded(cls, given: object) -> object:
        return check_sizes(given, MAX_OPTIONS)

    def arguments(self) -> dict[str, Any]:
        return {name: _plain(getattr(self, name)) for name in self.model_fields_set}


def _plain(value: object) -> object:
    if isinstance(value, list):
        return [_plain(one) for one in value]
    return Option(**dict(value)) if isinstance(value, OptionInput) else value


class Words(Body):
    text: str


class Once(Words):
    event_id: str | None = None


class Dated(Once):
    at: datetime | None = None


class Observe(Dated):
    asked: str | None = None


class Note(Dated):
    kind: str | None = None


class Situated(Words):
    options: list[str | OptionInput] | None = Field(None, max_length=MAX_OPTIONS)
    context: Context = None


class Request(Situated, Once):
    allow_none: StrictBool = False
    max_questions: int = Field(1, ge=0, le=MAX_QUESTIONS)
    material: str | None = None


class Rank(Situated):
    options: list[str | OptionInput] = Field(max_length=MAX_OPTIONS)
    k: int | None = Field(None, ge=1)


class Record(Situated, Dated):
    chosen: str | None = None
    output: str | None = None


class Picked(Situated, Dated):
    options: list[str | OptionInput] = Field(max_length=MAX_OPTIONS)
    chosen: str | None
    allow_none: StrictBool = False


class Recall(Words):
    context: Context = None
    k: int = Field(8, ge=1)


class Say(Words):
    conversation: str | None = None
    options: list[str | OptionInput] | None = Field(
        None, max_length=MAX_OPTIONS, description="If left out, the server's catalogue."
    )


class Answer(Words):
    turn_id: str
    question_id: str | None = None


class Feedback(Body):
    turn_id: str
    text: str | None = None
    accepted: StrictBool | None = None
    preferred: str | OptionInput | None = None
    rating: StrictFloat | None = None
    scale: Stars = FIVE_STARS
    edited: str | None = None
    plan: list[str] | None = None
    event_id: str | None = None
    at: datetime | None = None


class SetPreference(Body):
    value: Scalar
    stance: Stance
    attribute: str | None = None
    kind: str | None = None


class Correct(Body):
    preference_id: str
    stance: Stance


class Forget(Body):
    preference_id: str | None = None


class Rubric(Body):
    context: Context = None


class LearnStyle(Rubric):
    texts: list[str]
    rivals: list[str] | None = None


class EditRubric(Rubric):
    add: list[str] | None = None
    remove: list[str] | None = None


class Score(Rubric):
    text: str


class Result(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class Turn(Result):
    id: str
    request: str
    status: Status
    question: Question | None
    choice: OptionInput | None
    text: str | None
    confidence: float
    because: list[str]
    unchecked: list[str]
    unmet: list[str]
    withheld: list[Withheld]
    details: list[str]
    marks: list[Mark]
    plan: list[str]


class Verdict(Result):
    score: float
    passed: bool
    marks: list[Mark]


class Learned(Result):
    effect: Literal["changed", "new", "confirmed", "nothing"]
    quote: str
    at: datetime
    source: Source
    new: list[Preference]
    confirmed: list[Preference]
    replaced: list[Preference]
    forgotten: int
    maybe_meant: list[Preference]
    reason: str | None


class Reply(Result):
    intent: Intent
    turn: Turn | None
    learned: Learned | None
    text: str


class Recalled(Result):
    preferences: list[Preference]
    unread: list[str]
    criteria: list[Preference]
    plan: list[str]
    prompt: str


class Ranked(Result):
    option: OptionInput
    liked: list[str]
    confidence: float
    because: list[str]
    unchecked: list[str]
    unmet: list[str]


class Failure(BaseModel):
    error: str = Field(description="The name of the Python error, such as NotFoundError.")
    message: str
