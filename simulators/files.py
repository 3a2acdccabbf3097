"""Read a benchmark's files."""

import json
from pathlib import Path
from typing import Any

from penchant import InvalidInputError


def load_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise InvalidInputError(f"Cannot read {path} as JSON: {error}") from error
