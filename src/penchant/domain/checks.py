"""The stated limits on input, and the check that all text passes."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from penchant.errors import InvalidInputError

MAX_ID = 256
MAX_TEXT = 10_000
MAX_MATERIAL = 200_000
MAX_EDIT = 50_000
MAX_LABEL = 1_000
MAX_CRITERION = 300
MAX_OPTIONS = 10_000
MAX_ATTRIBUTES = 100
MAX_ROLES = MAX_OPTIONS * MAX_ATTRIBUTES
"""A stored choice has a role for each attribute name of any of its options."""
MAX_QUESTIONS = 20
MAX_LIST = 100
MAX_TEXTS = 2_000
MAX_FILE_BYTES = 100_000_000
MAX_ANY_TEXT = 2 * MAX_MATERIAL
"""Masking a short secret makes a text longer."""
MAX_DEPTH = 12

Data = TypeVar("Data")


def checked_text(text: object, name: str, limit: int = MAX_TEXT) -> str:
    """Return `text` if it is a usable string of at most `limit` characters."""
    if not isinstance(text, str):
        raise InvalidInputError(f"The {name} must be a string, not {type(text).__name__}.")
    if len(text) > limit:
        raise InvalidInputError(
            f"The {name} has {len(text):,} characters; the limit is {limit:,}. Shorten it."
        )
    if not text.strip():
        raise InvalidInputError(f"The {name} is empty. Pass some text.")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InvalidInputError(f"The {name} is not valid Unicode. Decode it first.") from error
    return text


def check_sizes(data: Data, longest_list: int, largest_mapping: int = MAX_ATTRIBUTES) -> Data:
    """Return JSON-like `data` if it is small enough to be parsed in depth. It stops at a fault."""
    level: list[Any] = [data]
    for _ in range(MAX_DEPTH):
        below: list[Any] = []
        children: Iterable[Any]
        for part in level:
            if isinstance(part, str):
                limit, children = MAX_ANY_TEXT, ()
            elif isinstance(part, Mapping):
                limit, children = largest_mapping, part.values()
            elif isinstance(part, list | tuple):
                limit, children = longest_list, part
            else:
                continue
            if len(part) > limit:
                sort = type(part).__name__
                raise InvalidInputError(
                    f"A {sort} has the length {len(part):,}; the limit is {limit:,}."
                )
            below += children
        if not (level := below):
            return data
    raise InvalidInputError(f"The input is nested more than {MAX_DEPTH} deep.")
