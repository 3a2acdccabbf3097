"""Read a base model's weights so that they take little memory."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from penchant.language.hub import model_file

Floats = NDArray[np.float32]


class WeightsFile:
    def __init__(self, repository: str, revision: str) -> None:
        self._path = model_file(repository, revision, "model.safetensors")

    def names(self) -> set[str]:
        with safe_open(self._path, "numpy") as file:
            return {*file.keys()}

    def tensor(self, name: str) -> Floats:
        # What is read of the file stays in memory for as long as it is open.
        with safe_open(self._path, "numpy") as file:
            tensor: Floats = file.get_tensor(name)
        return tensor

    def table(self, name: str) -> Callable[[Sequence[int]], Floats]:
        """A function from token ids to their rows. Most of a model is this, so it stays on disk."""
        file: Any = safe_open(self._path, "numpy")
        rows = file.get_slice(name)
        return lambda ids: np.concatenate([rows[token : token + 1] for token in ids])


def quantised(matrix: Floats, levels: int) -> tuple[NDArray[np.int8], Floats]:
    """The matrix in whole numbers of at most `levels`, and the scale of each column."""
    scale = np.abs(matrix).max(axis=0) / np.float32(levels)
    return np.rint(matrix / scale).astype(np.int8, order="C"), scale
