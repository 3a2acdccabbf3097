"""Read a catalogue of options from CSV or JSON."""

import csv
import io
import re
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from penchant import InvalidInputError, Option
from penchant.apps.columns import typed
from penchant.apps.files import read_json
from penchant.domain.catalogue import Catalogue
from penchant.domain.checks import MAX_OPTIONS
from penchant.domain.words import folded
from penchant.runtime.files import read_text

BUILT_IN = Path(__file__).with_name("catalogue.csv")
LABELS = ("label", "name", "title", "product", "item")
KINDS = ("kind", "category")
TOTALS = (["total"], ["totals"], ["subtotal"], ["grand total"])
HEADER_WITHIN = 20


def read_catalogue(path: Path) -> Catalogue:
    rows = _json_rows(path) if path.suffix.lower() == ".json" else _csv_rows(path)
    options = []
    for place, row in islice(rows.items(), MAX_OPTIONS + 1):
        try:
            options.append(_option(row))
        except InvalidInputError as error:
            raise InvalidInputError(f"{path}, {place}: {error}") from error
    try:
        return Catalogue(options)
    except InvalidInputError as error:
        raise InvalidInputError(f"{path}: {error}") from error


def _option(row: object) -> Option:
    if not isinstance(row, Mapping):
        return Option(row)  # type: ignore[arg-type]
    fields = {folded(name): value for name, value in row.items() if value not in (None, "")}
    label, kind = (
        next((n for n in names if n in map(folded, row)), "") for names in (LABELS, KINDS)
    )
    if label not in fields:
        raise InvalidInputError("It has no label or name.")
    nested = fields.pop("attributes") if isinstance(fields.get("attributes"), dict) else {}
    return Option(
        str(fields.pop(label)).strip(),
        id=str(fields.pop("id", "")),
        kind=fields.pop(kind, None),
        attributes=fields | nested,
    )


def _json_rows(path: Path) -> dict[str, Any]:
    content = read_json(path)
    if isinstance(content, dict) and len(content) == 1:
        (content,) = content.values()
    if not isinstance(content, list):
        raise InvalidInputError(f"{path} must hold a list of labels or of objects with a label.")
    rows = {f"item {number}": row for number, row in enumerate(content, 1)}
    objects = {place: row for place, row in rows.items() if isinstance(row, dict)}
    # Exports from spreadsheets write numbers and yes or no as strings.
    for name in {
        name for row in objects.values() for name, cell in row.items() if isinstance(cell, str)
    }:
        cells = {
            place: row[name] for place, row in objects.items() if row.get(name) not in (None, "")
        }
        if not any(isinstance(cell, list | dict) for cell in cells.values()):
            column = {place: str(cell).strip() for place, cell in cells.items()}
            values = _typed(path, name, column, comma_separated=True)
            for place in column:
                objects[place][name] = values.get(place)
    return rows


def _typed(
    path: Path, name: str, column: Mapping[str, str], *, comma_separated: bool
) -> Mapping[str, object]:
    if folded(name) in (*LABELS, *KINDS, "id"):
        return column
    try:
        return typed(column, comma_separated=comma_separated)
    except InvalidInputError as error:
        raise InvalidInputError(f"{path}, column {name!r}, {error}") from error


def _csv_rows(path: Path) -> dict[str, Any]:
    # Pasted from a chat, a table has a code fence around it.
    text = re.sub(r"^```\w*[ \t]*(?=\r?$)", "", read_text(path), flags=re.MULTILINE)
    try:
        _, _, start, delimiter = max(found for one in ",;\t|" for found in _headers(text, one))
    except ValueError:
        raise InvalidInputError(
            f"{path} needs a header row with a column called label or name, in UTF-8."
        ) from None
    table = _table(text, delimiter, strict=True)
    lines: dict[str, list[str]] = {}
    try:
        header = [folded(cell) for cell in next(islice(table, start, None))]
        for row in table:
            cells = [cell.strip() for cell in row]
            if any(cells) and [folded(cell) for cell in cells] != header:
                lines[f"line {table.line_num}"] = cells + [""] * (len(header) - len(cells))
            if len(lines) > MAX_OPTIONS:
                break
    except csv.Error as error:
        raise InvalidInputError(
            f"{path}, line {table.line_num}: {error}. Check its quotes."
        ) from error

    rows: dict[str, Any] = {place: {} for place in lines}
    for place, cells in lines.items():
        if [cell.lower().rstrip(":") for cell in cells if any(map(str.isalpha, cell))] in TOTALS:
            raise InvalidInputError(f"{path}, {place} is a total and not an option. Delete it.")
        if any(cell and not (header + [""] * len(cells))[i] for i, cell in enumerate(cells)):
            raise InvalidInputError(
                f"{path}, {place}: a value has no column name. Name the column, or put quotes "
                f"around any value that holds {delimiter!r}."
            )
    for index, name in enumerate(header):
        if name and header.index(name) != index:
            raise InvalidInputError(f"{path} has two columns called {name!r}. Rename one.")
        column = {place: cells[index] for place, cells in lines.items() if cells[index]}
        values = _typed(path, name, column, comma_separated=delimiter == ",")
        for place in lines:
            rows[place][name] = values.get(place)
    return rows


def _table(text: str, delimiter: str, *, strict: bool = False) -> Any:
    return csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict
    )


def _headers(text: str, delimiter: str) -> list[tuple[int, int, int, str]]:
    """The rows near the top that could be the header; the widest, then the first, is."""
    rows = enumerate(islice(_table(text[:100_000], delimiter), HEADER_WITHIN))
    return [
        (sum(map(bool, row)), -index, index, delimiter)
        for index, row in rows
        if any(folded(cell) in LABELS for cell in row)
    ]
