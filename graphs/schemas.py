"""What goes into and comes out of the graph, as plain data. Studio makes its form from these."""

from typing import Annotated, Any

from langgraph.channels import EphemeralValue
from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypedDict

from penchant.domain.checks import MAX_QUESTIONS
from penchant.nodes.state import State

STARTS = ("request", "statement", "feedback")


class OptionInput(BaseModel):
    model_config = ConfigDict(from_attributes=True, extra="forbid")

    label: str
    id: str = ""
    kind: str | None = None
    attributes: dict[str, Any] = {}


class FeedbackInput(BaseModel):
    model_config = ConfigDict(extra="forbid")

    turn_id: str
    text: str | None = None
    accepted: bool | None = None
    preferred: str | None = Field(None, description="The id of the option that was wanted.")
    rating: float | None = None
    scale: float | list[float] = Field(5, description="The highest rating, or both ends.")
    edited: str | None = Field(None, description="The text as the person changed it.")
    plan: list[str] | None = Field(None, description="The steps as the person wants them.")


class Input(BaseModel):
    """The person, and one of a request, a statement or feedback."""

    user: str = Field(description="The person's id.")
    request: str = Field("", description="What they ask for.")
    options: list[str | OptionInput] = Field([], description="With none, the chat model writes.")
    allow_none: bool = Field(False, description="Whether 'none of these' can be right.")
    max_questions: int = Field(1, ge=0, le=MAX_QUESTIONS)
    context: str | dict[str, Any] = Field("", description="Known facts, such as the place.")
    material: str = Field("", description="Text to work on. It is never evidence.")
    statement: str = Field("", description="Something they said outside a turn.")
    feedback: FeedbackInput | None = Field(None, description="Their reaction to a finished turn.")


class Output(TypedDict, total=False):
    turn: dict[str, Any] | None
    learned: dict[str, Any] | None


class PlainState(State, total=False):
    """Input lasts for one step, so that a thread's next run does not inherit it."""

    request: Annotated[str, EphemeralValue]
    options: Annotated[list[Any], EphemeralValue]
    allow_none: Annotated[bool, EphemeralValue]
    context: Annotated[Any, EphemeralValue]
    material: Annotated[str, EphemeralValue]
    statement: Annotated[str, EphemeralValue]
    feedback: Annotated[Any, EphemeralValue]

    beliefs: list[dict[str, Any]] | None
    turn: dict[str, Any] | None
    learned: dict[str, Any] | None


VISIBLE = ["user", "beliefs", "ambiguity", "why", "question", "turn", "learned"]
