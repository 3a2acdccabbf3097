"""Read a benchmark's files, and Penchant's own."""

import json
import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from penchant import InvalidInputError

Shape = TypeVar("Shape")

MAX_BYTES = 500_000_000


@cache
def data_file(name: str) -> Any:
    return json.loads(files("penchant.simulators").joinpath("data", name).read_bytes())


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            if path.stat().st_size > MAX_BYTES:
                raise InvalidInputError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB.")
            return file.read(MAX_BYTES).decode("utf-8-sig")
    except OSError as error:
        raise InvalidInputError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InvalidInputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error


def parsed(text: str | bytes, shape: TypeAdapter[Shape], place: object) -> Shape:
    try:
        return shape.validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        at = f", at {'.'.join(map(str, first['loc']))}" if first["loc"] else ""
        raise InvalidInputError(f"{place}{at}: {first['msg']}.") from error


def load_json(path: Path, shape: type[Shape]) -> Shape:
    return parsed(_read(path), TypeAdapter(shape), path)


def load_lines(path: Path, shape: type[Shape]) -> Iterator[Shape]:
    adapter = TypeAdapter(shape)
    for number, line in enumerate(re.split(r"\r\n?|\n", _read(path)), 1):
        if line.strip():
            yield parsed(line, adapter, f"{path}, line {number}")
