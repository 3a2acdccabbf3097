"""British and American spelling."""

import re

from penchant.language.spelling import per_million

PAIRS = (
    (
        r"(colo|favo|hono|neighbo|behavio|labo|flavo|humo|harbo|rumo|endeavo)",
        ("ur", "r"),
        r"(s|ed|ing|ful|ite|ites|able|hood|al)?",
    ),
    (r"(cent|theat|lit|fib|kilomet)", ("re", "er"), r"(s?)"),
    (r"(travel|cancel|label|model|fuel|signal|counsel)", ("l", ""), r"(ed|ing|ers?|ors?)"),
    (r"(defen|offen)", ("c", "s"), r"(es?)"),
    (r"(catalog)", ("ue", ""), r"(s?)"),
    (r"(gr)", ("e", "a"), r"(y)"),
    (r"(\w{3,}i|\w{2,}ly)(?<!capsi)(?<!oversi)(?<!downsi)", ("s", "z"), r"(e[sdr]?|ing|ations?)"),
)
"""The start of a word, what differs in its British and its American form, and its end."""
BRITISH = [(re.compile(f"{start}{ours}{end}"), theirs) for start, (ours, theirs), end in PAIRS]
AMERICAN = re.compile("|".join(f"{start}{theirs}{end}" for start, (_, theirs), end in PAIRS))


def americanised(word: str) -> str:
    """
    >>> [*map(americanised, ["colours", "organised", "surprise"])]
    ['colors', 'organized', 'surprise']
    """
    for pattern, theirs in BRITISH:
        if found := pattern.fullmatch(word):
            other = f"{found[1]}{theirs}{found[2] or ''}"
            return other if theirs != "z" or per_million(other) > per_million(word) else word
    return word


def is_british(word: str) -> bool:
    return americanised(word) != word


def is_american(word: str) -> bool:
    return bool(AMERICAN.fullmatch(word))
