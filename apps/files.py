"""Read the files that people hand to the command line, and write those that they ask for."""

import json
import sys
from pathlib import Path
from typing import Any

from penchant import InvalidInputError
from penchant.beliefs.checks import MAX_FILE_BYTES


def read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise InvalidInputError(f"{path} is over the limit of {MAX_FILE_BYTES // 10**6} MB.")
    return content


def read_text(path: Path) -> str:
    try:
        return read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InvalidInputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error


def read_json(path: Path) -> Any:
    text = read_text(path)
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(f"{path} is not valid JSON: {error}") from error


def write_json(content: object, path: Path | None) -> None:
    text = json.dumps(content, indent=2) + "\n"
    if path:
        path.write_text(text, encoding="utf-8")
    else:
        sys.stdout.write(text)
