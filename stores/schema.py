"""How evidence and turns are written down, in the ledger and in exports."""

import json
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from penchant.domain.checks import MAX_ID, checked_text
from penchant.domain.evidence import Evidence, Stance, Unread
from penchant.domain.turns import TurnRecord
from penchant.errors import FormatError, InvalidInputError

FORMAT = 2
LATEST_TIME = 1e10

Record = TypeVar("Record")


@dataclass(frozen=True, kw_only=True)
class Export:
    format: int
    user: str
    evidence: list[Evidence]
    turns: list[TurnRecord]
    unread: tuple[Unread, ...] = ()


EVIDENCE = TypeAdapter(Evidence)
TURN = TypeAdapter(TurnRecord)
UNREAD = TypeAdapter(Unread)
EXPORT = TypeAdapter(Export)


def written(adapter: TypeAdapter[Record], record: Record) -> str:
    return adapter.dump_json(record, exclude_defaults=True).decode()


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
        export = EXPORT.validate_json(json.dumps(data, allow_nan=False), strict=True)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise InvalidInputError(f"The export is damaged at {place}: {first['msg']}") from error
    except (TypeError, ValueError, RecursionError) as error:
        raise InvalidInputError(f"The export is not plain JSON: {error}") from error
    checked_text(export.user, "user id", MAX_ID)
    records: list[Evidence | TurnRecord] = [*export.evidence, *export.turns]
    records += [one.event for one in export.unread]
    for record in records:
        if fault := _fault(record):
            raise InvalidInputError(f"The export is damaged: the record {record.id!r} {fault}.")
    return export


def _fault(record: Evidence | TurnRecord) -> str | None:
    """What is wrong with a record of the right shape, and would break a later read."""
    if not 0 < record.at < LATEST_TIME:
        return "has an impossible time"
    if isinstance(record, TurnRecord):
        return (
            "is asking with no question" if record.status == "asking" and not record.asked else None
        )
    if any(claim.stance is Stance.WRITING for claim in record.claims):
        return "has a criterion among its claims"
    if not all(0 <= one.sure <= 1 for one in record.claims + record.standards):
        return "has a chance outside 0 to 1"
    if any(claim.stance.bound and claim.number is None for claim in record.claims):
        return "has a bound with no number"
    return None
