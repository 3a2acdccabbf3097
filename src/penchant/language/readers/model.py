"""The reader that asks a chat model, once for each text, and checks what it says."""

import logging
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from cachetools import LRUCache

from penchant.domain.checks import MAX_TEXT
from penchant.domain.vectors import Vector
from penchant.errors import ReplyError, UnstructuredError
from penchant.language import prompts
from penchant.language.chat import Chat
from penchant.language.embedder import Embedder
from penchant.language.matching import find_names
from penchant.language.readers import reported, structure
from penchant.language.readers.base import Judge, Judgement, Reader, Reading, Replacement
from penchant.language.readers.context import question_in

SUBJECTS_SHOWN, NAMES_SHOWN = 3, 16

log = logging.getLogger("penchant")


@dataclass(frozen=True, kw_only=True)
class ModelReader:
    chat: Chat
    weigher: Judge
    embedder: Embedder
    stand_in: Reader
    """Takes over when the model gives no structured reply, or an invented one."""
    user: str = ""
    subjects: Mapping[str, Vector] = field(default_factory=dict)
    """What the person has tastes about already. Copies for each person share one cache."""
    patient: bool = True
    knows_the_world: bool = True
    _readings: LRUCache[object, Reading] = field(default_factory=lambda: LRUCache(2_000))
    _mutex: threading.Lock = field(default_factory=threading.Lock)

    async def read(self, text: str, names: Sequence[str] = (), asked: str = "") -> Reading:
        named = (name for match in find_names(text, names) for name in match.names)
        shown = tuple(dict.fromkeys([*named, *reversed(names)]))[:NAMES_SHOWN]
        with self._mutex:
            reading = self._readings.get((self.user, text, shown if self.patient else (), asked))
            if reading is None and not (names and self.patient):
                reading = self._readings.get((self.user, text))
        if reading is None and not self.patient:
            return await self.stand_in.read(text, names, asked)
        if reading is None:
            reading = await self._ask(text, shown, asked)
            with self._mutex:
                self._readings[self.user, text, shown, asked] = reading
                if names:
                    # Words read within a turn may prove to be a plain statement: no second call.
                    self._readings[self.user, text] = reading
        return reading

    async def prepare(self, messages: Sequence[tuple[str, str]]) -> None:
        """Each text takes a call of its own."""

    async def replaces(self, pairs: Sequence[tuple[str, str]]) -> list[Replacement]:
        return await self.stand_in.replaces(pairs)

    async def erases(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        return await self.stand_in.erases(pairs)

    async def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
        try:
            return await self.weigher.judge(pairs)
        except UnstructuredError:
            return await self.stand_in.judge(pairs)

    async def weigh_hint(self, text: str, wishes: Sequence[str]) -> list[float]:
        """Its reading holds whatever the text implies."""
        return []

    def clear(self) -> None:
        with self._mutex:
            self._readings.clear()
        self.weigher.clear()

    async def _ask(self, text: str, names: Sequence[str], asked: str) -> Reading:
        own = await self._own_words(text)
        if not own:
            return Reading(text=text, own=own)
        known = [prompts.clipped(name, 80) for name in (*names, *await self._familiar(own))]
        fault = ReplyError("The reader model quoted words that the person did not say.")
        try:
            reply = await self.chat.fill(
                reported.shape_for(own, reported.FLAGS_IN_TURN if names else reported.FLAGS),
                prompts.READ_IN_TURN if names else prompts.READ,
                prompts.data(text=own, asked=question_in(asked), known=known),
            )
        except UnstructuredError as error:
            fault = error
        else:
            if reading := reported.borne_out(text, own, reply.tastes, reply.flags):
                return reading
        if (reading := await self.stand_in.read(text, names, asked)).unreadable:
            raise fault
        log.warning("The local reader took over. %s", fault)
        return reading

    async def _own_words(self, text: str) -> str:
        """A long text is nearly all pasted, and the local reader finds the rest for nothing."""
        if len(text) > MAX_TEXT:
            return structure.shortened((await self.stand_in.read(text)).own_words, MAX_TEXT)
        return reported.unquoted(text)

    async def _familiar(self, text: str) -> list[str]:
        """The few subjects nearest to the text, so that one taste keeps one name."""
        if len(self.subjects) <= SUBJECTS_SHOWN:
            return list(self.subjects)
        vector = (await self.embedder.embed([text]))[text]
        names, alike = list(self.subjects), np.array([*self.subjects.values()]) @ vector
        return [names[at] for at in np.argsort(-alike, kind="stable")[:SUBJECTS_SHOWN]]
