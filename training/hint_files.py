"""Parse the labelled hints."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent / "hints"
NO_VALUE = "-"


class Hint(NamedTuple):
    kind: str
    attribute: str
    value: str
    text: str


def read_hints(folder: Path = FOLDER) -> Iterator[Hint]:
    for file in sorted(folder.glob("*.txt")):
        attribute = ""
        for line in filter(None, file.read_text(encoding="utf-8").splitlines()):
            if line.startswith("## "):
                attribute = line.removeprefix("## ")
            else:
                yield Hint(file.stem.replace("_", " "), attribute, *line.split(" | "))


def values_by_kind(hints: list[Hint]) -> dict[str, list[tuple[str, str]]]:
    """Each value, after its attribute."""
    named = sorted({one[:3] for one in hints if one.value != NO_VALUE})
    kinds = {kind for kind, _, _ in named}
    return {kind: [(a, value) for k, a, value in named if k == kind] for kind in sorted(kinds)}
