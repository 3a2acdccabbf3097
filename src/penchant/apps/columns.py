"""Give the cells of a spreadsheet column their type: yes or no, number, list or text."""

import re
import unicodedata
from collections.abc import Mapping

from penchant import InvalidInputError

YES_NO = {"yes": True, "true": True, "no": False, "false": False}
MISSING = frozenset({"n/a", "#n/a", "na", "null", "nan", "-", "\N{EN DASH}", "\N{EM DASH}"})
ORNAMENT = re.compile(r"[$€£¥₹%\s'\N{RIGHT SINGLE QUOTATION MARK}]|\b(?:USD|EUR|GBP|CHF)\b")
NUMBERS = {
    ".": re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:,\d{3})+|\d*)(?:\.\d+)?(?:[eE][-+]?\d{1,2})?"),
    ",": re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:\.\d{3})+|\d*)(?:,\d+)?(?:[eE][-+]?\d{1,2})?"),
}
"""By decimal mark."""
MOSTLY = 0.75


def typed(column: Mapping[str, str], *, comma_separated: bool) -> Mapping[str, object]:
    """The value of each cell, by its place in the file. Cells that mean "missing" are dropped."""
    cells = {place: cell for place, cell in column.items() if cell.lower() not in MISSING}
    if all(cell.lower() in YES_NO for cell in cells.values()):
        return {place: YES_NO[cell.lower()] for place, cell in cells.items()}
    if any("|" in cell for cell in cells.values()):
        return {place: [part.strip() for part in cell.split("|")] for place, cell in cells.items()}

    readings = [{place: _number(cell, mark) for place, cell in cells.items()} for mark in NUMBERS]
    whole = [reading for reading in readings if None not in reading.values()]
    if len(whole) == 2 and whole[0] != whole[1] and not comma_separated:
        place = next(place for place in cells if whole[0][place] != whole[1][place])
        raise InvalidInputError(
            f"{place}: {cells[place]!r} could be thousands or a decimal. Drop the thousands "
            "mark, or add a decimal place."
        )
    if whole:
        return whole[0]
    odd = min(
        ([place for place in cells if reading[place] is None] for reading in readings), key=len
    )
    if len(odd) <= (1 - MOSTLY) * len(cells):
        raise InvalidInputError(
            f"{odd[0]}: {cells[odd[0]]!r} is not a number like the others. Correct or empty it."
        )
    return cells


def _number(cell: str, mark: str) -> float | None:
    bare = ORNAMENT.sub("", unicodedata.normalize("NFKC", cell)).replace("\N{MINUS SIGN}", "-")
    if not NUMBERS[mark].fullmatch(bare) or not re.match(r"[-+]?[.,]?\d", bare):
        return None
    return float(bare.replace("," if mark == "." else ".", "").replace(mark, "."))
