"""Test doubles, so that an app's own tests need no download, key or server."""

import json
import os
import re
import uuid
import zlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage
from langchain_core.messages.tool import tool_call_chunk
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import Field

from penchant.agent import Penchant
from penchant.domain.evidence import OPENINGS, Claim, Stance
from penchant.domain.words import stems
from penchant.language.readers.base import Judgement, Reading, Replacement, is_told
from penchant.language.readers.passages import number_in

__all__ = ["ScriptedModel", "ScriptedReader", "WordEmbeddings", "call", "offline_agent"]

Statements = Mapping[str, Mapping[str, Stance | str]]


def offline_agent(
    home: str | os.PathLike[str], statements: Statements | None = None, **settings: Any
) -> Penchant:
    """The real agent and stores, with the doubles below in place of the two local models."""
    doubles: dict[str, Any] = {
        "embeddings": WordEmbeddings(),
        "local_reader": ScriptedReader(statements),
    }
    return Penchant(home=home, environment={}, **doubles | settings)


def call(name: str, /, **arguments: Any) -> AIMessage:
    """A reply for `ScriptedModel` that calls a tool."""
    return AIMessage("", tool_calls=[{"name": name, "args": arguments, "id": uuid.uuid4().hex}])


class ScriptedModel(BaseChatModel):
    """A chat model that gives `replies` in order, and keeps the `prompts` that it was sent.

    A reply is text, a message, a dict (structured output), an exception to raise, or a function
    from the prompt's messages to one of those.
    """

    replies: list[Any] = Field(default_factory=list)
    prompts: list[list[BaseMessage]] = Field(default_factory=list)

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, tools: Sequence[Any], **kwargs: Any) -> Runnable[Any, AIMessage]:
        return self.bind(tools=[convert_to_openai_tool(tool)["function"]["name"] for tool in tools])

    def _next(self, messages: list[BaseMessage], tools: Sequence[str] = (), **_: Any) -> AIMessage:
        self.prompts.append(messages)
        if not self.replies:
            raise AssertionError("The scripted model has no reply left.")
        reply = self.replies.pop(0)
        reply = reply(messages) if callable(reply) else reply
        if isinstance(reply, Exception):
            raise reply
        if isinstance(reply, dict):
            return call(tools[-1], **reply) if tools else AIMessage(json.dumps(reply))
        return reply.model_copy(deep=True) if isinstance(reply, AIMessage) else AIMessage(reply)

    def _generate(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        return ChatResult(generations=[ChatGeneration(message=self._next(messages, **kwargs))])

    def _stream(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **kwargs: Any
    ) -> Iterator[ChatGenerationChunk]:
        reply = self._next(messages, **kwargs)
        for word in re.findall(r"\s*\S+\s*", reply.text):
            yield ChatGenerationChunk(message=AIMessageChunk(content=word))
        calls = [
            tool_call_chunk(name=one["name"], args=json.dumps(one["args"]), id=one["id"], index=at)
            for at, one in enumerate(reply.tool_calls)
        ]
        last = AIMessageChunk(
            content="", tool_call_chunks=calls, response_metadata=reply.response_metadata
        )
        yield ChatGenerationChunk(message=last)


class ScriptedReader:
    """Reads each of `statements` as the stances given for it, and finds no taste in other text.

    >>> reader = ScriptedReader({"No nuts for me": {"nuts": "hard_limit"}})
    """

    knows_the_world = False

    def __init__(self, statements: Statements | None = None) -> None:
        self._statements = dict(statements or {})

    async def read(self, text: str, names: Sequence[str] = (), asked: str = "") -> Reading:
        stances = {name: Stance(one) for name, one in self._statements.get(text, {}).items()}
        claims = [
            Claim(
                subject=subject,
                stance=stance,
                quote=text,
                start=len(OPENINGS[stance]),
                number=number_in(subject) if stance.bound else None,
                restated=True,
            )
            for subject, stance in stances.items()
        ]
        told = tuple(filter(is_told, claims))
        return Reading(text=text, claims=tuple(c for c in claims if c not in told), told=told)

    async def prepare(self, messages: Sequence[tuple[str, str]]) -> None:
        """It has no work to do ahead."""

    async def replaces(self, pairs: Sequence[tuple[str, str]]) -> list[Replacement]:
        return [Replacement(0.0)] * len(pairs)

    async def erases(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        return [0.0] * len(pairs)

    async def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
        return [Judgement(0, 0, 0, 0, 0) for _ in pairs]

    async def weigh_hint(self, text: str, wishes: Sequence[str]) -> list[float]:
        return []

    def clear(self) -> None:
        """It caches nothing."""


class WordEmbeddings(Embeddings):
    """Texts are alike as far as they share words."""

    SIZE = 1024

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [self.embed_query(text) for text in texts]

    def embed_query(self, text: str) -> list[float]:
        places = {zlib.crc32(word.encode()) % self.SIZE for word in stems(text)}
        return [float(place in places) for place in range(self.SIZE)]
