"""Call a chat model, and turn each way in which that can fail into a clear error."""

import contextvars
import inspect
import json
import math
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, TypeVar

import jsonschema
from anyio import CapacityLimiter, to_thread
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.exceptions import OutputParserException
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from langchain_core.outputs import LLMResult
from langchain_core.utils.json import parse_json_markdown

from penchant.errors import ModelError, PenchantError, ReplyError

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

Schema = dict[str, Any]
OnToken = Callable[[str], None]
R = TypeVar("R")

STOP_REASONS = ("finish_reason", "stop_reason", "done_reason", "status")
CUT_OFF = {"length", "max_tokens", "incomplete"}
REFUSED = {"content_filter", "refusal", "safety"}


def record(**fields: Schema) -> Schema:
    """The JSON schema of an object, in the form that providers can enforce."""
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }


def string(longest: int) -> Schema:
    return {"type": "string", "maxLength": longest}


def array(items: Schema, longest: int) -> Schema:
    return {"type": "array", "items": items, "maxItems": longest}


class _Heard(BaseCallbackHandler):
    reply = AIMessage("")

    def on_llm_end(self, response: LLMResult, **kwargs: Any) -> None:
        self.reply = getattr(response.generations[0][0], "message", self.reply)


class Chat:
    """One model in one role. Retries are left to the provider's client."""

    def __init__(self, model: "BaseChatModel", role: str) -> None:
        self._model, self._role = model, role
        self._prepared = lru_cache(128)(self._prepare)

    async def write(self, system: str, user: str, on_token: OnToken | None = None) -> str:
        return await self._call(self._write, [SystemMessage(system), HumanMessage(user)], on_token)

    async def fill(self, name: str, schema: Schema, system: str, user: str) -> dict[str, Any]:
        """A reply that is known to fit `schema`."""
        return await self._call(self._fill, {"title": name, **schema}, system, user)

    async def _call(self, work: Callable[..., R], *arguments: object) -> R:
        # A model's async client is tied to one event loop, and calls come from several. The
        # empty context keeps the call out of a host's callbacks and token stream.
        run = partial(contextvars.Context().run, work, *arguments)
        try:
            # With a limiter of its own, a slow model cannot use up the threads of the stores.
            limiter = CapacityLimiter(math.inf)
            return await to_thread.run_sync(run, abandon_on_cancel=True, limiter=limiter)
        except PenchantError:
            raise
        except Exception as error:
            cause = type(error).__name__
            if "Length" in cause:
                raise self._useless("was cut off") from error
            if "Refusal" in cause or "ContentFilter" in cause:
                raise self._useless("was a refusal") from error
            raise ModelError(
                f"The {self._role} model failed ({cause}: {str(error)[:200]}). "
                "Check its address, key and quota, and try again."
            ) from error

    def _write(self, messages: list[BaseMessage], on_token: OnToken | None) -> str:
        reply: Any = None
        if on_token is None:
            reply = self._model.invoke(messages)
        else:
            for chunk in self._model.stream(messages):
                reply = chunk if reply is None else reply + chunk
                on_token(str(chunk.text))
        if not (text := str(self._whole(reply).text)).strip():
            raise self._useless("was empty")
        return text

    def _fill(self, schema: Schema, system: str, user: str) -> dict[str, Any]:
        runnable, validator = self._prepared(json.dumps(schema))
        if runnable is None:
            system += f"\nReply with only JSON of this schema: {json.dumps(schema)}"
            raw, parsed = self._model.invoke([SystemMessage(system), HumanMessage(user)]), None
        else:
            # Asking for the raw reply with `include_raw` would start two pools of threads.
            heard, parsed = _Heard(), None
            with suppress(OutputParserException):
                messages = [SystemMessage(system), HumanMessage(user)]
                parsed = runnable.invoke(messages, {"callbacks": [heard]})
            raw = heard.reply
        self._whole(raw)
        try:
            reply: dict[str, Any] = parsed or parse_json_markdown(raw.text, parser=json.loads)
            validator.validate(reply)
        except (ValueError, jsonschema.ValidationError) as error:
            raise self._useless("was malformed") from error
        return reply

    def _prepare(self, written: str) -> tuple[Any, jsonschema.Draft202012Validator]:
        """The model bound to a schema, if it can be, and the check of its reply."""
        schema, structured = json.loads(written), self._model.with_structured_output
        strict = {"strict": True} if "strict" in inspect.signature(structured).parameters else {}
        try:
            runnable = structured(schema, **strict)
        except NotImplementedError:
            runnable = None
        return runnable, jsonschema.Draft202012Validator(schema)

    def _whole(self, reply: AIMessage) -> AIMessage:
        reasons = {str(reply.response_metadata.get(key)).lower() for key in STOP_REASONS}
        if reasons & REFUSED or reply.additional_kwargs.get("refusal"):
            raise self._useless("was a refusal")
        if reasons & CUT_OFF:
            raise self._useless("was cut off")
        return reply

    def _useless(self, fault: str) -> ReplyError:
        return ReplyError(
            f"The {self._role} model's reply {fault}. Try again, or use a more capable model "
            "or a higher token limit."
        )
