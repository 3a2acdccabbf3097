"""What a benchmark is: its settings, its people, and what it makes of their episodes."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, ParamSpec, TypeVar

from langchain_core.language_models import BaseChatModel
from pydantic import BaseModel, ConfigDict, Field

from penchant.simulators.agents.base import Agent
from penchant.simulators.harness.episodes import Episode, Tally
from penchant.simulators.harness.models import off_loop
from penchant.simulators.users.voice import Voice

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class Stage:
    agent: Agent
    voice: Voice
    judge: BaseChatModel | None = None

    async def user(self, act: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
        """Let a simulated user act. One that speaks through a model must not hold up the rest."""
        return await off_loop(act, *args, **kwargs) if self.voice.model else act(*args, **kwargs)


class Figure(NamedTuple):
    """A headline figure, from 0 to 1. Each path leads into the scores, with dots between keys."""

    name: str
    path: str
    baselines: tuple[tuple[str, str], ...] = ()
    """The name and the path of each."""
    is_share: bool = True
    """If not, as with an AUC, it is not shown as a percentage."""


class Benchmark(BaseModel, ABC):
    """The fields of a subclass are its command's options, and its docstring is the help."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: ClassVar[str] = ""
    only_penchant: ClassVar[bool] = False
    has_curve: ClassVar[bool] = True
    """Whether `success` in each phase and pass makes a learning curve."""

    users: int | None = Field(None, ge=1, le=1_000_000, description="How many people.")
    seed: int = 0

    @abstractmethod
    def count(self) -> int:
        """How many people there are. It is called first, so it is the place to check files."""

    @abstractmethod
    def live(self, number: int, stage: Stage) -> AsyncIterator[Episode]:
        """One person's episodes, in order. They must depend only on the settings and `number`."""

    def score(self, tally: Tally) -> dict[str, Any]:
        return tally.means()

    def headline(self) -> list[Figure]:
        return [Figure("success", "success")]

    def needs_model(self) -> bool:
        return False
