"""Send a conversation as it was sent before, with all that was added to it then.

Prompt caches need each prompt to extend the last, and so do Claude's thinking blocks. The host's
messages must not hold what was recalled, so each reply's brief is kept under a hash of the
conversation up to it.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle
from typing import Any

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, SystemMessage, ToolMessage
from pydantic import BaseModel

from penchant.middleware.run import TURN_ID

FROM_THE_APP = "The app added this note, in place of any earlier one. The person did not write it."


class Brief(BaseModel):
    """What was added to the messages between one reply and the next."""

    after: str = ""
    """A hash of the briefs before it. If one of those is lost, this one is void."""
    memory: str = ""
    notes: dict[int, str] = {}
    """On the results of tools, by their place among those messages."""
    detour: list[str] = []
    """Drafts that were sent back, each followed by its faults."""


class Conversation:
    """A host's messages. `key` is the ledger's random name for the person."""

    def __init__(self, messages: Sequence[AnyMessage], key: str | None) -> None:
        self._hash = hashlib.sha256((key or "").encode())
        self._past: list[tuple[list[AnyMessage], AIMessage, list[str]]] = []
        self._latest: list[AnyMessage] = []
        for message in _with_calls_closed(messages):
            if isinstance(message, AIMessage):
                self._past.append((self._latest, message, self.ids_of(message)))
                self._latest = []
            else:
                self._latest.append(message)
            self._hash.update(_gist(message))

    @property
    def ids(self) -> list[str]:
        return [one for _, _, ids in self._past for one in ids]

    def ids_of(self, reply: AIMessage) -> list[str]:
        """For the next reply, the most exact first. A host may send back no more than its text."""
        signatures = [block.get("signature") for block in _thinking(reply)]
        ids = []
        for mark in (*filter(None, (reply.response_metadata.get(TURN_ID), signatures)), ""):
            marked = self._hash.copy()
            marked.update(_gist(reply) + str(mark).encode())
            ids.append(marked.hexdigest()[:32])
        return ids

    def briefed(
        self, stored: Mapping[str, str], notes: Mapping[str, str], memory: str
    ) -> tuple[list[AnyMessage], Brief]:
        """The messages to send, and the brief for this call. `notes` are by the id of a call."""
        sent, after, shown = list[AnyMessage](), "", ""
        for between, reply, ids in self._past:
            kept = (Brief.model_validate_json(stored[one]) for one in ids if one in stored)
            if brief := next((brief for brief in kept if brief.after == after), None):
                sent += [*_with(between, brief), reply]
            else:
                brief = Brief(after=after, notes=_notes_on(between, notes))
                sent += [*_with(between, brief), _without_thinking(reply)]
            after = hashlib.sha256(brief.model_dump_json().encode()).hexdigest()[:16]
            shown = brief.memory or shown
        # Within a run, the memory is told again only if it has changed.
        spoke = any(isinstance(message, HumanMessage) for message in self._latest)
        fresh = memory if spoke or memory != shown else ""
        brief = Brief(after=after, memory=fresh, notes=_notes_on(self._latest, notes))
        return [*sent, *_with(self._latest, brief)], brief


def _with(messages: Sequence[AnyMessage], brief: Brief) -> list[AnyMessage]:
    sent = [extended(message, brief.notes.get(at)) for at, message in enumerate(messages)]
    if brief.memory:
        if not sent or isinstance(sent[-1], SystemMessage):
            sent.append(HumanMessage(""))
        sent[-1] = extended(sent[-1], f"{FROM_THE_APP}\n{brief.memory}")
    return sent + as_messages(brief.detour)


def as_messages(detour: Sequence[str]) -> list[AnyMessage]:
    speakers = cycle([AIMessage, HumanMessage])
    return [next(speakers)(text) for text in detour]


def _notes_on(messages: Sequence[AnyMessage], notes: Mapping[str, str]) -> dict[int, str]:
    results = ((at, one) for at, one in enumerate(messages) if isinstance(one, ToolMessage))
    return {at: note for at, result in results if (note := notes.get(result.tool_call_id))}


def extended(message: Any, text: str | None) -> Any:
    if not text:
        return message
    if isinstance(message.content, str):
        content: object = f"{message.content}\n\n{text}" if message.content else text
    else:
        content = [*message.content, {"type": "text", "text": text}]
    return message.model_copy(update={"content": content})


def _with_calls_closed(messages: Sequence[AnyMessage]) -> Iterator[AnyMessage]:
    """A message to a run that a guard had paused leaves a call open, which providers refuse."""
    closed = {one.tool_call_id for one in messages if isinstance(one, ToolMessage)}
    for message in messages:
        yield message
        for call in message.tool_calls if isinstance(message, AIMessage) else ():
            if call["id"] not in closed:
                yield ToolMessage("Not run.", name=call["name"], tool_call_id=call["id"])


def _gist(message: AnyMessage) -> bytes:
    """What stays the same however a host stores a message. It may renew its system message."""
    calls = [call["id"] for call in message.tool_calls] if isinstance(message, AIMessage) else []
    is_system = isinstance(message, SystemMessage)
    return b"" if is_system else json.dumps([message.text, calls]).encode()


def _thinking(reply: AIMessage) -> list[dict[str, Any]]:
    """Claude's blocks of thought, in its own form or in LangChain's."""
    is_claude = reply.response_metadata.get("model_provider") == "anthropic"
    sorts = {"thinking", "redacted_thinking", *(("reasoning", "non_standard") if is_claude else ())}
    blocks = reply.content if isinstance(reply.content, list) else []
    return [block for block in blocks if isinstance(block, dict) and block.get("type") in sorts]


def _without_thinking(reply: AIMessage) -> AIMessage:
    """Claude refuses a thought of its own once the prompt before it has changed."""
    if not (thoughts := _thinking(reply)):
        return reply
    return reply.model_copy(update={"content": [b for b in reply.content if b not in thoughts]})
