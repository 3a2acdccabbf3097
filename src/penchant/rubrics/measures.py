"""What can be counted in a text, and what people call it."""

import re
from collections.abc import Callable
from statistics import fmean

from penchant.rubrics.prose import LIST_ITEM, Prose, words_of


def _matches(pattern: str) -> Callable[[Prose], float]:
    compiled = re.compile(pattern, re.MULTILINE)
    return lambda prose: len(compiled.findall(prose.body))


def _mean_words(pieces: list[str]) -> float:
    return fmean([len(words_of(piece)) for piece in pieces] or [0])


def _lower_starts(prose: Prose) -> float:
    items = sum(prose.body[item.end()].islower() for item in LIST_ITEM.finditer(prose.body))
    return max(sum(one[0].islower() for one in prose.sentences) - items, 0)


DEVICES: dict[str, Callable[[Prose], float]] = {
    "exclamation marks": lambda prose: prose.text.count("!"),
    "question marks": _matches(r"\?"),
    "semicolons": _matches(";"),
    "colons": _matches(r":(?=\s|$)"),
    "commas": _matches(r",(?!\d)"),
    "dashes": _matches(r"\N{EM DASH}|(?<=\S) [-\N{EN DASH}] |(?<!-)--(?!-)"),
    "hyphens": _matches(r"[^\W\d]-[^\W\d]"),
    "parentheses": _matches(r"\("),
    "ellipses": _matches(r"\.{3,}"),
    "quotation marks": _matches(r'"[^"]*"|(?<!\w)\'\w[^\n]{0,300}?\'(?!\w)'),
    "contractions": _matches(
        r"(?i)\w(?:n't|'(?:re|ve|ll|d|m))\b|\b(?:it|that|t?here|what|let|s?he|who)'s\b"
    ),
    "emoji": lambda prose: len(
        re.findall(r"[\U0001F300-\U0001FAFF\u2600-\u27BF]|(?<!\S)[:;]-?[)D](?!\w)", prose.text)
    ),
    "bullet points": _matches(LIST_ITEM.pattern),
    "headings": _matches(r"^#{1,6} \S"),
    "bold text": _matches(r"\*\*[^*\n]+\*\*"),
    "numerals": _matches(r"\d+(?:[.,:]\d+)*"),
    "words in capitals": _matches(r"\b[A-Z]{3,}\b"),
    "double spaces": _matches(r"[.!?] {2,}(?=\S)"),
    "lower-case sentence starts": _lower_starts,
}
CHOSEN = ("exclamation marks", "contractions", "emoji", "bullet points", "headings", "bold text")
"""Devices that do not come into a text along with a new fact."""
INCIDENTAL = ("semicolons", "dashes", "parentheses", "ellipses", "lower-case sentence starts")
TOTALS: dict[str, Callable[[Prose], float]] = {
    "words": lambda prose: len(prose.words),
    "sentences": lambda prose: len(prose.sentences),
    "paragraphs": lambda prose: len(prose.paragraphs),
    "characters": lambda prose: len(prose.text),
}
AVERAGES: dict[str, Callable[[Prose], float]] = {
    "words a sentence": lambda prose: _mean_words(prose.sentences),
    "words a paragraph": lambda prose: _mean_words(prose.paragraphs),
    "letters a word": lambda prose: fmean(map(len, prose.words or [""])),
}
GREETING, SIGN_OFF, SIGNATURE, WORDING = "greeting", "sign-off", "signature", "wording"

ALSO_CALLED = {
    "exclamation marks": ("exclamation points", "exclamations"),
    "dashes": ("em dashes",),
    "parentheses": ("brackets",),
    "ellipses": ("ellipsis",),
    "emoji": ("emojis", "emoticons", "smileys"),
    "bullet points": ("bullets", "lists", "bullet lists", "bulleted lists"),
    "headings": ("headers",),
    "bold text": ("bold",),
    "numerals": ("digits",),
    "words in capitals": ("all caps",),
    GREETING: ("salutation", "greet", "open", "start", "begin"),
    SIGN_OFF: ("signoff", "sign", "signature", "closing", "close", "end"),
}


def amount(measure: str, words: tuple[str, ...], prose: Prose) -> float:
    """`words` narrow a greeting or a sign-off, and are a wording or the lines of a signature."""
    if measure == WORDING:
        return sum(map(prose.count, words))
    if measure == SIGNATURE:
        return float(words_of(" ".join(words)) == words_of(" ".join(prose.signature)))
    if measure in (GREETING, SIGN_OFF):
        found = prose.closing if measure == SIGN_OFF else tuple(filter(None, [prose.greeting]))
        text = f" {' '.join(prose.words)} "
        edge = text.endswith if measure == SIGN_OFF else text.startswith
        return float(
            any(one in words or not words for one in found)
            or edge(tuple(f" {one} " for one in words))
        )
    return (DEVICES.get(measure) or TOTALS.get(measure) or AVERAGES[measure])(prose)
