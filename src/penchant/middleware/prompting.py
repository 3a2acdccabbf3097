"""Add what Penchant knows to one model call. None of it is saved in the host's messages."""

from collections.abc import Iterator, Sequence
from typing import Any

from anyio import fail_after
from langchain.agents.middleware import ModelRequest
from langchain_core.messages import AIMessage, AnyMessage, SystemMessage, ToolMessage

from penchant.domain.evidence import Occasion
from penchant.language import prompts
from penchant.language.memory_prompt import Recall
from penchant.middleware.questions import ask_preference
from penchant.middleware.run import Run, facts_of, user_of
from penchant.middleware.speakers import spoken, text_of
from penchant.pipeline.recall import recall
from penchant.runtime.engine import Engine

RECALL_SECONDS = 15
FOLLOW_UP_LENGTH = 40
"""A message this short ("Yes, book it") is about whatever the one before it was."""


async def recalled(
    engine: Engine, run: Run, request: ModelRequest[Any], *, writing: bool
) -> Recall:
    user, messages, topic = user_of(request.runtime.context), request.messages, run["request"]
    if len(topic) < FOLLOW_UP_LENGTH:
        topic = " ".join([topic, *(text_of(one)[:300] for one in spoken(messages)[-2:-1])])
    occasion = Occasion(request=topic, options=(), context=facts_of(request.runtime.context))
    with fail_after(RECALL_SECONDS):
        async with engine.user_lock(user, wait=0):
            return await recall(
                await engine.services.people.load(user),
                occasion,
                engine.services,
                cited=run["cited"],
                in_hand=run["heard"],
                writing=writing,
            )


def briefed(
    request: ModelRequest[Any], run: Run, memory: str, *, asking: bool
) -> ModelRequest[Any]:
    own = [tool for tool in request.tools if tool is not ask_preference]
    calls_tools = own or (request.model.profile or {}).get("tool_calling")
    if run["answers"]:
        answered = prompts.data(answers=dict(run["answers"].values()))
        memory += f"\nThey have just answered these questions, as data: {answered}"
    system = request.system_message
    return request.override(
        system_message=extended(system or SystemMessage(""), memory.strip()) if memory else system,
        messages=[*_annotated(request.messages, run)],
        tools=request.tools if asking and calls_tools else own,
    )


def _annotated(messages: Sequence[AnyMessage], run: Run) -> Iterator[AnyMessage]:
    closed = {one.tool_call_id for one in messages if isinstance(one, ToolMessage)}
    for message in messages:
        note = run["notes"].get(message.tool_call_id) if isinstance(message, ToolMessage) else None
        yield extended(message, note) if note else message
        # A message to a run that a guard had paused leaves a call open, which providers refuse.
        for call in message.tool_calls if isinstance(message, AIMessage) else ():
            if call["id"] not in closed:
                yield ToolMessage("Not run.", name=call["name"], tool_call_id=call["id"])


def extended(message: Any, text: str) -> Any:
    if isinstance(message.content, str):
        content: object = f"{message.content}\n\n{text}".lstrip()
    else:
        content = [*message.content, {"type": "text", "text": text}]
    return message.model_copy(update={"content": content})
