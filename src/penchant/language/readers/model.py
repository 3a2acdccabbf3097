"""The reader that asks a chat model, once for each text, and checks what it says."""

import re
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from cachetools import LRUCache

from penchant.domain.checks import MAX_TEXT
from penchant.domain.evidence import OPENINGS, Claim, Stance
from penchant.domain.vectors import Vector
from penchant.domain.words import WORD, stems
from penchant.errors import ReplyError
from penchant.language import prompts
from penchant.language.chat import Chat, Schema, array, record, string
from penchant.language.embedder import Embedder
from penchant.language.matching import find_names
from penchant.language.readers import structure
from penchant.language.readers.base import Judge, Judgement, Reader, Reading, is_told
from penchant.language.readers.context import question_in
from penchant.language.readers.passages import number_in

STANCES = {
    "favourite": Stance.FAVOURITE,
    "liked": Stance.LIKED,
    "fine": Stance.FINE,
    "disliked": Stance.DISLIKED,
    "never": Stance.HARD_LIMIT,
    "required": Stance.REQUIRED,
    "lifted": Stance.LIFTED,
    "max": Stance.AT_MOST,
    "min": Stance.AT_LEAST,
    "fact": Stance.FACT,
    "instruction": Stance.INSTRUCTION,
    "retracted": Stance.RETRACTED,
}
FLAGS = ["change", "once", "request", "quoted"]
FORGET = "forget"
FLAGS_IN_TURN = [*FLAGS, "yes", "no", "any", "none"]
SUBJECTS_SHOWN, NAMES_SHOWN = 3, 16
SURE_OF_NAMED, SURE_OF_INFERRED = 0.95, 0.85


def _schema(text: str, flags: list[str]) -> Schema:
    # Small models fill a list to its end. Few sizes are used, as providers compile each schema.
    most = next((size for size in (2, 4, 8) if len(text.encode()) <= 6 * size), 20)
    taste = record(
        quote=string(300),
        subject=string(80),
        stance={"enum": [*STANCES, FORGET]},
        when=string(80),
        about=string(40),
        until=string(40),
        lasting={"type": "boolean"},
    )
    return record(tastes=array(taste, most), flags=array({"enum": flags}, len(flags)))


@dataclass(frozen=True, kw_only=True)
class ModelReader:
    chat: Chat
    weigher: Judge
    embedder: Embedder
    stand_in: Reader
    """Reads a text when all that the model found in it was invented."""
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

    async def replaces(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        return await self.stand_in.replaces(pairs)

    async def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
        return await self.weigher.judge(pairs)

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
        reply = await self.chat.fill(
            "reading",
            _schema(own, FLAGS_IN_TURN if names else FLAGS),
            prompts.READ_IN_TURN if names else prompts.READ,
            prompts.data(text=own, asked=question_in(asked), known=known),
        )
        borne_out = [taste for taste in reply["tastes"] if _quoted(taste["quote"], own)]
        forgets = [taste["subject"] for taste in borne_out if taste["stance"] == FORGET]
        found = (_claim(taste, own) for taste in borne_out if taste["stance"] != FORGET)
        claims = list(dict.fromkeys(filter(None, found)))
        if reply["tastes"] and not (claims or forgets):
            reading = await self.stand_in.read(text, names, asked)
            if reading.unreadable:
                raise ReplyError("The reader model quoted words that the person did not say.")
            return reading
        flags = set(reply["flags"])
        if "quoted" in flags:
            own = structure.GAP.join(dict.fromkeys(claim.quote for claim in claims))
        return Reading(
            text=text,
            claims=tuple(claim for claim in claims if not is_told(claim)),
            told=tuple(claim for claim in claims if is_told(claim) and claim.lasting),
            forgets=tuple(forgets),
            own=None if own == text else own,
            request="request" in flags,
            agrees="yes" in flags if len(flags & {"yes", "no"}) == 1 else None,
            indifferent="any" in flags,
            wants_none="none" in flags,
            one_off="once" in flags and "change" not in flags,
            change="change" in flags,
        )

    async def _own_words(self, text: str) -> str:
        """A long text is nearly all pasted, and the local reader finds the rest for nothing."""
        if len(text) > MAX_TEXT:
            return structure.shortened((await self.stand_in.read(text)).own_words, MAX_TEXT)
        quoted = structure.quoted_parts(text)
        return structure.without(text, quoted) if quoted else text

    async def _familiar(self, text: str) -> list[str]:
        """The few subjects nearest to the text, so that one taste keeps one name."""
        if len(self.subjects) <= SUBJECTS_SHOWN:
            return list(self.subjects)
        vector = (await self.embedder.embed([text]))[text]
        names, alike = list(self.subjects), np.array([*self.subjects.values()]) @ vector
        return [names[at] for at in np.argsort(-alike, kind="stable")[:SUBJECTS_SHOWN]]


def _claim(taste: dict[str, Any], text: str) -> Claim | None:
    """The taste as a claim, if the person's words bear it out."""
    subject, stance = " ".join(taste["subject"].split()), STANCES[taste["stance"]]
    quote = _quoted(taste["quote"], text)
    if not quote or not WORD.search(subject):
        return None
    until, about = taste["until"].strip(), taste["about"].strip()
    # An invented end or owner must not weaken a limit.
    until, about = (words if _quoted(words, text) else "" for words in (until, about))
    if stance.verbatim:
        return Claim(
            subject=subject,
            stance=stance,
            quote=quote,
            sure=SURE_OF_NAMED,
            ends=until or None,
            lasting=taste["lasting"],
            restated=True,
        )
    number = number_in(subject) if stance.bound else None
    if stance.bound and number is None:
        number = number_in(quote)
        subject = f"{number or 0:.12g} {subject}"
    if stance.bound and (number is None or not _states(number, quote)):
        return None
    named = bool(find_names(text, [subject]))
    if stance is Stance.LIFTED and not named:
        # A model's guess must not end an allergy.
        stance = Stance.FINE
    when = taste["when"].strip() or None
    if when and (named or stance.firm) and set(stems(when)).isdisjoint(stems(text)):
        # Nor may an invented condition narrow one.
        when = None
    return Claim(
        subject=subject,
        stance=stance,
        quote=quote,
        start=len(OPENINGS[stance]),
        sure=SURE_OF_NAMED if named else SURE_OF_INFERRED,
        when=when,
        lasting=taste["lasting"],
        number=number,
        ends=until or None,
        about=re.sub(r"^(?:my|our) ", "", about, flags=re.IGNORECASE) or None,
        restated=True,
    )


def _quoted(quote: str, text: str) -> str | None:
    """The stretch of `text` that has the words of `quote`, whatever its case or punctuation."""
    pattern = r"[\W_]*".join(map(re.escape, WORD.findall(quote)))
    found = re.search(pattern + "[.!?。]*", text, re.IGNORECASE) if pattern else None
    return found.group() if found else None


def _states(number: float, quote: str) -> bool:
    """Whether the number is in the words, or they have no digits to check it by."""
    digits = re.sub(r"\D", "", quote)
    return not digits or re.sub(r"\D", "", f"{number:.12g}").strip("0") in digits
