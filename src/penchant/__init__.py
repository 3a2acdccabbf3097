"""Penchant: an agent that learns what each person likes from working with them."""

from importlib import import_module
from typing import TYPE_CHECKING

from penchant.domain.catalogue import Catalogue
from penchant.domain.evidence import Stance
from penchant.domain.options import Option
from penchant.domain.preferences import Learned, Preference
from penchant.domain.roles import Role
from penchant.domain.turns import Mark, Question, Turn, Verdict, Withheld
from penchant.errors import (
    ConflictError,
    ExpiredError,
    FormatError,
    InvalidInputError,
    ModelError,
    NotFoundError,
    PenchantError,
    StoreError,
)

if TYPE_CHECKING:
    from penchant.agent import Penchant
    from penchant.language.local_embeddings import LocalEmbeddings
    from penchant.language.memory_prompt import Recall
    from penchant.language.models import chat_model
    from penchant.middleware.hooks import PenchantMiddleware
    from penchant.pipeline.rank import Ranked
    from penchant.pipeline.reread import Reread
    from penchant.rubrics.criteria import Criterion
    from penchant.runtime.conversation import Reply
    from penchant.runtime.events import Event
    from penchant.runtime.imports import Imported

__all__ = [
    "Catalogue",
    "ConflictError",
    "Criterion",
    "Event",
    "ExpiredError",
    "FormatError",
    "Imported",
    "InvalidInputError",
    "Learned",
    "LocalEmbeddings",
    "Mark",
    "ModelError",
    "NotFoundError",
    "Option",
    "Penchant",
    "PenchantError",
    "PenchantMiddleware",
    "Preference",
    "Question",
    "Ranked",
    "Recall",
    "Reply",
    "Reread",
    "Role",
    "Stance",
    "StoreError",
    "Turn",
    "Verdict",
    "Withheld",
    "chat_model",
]

# These bring in LangGraph or numpy, which `penchant --help` should not wait for.
_ON_FIRST_USE = {
    "Penchant": "penchant.agent",
    "PenchantMiddleware": "penchant.middleware.hooks",
    "Criterion": "penchant.rubrics.criteria",
    "LocalEmbeddings": "penchant.language.local_embeddings",
    "chat_model": "penchant.language.models",
    "Event": "penchant.runtime.events",
    "Imported": "penchant.runtime.imports",
    "Ranked": "penchant.pipeline.rank",
    "Recall": "penchant.language.memory_prompt",
    "Reread": "penchant.pipeline.reread",
    "Reply": "penchant.runtime.conversation",
}


def __getattr__(name: str) -> object:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module 'penchant' has no attribute {name!r}")
    return getattr(import_module(_ON_FIRST_USE[name]), name)
