"""The reader that needs no key: a small network tags what is liked, disliked and ruled out."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from penchant.domain.evidence import Claim, Stance
from penchant.domain.words import WORD
from penchant.language.memo import Memo
from penchant.language.readers.base import Judgement, Reading
from penchant.language.readers.labels import FLAGS, HINT_SCORE, STANCES, hypothesis
from penchant.language.readers.multilingual import are_limits
from penchant.language.readers.network import network
from penchant.language.readers.passages import (
    SENTENCE_END,
    Masked,
    mostly_latin,
    number_in,
    passages,
)
from penchant.language.readers.tagging import Span, Tagged, tag

MEANINGS = {
    "love": Stance.FAVOURITE,
    "like": Stance.LIKED,
    "fine": Stance.FINE,
    "less": Stance.LESSER,
    "dislike": Stance.DISLIKED,
    "limit": Stance.HARD_LIMIT,
    "never": Stance.HARD_LIMIT,
    "need": Stance.REQUIRED,
    "lift": Stance.LIFTED,
    "max": Stance.AT_MOST,
    "min": Stance.AT_LEAST,
    "want": Stance.FAVOURITE,
    "skip": Stance.DISLIKED,
}
FOREIGN_SENTENCE = re.compile(r"[^.!?\n\u3002\uff01\uff1f]+.?")
CROSS_CHECKED = (Stance.FAVOURITE, Stance.LIKED, Stance.DISLIKED)
DISPUTED, SURE_OF_TASTE = 0.6, 0.8
SURE_OF_BARE_NO = 0.98
AGAINST_TASTE = 0.9
"""How sure an exception must be, in words that also sound lasting."""
AGAINST_PRAISE = 0.9
"""How sure a wish for none of the options must be, in words that also sound pleased."""


class LocalReader:
    knows_the_world = False

    def __init__(self) -> None:
        self._tagged: Memo[tuple[str, str], Tagged] = Memo(tag, 10_000)
        self._verdicts: Memo[tuple[str, str], Judgement] = Memo(_judge, 50_000)
        self._hints: Memo[tuple[str, str], float] = Memo(_weigh_hints, 10_000)
        self._limits: Memo[str, bool] = Memo(are_limits, 1_000)

    async def read(self, text: str, names: Sequence[str] = ()) -> Reading:
        masked = [Masked(passage, names) for passage in passages(text)]
        tagged = await self._tagged.get((one.text, one.expected) for one in masked)
        claims: list[Claim] = []
        flags = dict.fromkeys(FLAGS, 0.0)
        for one in masked:
            spans, own = tagged[one.text, one.expected]
            if own["foreign"] > 0.5 or not mostly_latin(one.text):
                flags["foreign"] = 1.0
                claims += await self._foreign_limits(one.passage)
                continue
            flags = {name: max(flags[name], own[name]) for name in FLAGS}
            spans = [s._replace(start=one.source(s.start), end=one.source(s.end)) for s in spans]
            claims += _claims(one.passage, spans, own)
        if not names:
            claims = await self._cross_checked(claims)
        return Reading(
            text=text,
            claims=tuple(claims),
            request=flags["request"] > 0.5,
            agrees=_agrees(flags, bare=not claims and len(text.split()) > 2),
            indifferent=flags["any"] > 0.5,
            wants_none=flags["none"] > (AGAINST_PRAISE if flags["yes"] > 0.5 else 0.5),
            one_off=flags["change"] < 0.5
            and flags["once"] > (AGAINST_TASTE if flags["taste"] > 0.5 else 0.5),
            change=flags["change"] > 0.5,
            unreadable=flags["foreign"] > 0.5,
        )

    async def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
        verdicts = await self._verdicts.get(pairs)
        return [verdicts[pair] for pair in pairs]

    async def weigh_hint(self, text: str, wishes: Sequence[str]) -> list[float]:
        scores = await self._hints.get((text, wish) for wish in wishes)
        return [scores[text, wish] for wish in wishes]

    def clear(self) -> None:
        self._limits.clear()
        self._hints.clear()
        self._tagged.clear()
        self._verdicts.clear()

    async def _foreign_limits(self, passage: str) -> list[Claim]:
        """A limit in another language is kept whole, as what it rules out cannot be trusted."""
        sentences = [one.strip() for one in FOREIGN_SENTENCE.findall(passage) if WORD.search(one)]
        found = await self._limits.get(sentences)
        return [
            Claim(subject=sentence, stance=Stance.HARD_LIMIT, quote=sentence, foreign=True)
            for sentence in sentences
            if found[sentence]
        ]

    async def _cross_checked(self, claims: list[Claim]) -> list[Claim]:
        """Where the two kinds of pass disagree on a taste, keep only the sentence."""
        tastes = [c for c in claims if c.lasting and c.stance in CROSS_CHECKED]
        verdicts = await self.judge([(claim.quote, claim.subject) for claim in tastes])
        disputed = {
            claim
            for claim, verdict in zip(tastes, verdicts, strict=True)
            if (verdict.disliked if claim.stance.positive else verdict.favoured) > DISPUTED
        }
        return list(
            dict.fromkeys(_sentence(c.quote, c.sure) if c in disputed else c for c in claims)
        )


def _agrees(flags: dict[str, float], *, bare: bool) -> bool | None:
    """Praise is often put in the negative ("couldn't be better"), so a bare no must be certain."""
    if flags["yes"] > max(flags["no"], 0.4):
        return True
    return False if flags["no"] > (SURE_OF_BARE_NO if bare else 0.4) else None


def _sentence(passage: str, sure: float) -> Claim:
    return Claim(subject=passage, stance=Stance.STATED, quote=passage, sure=round(sure, 2))


def _judge(pairs: list[tuple[str, str]]) -> list[Judgement]:
    outputs = network("reader").run([(quote, hypothesis(option)) for quote, option in pairs])
    return [Judgement(*output.verdicts[1:].tolist()) for output in outputs]


def _weigh_hints(pairs: list[tuple[str, str]]) -> list[float]:
    return [float(np.log(one.verdicts + 1e-12) @ HINT_SCORE) for one in network("hints").run(pairs)]


def _claims(passage: str, spans: list[Span], flags: dict[str, float]) -> Iterator[Claim]:
    taste = flags["taste"]
    situations = [span for span in spans if span.tag == "when"]
    things = [span for span in spans if span.tag != "when"]
    if not things and taste > SURE_OF_TASTE:
        yield _sentence(passage, taste)
    # "Book me aisle seats" has the form of an errand, and the sense of a taste.
    standing_order = (
        taste > flags["request"] and taste > 0.2 and not {s.tag for s in things} & {*STANCES}
    )
    for start, end, name, sure in things:
        stance, number = MEANINGS[name], number_in(passage[start:end])
        if stance.bound and number is None:
            continue
        # A limit missed costs more than junk kept, and a clear span speaks for itself.
        least = (SURE_OF_TASTE, 0.5, 0.25)[stance.firm + (sure > 0.95)]
        lasting = taste > least if name in STANCES else standing_order
        when = min(situations, key=lambda s: max(s.start - end, start - s.end), default=None)
        if when and SENTENCE_END.search(passage, min(end, when.end), max(start, when.start) + 1):
            when = None
        yield Claim(
            subject=passage[start:end],
            stance=stance,
            quote=passage,
            start=start,
            sure=sure,
            when=passage[when.start : when.end] if when and lasting else None,
            lasting=lasting,
            by_choice=name == "never",
            number=number if stance.bound else None,
        )
