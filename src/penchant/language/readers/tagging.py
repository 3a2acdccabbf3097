"""Turn the network's chances for each token into tagged spans of text."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from penchant.domain.words import LINKING_WORDS, stem
from penchant.language.readers.context import ASKED, paired
from penchant.language.readers.labels import (
    CLAUSES,
    FLAGS,
    MARKS,
    OF_THE_BODY,
    STANCES,
    STAND_INS,
    TAGS,
)
from penchant.language.readers.network import Chances, Output, network
from penchant.language.readers.passages import SENTENCE_END
from penchant.language.readers.thresholds import THRESHOLDS

SIDES = (
    ("love", "like", "fine", "need", "want", "lift"),
    ("less", "dislike", "limit", "never", "skip"),
    *((tag,) for tag in ("max", "min", "when", "until", "who")),
)
"""Tags that mean nearly the same. The side is settled first, and its total is how sure it is."""
LASTING = [*map(TAGS.index, STANCES)]
STARTS_SPAN, STARTS_CLAUSE, IS_OTHERS = map(MARKS.index, ("span", "clause", "other"))
JOINED = re.compile(r"[\w-]{2}|\w'(?=[a-z])|(?<=\w)'[a-z]|\d\.(?=\d)|(?<=\d)\.\d")
ADDRESS = re.compile(r"(?<![\w.+-])(?:[\w.+-]+@|https?://|www\.)[\w./:?=&%#~+-]*\w")
"""A mail or web address is one word, so that no part of one is remembered as the whole."""
FEWEST_WORDS = 2
"""In a clause, other than one that names what to forget."""
LEADS_ON = re.compile(r"(?:,? (?:and|or|but|as|the|an?|am))+$")
"""Words that belong to what follows a clause."""
EDGES = ' \t\r\n,.;:!?"'


class Passage(NamedTuple):
    text: str
    question: str = ""
    frame: str = ""
    expected: str = ""
    """The stems, with spaces between them, that the text shares with names in view."""


class Span(NamedTuple):
    start: int
    end: int
    tag: str
    sure: float
    others: bool = False
    """It is about someone else."""


class Tagged(NamedTuple):
    spans: list[Span]
    clauses: list[Span]
    in_question: list[Span]
    flags: dict[str, float]


class Words(NamedTuple):
    """The words of one text, and the network's chances for each."""

    text: str
    places: list[tuple[int, int]]
    tags: Chances
    clauses: Chances
    marks: Chances


def tag(passages: list[Passage]) -> list[Tagged]:
    outputs = network("reader").run([paired(*passage[:3]) for passage in passages])
    return [*map(_tagged, passages, outputs)]


def _tagged(passage: Passage, output: Output) -> Tagged:
    words = _words(passage.text, output, output.encoding.n_sequences - 1)
    in_question = []
    if passage.question and not passage.frame:
        in_question = [
            span._replace(start=span.start - len(ASKED), end=span.end - len(ASKED))
            for span in _spans(_words(ASKED + passage.question, output, 0), [])
            if span.start >= len(ASKED)
        ]
    flags = dict(zip(FLAGS, output.chances["flags"].tolist(), strict=True))
    return Tagged(
        [*_spans(words, passage.expected.split())], [*_clauses(words)], in_question, flags
    )


def _words(text: str, output: Output, part: int) -> Words:
    """A word has the mean of its tokens' chances, and the marks of its first token."""
    tokens = [at for at, own in enumerate(output.encoding.sequence_ids) if own == part]
    offsets, firsts, places = output.encoding.offsets, list[int](), list[tuple[int, int]]()
    in_address = {at for one in ADDRESS.finditer(text) for at in range(one.start() + 1, one.end())}
    for number, (start, end) in enumerate(offsets[token] for token in tokens):
        if places and start and (start in in_address or JOINED.match(text, start - 1)):
            places[-1] = places[-1][0], end
        else:
            firsts.append(number)
            places.append((start, end))
    tags, clauses, marks = (output.chances[name][tokens] for name in ("tags", "clauses", "marks"))
    if tokens:
        sizes = np.diff([*firsts, len(tokens)])[:, None]
        tags, clauses = (np.add.reduceat(one, firsts) / sizes for one in (tags, clauses))
    return Words(text, places, tags, clauses, marks[firsts])


