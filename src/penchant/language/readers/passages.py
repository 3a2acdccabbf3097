"""Cut a text into what the network reads at once, and put it in the form that it reads best."""

import re
from collections.abc import Iterator, Sequence

from penchant.domain.words import stems
from penchant.language.matching import apart, find_names
from penchant.language.readers.labels import STAND_INS

PASSAGE = 600
"""The characters that are read at once. Most messages fit, and so are read whole."""
CLAUSE = re.compile(r".+?(?:[,;.!?]+(?=\s)|$)", re.DOTALL)
SPACE = re.compile(r"\s+")
NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n\s*")

Stretch = tuple[int, int]


def passages(text: str, longest: int = PASSAGE) -> Iterator[Stretch]:
    """Runs of whole sentences. A sentence that is too long is cut between words."""
    start = len(text) - len(text.lstrip())
    while start < len(text):
        window = text[start : start + longest + 1]
        end = resume = len(window)
        if end > longest:
            gaps = [*SENTENCE_END.finditer(window)] or [*SPACE.finditer(window)]
            end, resume = gaps[-1].span() if gaps else (longest, longest)
        if words := window[:end].rstrip():
            yield start, start + len(words)
        gap = SPACE.match(text, start + resume)
        start = gap.end() if gap else start + resume


def clause_at(text: str, position: int) -> str:
    """The stretch of `text` around `position` that has no stop or comma in it."""
    return next(found.group() for found in CLAUSE.finditer(text) if found.end() > position).strip()


def number_in(text: str) -> float | None:
    found = NUMBER.search(text)
    return float(found.group().replace(",", "")) if found else None


def mostly_latin(text: str) -> bool:
    letters = [character for character in text if character.isalpha()]
    return 2 * sum(ord(letter) < 0x250 for letter in letters) >= len(letters)


class Masked:
    """A passage with one word standing in for each long name.

    The network then need not guess where "ice-cold water with ice" ends, and is not swayed by
    the "no" in "no-lid design".

    >>> masked = Masked("Not the side door, please", ["side door"])
    >>> masked.text, masked.source(8), masked.source(13)
    ('Not the alpha, please', 8, 17)
    """

    def __init__(self, passage: str, names: Sequence[str]) -> None:
        self.passage = passage
        long = find_names(passage, (name for name in names if len(stems(name)) > 1))
        heads = {stems(name)[-1] for name in names}
        text, self._sources, end = "", list[int](), 0
        for number, (_, start, stop, _) in enumerate(apart(long)):
            stand_in = STAND_INS[number % len(STAND_INS)]
            text += passage[end:start] + stand_in
            self._sources += [*range(end, start), *[start] * len(stand_in)]
            end = stop
        self._sources += range(end, len(passage) + 1)
        self.text = _calm((text + passage[end:]).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))

        self.expected = " ".join(sorted(heads.intersection(stems(self.text))))
        """The stems in the text that some name ends with."""

    def source(self, position: int) -> int:
        """Where a position in the masked text lies in the passage."""
        return self._sources[position]


def _calm(text: str) -> str:
    """Shouting in lower case, with every character still in its place."""
    calm = text.capitalize()
    return calm if text.isupper() and len(calm) == len(text) > 3 else text
