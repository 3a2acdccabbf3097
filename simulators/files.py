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
from penchant.runtime.files import read_text

Shape = TypeVar("Shape")

MAX_BYTES = 500_000_000


@cache
def data_file(name: str) -> Any:
    return json.loads(files("penchant.simulators").joinpath("data", name).read_bytes())


def invalid(place: object, error: ValidationError) -> InvalidInputError:
    first = error.errors()[0]
    at = f", at {'.'.join(map(str, first['loc']))}" if first["loc"] else ""
    return InvalidInputError(f"{place}{at}: {first['msg']}.")


def parsed(text: str | bytes, shape: TypeAdapter[Shape], place: object) -> Shape:
    try:
        return shape.validate_json(text)
    except ValidationError as error:
        raise invalid(place, error) from error


def load_json(path: Path, shape: type[Shape]) -> Shape:
    return parsed(read_text(path, MAX_BYTES), TypeAdapter(shape), path)


def load_lines(path: Path, shape: type[Shape]) -> Iterator[Shape]:
    adapter = TypeAdapter(shape)
    for number, line in enumerate(re.split(r"\r\n?|\n", read_text(path, MAX_BYTES)), 1):
        if line.strip():
            yield parsed(line, adapter, f"{path}, line {number}")
