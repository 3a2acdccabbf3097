"""Read a file that someone has named, up to a limit."""

from pathlib import Path

from penchant.domain.checks import MAX_FILE_BYTES
from penchant.errors import InvalidInputError


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            # A pipe has no size to ask for.
            too_large = path.stat().st_size > limit or len(content := file.read(limit + 1)) > limit
    except OSError as error:
        raise InvalidInputError(f"Cannot read {path}: {error.strerror}.") from error
    if too_large:
        raise InvalidInputError(f"{path} is over the limit of {limit // 10**6} MB.")
    return content


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    try:
        return read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InvalidInputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
