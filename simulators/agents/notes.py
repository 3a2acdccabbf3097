"""The agent of the PAHF paper (arXiv 2602.16173): free-text notes, kept by a chat model."""

from collections import defaultdict

import numpy as np
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AnyMessage, HumanMessage, SystemMessage

from penchant import LocalEmbeddings
from penchant.simulators.agents.base import Move
from penchant.simulators.agents.talking import Talk, TalkingAgent
from penchant.simulators.harness.models import off_loop

RETRIEVED = 10
SAME_NOTE = 0.75
SUMMARISE = "Sum up what these notes say of the person's preferences that bears on the request."
ACT = "You act for one person. Ask only if what you know leaves the choice unclear. You know: "
HAS_NEWS = "Does the last message tell something of the person's preferences? Reply yes or no."
WRITE = "Write one short note of the preference that the last message shows, with its situation."
MERGE = "Merge these two notes into one. Where they disagree, the new one holds."


class NotesAgent(TalkingAgent):
    def __init__(self, model: BaseChatModel) -> None:
        super().__init__()
        self._model, self._embeddings = model, LocalEmbeddings()
        self._notes: dict[str, list[str]] = defaultdict(list)

    async def reply(self, user: str, talk: Talk) -> str:
        known = "nothing yet."
        if notes := await self._nearest(user, talk.ask.text):
            listed = "\n".join(note for _, note in notes[:RETRIEVED])
            known = await self._call(SUMMARISE, f"Request: {talk.ask.text}\nNotes:\n{listed}")
        return await self._call(ACT + known, *talk.messages)

    async def answer(self, user: str, text: str) -> Move:
        if self.talks[user].messages:
            await self.feedback(user, text)
        return await super().answer(user, text)

    async def hear(self, user: str, text: str) -> None:
        await self._learn(user, text)

    async def feedback(self, user: str, text: str) -> None:
        await self._learn(user, *self.talks[user].messages, text)

    async def recalled(self, user: str, text: str) -> list[str]:
        return [note for _, note in (await self._nearest(user, text))[:RETRIEVED]]

    async def leave(self, user: str) -> None:
        self._notes.pop(user, None)
        await super().leave(user)

    async def _learn(self, user: str, *messages: AnyMessage | str) -> None:
        if "yes" not in (await self._call(HAS_NEWS, *messages)).lower():
            return
        note = await self._call(WRITE, *messages)
        for likeness, old in (await self._nearest(user, note))[:1]:
            if likeness > SAME_NOTE:
                note = await self._call(MERGE, f"Old: {old}\nNew: {note}")
                self._notes[user].remove(old)
        self._notes[user].append(note)

    async def _nearest(self, user: str, text: str) -> list[tuple[float, str]]:
        if not (notes := self._notes[user]):
            return []
        query, *vectors = np.array(await self._embeddings.aembed_documents([text, *notes]))
        return sorted(zip((float(v @ query) for v in vectors), notes, strict=True), reverse=True)

    async def _call(self, task: str, *messages: AnyMessage | str) -> str:
        said = [HumanMessage(one) if isinstance(one, str) else one for one in messages]
        return str((await off_loop(self._model.invoke, [SystemMessage(task), *said])).text)
