"""Compare names regardless of case, punctuation and inflection."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import snowballstemmer

# "+" and "#" count as letters, so that C, C++ and C# stay apart.
WORD = re.compile(r"[^\W_]+(?:[.,]\d+)*[+#]*")
ARTICLES = frozenset({"a", "an", "the"})


def folded(text: str) -> str:
    """`text` without differences of case or spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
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


def occurrences(name: str, text: str) -> list[tuple[int, int]]:
    """Where `name` stands in `text`, as character ranges."""
    wanted = stems(name)
    words = list(WORD.finditer(text))
    found = tuple(stem(word.group()) for word in words)
    return [
        (words[start].start(), words[start + len(wanted) - 1].end())
        for start in range(len(words) - len(wanted) + 1)
        if found[start : start + len(wanted)] == wanted
    ]


def named_in(text: str, names: Iterable[str]) -> dict[str, list[tuple[int, int]]]:
    """Those of `names` that stand in `text`, and where. Quick for thousands of names."""
    said = set(stems(text))
    places = {name: occurrences(name, text) for name in names if said.issuperset(stems(name))}
    return {name: found for name, found in places.items() if found}
