"""Read the files that people hand to the command line, and write those that they ask for."""

import json
import sys
from pathlib import Path
from typing import Any

from penchant import InvalidInputError
from penchant.runtime.files import read_text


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
