"""Penchant, through its public API, in a scratch store."""

import tempfile
from collections.abc import Sequence
from typing import Any

from penchant import NotFoundError, Option, Penchant, Preference, Turn
from penchant.simulators.agents.base import Agent, Ask, Likeness, Move


class PenchantAgent(Agent):
    def __init__(self, *, asks: bool = True, learns: bool = True, **settings: Any) -> None:
        self.asks, self.learns, self._settings = asks, learns, settings
        self._scratch = tempfile.TemporaryDirectory(prefix="penchant-")
        self._agent = Penchant(home=self._scratch.name, environment={}, **settings)
        self._turns: dict[str, Turn] = {}

    async def request(self, user: str, ask: Ask) -> Move:
        turn = await self._agent.arequest(
            user,
            ask.text,
            options=ask.options or None,
            allow_none=ask.allow_none,
            max_questions=ask.questions * self.asks,
            material=ask.material,
        )
        return self._move(user, turn)

    async def answer(self, user: str, text: str) -> Move:
        return self._move(user, await self._agent.aanswer(user, self._turns[user].id, text))

    async def hear(self, user: str, text: str) -> None:
        if self.learns:
            await self._agent.aobserve(user, text)

    async def learned(self, user: str, text: str, asked: str) -> list[Preference]:
        learned = (
            await self._agent.aobserve(user, text, asked=asked.strip()) if self.learns else None
        )
        return [*learned.new, *learned.confirmed] if learned else []

    async def chat(self, user: str, messages: Sequence[str], options: Sequence[Option]) -> Move:
        turn = (await self._agent.asay(user, messages[-1], options=options)).turn
        return self._move(user, turn) if turn else Move()

    async def feedback(self, user: str, text: str) -> None:
        await self._agent.afeedback(user, self._turns[user].id, text)

    async def picked(self, user: str, ask: Ask, chosen: Option | None) -> None:
        if self.learns:
            await self._agent.apicked(
                user, ask.text, ask.options, chosen, allow_none=ask.allow_none
            )

    async def read_notes(self, user: str, text: str, topic: str) -> None:
        if self.learns:
            await self._agent.anote(user, text, kind=topic)

    async def liked(self, user: str, text: str, options: Sequence[Option]) -> list[Option]:
        return [one.option for one in await self._agent.arank(user, text, options) if one.liked]

    async def recalled(self, user: str, text: str) -> list[str]:
        recall = await self._agent.arecall(user, text)
        return [quote for one in recall.preferences for quote in one.evidence]

    async def read_texts(
        self, user: str, texts: Sequence[str], rivals: Sequence[str] | None, **steps: Any
    ) -> None:
        if self.learns:
            await self._agent.alearn_style(user, texts, rivals, **steps)

    async def likeness(self, user: str, text: str) -> Likeness:
        try:
            verdict = await self._agent.ascore(user, text)
        except NotFoundError:
            return Likeness(0, True)
        return Likeness(verdict.score, verdict.passed, len(verdict.marks))

    async def edited(self, user: str, task: str, draft: str, final: str) -> None:
        if not self.learns:
            return
        turn = self._turns.get(user)
        if turn is None or turn.text != draft:
            turn = await self._agent.arecord(user, task, output=draft)
        reaction: Any = {"accepted": True} if final == draft else {"edited": final}
        await self._agent.afeedback(user, turn.id, **reaction)

    def with_pooling(self) -> Agent:
        return PenchantAgent(asks=self.asks, learns=self.learns, pooling=True, **self._settings)

    async def leave(self, user: str) -> None:
        self._turns.pop(user, None)

    async def close(self) -> None:
        await self._agent.aclose()
        self._scratch.cleanup()

    def _move(self, user: str, turn: Turn) -> Move:
        self._turns[user] = turn
        return Move(turn.question, turn.choice, turn.text, turn.confidence, turn.unmet)
