"""Turn the network's chances for each token into tagged spans of text."""

from collections.abc import Iterator
from typing import NamedTuple

from penchant.domain.words import ARTICLES, stem
from penchant.language.readers.labels import FLAGS, STANCES, STAND_INS, TAGS
from penchant.language.readers.network import Chances, Output, network

SIDES = (
    ("love", "like", "fine", "need", "want", "lift"),
    ("less", "dislike", "limit", "never", "skip"),
    ("max",),
    ("min",),
    ("when",),
)
"""Tags that mean nearly the same. The side is settled first, and its total is how sure it is."""
SURE_OF_LIMIT, SURE_OF_NEED = 0.55, 0.8
MILDER = {"need": "love", "lift": "fine"}
"""What is stored in place of a requirement, or the end of a limit, that is not certain."""


class Span(NamedTuple):
    start: int
    end: int
    tag: str
    sure: float


class Tagged(NamedTuple):
    spans: list[Span]
    flags: dict[str, float]


def tag(passages: list[tuple[str, str]]) -> list[Tagged]:
    """Each passage comes with the stems, space-separated, that it shares with names in view."""
    outputs = network("reader").run([(text, None) for text, _ in passages])
    return [
        Tagged(
            [*_spans(text, expected.split(), output)],
            dict(zip(FLAGS, output.flags.tolist(), strict=True)),
        )
        for (text, expected), output in zip(passages, outputs, strict=True)
    ]


def _spans(text: str, expected: list[str], output: Output) -> Iterator[Span]:
    """Group tokens into words, and neighbouring tagged words into spans."""
    offsets = output.encoding.offsets
    words: list[list[int]] = []
    for index in range(1, len(offsets) - 1):
        start = offsets[index][0]
        joint = text[max(start - 1, 0) : start + 1]
        if words and joint.replace("-", "x").isalnum():
            words[-1].append(index)
        else:
            words.append([index])
    runs: list[list[int]] = [[]]
    for tokens in words:
        word = text[offsets[tokens[0]][0] : offsets[tokens[-1]][1]].strip()
        # A word of something in view is rarely said for nothing.
        in_view = word in STAND_INS or stem(word) in expected
        inside = output.tags[tokens, 0].mean() < (0.8 if in_view else 0.5)
        if runs[-1] and (not inside or output.starts[tokens[0]] > 0.5):
            runs.append([])
        if inside:
            runs[-1] += tokens
    for run in filter(None, runs):
        start, end = offsets[run[0]][0], offsets[run[-1]][1]
        subject = text[start:end].strip(' \t\n,.;:!?"')
        name, sure = _likeliest(output.tags[run].mean(axis=0))
        named = any(map(str.isalnum, subject)) and (subject not in ARTICLES or subject == text)
        if sure > 0.55 and named:
            start = text.index(subject, start)
            yield Span(start, start + len(subject), name, sure)


def _likeliest(chances: Chances) -> tuple[str, float]:
    by_tag = dict(zip(TAGS, chances.tolist(), strict=True))

    def total(*names: str) -> float:
        return float(sum(by_tag[name] for name in names))

    side = max(SIDES, key=lambda names: total(*names))
    lasting = [name for name in side if name in STANCES]
    passing = [name for name in side if name not in STANCES]
    name = max(max(lasting, passing, key=lambda names: total(*names)), key=total)
    if name in ("dislike", "limit", "never"):
        firm = total("limit", "never") > SURE_OF_LIMIT
        name = max("limit", "never", key=total) if firm else "dislike"
    if name in MILDER and total(name) < SURE_OF_NEED:
        name = MILDER[name]
    return name, round(total(*side) / (1 - total("outside") * 0.8), 2)
