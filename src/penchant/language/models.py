"""Make a chat model from what the caller named."""

from typing import TYPE_CHECKING
from urllib.parse import urldefrag

from pydantic import SecretStr

from penchant.errors import InvalidInputError, ModelError

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

TIMEOUT_SECONDS = 120


def chat_model(given: "str | BaseChatModel", key: str | None = None) -> "BaseChatModel":
    """`given` is a model, "provider:name", or a base URL with an optional "#name".

    A URL gets `key` alone: the key for OpenAI itself must not go to another server.
    """
    from langchain.chat_models import init_chat_model
    from langchain_core.runnables import Runnable

    # A model may be wrapped, as by `with_retry` or `with_fallbacks`.
    if isinstance(given, Runnable):
        return given
    if not isinstance(given, str):
        raise InvalidInputError(
            f'A model must be a name such as "openai:gpt-4.1-mini", a base URL or a LangChain '
            f"chat model, not {type(given).__name__}."
        )
    try:
        if given.startswith("ollama:"):
            return init_chat_model(given, client_kwargs={"timeout": TIMEOUT_SECONDS})
        if not given.startswith(("http://", "https://")):
            return init_chat_model(given, timeout=TIMEOUT_SECONDS)
        url, name = urldefrag(given)
        return init_chat_model(
            name or "default",
            model_provider="openai",
            base_url=url,
            api_key=SecretStr(key or "none"),
            timeout=TIMEOUT_SECONDS,
        )
    except Exception as error:
        raise ModelError(f"Cannot set up the chat model: {error}") from error
