"""Turn the tagged spans of a message into claims."""

from collections.abc import Iterator
from dataclasses import replace

from penchant.domain.evidence import OPENINGS, SOMEONE_ELSE, Claim, Stance
from penchant.language.readers.labels import OF_THE_BODY, STANCES
from penchant.language.readers.passages import SENTENCE_END, Stretch, number_in, passages
from penchant.language.readers.tagging import Span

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
    "fact": Stance.FACT,
    "instruction": Stance.INSTRUCTION,
    "retraction": Stance.RETRACTED,
}
QUOTE = 240
"""The longest quote, in characters. It is enough for "Coffee? Never again."."""
PRONOUNS = ("he", "she", "they", "him", "her", "them", "his", "their")


class Spans:
    """The spans and clauses that lie in the person's `own` stretches of a text."""

    def __init__(self, text: str, spans: list[Span], own: list[Stretch]) -> None:
        self._text = text
        self._quotes = [
            (first + start, first + end)
            for first, last in own
            for start, end in passages(text[first:last], QUOTE)
        ]
        self._spans = [s for s in spans if any(a <= s.start < b for a, b in self._quotes)]
        self._clauses = self.tagged("fact", "instruction", "retraction", "forget")

    def tagged(self, *tags: str) -> list[Span]:
        return [span for span in self._spans if span.tag in tags]

    def words(self, span: Span) -> str:
        return self._text[span.start : span.end]

    def quotes(self) -> list[str]:
        return [self._text[start:end] for start, end in self._quotes]

    def things(self) -> Iterator[Claim]:
        """What is liked, wanted or ruled out."""
        for span in self.tagged(*STANCES, "want", "skip"):
            clause = next((one for one in self._clauses if _overlap(one, span)), None)
            # A fact is remembered whole, unless that would lose an allergy.
            whole = clause.tag if clause and span.tag not in OF_THE_BODY else None
            lasts = span.tag in STANCES and whole in (None, "instruction")
            claim = self._claim(span, self.words(span), lasting=lasts)
            if claim and not (clause and clause.tag == "forget"):
                part_of = self._clause(clause) if clause and whole and lasts else None
                yield replace(claim, part_of=part_of)

    def from_question(self, question: str, spans: list[Span]) -> Iterator[Claim]:
        """What a "yes" or a "no" makes of the things that the assistant named."""
        for span in spans if self._quotes and question.endswith("?") else ():
            opening = span._replace(start=self._quotes[0][0], end=self._quotes[0][0])
            subject = question[span.start : span.end]
            if span.tag in STANCES and (claim := self._claim(opening, subject, lasting=True)):
                yield replace(claim, restated=True, start=len(OPENINGS[claim.stance]))

    def clauses(self) -> Iterator[Claim]:
        limits = self.tagged(*OF_THE_BODY)
        for clause in self.tagged("fact", "instruction", "retraction"):
            if not any(_overlap(clause, limit) for limit in limits):
                start, end = self._sentence(clause)
                yield Claim(
                    subject=self._clause(clause),
                    stance=MEANINGS[clause.tag],
                    quote=self._text[start:end],
                    start=clause.start - start,
                    sure=clause.sure,
                    ends=self._beside(clause, "until"),
                )

    def _clause(self, clause: Span) -> str:
        return " ".join(self.words(clause).split())

    def _sentence(self, clause: Span) -> Stretch:
        first, last = next((a, b) for a, b in self._quotes if a <= clause.start < b)
        earlier = [gap.end() for gap in SENTENCE_END.finditer(self._text, first, clause.start)]
        later = SENTENCE_END.search(self._text, clause.end, last)
        return max([first, *earlier]), max(later.start() if later else last, clause.end)

    def _claim(self, span: Span, subject: str, *, lasting: bool) -> Claim | None:
        stance, number = MEANINGS[span.tag], number_in(subject)
        about = self._owner(span) if span.others and lasting else None
        # A limit whose owner is in doubt binds the speaker.
        if (stance.bound and number is None) or (
            span.others and lasting and not (about or stance.firm)
        ):
            return None
        start, end = next((a, b) for a, b in self._quotes if a <= span.start < b)
        return Claim(
            subject=subject,
            stance=stance,
            quote=self._text[start : max(end, span.end)],
            start=span.start - start,
            sure=span.sure,
            when=self._beside(span, "when") if lasting else None,
            ends=self._beside(span, "until") if lasting else None,
            lasting=lasting,
            by_choice=span.tag == "never",
            number=number if stance.bound else None,
            about=about,
        )

    def _beside(self, span: Span, tag: str) -> str | None:
        """The words of the nearest span with this tag in the same sentence and the same clause."""
        near = min(self.tagged(tag), key=lambda one: _distance(one, span), default=None)
        if near is None or any(_overlap(c, near) and not _overlap(c, span) for c in self._clauses):
            return None
        first, last = min(span.end, near.end), max(span.start, near.start)
        return None if SENTENCE_END.search(self._text, first, last + 1) else self.words(near)

    def _owner(self, span: Span) -> str | None:
        people = self.tagged("who")
        named = [one for one in people if self.words(one).lower() not in PRONOUNS]
        earlier = [one for one in named if one.start < span.start]
        if not named:
            return SOMEONE_ELSE if people else None
        return self.words(earlier[-1] if earlier else named[0]).removesuffix("'s")


def _overlap(first: Span, second: Span) -> bool:
    return _distance(first, second) < 0


def _distance(first: Span, second: Span) -> int:
    return max(first.start - second.end, second.start - first.end)
