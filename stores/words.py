"""Each sentence of a person's is stored once, and the records that hold it point at it.

A pointer is a control character and a hash of the sentence. JSON never holds that character bare,
so no text can pass for a pointer, and a record whose sentence is gone cannot be read.
"""

import hashlib
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import orjson

FIELDS = frozenset(("text", "request", "quote", "subject", "said", "when", "part_of", "value"))
"""The fields that can hold a person's words, at any depth of a record."""
SENTENCE = re.compile(r'(?:[^.!?\\ ]|\\[^n"])(?:[^.!?\\]|\\[^n"])*+|\\.')
"""A sentence within a JSON string. An escaped line break or quotation mark matches by itself."""
POINTER = re.compile("\x01([0-9a-f]{16})")


class Record(NamedTuple):
    body: str
    """JSON, with pointers."""
    sentences: dict[str, str]
    """What those point at, by id. Each must be kept for as long as the body is."""


def taken_apart(plain: dict[str, Any]) -> Record:
    """A record without its sentences, and the sentences.

    >>> body, sentences = taken_apart({"text": "I love jazz. Thanks!", "quote": "I love jazz."})
    >>> [*sentences.values()], "jazz" in body
    (['I love jazz'], False)
    >>> filled(body, sentences)
    '{"text":"I love jazz. Thanks!","quote":"I love jazz."}'
    """
    sentences = {}

    def pointer(found: re.Match[str]) -> str:
        # A single word is most often the name of an option, which the record holds anyway.
        if " " not in (sentence := found.group()):
            return sentence
        sentences[name := hashlib.sha256(sentence.encode()).hexdigest()[:16]] = sentence
        return f"\x01{name}"

    def pointing(part: Any, field: str = "") -> Any:
        if isinstance(part, str) and field in FIELDS:
            escaped = orjson.dumps(part).decode()[1:-1]
            return orjson.Fragment(f'"{SENTENCE.sub(pointer, escaped)}"')
        if isinstance(part, dict):
            return {name: pointing(value, name) for name, value in part.items()}
        if isinstance(part, list) and field != "options":
            return [pointing(item) for item in part]
        return part

    return Record(orjson.dumps(pointing(plain)).decode(), sentences)


def pointers(bodies: Iterable[str]) -> list[str]:
    return [*{name for body in bodies for name in POINTER.findall(body)}]


def filled(body: str, sentences: Mapping[str, str]) -> str:
    """The record as plain JSON again."""
    return POINTER.sub(lambda found: sentences.get(found[1], found[0]), body)
