"""Find names in a text. Requests, statements, notes, replies and limits all match this way."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from penchant.domain.words import ARTICLES, WORD, folded, stem

TOKEN = re.compile(rf"{WORD.pattern}|&")
BREAK = re.compile(r"[,;:()|/!?\n]|\.\s|\s[-\N{EN DASH}\N{EM DASH}]")
DENIED_BEFORE = re.compile(
    r"\b(?:no|non|not|without|zero|free from|free of|sans|senza|ohne)[\s-]+$", re.IGNORECASE
)
DENIED_AFTER = re.compile(r"[\s_-]*free\b(?![\s-]*range)", re.IGNORECASE)
MOST_JOINED = 3
"""How many words may be one name that was written apart, as "bed room" is."""
SHORTEST_JOINED = 5
PREFIX = 3
"""So many first letters are the same in a word and its plural, and are checked first."""


class Word(NamedTuple):
    text: str
    """In lower case, without accents."""
    start: int
    end: int


class Match(NamedTuple):
    names: tuple[str, ...]
    start: int
    end: int
    denied: bool
    """It stands in "no nuts" or "nut-free"."""


@lru_cache(maxsize=50_000)
def _bare(word: str) -> str:
    if word == "&":
        return "and"
    letters = unicodedata.normalize("NFKD", folded(word))
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")


def words_in(text: str) -> list[Word]:
    return [Word(_bare(found[0]), *found.span()) for found in TOKEN.finditer(text)]


@lru_cache(maxsize=50_000)
def singular(word: str) -> str:
    """One form for a word and its plural. Unlike a stem, it keeps "toasted" apart from "toast".

    >>> [singular(word) for word in ("berries", "berry", "tomatoes", "glass")]
    ['berry', 'berry', 'tomato', 'glass']
    """
    word = re.sub(r"(?<=\w\w[^s])s$", "", word)
    word = re.sub(r"(?:(?<=ch)|(?<=sh)|(?<=ss)|(?<=\wx)|(?<=\w\wo))e$", "", word)
    return re.sub(r"(?<=\w\w)ie?$", "y", word)


def is_denied(text: str, start: int, end: int) -> bool:
    return bool(
        DENIED_BEFORE.search(text, max(start - 12, 0), start) or DENIED_AFTER.match(text, end)
    )


@lru_cache(maxsize=50_000)
def _name_words(name: str) -> tuple[str, ...]:
    words = tuple(word.text for word in words_in(name))
    return words[1:] if len(words) > 1 and words[0] in ARTICLES else words


class Matcher:
    """A set of names, found regardless of case, accents, spacing and the `form` of each word.

    >>> matcher = Matcher(["milk", "coconut milk", "ice cream"])
    >>> [match.names for match in matcher.find("Coconut milk icecream")]
    [('coconut milk',), ('ice cream',)]
    """

    def __init__(self, names: Iterable[str], form: Callable[[str], str] = stem) -> None:
        self._form = form
        self._names: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._joined: dict[str, list[str]] = defaultdict(list)
        self._longest: dict[str, int] = defaultdict(int)
        """The most words in a name, by its first word."""
        for name in dict.fromkeys(names):
            if words := _name_words(name):
                key = tuple(map(form, words))
                self._names[key].append(name)
                self._longest[key[0]] = max(self._longest[key[0]], len(key))
                if len(words) <= MOST_JOINED and len(joined := "".join(words)) >= SHORTEST_JOINED:
                    self._joined[singular(joined)].append(name)
        self._prefixes = {joined[:PREFIX] for joined in self._joined}

    def find(self, text: str, words: Sequence[Word] | None = None) -> list[Match]:
        """The matches that lie inside no longer one, in order. `words` may be the text respelt."""
        words = words_in(text) if words is None else words
        keys = [self._form(word.text) for word in words]
        matches, reached = [], 0
        for first, word in enumerate(words):
            most = max(self._longest.get(keys[first], 0), MOST_JOINED)
            for stop in range(min(first + most, len(words)), max(first, reached), -1):
                names = self._names.get(tuple(keys[first:stop])) or self._as_one(words[first:stop])
                start, end = word.start, words[stop - 1].end
                if names and BREAK.search(text, start, end):
                    # "Coconut, milk" is two things.
                    names = [name for name in names if BREAK.search(name)]
                if names:
                    matches.append(Match(tuple(names), start, end, is_denied(text, start, end)))
                    reached = stop
                    break
        return matches

    def _as_one(self, words: Sequence[Word]) -> list[str] | None:
        """The names that have the same letters as these words, however they are spaced."""
        joined = "".join([word.text for word in words])
        return self._joined.get(singular(joined)) if joined[:PREFIX] in self._prefixes else None

    def scattered(self, text: str, gap: int) -> Iterator[Match]:
        """The names whose words have up to `gap` others among them, as in "4 or 5 star"."""
        words = words_in(text)
        keys = [self._form(word.text) for word in words]
        for key, names in self._names.items():
            for first in (at for at, word in enumerate(keys) if word in key and len(key) > 1):
                stop = min(first + len(key) + gap, len(words))
                if set(key) <= set(keys[first:stop]):
                    yield Match(tuple(names), words[first].start, words[stop - 1].end, False)


def find_names(text: str, names: Iterable[str]) -> list[Match]:
    """`Matcher.find` for names that are used once."""
    return Matcher(names).find(text)


def apart(matches: Iterable[Match]) -> Iterator[Match]:
    """The matches, less any that overlaps the one before it."""
    end = 0
    for match in matches:
        if match.start >= end:
            yield match
            end = match.end
