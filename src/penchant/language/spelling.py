"""Tell a slip of the keyboard from a real word, and find the word that was meant."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

from penchant.language.hub import once
from penchant.language.matching import singular

MOST_TRIED = 8
SHORTEST, TWO_SLIPS_FROM = 4, 8
"""The lengths of word at which one slip, and two, are allowed for."""


@once
def _dictionary() -> Any:
    from spellchecker import SpellChecker

    return SpellChecker().word_frequency


def per_million(word: str) -> float:
    """How common a word is in English. It is 0 for one that is not in the dictionary."""
    counts = _dictionary()
    count = max(counts.dictionary.get(word, 0), counts.dictionary.get(word.removesuffix("s"), 0))
    return float(1e6 * count / counts.total_words)


def nearest(word: str, vocabulary: Sequence[str]) -> list[str]:
    """The words of `vocabulary` that `word` may misspell or cut short, likeliest first.

    >>> [nearest(word, ["espresso", "francisco"]) for word in ("expresso", "fran", "tea")]
    [['espresso'], ['francisco'], []]
    """
    if not word.isalpha() or len(word) < SHORTEST - 1:
        return []
    slips = 2 if len(word) >= TWO_SLIPS_FROM else 1
    found = process.extract(
        word, vocabulary, scorer=OSA.distance, score_cutoff=slips, limit=MOST_TRIED
    )
    found = found or process.extract(
        singular(word), vocabulary, scorer=OSA.distance, score_cutoff=1, limit=MOST_TRIED
    )
    # A slip seldom hits the first letter, and in a very short word only a lost letter is one.
    close = (
        other
        for other, *_ in found
        if (other[0] == word[0] or len(word) > SHORTEST) and max(len(word), len(other)) >= SHORTEST
        if len(word) >= SHORTEST or len(other) > len(word)
    )
    longer = (other for other in vocabulary if len(word) >= SHORTEST and other.startswith(word))
    return list(dict.fromkeys([*close, *islice(longer, MOST_TRIED)]))
