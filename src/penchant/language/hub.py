"""Fetch the local models from huggingface.co once, and run them on onnxruntime."""

import ctypes
import os
import platform
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import wraps
from pathlib import Path
from threading import Condition, Lock
from typing import Any, TypeVar, cast

import numpy as np
from cachetools import cached
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from penchant.errors import ModelError
from penchant.forks import never_finalise, tell_of_forks

# onnxruntime reports usage to its maker unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

BATCH_TOKENS = 512
"""onnxruntime keeps the memory that its largest batch took, and a larger one is no faster."""

Load = TypeVar("Load", bound=Callable[..., Any])


def once(load: Load) -> Load:
    """Keep one copy of what `load` gives. A thread that comes meanwhile waits for it."""

    @cached({}, condition=Condition())
    @wraps(load)
    def loaded(*arguments: object) -> object:
        model = load(*arguments)
        # Loading frees more than the model takes, and glibc would keep that.
        if platform.libc_ver()[0] == "glibc":
            ctypes.CDLL(None).malloc_trim(0)
        return model

    return cast(Load, loaded)


def model_file(repository: str, revision: str, name: str) -> Path:
    """The path of a model's file. A pinned revision that is in the cache needs no network."""
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(repository, name, revision=revision))
    except Exception as error:
        raise ModelError(
            f"Could not download {name} of the model {repository} from huggingface.co "
            f"({type(error).__name__}). Check the connection and try again, or point HF_HOME "
            "at a cache that holds the model."
        ) from error


def load_tokenizer(repository: str, revision: str, most_tokens: int) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(model_file(repository, revision, "tokenizer.json")))
    tokenizer.no_padding()
    tokenizer.enable_truncation(most_tokens)
    return tokenizer


class Session:
    """A graph on onnxruntime. `weights` fill its external initializers.

    It runs one batch at a time, as each uses all the cores, and their memory would add up.
    """

    def __init__(self, path: Path, weights: Mapping[str, NDArray[Any]] | None = None) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # Idle threads that spin would slow the host app, and other processes on the machine.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_mem_pattern = False
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(w) for w in (weights or {}).values()]
        options.add_external_initializers(list(weights or {}), values)
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        self._names, self._mutex = [output.name for output in self._session.get_outputs()], Lock()
        never_finalise(self._session)
        tell_of_forks(self)

    def after_fork(self) -> None:
        self._mutex = Lock()

    def run(self, inputs: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[np.float32]]:
        with self._mutex:
            return dict(zip(self._names, self._session.run(None, inputs), strict=True))


def batches(encodings: Sequence[Encoding]) -> Iterator[tuple[list[int], NDArray[np.int64]]]:
    """The places of some inputs, and their token ids in one matrix.

    Inputs of like length share a batch, which saves padding. Every model here pads with id 0.
    """
    groups: list[list[int]] = []
    for place in sorted(range(len(encodings)), key=lambda place: len(encodings[place])):
        if not groups or (len(groups[-1]) + 1) * len(encodings[place]) > BATCH_TOKENS:
            groups.append([])
        groups[-1].append(place)
    for places in groups:
        rows = [encodings[place].ids for place in places]
        yield places, np.array([row + [0] * (len(rows[-1]) - len(row)) for row in rows])
