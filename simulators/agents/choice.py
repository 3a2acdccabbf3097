"""The agent that a name or an import path stands for."""

import os
import pkgutil
import sys
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import Runnable

from penchant import InvalidInputError
from penchant.simulators.agents.base import Agent
from penchant.simulators.agents.notes import NotesAgent
from penchant.simulators.agents.ours import PenchantAgent
from penchant.simulators.agents.runnable import RunnableAgent

CHANNELS = {
    "penchant": (True, True),
    "pahf": (True, True),
    "pre-only": (True, False),
    "post-only": (False, True),
    "no-memory": (False, False),
}
"""Whether Penchant may ask before it acts, and whether it learns from what follows."""


def imported(path: str) -> Any:
    if os.getcwd() not in sys.path:  # noqa: PTH109
        sys.path.append(os.getcwd())  # noqa: PTH109
    try:
        return pkgutil.resolve_name(path)
    except (ImportError, AttributeError, ValueError) as error:
        raise InvalidInputError(f"Cannot import {path}: {error}") from error


def open_agent(name: str, model: BaseChatModel | None, local_reader: bool) -> Agent:
    """An import path names a runnable, an `Agent`, or a function from the model to either."""
    if name in CHANNELS:
        asks, learns = CHANNELS[name]
        role = "assistant_model" if local_reader else "model"
        return PenchantAgent(asks=asks, learns=learns, **{role: model})
    if name == "notes":
        if model is None:
            raise InvalidInputError("The notes agent needs a chat model. Pass --model.")
        return NotesAgent(model)
    if ":" not in name:
        known = ", ".join([*CHANNELS, "notes"])
        raise InvalidInputError(f"The agent must be one of {known}, or a path such as app:graph.")
    found = imported(name)
    if callable(found) and not isinstance(found, Runnable | Agent):
        found = found(model)
    if not isinstance(found, Runnable | Agent):
        raise InvalidInputError(f"{name} is neither a LangChain runnable nor an Agent.")
    return found if isinstance(found, Agent) else RunnableAgent(found)