def _spans(words: Words, expected: list[str]) -> Iterator[Span]:
    inside = (words.tags[:, LASTING].sum(axis=1) > THRESHOLDS.lasting_word).tolist()
    for at, (start, end) in enumerate(words.places):
        word = words.text[start:end].strip()
        in_view = word in STAND_INS or (expected and stem(word) in expected)
        inside[at] |= bool(1 - words.tags[at, 0] > (THRESHOLDS.word_in_view if in_view else 0.5))
    for run in _runs(inside, words.marks[:, STARTS_SPAN]):
        start, end = _trimmed(words, run)
        subject = words.text[start:end]
        name, sure = _likeliest(words.tags[run].mean(axis=0))
        named = any(map(str.isalnum, subject)) and (
            subject not in LINKING_WORDS or subject == words.text
        )
        if sure > 0.5 and named:
            yield Span(start, end, name, sure, bool(words.marks[run, IS_OTHERS].mean() > 0.5))


def _quoted(words: Words) -> NDArray[np.bool_]:
    """Which words are someone else's. A sentence with a limit is the person's own, if in doubt."""
    chances = words.clauses[:, CLAUSES.index("quoted")]
    limits = words.tags[:, [*map(TAGS.index, OF_THE_BODY)]].sum(axis=1) > 0.5
    stops = [stop.start() for stop in SENTENCE_END.finditer(words.text)]
    sentences = np.searchsorted(stops, [end for _, end in words.places])
    in_doubt = sentences[limits & (chances < THRESHOLDS.quoted_limit)]
    return (chances > 0.5) & ~np.isin(sentences, in_doubt)


def _clauses(words: Words) -> Iterator[Span]:
    quoted = _quoted(words)
    for run in _runs(quoted.tolist(), np.zeros(len(quoted), np.float32)):
        yield Span(words.places[run[0]][0], words.places[run[-1]][1], "quoted", 1.0)
    within = (1 - words.clauses[:, 0]) * ~quoted
    for run in _clause_runs(within, words.marks[:, STARTS_CLAUSE]):
        chances = words.clauses[run, 1:-1].mean(axis=0)
        name = CLAUSES[1 + chances.argmax()]
        sure = float(chances.max() if name == "forget" else chances.sum())
        start, end = _trimmed(words, run)
        end = start + len(LEADS_ON.sub("", words.text[start:end]))
        whole = len(words.text[start:end].split()) >= (1 if name == "forget" else FEWEST_WORDS)
        if whole and sure > (THRESHOLDS.forget if name == "forget" else THRESHOLDS.clause):
            yield Span(start, end, name, round(sure, 2))


def _clause_runs(within: Chances, starts: Chances) -> Iterator[list[int]]:
    """A doubtful word between two sure ones is part of the clause, and one at its edge is not."""
    for run in _runs((within > THRESHOLDS.clause_goes_on).tolist(), np.zeros_like(within)):
        sure = [at for at in run if within[at] > 0.5]
        cuts = sure[:1]
        for at in sure[: 1 - FEWEST_WORDS]:
            if starts[at] > 0.5 and at - cuts[-1] >= FEWEST_WORDS:
                cuts.append(at)
        for first, following in pairwise([*cuts, len(within)]):
            yield list(range(first, max(at for at in sure if at < following) + 1))


def _runs(inside: list[bool], starts: Chances) -> Iterator[list[int]]:
    """Neighbouring words that are `inside`, cut before each that starts a run of its own."""
    numbers = np.cumsum(starts > 0.5).tolist()
    for (within, _), run in groupby(range(len(inside)), lambda at: (inside[at], numbers[at])):
        if within:
            yield list(run)


def _trimmed(words: Words, run: list[int]) -> tuple[int, int]:
    start, end = words.places[run[0]][0], words.places[run[-1]][1]
    text = words.text[start:end]
    return end - len(text.lstrip(EDGES)), start + len(text.rstrip(EDGES))


def _likeliest(chances: Chances) -> tuple[str, float]:
    by_tag = dict(zip(TAGS, chances.tolist(), strict=True))

    def total(*names: str) -> float:
        return float(sum(by_tag[name] for name in names))

    side = max(SIDES, key=lambda names: total(*names))
    lasting = [name for name in side if name in STANCES]
    passing = [name for name in side if name not in STANCES]
    name = max(max(lasting, passing, key=lambda names: total(*names)), key=total)
    if name in ("dislike", "limit", "never"):
        firm = total("limit", "never") > THRESHOLDS.limit
        name = max("limit", "never", key=total) if firm else "dislike"
    elif name == "need" and total(name) < THRESHOLDS.need:
        name = "love"
    elif name == "lift" and total(name) < THRESHOLDS.lift:
        name = "fine"
    return name, round(total(*side) / (1 - total("outside") * 0.8), 2)
