"""What the middleware keeps in the host's state during a run, and how it reads the host's."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Annotated, Any, NotRequired
from uuid import UUID

from langchain.agents.middleware.types import AgentState, OmitFromInput, PrivateStateAttr
from langchain_core.messages import AIMessage, AnyMessage, ToolMessage
from langgraph.config import get_config
from langgraph.constants import CONFIG_KEY_CHECKPOINTER
from typing_extensions import TypedDict

from penchant.domain.checks import MAX_ID, checked_text
from penchant.errors import InvalidInputError
from penchant.runtime.arguments import context_of

TURN_ID = "penchant_turn_id"


class Run(TypedDict):
    """It holds no remembered words, since `forget` cannot reach the host's checkpoints."""

    id: str
    request: str
    person: str | None
    """The ledger's key for the person at the start, if anything of the run is to be stored."""
    own: NotRequired[bool]
    """False if the request is not in the person's own words."""
    expires: NotRequired[float | None]
    """When the run's turns are deleted."""
    heard: list[str]
    """The evidence ids of this run's messages."""
    maybe_meant: NotRequired[list[str]]
    """The ids of the preferences that an unclear wish to forget may mean."""
    notes: dict[str, str]
    """For each tool call that has been dealt with, what to tell the model after its result."""
    cited: list[str]
    answers: dict[str, list[str]]
    """Each question and its answer, by the question's id."""


class HostState(AgentState[Any]):
    penchant_turn_id: NotRequired[Annotated[str, OmitFromInput]]
    penchant_run: NotRequired[Annotated[Run, PrivateStateAttr]]


def field(context: object, name: str) -> Any:
    return context.get(name) if isinstance(context, Mapping) else getattr(context, name, None)


def facts_of(context: object) -> str:
    """The context that the person's rubric depends on, if the host gives one."""
    return context_of(field(context, "writing_context"))


def remembers(context: object) -> bool:
    remember = field(context, "remember")
    if not isinstance(remember, bool | None):
        raise InvalidInputError('context["remember"] must be True or False.')
    return remember is not False


def user_of(context: object) -> str:
    named = field(context, "user_id")
    if named is None:
        raise InvalidInputError(
            'PenchantMiddleware needs to know whose run this is. Pass context={"user_id": ...}, '
            "and again when you resume."
        )
    return checked_text(str(named) if type(named) in (int, UUID) else named, "user id", MAX_ID)


def can_pause() -> bool:
    return bool(get_config()["configurable"].get(CONFIG_KEY_CHECKPOINTER))


def since_model(messages: Sequence[AnyMessage]) -> list[AnyMessage]:
    return [*takewhile(lambda one: not isinstance(one, AIMessage), reversed(messages))][::-1]


def results_in(messages: Sequence[AnyMessage]) -> list[ToolMessage]:
    return [one for one in messages if isinstance(one, ToolMessage) and one.status != "error"]


def last_reply(messages: Sequence[AnyMessage]) -> AIMessage | None:
    return next((one for one in reversed(messages) if isinstance(one, AIMessage)), None)
