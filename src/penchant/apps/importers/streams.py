"""Read the records of a JSON or CSV file of any size, one at a time."""

import codecs
import csv
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import ijson

from penchant import InvalidInputError
from penchant.domain.words import folded

Refuse = Callable[[str, Exception], None]
Records = Iterator[tuple[str, Any]]
"""Each with its place in the file."""

WRAPPER = re.compile(rb'\s*\{\s*"(results|memories|items|messages)"\s*:\s*\[')
CONVERSATIONS = re.compile(r"(?:^|/)conversations(?:-\d+)?\.json$")
FENCE = re.compile(r"\s*```\w*\s*")
HEADER_WITHIN, LONGEST_LINE = 20, 10_000_000


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        raise InvalidInputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except OSError as error:
        raise InvalidInputError(f"Cannot read {path}: {error.strerror}.") from error
    except (ijson.JSONError, zipfile.BadZipFile) as error:
        cause = str(error).splitlines()[0]
        raise InvalidInputError(f"{path} is damaged, cut off or not UTF-8: {cause}") from error


def json_records(path: Path, refuse: Refuse) -> Records:
    """From JSON lines, a list, an object around a list, or the archive that ChatGPT exports."""
    with _reading(path):
        if path.suffix.lower() != ".zip":
            with path.open("rb") as file:
                yield from _json_records(file, refuse)
            return
        with zipfile.ZipFile(path) as archive:
            if not (names := sorted(filter(CONVERSATIONS.search, archive.namelist()))):
                raise InvalidInputError(f"{path} holds no conversations.json.")
            for name in names:
                with archive.open(name) as member:
                    yield from _json_records(member, refuse)


def _json_records(file: IO[bytes], refuse: Refuse) -> Records:
    buffered = io.BufferedReader(file)  # type: ignore[type-var]
    if buffered.peek().startswith(codecs.BOM_UTF8):
        buffered.read(len(codecs.BOM_UTF8))
    start = buffered.peek()
    if (wrapper := WRAPPER.match(start)) or start.lstrip().startswith(b"["):
        items = ijson.items(
            buffered,
            f"{wrapper[1].decode()}.item" if wrapper else "item",
            use_float=True,
            multiple_values=True,
        )
        yield from ((f"item {number}", item) for number, item in enumerate(items, 1))
        return
    for number, line in enumerate(_lines(io.TextIOWrapper(buffered, "utf-8")), 1):
        try:
            if line.strip():
                yield f"line {number}", json.loads(line.lstrip("\ufeff"))
        except (ValueError, RecursionError) as error:
            refuse(f"line {number}", InvalidInputError(f"It is not a line of JSON: {error}"))


def csv_records(path: Path, columns: Mapping[str, Sequence[str]], refuse: Refuse) -> Records:
    """`columns` has the headings that each may have. The first two must be there."""
    names = {heading: name for name, headings in columns.items() for heading in headings}
    with _reading(path), path.open(encoding="utf-8-sig", newline="") as file:
        top = [*islice(lines := _lines(file), HEADER_WITHIN)]
        start, delimiter, header = _header(path, top, names, [*columns][:2])
        rest = chain(top[start + 1 :], lines)
        table = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for row in table:
                place, cells = f"line {start + 1 + table.line_num}", [c.strip() for c in row]
                if any(cells[len(header) :]):
                    fault = (
                        f"It has too many values. Put quotes around any that holds {delimiter!r}."
                    )
                    refuse(place, InvalidInputError(fault))
                elif any(cells) and _columns(cells, names) != header:
                    pairs = zip(header, cells, strict=False)
                    yield place, {name: cell for name, cell in pairs if name and cell}
        except csv.Error as error:
            place = f"line {start + 1 + table.line_num}"
            raise InvalidInputError(f"{path}, {place}: {error}. Check its quotes.") from error


def _lines(file: IO[str]) -> Iterator[str]:
    """A code fence, as around something pasted from a chat, becomes a blank line."""
    while line := file.readline(LONGEST_LINE):
        if len(line) == LONGEST_LINE:
            raise InvalidInputError(f"A line is longer than {LONGEST_LINE:,} characters.")
        yield "\n" if FENCE.fullmatch(line) else line


def _header(
    path: Path, top: list[str], names: Mapping[str, str], needed: list[str]
) -> tuple[int, str, list[str | None]]:
    for start, line in enumerate(top):
        for delimiter in ",;\t|":
            cells = next(
                csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), []
            )
            if {*needed} <= {*(header := _columns(cells, names))}:
                if twice := [name for name in header if name and header.count(name) > 1]:
                    raise InvalidInputError(f"{path} has two columns for {twice[0]}. Rename one.")
                return start, delimiter, header
    raise InvalidInputError(f"{path} needs a header row with {' and '.join(needed)}, in UTF-8.")


def _columns(cells: Sequence[str], names: Mapping[str, str]) -> list[str | None]:
    return [names.get(re.sub(r"[\W_]", "", folded(cell))) for cell in cells]
