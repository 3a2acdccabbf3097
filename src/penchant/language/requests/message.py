"""A message while it is being read: its words, which are spoken for, and what is negated."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cached_property
from operator import itemgetter

from penchant.domain.evidence import Claim, Stance
from penchant.language.matching import DENIED_AFTER, Word, singular, words_in
from penchant.language.requests.lexicon import COMMON_WORDS, TIME_WORDS

CLAUSE_END = re.compile(
    r"[.,:](?!\d)|[;!?\n()]|\s[-\N{EN DASH}\N{EM DASH}]+\s"
    r"|(?<!anything )(?<!everything )(?<!anywhere )\b(?:but|so|because|cos|al?though|however)\b",
    re.IGNORECASE,
)
NEGATOR = re.compile(
    r"\b(?:(?<!why )not|non|never|without|w/o|nothing|nowhere|none|neither|nor"
    r"|except|exclud(?:e|ing)|omit|ditch|veto(?:ed)?|avoid(?:ing)?|minus"
    r"|zero|bar|skip|hate|dislike|cannot|(?:do|does|is|ca|wo|would)nt|no(?! (?:the|a|an|i|just)\b)"
    r"|(?:other|rather) than|(?:apart|aside|away) from|instead of|free (?:of|from)|hold the"
    r"|(?:anything|everything|anywhere|any \w+) but|leave out|allergic to"
    r"|clear of|enough of|done with|too many|(?:sick|tired|bored) of)\b|n't\b"
)
ENDS_NEGATION = re.compile(
    r"(?<!thing )(?<!thing that )(?<!where )\b(?:i|im|we|he|she|you|which|where)\b"
    r"|\b(?:and|just|only|sure|know|decide|what|if|wait|wrong)\b"
)
"""After one of these, an earlier "not" is about something else. "Nothing I ..." goes on."""
REFERS_BACK = re.compile(
    r",?\s*so (?:\w+ )?(?:not|skip|avoid|none of|no more of|leave) (?:that|those|them|it)\b(?! one)"
)
"""The next clause rules out what this one names."""
LISTED_AFTER = re.compile(r"(\w+)\s*(?:/|\b(?:n?or(?: an?| any)?|and))\s*$")
LIST_GOES_ON = re.compile(r"(?:\s\w+)?(?:,\s*\w+(?:\s\w+)?)*,?\s+(?:n?or|and)\s")
INDIFFERENCE = re.compile(
    r"(?:n'?t|not|never|no longer)(?: really| actually)? (?:mind|care|matter|fussed|bothered|need"
    r"|have to|necessary|essential|an issue|important)|\bno (?:need|object|preference)\b"
    r"|\b(?:forget|ignore|scrap|scratch|drop|nevermind)\b(?! to\b| what\b)"
)
SURE_FOR, SURE_AGAINST = 0.7, 0.9
"""How sure the reader must be to overrule the grammar, on each side."""
FRAGMENT_WORDS, BRIEF_WORDS = 4, 12
CLAUSE_REACH = 120
"""In characters."""
REACH = 6
"""How many words may stand between a "not" and what it negates."""


class Attitude(Enum):
    WANTED = "wanted"
    UNWANTED = "unwanted"
    DROPPED = "dropped"
    """They no longer care, as in "forget the budget"."""


class Message:
    def __init__(self, text: str, claims: Sequence[Claim] = (), expected: str = "") -> None:
        self.expected = expected
        """The attribute that they have just been asked about, or have last bounded."""
        self.text = text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
        self.words = words_in(self.text)
        self._claims = [claim for claim in claims if claim.stance is not Stance.STATED]
        self._taken = bytearray(len(text))
        self._negations: dict[tuple[int, int], int | None] = {}
        self.kind_starts: set[int] = set()
        self._breaks = [found.span() for found in CLAUSE_END.finditer(self.text)]

    def take(self, start: int, end: int) -> None:
        self._taken[start:end] = b"\1" * (end - start)

    def is_free(self, start: int, end: int) -> bool:
        return not any(self._taken[start:end])

    def leftovers(self) -> Iterator[Word]:
        """The words that may still mean something."""
        for word in self.words:
            telling = singular(word.text) not in COMMON_WORDS and len(word.text) > 1
            if telling and self.is_free(word.start, word.end):
                yield word

    def clause(self, start: int, end: int) -> tuple[int, int]:
        """Where the clause around a span starts and ends, as far as its words can bear on it."""
        earlier = bisect_right(self._breaks, start, key=itemgetter(1))
        later = bisect_left(self._breaks, end, key=itemgetter(0))
        first = self._breaks[earlier - 1][1] if earlier else 0
        last = self._breaks[later][0] if later < len(self._breaks) else len(self.text)
        return max(first, start - CLAUSE_REACH), min(last, end + CLAUSE_REACH)

    def before(self, start: int) -> str:
        """The clause up to `start`, in lower case."""
        return self.text[self.clause(start, start)[0] : start].lower()

    def after(self, end: int) -> str:
        return self.text[end : self.clause(end, end)[1]].lower()

    @cached_property
    def is_fragment(self) -> bool:
        """Whether it is a few words with no sentence around them."""
        return len(self.words) <= FRAGMENT_WORDS

    @cached_property
    def is_brief(self) -> bool:
        """In a longer one, a word that is only like a value is more often chance than a wish."""
        return len(self.words) <= BRIEF_WORDS

    def is_brief_at(self, position: int) -> bool:
        """The same, for the sentence around a position."""
        start = max(self.text.rfind(stop, 0, position) for stop in ".!?\n") + 1
        return len(re.split(r"[.!?\n]", self.text[start:])[0].split()) <= BRIEF_WORDS

    def is_capitalised(self, start: int) -> bool:
        """Whether a capital letter there marks a name, and not the start of a sentence."""
        earlier = self.text[:start].rstrip()
        return self.text[start].isupper() and bool(earlier) and earlier[-1] not in ".!?"

    def qualifies_kind(self, end: int) -> bool:
        """Whether the name of a kind comes next, as in "a gaming laptop"."""
        return end + 1 in self.kind_starts and self.text[end] == " "

    def claim_on(self, start: int, end: int) -> Claim | None:
        """What the reader made of these words."""
        own = _keys(self.text[start:end])

        def shared(claim: Claim) -> float:
            return len(own & (its := _keys(claim.subject))) / max(len(own | its), 1)

        best = max(self._claims, key=shared, default=None)
        return best if best and shared(best) and not best.stance.bound else None

    def attitude(self, start: int, end: int) -> Attitude:
        """The reader decides where it has tagged the words, and the grammar where it has not."""
        claim, gap = self.claim_on(start, end), self._negation(start, end)
        if claim and not claim.stance.positive and (gap is not None or claim.sure >= SURE_AGAINST):
            return Attitude.UNWANTED
        dropped = INDIFFERENCE.search(self.before(start)) or INDIFFERENCE.match(
            re.sub(r"^\s*(?:does|do|is|are)?\s*", "", self.after(end))
        )
        if dropped or (claim and claim.stance is Stance.LIFTED):
            return Attitude.DROPPED
        # To pass what is ruled out is the worse mistake, so a plain "not" outranks the reader.
        is_plain = gap is not None and gap <= 1 and len(NEGATOR.findall(self.before(start))) < 2
        if claim and claim.stance.positive and claim.sure >= SURE_FOR and not is_plain:
            return Attitude.WANTED
        return Attitude.WANTED if gap is None else Attitude.UNWANTED

    def has_claim_near(self, start: int) -> bool:
        """Whether the reader has tagged anything in the clause around this place."""
        clause = self.text[slice(*self.clause(start, start))]
        return any(claim.subject in clause for claim in self._claims if not claim.stance.bound)

    def is_negated(self, start: int, end: int, within: float = math.inf) -> bool:
        """Whether a "not" governs the span, with at most `within` words between them."""
        gap = self._negation(start, end)
        return gap is not None and gap <= within

    def _negation(self, start: int, end: int) -> int | None:
        """How many words stand between the span and a "not" that governs it, if one does."""
        if (start, end) not in self._negations:
            self._negations[start, end] = self._find_negation(start, end)
        return self._negations[start, end]

    def _find_negation(self, start: int, end: int) -> int | None:
        if DENIED_AFTER.match(self.text, end):
            return 0
        first, last = self.clause(start, start)
        if self._is_last(end, last) and REFERS_BACK.match(self.text, last):
            return 1
        before = self.text[first:start].lower()
        earlier = LISTED_AFTER.search(before)
        if not before.strip() and LIST_GOES_ON.match(self.text, end):
            first, earlier = 0, re.search(r"(\w+),\s*$", self.text[:start])
        if earlier and singular(earlier[1].lower()) not in COMMON_WORDS:
            gap = self._item_negation(first + earlier.start(1), first + earlier.end(1))
            return None if gap is None else gap + 2 * ("and" in earlier[0].split())
        negators = list(NEGATOR.finditer(before))
        if not negators or ENDS_NEGATION.search(before, negators[-1].end()):
            return None
        between = [word for word in self.words if first + negators[-1].end() <= word.start < start]
        telling = [word for word in between if singular(word.text) not in COMMON_WORDS]
        spoken_for = any(not self.is_free(word.start, word.end) for word in telling)
        return (
            None
            if len(between) > REACH or len(telling) > 1 or spoken_for
            else len(between) + len(telling)
        )

    def _is_last(self, end: int, clause_end: int) -> bool:
        """Whether no telling word stands between the two places."""
        return not _keys(self.text[end:clause_end]) - TIME_WORDS

    def _item_negation(self, start: int, end: int) -> int | None:
        """The same for the item of a list that ends with this word, which may have two words."""
        gap = self._negation(start, end)
        previous = re.search(r"(\w+) $", self.text[max(start - 40, 0) : start])
        if gap is None and previous and singular(previous[1].lower()) not in COMMON_WORDS:
            return self._negation(start - len(previous[0]), end)
        return gap


def _keys(text: str) -> set[str]:
    return {singular(word.text) for word in words_in(text)} - COMMON_WORDS
