"""Call a chat model, and turn each way in which that can fail into a clear error."""

import inspect
import json
import math
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Any, TypeVar

from anyio import CapacityLimiter, to_thread
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.exceptions import (
    ModelInvalidRequestError,
    ModelRefusalError,
    OutputParserException,
)
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from langchain_core.outputs import LLMResult
from langchain_core.runnables.config import ensure_config, merge_configs
from langchain_core.utils.function_calling import convert_to_openai_function
from langchain_core.utils.json import parse_json_markdown
from pydantic import BaseModel

from penchant.errors import ModelError, PenchantError, ReplyError, UnstructuredError
from penchant.language.tracing import traced_context

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

OnToken = Callable[[str], None]
R = TypeVar("R")
Reply = TypeVar("Reply", bound=BaseModel)

STOP_REASONS = ("finish_reason", "stop_reason", "done_reason", "status")
CUT_OFF = {"length", "max_tokens", "incomplete", "model_context_window_exceeded"}
REFUSED = {"content_filter", "refusal", "safety", "recitation", "prohibited_content", "spii"}
REFUSED |= {"blocklist", "language"}
USUAL, IN_PROMPT = "the model's usual method", "a schema in the prompt"


class _Heard(BaseCallbackHandler):
    reply = AIMessage("")

    def on_llm_end(self, response: LLMResult, **kwargs: Any) -> None:
        self.reply = getattr(response.generations[0][0], "message", self.reply)


class Chat:
    """One model in one role. Retries are left to the provider's client."""

    def __init__(self, model: "BaseChatModel", role: str) -> None:
        self._model, self._role = model, role
        self._bound = lru_cache(128)(self._bind)
        self.method: str | None = None
        """The way of asking for a structured reply that last worked."""

    async def write(self, system: str, user: str, on_token: OnToken | None = None) -> str:
        return await self._call(self._write, [SystemMessage(system), HumanMessage(user)], on_token)

    async def fill(self, shape: type[Reply], system: str, user: str) -> Reply:
        """Raises `UnstructuredError` if no way of asking gets a reply of that shape."""
        return await self._call(self._fill, shape, system, user)

    async def _call(self, work: Callable[..., R], *arguments: object) -> R:
        # A model's async client is tied to one event loop, and calls come from several.
        run = partial(traced_context().run, work, *arguments)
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
            if isinstance(error, ModelRefusalError) or "Refusal" in cause or "Filter" in cause:
                raise self._useless("was a refusal") from error
            if _is_rejection(error):
                raise ReplyError(
                    f"The {self._role} model rejected the request ({str(error)[:200]})."
                ) from error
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

    def _fill(self, shape: type[Reply], system: str, user: str) -> Reply:
        for method in sorted(self._methods, key=lambda method: method != self.method):
            try:
                reply = self._ask(method, shape, system, user)
            except Exception as error:
                if method == IN_PROMPT or not _is_rejection(error):
                    raise
                continue
            if reply is not None:
                self.method = method
                return reply
            if method == self.method:
                break
        raise UnstructuredError(
            f"The {self._role} model's reply was malformed. Use a more capable model."
        )

    @cached_property
    def _methods(self) -> list[str]:
        """LangChain's choice comes first. Its profile of a model knows best, where there is one."""
        if not hasattr(self._model, "with_structured_output"):
            return [IN_PROMPT]
        usual = inspect.signature(self._model.with_structured_output).parameters.get("method")
        if usual is None:
            return [USUAL, IN_PROMPT]
        native = (getattr(self._model, "profile", None) or {}).get("structured_output")
        first = "json_schema" if native else usual.default or USUAL
        return [*dict.fromkeys([first, "json_schema", "function_calling", IN_PROMPT])]

    def _ask(self, method: str, shape: type[Reply], system: str, user: str) -> Reply | None:
        if method == IN_PROMPT:
            system += f"\nReply with only JSON of this schema: {json.dumps(_schema(shape))}"
            raw, parsed = self._model.invoke([SystemMessage(system), HumanMessage(user)]), None
        elif runnable := self._bound(method, shape):
            # Asking for the raw reply with `include_raw` would start two pools of threads.
            heard, parsed = _Heard(), None
            config = merge_configs(ensure_config(), {"callbacks": [heard]})
            with suppress(OutputParserException):
                parsed = runnable.invoke([SystemMessage(system), HumanMessage(user)], config)
            raw = heard.reply
        else:
            return None
        self._whole(raw)
        with suppress(ValueError):
            return shape.model_validate(parsed or parse_json_markdown(raw.text, parser=json.loads))
        return None

    def _bind(self, method: str, shape: type[BaseModel]) -> Any:
        """The model bound to a shape, or None if its client does not offer that method."""
        structured = self._model.with_structured_output
        how: dict[str, Any] = {} if method == USUAL else {"method": method}
        if method == "json_schema" and "strict" in inspect.signature(structured).parameters:
            how["strict"] = True
        with suppress(NotImplementedError, ValueError):
            return structured(_schema(shape), **how)
        return None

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


def _schema(shape: type[BaseModel]) -> dict[str, Any]:
    """With no titles and no references, which cost tokens and which some providers refuse."""
    function = convert_to_openai_function(shape)
    return {"title": function["name"], **function["parameters"]}


def _is_rejection(error: Exception) -> bool:
    """Whether the server will not take a request of this form."""
    status = getattr(error, "status_code", None)
    return isinstance(error, ModelInvalidRequestError) or status in (400, 422)
