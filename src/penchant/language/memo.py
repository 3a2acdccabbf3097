"""Ask a model each thing once, in batches and off the event loop."""

import threading
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from anyio import to_thread
from cachetools import LRUCache

Input = TypeVar("Input", bound=str | tuple[str, ...])
Output = TypeVar("Output")


class Memo(Generic[Input, Output]):
    def __init__(self, compute: Callable[[list[Input]], Iterable[Output]], size: int) -> None:
        self._compute: Callable[[list[Input]], Iterable[Output]] = compute
        self._cache: LRUCache[Input, Output] = LRUCache(size)
        self._mutex = threading.Lock()

    async def get(self, inputs: Iterable[Input]) -> dict[Input, Output]:
        known = self._known(wanted := set(inputs))
        return (
            known if len(known) == len(wanted) else await to_thread.run_sync(self.get_now, wanted)
        )

    def get_now(self, inputs: Iterable[Input]) -> dict[Input, Output]:
        known = self._known(wanted := set(inputs))
        # Inputs of like length share a batch, which saves padding.
        if missing := sorted(wanted - known.keys(), key=lambda one: (len("".join(one)), one)):
            fresh = dict(zip(missing, self._compute(missing), strict=True))
            with self._mutex:
                self._cache.update(fresh)
            known |= fresh
        return known

    def _known(self, wanted: set[Input]) -> dict[Input, Output]:
        with self._mutex:
            return {one: self._cache[one] for one in wanted if one in self._cache}

    def clear(self) -> None:
        with self._mutex:
            self._cache.clear()
