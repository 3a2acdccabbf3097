"""A criterion that needs no chat model: its sentence, and the mark that it gives a text."""

import math
from dataclasses import dataclass

from penchant.beliefs.situations import sigmoid
from penchant.language.wording import either
from penchant.rubrics import manners
from penchant.rubrics.measures import (
    AVERAGES,
    DEVICES,
    GREETING,
    SIGN_OFF,
    SIGNATURE,
    TOTALS,
    WORDING,
    amount,
)
from penchant.rubrics.prose import NAME, Prose

SIGNED, NEXT_LINE = "Under the name, add this signature: ", " / "
COUNT_SLOPE = 2.2
SIZE_SLOPES = {"words a sentence": 4.0, "letters a word": 20.0}
"""How fast a mark falls with the log of the ratio to the bound; 1 for other sizes."""


@dataclass(frozen=True)
class Rule:
    """A bound on one measure.

    >>> str(Rule("semicolons", False, 0)), str(Rule("words", False, 120))
    ('Use no semicolons.', 'Write at most 120 words.')
    """

    measure: str
    at_least: bool
    number: float
    words: tuple[str, ...] = ()
    rate: bool = False
    """The number is for every 100 words, to the nearest whole one."""
    usual: bool = False
    """A habit, marked by degree. Any other rule is kept or broken."""

    @property
    def matter(self) -> str:
        """Rules on one matter are rivals."""
        return f"{WORDING}: {', '.join(self.words)}" if self.measure == WORDING else self.measure

    @property
    def side(self) -> str:
        """Rules on one side of a matter differ only in their number."""
        named = () if self.measure == WORDING else self.words
        return ", ".join(["more" if self.at_least else "less", *named])

    def contradicts(self, other: "Rule") -> bool:
        if self.matter != other.matter or self.side == other.side:
            return False
        if self.at_least == other.at_least:
            return self.at_least and bool(self.words and other.words)
        low, high = (self, other) if self.at_least else (other, self)
        barred = not high.words or (bool(low.words) and set(low.words) <= set(high.words))
        return low.number > high.number and barred

    def mark(self, prose: Prose) -> float:
        """From 0 to 1. The text passes at a half."""
        if self.measure in manners.MEASURES:
            return manners.mark(self.measure, self.at_least, prose)
        return self.mark_of(amount(self.measure, self.words, prose), len(prose.words))

    def mark_of(self, found: float, length: int) -> float:
        sign, bound = 1 if self.at_least else -1, self.number
        if self.rate:
            bound = max(bound * length / 100 - sign / 2, -0.375)
        if not self.usual:
            return float(sign * (found - bound) >= 0)
        if self.measure in TOTALS or self.measure in AVERAGES:
            ratio = (found + 0.01) / (bound + 0.01)
            return sigmoid(sign * SIZE_SLOPES.get(self.measure, 1.0) * math.log(ratio))
        # A count's root varies alike however common the thing is (Anscombe, 1948).
        return sigmoid(sign * COUNT_SLOPE * (math.sqrt(found + 0.375) - math.sqrt(bound + 0.375)))

    def __str__(self) -> str:
        if self.measure in manners.MEASURES:
            return manners.SENTENCES[self.measure, self.at_least]
        if self.measure == SIGNATURE:
            return SIGNED + NEXT_LINE.join(self.words)
        order = self._order()
        return f"Usually {order}." if self.usual else f"{order[0].upper()}{order[1:]}."

    def _order(self) -> str:
        named = either([self._quoted(one) for one in self.words]) if self.words else ""
        if self.measure in (GREETING, SIGN_OFF):
            verb = "open" if self.measure == GREETING else "sign off"
            if named:
                return f"{verb} with {named}" if self.at_least else f"never {verb} with {named}"
            return f"use {'a' if self.at_least else 'no'} {self.measure}"
        bound = f"at {'least' if self.at_least else 'most'} {self.number:.12g}"
        if self.measure in TOTALS:
            return f"write {bound} {self.measure}"
        if self.measure in AVERAGES:
            return f"average {bound} {self.measure}"
        if not self.rate and self.number == self.at_least:
            if self.measure in DEVICES:
                return f"use {'' if self.at_least else 'no '}{self.measure}"
            return f"{'include' if self.at_least else 'never write'} {named}"
        per = " per 100 words" * self.rate
        return f"use {named} {bound} times{per}" if named else f"use {bound} {self.measure}{per}"

    def _quoted(self, words: str) -> str:
        if self.measure == WORDING:
            return f'"{words}"'
        return words if words == NAME else f'"{words.capitalize()}"'


def rounded(number: float, *, up: bool, digits: int = 2) -> float:
    """To a few significant digits, so that a bound reads well and still holds."""
    if number <= 0:
        return 0
    step = 10 ** (math.floor(math.log10(number)) + 1 - digits)
    return float(f"{(math.ceil if up else math.floor)(number / step) * step:.{digits + 1}g}")
