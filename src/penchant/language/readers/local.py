"""The reader that needs no key: a small network tags what is to be remembered, and whose it is."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from anyio import to_thread

from penchant.domain.evidence import Claim, Stance
from penchant.domain.words import WORD
from penchant.language.memo import Memo
from penchant.language.readers import structure
from penchant.language.readers.base import Judgement, Reading, Replacement, is_told
from penchant.language.readers.claims import Spans
from penchant.language.readers.context import frame_of, question_in
from penchant.language.readers.labels import FLAGS, HINT_SCORE, hypothesis, replacement
from penchant.language.readers.multilingual import are_limits
from penchant.language.readers.network import Chances, Name, network
from penchant.language.readers.passages import PASSAGE, Masked, Stretch, mostly_latin, passages
from penchant.language.readers.tagging import Passage, Span, Tagged, tag
from penchant.language.readers.thresholds import THRESHOLDS

FOREIGN_SENTENCE = re.compile(r"[^.!?\n\u3002\uff01\uff1f]+.?")

Pair = tuple[str, str]


class Part(NamedTuple):
    start: int
    masked: Masked
    passage: Passage

    def placed(self, spans: list[Span]) -> list[Span]:
        """The spans, by their places in the whole message."""
        source = self.masked.source
        return [
            span._replace(start=self.start + source(span.start), end=self.start + source(span.end))
            for span in spans
        ]


class LocalReader:
    knows_the_world = False

    def __init__(self) -> None:
        self._tagged: Memo[Passage, Tagged] = Memo(tag, 10_000)
        self._verdicts: Memo[Pair, Judgement] = Memo(_judge, 50_000)
        self._hints: Memo[Pair, float] = Memo(_weigh_hints, 10_000)
        self._replacements: Memo[Pair, Replacement] = Memo(_replacements, 10_000)
        self._erasures: Memo[Pair, float] = Memo(_erasures, 1_000)
        self._limits: Memo[str, bool] = Memo(are_limits, 1_000)

    async def read(self, text: str, names: Sequence[str] = (), asked: str = "") -> Reading:
        if len(text) > PASSAGE:
            parts, quoted = await to_thread.run_sync(_parts, text, names, asked)
        else:
            parts, quoted = _parts(text, names, asked)
        tagged = await self._tagged.get(part.passage for part in parts)
        spans: list[Span] = []
        foreign: list[Stretch] = []
        flags = dict.fromkeys(FLAGS, 0.0)
        for part in parts:
            own, passage = tagged[part.passage], part.masked.passage
            pasted = [span[:2] for span in part.placed(own.clauses) if span.tag == "quoted"]
            if own.flags["foreign"] > 0.5 or not mostly_latin(passage):
                foreign.append((part.start, part.start + len(passage)))
                # Only English around it can show that foreign words are not theirs.
                quoted += pasted if structure.between(text, structure.merged(pasted)) else []
            else:
                quoted += pasted
                spans += part.placed([*own.spans, *own.clauses])
                flags = {name: max(flags[name], own.flags[name]) for name in FLAGS}
        quoted = structure.merged(quoted)
        found = Spans(text, spans, structure.between(text, structure.merged([*quoted, *foreign])))
        claims = [*found.things()]
        # With names in view, the question was our own, and `ground` knows what a yes to it means.
        for part in () if foreign or names else parts[:1]:
            claims += found.from_question(part.passage.question, tagged[part.passage].in_question)
        claims += await self._foreign_limits(text, foreign, quoted)
        return _reading(text, found, claims, flags, quoted, unreadable=bool(foreign))

    async def prepare(self, messages: Sequence[tuple[str, str]]) -> None:
        def wanted() -> list[Passage]:
            return [part.passage for text, asked in messages for part in _parts(text, (), asked)[0]]

        await self._tagged.get(await to_thread.run_sync(wanted))

    async def judge(self, pairs: Sequence[Pair]) -> list[Judgement]:
        verdicts = await self._verdicts.get(pairs)
        return [verdicts[pair] for pair in pairs]

    async def replaces(self, pairs: Sequence[Pair]) -> list[Replacement]:
        found = await self._replacements.get(pairs)
        return [found[pair] for pair in pairs]

    async def erases(self, pairs: Sequence[Pair]) -> list[float]:
        chances = await self._erasures.get(pairs)
        return [chances[pair] for pair in pairs]

    async def weigh_hint(self, text: str, wishes: Sequence[str]) -> list[float]:
        scores = await self._hints.get((text, wish) for wish in wishes)
        return [scores[text, wish] for wish in wishes]

    def clear(self) -> None:
        of_pairs = self._hints, self._verdicts, self._replacements, self._erasures
        for memo in (self._limits, self._tagged, *of_pairs):
            memo.clear()

    async def _foreign_limits(
        self, text: str, foreign: list[Stretch], quoted: list[Stretch]
    ) -> list[Claim]:
        """A limit in another language is kept whole, as what it rules out cannot be trusted."""
        sentences = [
            sentence.strip()
            for start, end in foreign
            for first, last in structure.between(text, quoted)
            for sentence in FOREIGN_SENTENCE.findall(text[max(start, first) : min(end, last)])
            if WORD.search(sentence)
        ]
        found = await self._limits.get(sentences)
        return [
            Claim(subject=sentence, stance=Stance.HARD_LIMIT, quote=sentence, foreign=True)
            for sentence in sentences
            if found[sentence]
        ]


def _parts(text: str, names: Sequence[str], asked: str) -> tuple[list[Part], list[Stretch]]:
    """What the network is to read, and what the form of the message shows to be quoted."""
    quoted, parts = structure.quoted_parts(text), []
    for offset, stop in structure.pieces(text):
        piece = text[offset:stop]
        for start, end in passages(piece):
            if not any(first <= offset + start and offset + end <= last for first, last in quoted):
                masked = Masked(piece[start:end], names)
                frame = frame_of(piece, start) if len(piece.strip()) > PASSAGE else ""
                passage = Passage(masked.text, question_in(asked), frame, masked.expected)
                parts.append(Part(offset + start, masked, passage))
    return parts, quoted


def _reading(
    text: str,
    found: Spans,
    claims: list[Claim],
    flags: dict[str, float],
    quoted: list[Stretch],
    *,
    unreadable: bool,
) -> Reading:
    told = (*filter(is_told, claims), *found.clauses())
    claims = [claim for claim in claims if not is_told(claim)]
    quotes, forgets = found.quotes(), tuple(map(found.words, found.tagged("forget")))
    if (
        not (claims or told or forgets or quoted or quotes[1:])
        and flags["taste"] > THRESHOLDS.taste
    ):
        sure = round(flags["taste"], 2)
        claims = [Claim(subject=q, stance=Stance.STATED, quote=q, sure=sure) for q in quotes]

    def holds(flag: str, despite: str) -> bool:
        return flags[flag] > (THRESHOLDS.overruling if flags[despite] > 0.5 else 0.5)

    bare = not claims and len(text.split()) > 2
    objects = flags["no"] > (THRESHOLDS.bare_no if bare else 0.5)
    return Reading(
        text=text,
        claims=tuple(claims),
        told=told,
        forgets=forgets,
        own=structure.without(text, quoted) if quoted else None,
        request=flags["request"] > 0.5,
        agrees=True if flags["yes"] > max(flags["no"], 0.5) else False if objects else None,
        indifferent=flags["any"] > 0.5,
        wants_none=holds("none", despite="yes"),
        one_off=flags["change"] < 0.5 and holds("once", despite="taste"),
        change=flags["change"] > 0.5,
        unreadable=unreadable,
    )


def _judge(pairs: list[Pair]) -> list[Judgement]:
    outputs = network("reader").run([(quote, hypothesis(option)) for quote, option in pairs])
    return [Judgement(*output.chances["verdicts"][1:].tolist()) for output in outputs]


def _ends(name: Name, pairs: list[Pair]) -> list[dict[str, Chances]]:
    outputs = network(name).run([(earlier, replacement(later)) for earlier, later in pairs])
    return [output.chances for output in outputs]


def _replacements(pairs: list[Pair]) -> list[Replacement]:
    return [
        Replacement(float(heads["replaces"]), bool(heads["in_part"] > THRESHOLDS.in_part))
        for heads in _ends("topics", pairs)
    ]


def _erasures(pairs: list[Pair]) -> list[float]:
    return [float(heads["replaces"]) for heads in _ends("erasures", pairs)]


def _weigh_hints(pairs: list[Pair]) -> list[float]:
    outputs = network("hints").run(pairs)
    return [float(np.log(output.chances["verdicts"] + 1e-12) @ HINT_SCORE) for output in outputs]
