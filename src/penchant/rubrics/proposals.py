"""Propose counted criteria from a person's texts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from penchant.rubrics.measures import AVERAGES, DEVICES, GREETING, SIGN_OFF, WORDING, amount
from penchant.rubrics.prose import WORD, Prose
from penchant.rubrics.rules import Rule, rounded

Numbers = NDArray[np.float64]

WORDS_A_SET, SETS_A_SIDE = 12, 4
FOLDS = 10
VOCABULARY = 1500
FEWEST_WORDS = 300
"""In less than this, even "the" can be missing by chance."""
TAIL = 0.02
NEEDED = {"question marks", "colons", "commas", "hyphens", "quotation marks", "words in capitals"}
"""What a text has to say can call for these, so they are never ruled in or out."""


class Candidate(NamedTuple):
    text: str
    matter: str
    marks: Numbers
    """For the person's texts, then for the rivals."""


def propose(own: Sequence[Prose], rivals: Sequence[Prose]) -> Iterator[Candidate]:
    texts = [*own, *rivals]
    lengths = np.array([max(len(text.words), 1) for text in texts])

    def marked(rule: Rule, found: Numbers, matter: str) -> Candidate:
        marks = map(rule.mark_of, found.tolist(), lengths.tolist())
        return Candidate(str(rule), matter, np.fromiter(marks, float))

    def habits(measure: str, words: tuple[str, ...], found: Numbers, side: bool) -> Iterator[Rule]:
        """Two bounds: one that is typical of the person, and one that they rarely pass."""
        rate = measure == WORDING or measure in DEVICES
        if side and np.mean(found[: len(own)] > 0) < 0.5:
            return
        mine = 100 * (found + side - 0.5) / lengths if rate else found
        shares = [0.5, TAIL if side else 1 - TAIL]
        for bound in np.quantile(mine[: len(own)], shares, method="nearest").tolist():
            if bound > 0 or (rate and not side):
                number = rounded(max(bound, 0.1), up=not side, digits=2 + (measure in AVERAGES))
                yield Rule(measure, side, number, words, rate, usual=True)

    for measure in (*(one for one in DEVICES if one != "numerals"), *AVERAGES, "words"):
        found = np.array([amount(measure, (), text) for text in texts], float)
        for side in (False, True):
            plain = [Rule(measure, side, side)] if measure in DEVICES.keys() - NEEDED else []
            for rule in [*plain, *habits(measure, (), found, side)]:
                yield marked(rule, found, measure)
    for rule in _frames(own):
        found = np.array([amount(rule.measure, rule.words, text) for text in texts])
        yield marked(rule, found, rule.measure)
    for side, words, found in _word_sets(texts, len(own), lengths):
        for rule in habits(WORDING, words, found, side):
            yield marked(rule, found, rule.matter)


def _frames(own: Sequence[Prose]) -> Iterator[Rule]:
    used = {
        GREETING: Counter(text.greeting for text in own if text.greeting),
        SIGN_OFF: Counter(line for text in own for line in set(text.closing)),
    }
    for measure, counts in used.items():
        yield from (Rule(measure, side, side) for side in (False, True))
        usual = sorted((one for one in counts if counts[one] > 1), key=lambda o: (-counts[o], o))
        for most in range(1, min(len(usual), 3) + 1):
            yield Rule(measure, True, 1, tuple(sorted(usual[:most])))


def _word_sets(
    texts: Sequence[Prose], own: int, lengths: NDArray[np.int_]
) -> Iterator[tuple[bool, tuple[str, ...], Numbers]]:
    """Words that the person uses more, or less, than the rivals do, with each text's count.

    A text is counted by sets that were chosen without it, or any set would seem to hold.
    """
    words = _vocabulary(texts)
    counts = np.array([[text.tally[word] for word in words] for text in texts], float)
    typical = float(np.median(lengths))
    roots = np.sqrt(counts * (2 * typical / (lengths + typical))[:, None] + 0.375)
    mine, folds = np.arange(len(texts)) < own, np.arange(len(texts)) % FOLDS

    def sets(among: NDArray[np.bool_], side: bool) -> list[NDArray[np.intp]]:
        ours, theirs = roots[among & mine], roots[among & ~mine]
        spread = np.sqrt((ours.var(0) + theirs.var(0)) / 2) + 0.15 * theirs.std(0) + 1e-6
        lead = (ours.mean(0) - theirs.mean(0)) / spread * (1 if side else -1)
        # A word of one or two of their texts is a topic.
        lead *= (counts[among & (mine == side)] > 0).sum(0) > 2
        top = np.argsort(-lead, kind="stable")[: WORDS_A_SET * SETS_A_SIDE]
        top = top[lead[top] > 0.2]
        # In one set with rarer words, a common word would drown them.
        top = top[np.argsort(-counts[among][:, top].sum(0), kind="stable")]
        return [top[at * WORDS_A_SET : (at + 1) * WORDS_A_SET] for at in range(SETS_A_SIDE)]

    if not words or lengths[:own].sum() < FEWEST_WORDS:
        return
    for side in (False, True):
        found = np.zeros((SETS_A_SIDE, len(texts)))
        for fold in set(folds.tolist()):
            held = folds == fold
            found[:, held] = [counts[held][:, columns].sum(1) for columns in sets(~held, side)]
        for columns, one in zip(sets(folds >= 0, side), found, strict=True):
            if len(columns):
                yield side, tuple(sorted(words[column] for column in columns)), one


def _vocabulary(texts: Sequence[Prose]) -> list[str]:
    """Common words, less names and numbers. A name that a text is signed with counts."""
    plain = {"i", "i'm", "i'll", "i've", "i'd"}
    for text in texts:
        plain.update(word for word in WORD.findall(text.text) if word.islower())
        plain.update(" ".join(text.closing).split())
    spread = Counter(word for text in texts for word in text.tally if not word[0].isdigit())
    common = sorted(plain & spread.keys(), key=lambda word: (-spread[word], word))[:VOCABULARY]
    return [word for word in common if spread[word] >= max(3, 0.03 * len(texts))]
