"""Wait for the person. Nothing else happens here, as this node runs again on resume."""

from typing import Annotated, Any

from langgraph.types import interrupt
from pydantic import StringConstraints

from penchant.domain.checks import MAX_TEXT
from penchant.language.secrets import masked
from penchant.nodes.state import State

ANSWER: Any = (
    Annotated[str, StringConstraints(pattern=r"\S", max_length=MAX_TEXT)] | bool | int | float
)
"""Words, or one of the question's choices. LangGraph refuses anything else and stays paused."""


async def clarify(state: State) -> State:
    return {"answer": pause(state["question"])}


def pause(question: object) -> str:
    return masked(str(interrupt(question, response_schema=ANSWER)))
