"""A chat model as a judge: of options against what a person said, and of drafts against limits."""

import asyncio
import threading
from collections import defaultdict
from collections.abc import Sequence

from cachetools import LRUCache

from penchant.language import prompts
from penchant.language.chat import Chat, record, string
from penchant.language.readers.base import Judgement

PAIRS_A_CALL = 60
VERDICTS = {
    "suits": Judgement(0, 0.95, 0, 0, 0),
    "against": Judgement(0, 0, 0, 0.95, 0),
    "unsure": Judgement(0, 0, 0, 0, 0.95),
    "unrelated": Judgement(0, 0, 0, 0, 0),
}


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
        numbered = {str(number): limit for number, limit in enumerate(limits, 1)}
        reply = await self._chat.fill(
            "review",
            record(**dict.fromkeys(numbered, string(300))),
            prompts.REVIEW,
            prompts.data(limits=numbered, draft=draft),
        )
        return [reply[number].strip() for number in numbered]

    def clear(self) -> None:
        with self._mutex:
            self._verdicts.clear()

    async def _weigh(self, pairs: list[tuple[str, str]]) -> dict[tuple[str, str], Judgement]:
        numbered = {str(number): pair for number, pair in enumerate(pairs, 1)}
        things: dict[str, dict[str, str]] = defaultdict(dict)
        for number, (said, thing) in numbered.items():
            things[said][number] = thing
        reply = await self._chat.fill(
            "verdicts",
            record(**{number: {"enum": list(VERDICTS)} for number in numbered}),
            prompts.WEIGH,
            "\n".join(prompts.data(said=said, things=own) for said, own in things.items()),
        )
        return {pair: VERDICTS[reply[number]] for number, pair in numbered.items()}
