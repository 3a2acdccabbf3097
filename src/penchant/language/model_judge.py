"""A chat model as a judge: of options against what a person said, and of drafts against limits."""

import asyncio
import threading
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Literal

from cachetools import LRUCache

from penchant.language import prompts
from penchant.language.chat import Chat
from penchant.language.readers.base import Judgement
from penchant.language.shapes import clipped_at, numbered

PAIRS_A_CALL = 60
VERDICTS = {
    "suits": Judgement(0, 0.95, 0, 0, 0),
    "against": Judgement(0, 0, 0, 0.95, 0),
    "unsure": Judgement(0, 0, 0, 0, 0.95),
    "unrelated": Judgement(0, 0, 0, 0, 0),
}
VERDICT: Any = Literal[*VERDICTS]
BREACH = clipped_at(300)


class ModelJudge:
    """Each reply must have a field for every item, so that silence cannot pass for approval."""

    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        self._verdicts: LRUCache[tuple[str, str], Judgement] = LRUCache(50_000)
        self._mutex = threading.Lock()

    async def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
        with self._mutex:
            known = {pair: self._verdicts[pair] for pair in pairs if pair in self._verdicts}
        missing = sorted(set(pairs) - known.keys())
        batches = (missing[at : at + PAIRS_A_CALL] for at in range(0, len(missing), PAIRS_A_CALL))
        for fresh in await asyncio.gather(*map(self._weigh, batches)):
            known |= fresh
        with self._mutex:
            self._verdicts.update(known)
        return [known[pair] for pair in pairs]

    async def review(self, draft: str, limits: Sequence[str]) -> list[str]:
        """For each limit, how the draft breaks it; empty if it does not."""
        reply = await self._chat.fill(
            numbered("review", BREACH, len(limits)),
            prompts.REVIEW,
            prompts.data(limits=dict(enumerate(limits, 1)), draft=draft),
        )
        return [breach.strip() for _, breach in reply]

    def clear(self) -> None:
        with self._mutex:
            self._verdicts.clear()

    async def _weigh(self, pairs: list[tuple[str, str]]) -> dict[tuple[str, str], Judgement]:
        things: dict[str, dict[int, str]] = defaultdict(dict)
        for number, (said, thing) in enumerate(pairs, 1):
            things[said][number] = thing
        reply = await self._chat.fill(
            numbered("verdicts", VERDICT, len(pairs)),
            prompts.WEIGH,
            "\n".join(prompts.data(said=said, things=own) for said, own in things.items()),
        )
        return {pair: VERDICTS[verdict] for pair, (_, verdict) in zip(pairs, reply, strict=True)}
