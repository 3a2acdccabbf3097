"""What an agent is made of: from the caller's arguments, else from `PENCHANT_*` variables."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from platformdirs import user_data_path

from penchant.domain.checks import MAX_ID, checked_text
from penchant.errors import InvalidInputError
from penchant.language.models import chat_model
from penchant.limits.table import MoreFoods

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

Model: TypeAlias = "str | BaseChatModel | None"


@dataclass(frozen=True, kw_only=True)
class Settings:
    home: Path
    namespace: str
    redis_url: str | None
    chroma_url: str | None
    assistant: "BaseChatModel | None"
    judge: "BaseChatModel | None"
    reader: "BaseChatModel | None"
    pooling: bool
    foods: MoreFoods | None

    @classmethod
    def resolve(cls, environment: Mapping[str, str] | None, **given: Any) -> "Settings":
        variables = os.environ if environment is None else environment

        def setting(name: str) -> Any:
            return given.get(name) or variables.get(f"PENCHANT_{name.upper()}") or None

        def model(role: str) -> "BaseChatModel | None":
            own = f"{role}_model"
            named = given[own] or given["model"] or setting(own) or setting("model")
            return None if named is None else chat_model(named, setting("model_key"))

        if (chroma := setting("chroma_url")) and not str(chroma).startswith(
            ("http://", "https://")
        ):
            raise InvalidInputError(
                'chroma_url must be an address such as "http://127.0.0.1:8000".'
            )
        return cls(
            redis_url=setting("redis_url"),
            chroma_url=chroma,
            home=Path(setting("home") or user_data_path("penchant")).expanduser().resolve(),
            namespace=checked_text(setting("namespace") or "default", "namespace", MAX_ID),
            assistant=model("assistant"),
            judge=model("judge"),
            reader=model("reader"),
            foods=given["foods"],
            pooling=given["pooling"] is True
            or (given["pooling"] is None and str(setting("pooling")).lower() in ("1", "true")),
        )
