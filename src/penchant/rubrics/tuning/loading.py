"""The way to the code that needs torch, taken only when someone trains or has an adapter."""

import os
import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from penchant.errors import ModelError

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

BASE_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
WRITER = f"{__package__}.writer"


def _needing_torch(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError as error:
        raise ModelError("Training and adapters need the extra: pip install '.[train]'.") from error


def trainers() -> Any:
    return _needing_torch(f"{__package__}.trainers")


def writer() -> Any:
    return _needing_torch(WRITER)


def adapted_model(folder: Path) -> "BaseChatModel":
    from langchain_core.language_models import SimpleChatModel
    from langchain_core.messages import convert_to_openai_messages

    class Adapted(SimpleChatModel):
        @property
        def _llm_type(self) -> str:
            return "penchant-adapter"

        def _call(self, messages: Any, stop: Any = None, run_manager: Any = None, **_: Any) -> str:
            return str(writer().complete(folder, convert_to_openai_messages(messages)))

    return Adapted()


def unload_adapters() -> None:
    if WRITER in sys.modules:
        writer().load.cache_clear()
