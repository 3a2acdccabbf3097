"""What a benchmark can say to an agent. Only these arguments ever reach it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from penchant import Option, Preference, Question


@dataclass(frozen=True)
class Ask:
    text: str
    options: tuple[Option, ...] = ()
    """With none, the agent is to write."""
    allow_none: bool = False
    questions: int = 0
    material: str | None = None


@dataclass(frozen=True)
class Move:
    question: Question | None = None
    choice: Option | None = None
    text: str | None = None
    confidence: float | None = None
    unmet: tuple[str, ...] = ()
    """The parts of the request that the agent says its choice misses."""

    def __post_init__(self) -> None:
        if self.confidence is not None and not 0 <= self.confidence <= 1:
            raise ValueError(f"A confidence is from 0 to 1, and this one is {self.confidence}.")


class Likeness(NamedTuple):
    score: float
    passed: bool
    criteria: int = 0


class Agent(ABC):
    """Three methods make an agent. The rest are put in their terms unless it has a better way."""

    asks = True
    learns = True

    @abstractmethod
    async def request(self, user: str, ask: Ask) -> Move: ...

    @abstractmethod
    async def answer(self, user: str, text: str) -> Move:
        """The person answers the question in the last move."""

    @abstractmethod
    async def hear(self, user: str, text: str) -> None:
        """The person says something that calls for no reply."""

    async def learned(self, user: str, text: str, asked: str) -> list[Preference]:
        """`hear`, in reply to what was `asked`. Returns what it taught, if the agent can tell."""
        await self.hear(user, text)
        return []

    async def chat(self, user: str, messages: Sequence[str], options: Sequence[Option]) -> Move:
        """The move after the last of `messages`, which are all that the person has said so far."""
        return await self.request(user, Ask("\n".join(messages), tuple(options)))

    async def feedback(self, user: str, text: str) -> None:
        """The person reacts to the last move."""
        await self.hear(user, text)

    async def picked(self, user: str, ask: Ask, chosen: Option | None) -> None:
        """The person makes a choice for themselves."""
        offer = "\n".join(f"{option}: {dict(option.attributes)}" for option in ask.options)
        await self.hear(user, f"I chose {chosen or 'none'} of these:\n{offer}")

    async def read_notes(self, user: str, text: str, topic: str) -> None:
        await self.hear(user, f"Notes on me ({topic}): {text}")

    async def liked(self, user: str, text: str, options: Sequence[Option]) -> list[Option]:
        """Those of the options that the person is known to want, best first."""
        move = await self.request(user, Ask(text, tuple(options), allow_none=True))
        return [move.choice] if move.choice else []

    async def recalled(self, user: str, text: str) -> list[str]:
        """The person's words that bear on a text, if the agent can tell."""
        return []

    async def read_texts(
        self, user: str, texts: Sequence[str], rivals: Sequence[str] | None, **steps: bool
    ) -> None:
        for text in texts:
            await self.hear(user, f"I wrote this: {text}")

    async def likeness(self, user: str, text: str) -> Likeness:
        ask = Ask("Is this written the way I want?", (Option("yes"), Option("no")), material=text)
        passed = str((await self.request(user, ask)).choice) == "yes"
        return Likeness(float(passed), passed)

    async def edited(self, user: str, task: str, draft: str, final: str) -> None:
        kept = "I sent it as it was." if final == draft else f"I changed it to:\n{final}"
        await self.hear(user, f"For '{task}' you wrote:\n{draft}\n\n{kept}")

    def with_pooling(self) -> "Agent":
        """The agent, free to learn from everyone at once. The caller closes a new one."""
        return self

    async def leave(self, user: str) -> None:  # noqa: B027
        """The person is done, so what is held for them can go."""

    async def close(self) -> None:  # noqa: B027
        pass
