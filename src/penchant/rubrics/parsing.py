"""Read a sentence as a rule, if every word of it is accounted for.

Anything more ("no questions in the first paragraph") is left whole, for a chat model to mark.
"""

import re
from functools import lru_cache

from penchant.domain.words import stem
from penchant.rubrics import manners, measures
from penchant.rubrics.measures import (
    AVERAGES,
    DEVICES,
    GREETING,
    SIGN_OFF,
    SIGNATURE,
    TOTALS,
    WORDING,
)
from penchant.rubrics.prose import NAME, tidy, words_of
from penchant.rubrics.rules import NEXT_LINE, SIGNED, Rule

QUOTED = re.compile(r'"([^"]+)"|(?<!\w)\'(.+?)\'(?!\w)')
UNQUOTED = re.compile(
    r"((?i:\b(?:sign(?: off)?|greet) with |\bthe (?:word|phrase) )|\bwith (?=[A-Z]))"
    r"(?!an?\b|the\b|their\b|my\b|no\b)([^\"']{1,30}?)[.,!]*$"
)
VERB = re.compile(
    r"(?i)\A(?:please )?list\b|\A(?!.*(?:greet|salut|sign.?off|signature|closing))"
    r".*\b(?:open|start|begin|sign|close|end)\b"
)
"""With no words to open or close with, these are orders of another sort."""
NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
NEGATIONS = "no|not|never|don't|dont|avoid|without|drop|remove|skip|stop|lose|omit|cut|too many"
BOUNDS = {
    (False, False): "at most|up to|maximum|max|within|or fewer|or less|only",
    (False, True): "under|below|fewer than|less than|shorter than",
    (True, False): "at least|minimum|or more",
    (True, True): "over|above|more than|longer than|exceed",
}
"""By whether the bound is a lower one, and whether it is strict."""
FILLER_WORDS = """a all always an and any anything are at average be but do draft each email ever
every for from future go have here i in include is it just keep limit long mail make me message
more much my next now of off on or out phrase please put reply response say should so text that the
them this time to use usually way with word write you your"""
FILLER = frozenset(map(stem, FILLER_WORDS.split()))
NAMES = sorted(
    (
        (" ".join(map(stem, words_of(name))), measure)
        for measure in (*DEVICES, GREETING, SIGN_OFF)
        for name in (measure, *measures.ALSO_CALLED.get(measure, ()))
    ),
    key=lambda pair: -len(pair[0]),
)
MANNERS = {said: Rule(name, side, side) for (name, side), said in manners.SENTENCES.items()}
UNITS = {"word": "words", "sentenc": "sentences", "paragraph": "paragraphs"}
UNITS |= {"charact": "characters", "letter": "letters"}


class Sentence:
    """The words that are not yet accounted for."""

    def __init__(self, text: str) -> None:
        text = tidy(text)
        if not QUOTED.search(text):
            text = UNQUOTED.sub(r'\1"\2"', text)
        quoted = (" ".join(words_of("".join(one))) for one in QUOTED.findall(text))
        self.quoted = list(filter(None, quoted))
        self.left = f" {' '.join(words_of(QUOTED.sub(' ', text)))} "
        if self.take(NAME):
            self.quoted.append(NAME)

    def take(self, pattern: str) -> str | None:
        if found := re.search(f"(?<= )(?:{pattern}) ", self.left):
            self.left = self.left[: found.start()] + self.left[found.end() :]
        return found.group().strip() if found else None

    def number(self) -> float | None:
        said = self.take(r"\d+(?:,\d{3})*(?:\.\d+)?|" + "|".join(NUMBERS))
        if said is None:
            return None
        return NUMBERS.index(said) if said in NUMBERS else float(said.replace(",", ""))

    def measure(self, *, counting: bool) -> str | None:
        """It takes the rest of the words, and is None if any has no place in a rule."""
        self.left = f" {' '.join(map(stem, self.left.split()))} "
        named = {measure for name, measure in NAMES if self.take(re.escape(name))}
        units = sorted({UNITS[one] for one in self.left.split() if one in UNITS})
        if set(self.left.split()) - FILLER - UNITS.keys() or len(named) > 1:
            return None
        if named or self.quoted:
            return next(iter(named), WORDING) if units in ([], ["words"]) else None
        averages: dict[tuple[str, ...], str] = {
            ("sentences", "words"): "words a sentence",
            ("paragraphs", "words"): "words a paragraph",
            ("letters", "words"): "letters a word",
        }
        total = units[0] if len(units) == 1 else None if units or counting else "words"
        return averages.get(tuple(units), total)


@lru_cache(maxsize=4096)
def parse(text: str) -> Rule | None:
    """The rule that a sentence states.

    >>> str(parse("Please don't go over 80 words")), parse("Sound warm")
    ('Write at most 80 words.', None)
    """
    if text.startswith(SIGNED):
        return Rule(SIGNATURE, True, 1, tuple(text.removeprefix(SIGNED).split(NEXT_LINE)))
    if text in MANNERS:
        return MANNERS[text]
    sentence = Sentence(text)
    usual, rate = bool(sentence.take("usually")), bool(sentence.take("per 100 words"))
    bound = next((sort for sort, said in BOUNDS.items() if sentence.take(said)), None)
    negated, number = bool(sentence.take(NEGATIONS)), sentence.number()
    measure = sentence.measure(counting=True)
    words = tuple(sorted(set(sentence.quoted)))
    if measure not in (*DEVICES, *TOTALS, *AVERAGES, GREETING, SIGN_OFF, WORDING):
        return None
    if not words and VERB.search(text):
        return None
    if words and measure not in (GREETING, SIGN_OFF, WORDING):
        return None
    sized = measure in TOTALS or measure in AVERAGES
    if number is None:
        return None if bound or sized or rate else Rule(measure, not negated, not negated, words)
    if measure in (GREETING, SIGN_OFF) or (negated and not bound) or (sized and rate):
        return None
    # "Keep it to 80 words" sets a ceiling.
    at_least, strict = bound or (False, False)
    if negated:
        at_least, strict = not at_least, not strict
    if strict and not rate and measure not in AVERAGES:
        number = max(number + (1 if at_least else -1), 0)
    return Rule(measure, at_least, number, words, rate, usual)
