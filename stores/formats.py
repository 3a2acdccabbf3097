"""How evidence and turns are written down, in the ledger and in exports."""

from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter, ValidationError

from penchant.beliefs.checks import MAX_ID, checked_text
from penchant.beliefs.errors import FormatError, InvalidInputError
from penchant.beliefs.evidence import Evidence
from penchant.beliefs.turns import TurnRecord

FORMAT = 1


@dataclass(frozen=True, kw_only=True)
class Export:
    format: int
    user: str
    evidence: list[Evidence]
    turns: list[TurnRecord]


EVIDENCE = TypeAdapter(Evidence)
TURN = TypeAdapter(TurnRecord)
EXPORT = TypeAdapter(Export)


def check_format(version: int, what: str) -> None:
    if version > FORMAT:
        raise FormatError(
            f"{what} has format {version}, and this release reads up to {FORMAT}. "
            "Upgrade Penchant; nothing was changed."
        )


def parse_export(data: Any) -> Export:
    version = data.get("format") if isinstance(data, dict) else None
    if not isinstance(version, int) or version < 1:
        raise InvalidInputError("This is not a Penchant export: it has no format version.")
    check_format(version, "The export")
    try:
        export = EXPORT.validate_python(data)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise InvalidInputError(f"The export is damaged at {place}: {first['msg']}") from error
    checked_text(export.user, "user id", MAX_ID)
    return export
