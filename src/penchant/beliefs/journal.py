"""Changes that can be taken back, so that feedback which replaces other feedback is cheap."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

DEPTH = 16
"""How many steps can be taken back."""


class Journal:
    def __init__(self) -> None:
        self._steps: deque[list[Callable[[], object]]] = deque(maxlen=DEPTH)

    def __len__(self) -> int:
        return len(self._steps)

    def begin(self) -> None:
        self._steps.append([])

    def undo(self) -> None:
        for action in reversed(self._steps.pop()):
            action()

    def put(self, mapping: dict[Any, Any], key: object, value: object) -> None:
        if key in mapping:
            self._steps[-1].append(partial(mapping.__setitem__, key, mapping[key]))
        else:
            self._steps[-1].append(partial(mapping.pop, key))
        mapping[key] = value

    def set(self, owner: object, **fields: object) -> None:
        for name, value in fields.items():
            self.put(vars(owner), name, value)

    def append(self, mapping: dict[Any, list[Any]], key: object, item: object) -> None:
        """Add to the list under `key`."""
        if key not in mapping:
            self.put(mapping, key, [])
        mapping[key].append(item)
        self._steps[-1].append(mapping[key].pop)
