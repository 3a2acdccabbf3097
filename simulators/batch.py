"""Run many simulated people against one agent in a scratch store."""

import os
import tempfile
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

import anyio

from penchant import Penchant

Who = TypeVar("Who")
Outcome = TypeVar("Outcome")

AT_ONCE = 4


async def run_people(
    people: Sequence[Who],
    live: Callable[[Penchant, Who], Awaitable[list[Outcome]]],
    model: str | None = None,
) -> list[Outcome]:
    """The outcomes in the people's order. No setting of the user's own store is heeded."""
    outcomes: dict[int, list[Outcome]] = {}
    limiter = anyio.CapacityLimiter(AT_ONCE)
    key = {name: value for name, value in os.environ.items() if name == "PENCHANT_MODEL_KEY"}

    async def one(agent: Penchant, number: int) -> None:
        async with limiter:
            outcomes[number] = await live(agent, people[number])

    with tempfile.TemporaryDirectory(prefix="penchant-") as home:
        try:
            async with (
                Penchant(home=home, model=model, environment=key) as agent,
                anyio.create_task_group() as group,
            ):
                for number in range(len(people)):
                    group.start_soon(one, agent, number)
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
    return [outcome for number in sorted(outcomes) for outcome in outcomes[number]]
