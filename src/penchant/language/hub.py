"""Fetch the local models from huggingface.co once, and run them on onnxruntime."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding

from penchant.errors import ModelError
from penchant.forks import never_finalise

# onnxruntime reports usage to its maker unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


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


def open_session(path: Path, weights: Mapping[str, NDArray[Any]] | None = None) -> Any:
    """An inference session; `weights` fill the graph's external initializers."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # Idle threads that spin would slow the host app, and other processes on the machine.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(w) for w in (weights or {}).values()]
    options.add_external_initializers(list(weights or {}), values)
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    never_finalise(session)
    return session


def padded(encodings: Sequence[Encoding]) -> NDArray[np.int64]:
    """Token ids in one matrix. Both models pad with id 0."""
    length = max(map(len, encodings))
    return np.array([encoding.ids + [0] * (length - len(encoding)) for encoding in encodings])
