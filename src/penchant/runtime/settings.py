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
    accept_redis_risk: bool
    chroma_url: str | None
    assistant: "BaseChatModel | None"
    judge: "BaseChatModel | None"
    reader: "BaseChatModel | None"
    pooling: bool
    use_adapters: bool
    foods: MoreFoods | None

    @classmethod
    def resolve(cls, environment: Mapping[str, str] | None, **given: Any) -> "Settings":
        variables = os.environ if environment is None else environment

        def setting(name: str) -> Any:
            return given.get(name) or variables.get(f"PENCHANT_{name.upper()}") or None

        def switch(name: str) -> bool:
            is_set = str(setting(name)).lower() in ("1", "true")
            return is_set if given.get(name) is None else given[name] is True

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
            assistant=cls.model(variables, "assistant", given),
            judge=cls.model(variables, "judge", given),
            reader=cls.model(variables, "reader", given),
            foods=given.get("foods"),
            pooling=switch("pooling"),
            use_adapters=switch("use_adapters"),
            accept_redis_risk=switch("accept_redis_risk"),
        )

    @staticmethod
    def model_named(variables: Mapping[str, str], role: str, given: Mapping[str, Any]) -> Model:
        """What the caller or the variables name for a role."""
        names = f"{role}_model", "model"
        set_to = (variables.get(f"PENCHANT_{name.upper()}") for name in names)
        return next(filter(None, (*map(given.get, names), *set_to)), None)

    @classmethod
    def model(
        cls, variables: Mapping[str, str], role: str, given: Mapping[str, Any]
    ) -> "BaseChatModel | None":
        named = cls.model_named(variables, role, given)
        return None if named is None else chat_model(named, variables.get("PENCHANT_MODEL_KEY"))
