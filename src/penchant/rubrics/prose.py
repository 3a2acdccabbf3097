"""A text as a writer's habits show in it: its words, sentences, greeting and sign-off."""

import re
import unicodedata
from collections import Counter
from functools import cached_property
from itertools import pairwise

from penchant.language import probes
from penchant.rubrics.mail import own_words, without_signature

WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*|\d+(?:[.,:]\d+)*")
LIST_ITEM = re.compile(r"^[ \t]*(?:[-*•]|\d{1,2}[.)])[ \t]+(?=\S)", re.MULTILINE)
SENTENCE_END = re.compile(
    r"""(?<!\b[A-Z])(?<!\b[MD][rs])(?<!\bMrs)(?<!\bSt)(?<!\b[ei]\.[ge])(?<![.!?])[.!?]+["')*_]*\s+"""
    rf"|\n\s*\n|{LIST_ITEM.pattern}",
    re.MULTILINE,
)
SALUTATION = re.compile(
    r"(hi|hello|hey|dear|greetings|howdy|good (?:morning|afternoon|evening)"
    r"|morning(?=[ ,!]*(?:[,!\n]|all\b|(?-i:[A-Z]))))\b"
    r"(?: [^\s,.!:]+){0,4}?[ \t]*(?:[,.!:]|[-\N{EM DASH}]+|\n|\Z)",
    re.IGNORECASE,
)
ADDRESSEE = re.compile(r"[A-Z][a-z]+(?:(?: | and | & |/)[A-Z][a-z]+)?[ \t]*(?:[,:]|-+)?[ \t]*\n")
NAME = "their name"
STRAIGHT = {0x2018: "'", 0x2019: "'", 0x201C: '"', 0x201D: '"', 0xFEFF: None}
CLOSING_WORDS, CLOSING_LINES = 4, 6
SENTENCES_READ = 20
"""Of a longer text, the classifiers read this many at each end."""


def tidy(text: str) -> str:
    """The text less the differences that an editor or a keyboard makes."""
    return "\n".join(unicodedata.normalize("NFKC", text).translate(STRAIGHT).splitlines()).strip()


def words_of(text: str) -> list[str]:
    return WORD.findall(text.lower())


class Prose:
    r"""The writer's own part of a text.

    >>> mail = Prose("Hi Bo,\n\nIt is done. See you at two!\n\nCheers,\nAna")
    >>> mail.greeting, mail.closing, len(mail.sentences)
    ('hi', ('cheers', 'ana'), 2)
    """

    def __init__(self, text: str) -> None:
        self.text, self.signature = without_signature(own_words(tidy(text)))
        self.words = words_of(self.text)
        said = SALUTATION.match(self.text)
        opening = said or ADDRESSEE.match(self.text)
        self.greeting = said.group(1).lower() if said else NAME if opening else None
        lines = self.text[opening.end() if opening else 0 :].strip().split("\n")
        closing = _closing(lines)
        self.body = "\n".join(lines[: len(lines) - len(closing)]).strip()
        self.closing = tuple(filter(None, (" ".join(words_of(line)) for line in closing)))
        """The short lines at the end, in lower case: a sign-off and a name."""

    @cached_property
    def sentences(self) -> list[str]:
        return [one.strip() for one in SENTENCE_END.split(self.body) if WORD.search(one)]

    @cached_property
    def tones(self) -> list[dict[str, float]]:
        """For each sentence, the chance that it is formal, an apology, a request and so on."""
        ends = [0, *(stop.end() for stop in SENTENCE_END.finditer(self.body)), len(self.body)]
        whole = [one.strip() for a, b in pairwise(ends) if WORD.search(one := self.body[a:b])]
        first, rest = whole[:SENTENCES_READ], whole[SENTENCES_READ:]
        return probes.chances("sentence", [*first, *rest[-SENTENCES_READ:]])

    @cached_property
    def paragraphs(self) -> list[str]:
        return [one for one in re.split(r"\n\s*\n", self.body) if WORD.search(one)]

    @cached_property
    def tally(self) -> Counter[str]:
        return Counter(self.words)

    def count(self, phrase: str) -> int:
        """How often these words, in lower case and a space apart, stand together in the text."""
        return (
            self._spaced.count(f" {phrase.replace(' ', '  ')} ")
            if " " in phrase
            else self.tally[phrase]
        )

    @cached_property
    def _spaced(self) -> str:
        return f" {'  '.join(self.words)} "


def _closing(lines: list[str]) -> list[str]:
    start = len(lines)
    while start > max(1, len(lines) - CLOSING_LINES) and _could_close(lines[start - 1]):
        start -= 1
    # The end of a wrapped sentence is short too.
    while start < len(lines) and lines[start - 1].rstrip()[-1:] not in ("", ".", "!", "?", ")"):
        if len(lines[start - 1]) < 60 or lines[start][:1].isupper():
            break
        start += 1
    # What stands above "Best," is a last short sentence.
    return lines[
        next((at for at in range(start, len(lines)) if lines[at].strip().endswith(",")), start) :
    ]


def _could_close(line: str) -> bool:
    count, line = len(words_of(line)), line.strip()
    if LIST_ITEM.match(line):
        return line[0] == "-" and count == 1
    ends_sentence = line.rstrip("\"'*_)").endswith((".", "!", "?", ":"))
    return count <= (2 if ends_sentence else CLOSING_WORDS) and '"' not in line
