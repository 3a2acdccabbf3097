"""A benchmark, an agent and their models; and the running of some of its people."""

from collections.abc import Iterable
from typing import Protocol

import anyio
from pydantic import BaseModel, ConfigDict, Field, SerializeAsAny

from penchant import InvalidInputError
from penchant.simulators.agents.choice import open_agent
from penchant.simulators.harness.benchmark import Benchmark, Stage
from penchant.simulators.harness.episodes import Episode
from penchant.simulators.harness.models import Models
from penchant.simulators.users.voice import Voice

Usage = dict[str, int]


class Cast(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    agent: str = Field(
        "penchant",
        description="penchant, pre-only, post-only, no-memory, notes, or module:runnable.",
    )
    model: str | None = Field(None, description="The agent's chat model: a name or base URL.")
    local_reader: bool = Field(
        False, description="Penchant reads locally, and the model only writes."
    )
    user_model: str | None = Field(None, description="Plays the people, in place of scripts.")
    judge_model: str | None = Field(None, description="Marks dialogues.")


class Pace(BaseModel):
    """None of this changes a result."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    concurrency: int = Field(4, ge=1, le=1024, description="How many people at once.")
    rate: float | None = Field(None, gt=0, description="At most this many model calls a second.")
    scheduler: str | None = Field(None, description="Run on Dask: local, or tcp://HOST:PORT.")


class Job(BaseModel):
    benchmark: SerializeAsAny[Benchmark]
    cast: Cast = Cast()
    pace: Pace = Pace()


class Sink(Protocol):
    def add(self, number: int, episode: Episode) -> None: ...

    def finish(self, number: int, usage: Usage) -> None: ...


async def play(job: Job, numbers: Iterable[int], sink: Sink) -> None:
    """People are taken up as places come free, so only `concurrency` of them are in memory."""
    cast, models, waiting = job.cast, Models(job.pace.rate), iter(numbers)
    if job.benchmark.needs_model() and cast.model is None and ":" not in cast.agent:
        raise InvalidInputError("For this the agent must write. Pass --model.")
    voice, judge = (
        Voice(models.open(cast.user_model, "user")),
        models.open(cast.judge_model, "judge"),
    )
    stage = Stage(
        open_agent(cast.agent, models.open(cast.model, "agent"), cast.local_reader), voice, judge
    )

    async def take_people() -> None:
        for number in waiting:
            people = set()
            async for episode in job.benchmark.live(number, stage):
                people.add(episode.person)
                sink.add(number, episode)
            for person in people:
                await stage.agent.leave(person)
            sink.finish(number, models.spent())

    try:
        async with anyio.create_task_group() as group:
            for _ in range(job.pace.concurrency):
                group.start_soon(take_people)
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    finally:
        with anyio.CancelScope(shield=True):
            await stage.agent.close()
