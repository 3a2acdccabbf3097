"""Compare names regardless of case, punctuation and inflection."""

import re
import unicodedata
from functools import lru_cache

import snowballstemmer

# "+" and "#" count as letters, so that C, C++ and C# stay apart.
WORD = re.compile(r"[^\W_]+(?:[.,]\d+)*[+#]*")
ARTICLES = frozenset({"a", "an", "the"})
LINKING_WORDS = {*ARTICLES, "of", "to", "in", "on", "for", "with", "and", "or"}
"""Alone, such a word names nothing."""


def folded(text: str) -> str:
    """`text` without differences of case or spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    if word[-1:].isdigit():
        return folded(word)
    # A stemmer keeps state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(folded(word)))


@lru_cache(maxsize=50_000)
def stems(text: str) -> tuple[str, ...]:
    """The word stems of a name, less a leading article.

    >>> stems("The Aisle Seats") == stems("aisle seat")
    True
    """
    words = tuple(stem(word) for word in WORD.findall(text))
    return words[1:] if len(words) > 1 and words[0] in ARTICLES else words or (folded(text),)
