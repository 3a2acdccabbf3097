"""The chat models of a run: counted, held to a rate, and called off the event loop."""

import math
import os
import threading
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any, ParamSpec, TypeVar

from anyio import CapacityLimiter, to_thread
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.language_models import BaseChatModel
from langchain_core.outputs import LLMResult
from langchain_core.rate_limiters import InMemoryRateLimiter

from penchant import chat_model

P = ParamSpec("P")
R = TypeVar("R")


async def off_loop(call: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
    """In a thread of its own: the number of people at once is the only bound."""
    work = partial(call, *args, **kwargs)
    return await to_thread.run_sync(work, abandon_on_cancel=True, limiter=CapacityLimiter(math.inf))


class Models:
    """All roles share one rate limit, of `rate` calls a second."""

    def __init__(self, rate: float | None) -> None:
        self._limiter = rate and InMemoryRateLimiter(
            requests_per_second=rate, check_every_n_seconds=min(0.1, 0.5 / rate)
        )
        self._usage: Counter[str] = Counter()
        self._mutex = threading.Lock()

    def open(self, name: str | None, role: str) -> BaseChatModel | None:
        if name is None:
            return None
        model = chat_model(name, os.environ.get("PENCHANT_MODEL_KEY"))
        watched = {"callbacks": [_Meter(role, self._count)], "rate_limiter": self._limiter}
        return model.model_copy(update=watched)

    def spent(self) -> dict[str, int]:
        """The calls and tokens of each role since this was last asked."""
        with self._mutex:
            usage, self._usage = self._usage, Counter()
        return dict(usage)

    def _count(self, name: str, amount: int) -> None:
        with self._mutex:
            self._usage[name] += amount


class _Meter(BaseCallbackHandler):
    run_inline = True

    def __init__(self, role: str, count: Callable[[str, int], None]) -> None:
        self._role, self._count = role, count

    def on_chat_model_start(self, *args: Any, **kwargs: Any) -> None:
        self._count(f"{self._role}_calls", 1)

    def on_llm_end(self, response: LLMResult, **kwargs: Any) -> None:
        message = getattr(response.generations[0][0], "message", None)
        usage = getattr(message, "usage_metadata", None) or {}
        self._count(f"{self._role}_tokens", usage.get("total_tokens", 0))
