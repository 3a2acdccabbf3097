"""Put the summaries of some runs into the page."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2

from penchant import InvalidInputError
from penchant.simulators.harness.scores import flattened, shown
from penchant.simulators.report.summary import Summary

TITLE = "<title>Penchant: simulation report</title>"
PAHF_PHASES = {"1": "1 learn", "2": "2 test", "3": "3 change", "4": "4 test"}


def report(folders: Sequence[Path]) -> str:
    by_benchmark = defaultdict(list)
    for run in map(Summary, folders):
        by_benchmark[run.settings["benchmark"]].append(run)
    page, script = (
        files(__package__).joinpath(name).read_text("utf-8") for name in ("page.html", "filter.js")
    )
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string(page).render(
        sections=[_section(name, runs) for name, runs in by_benchmark.items()],
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        flattened=flattened,
        shown=shown,
        titles=PAHF_PHASES,
    )


def write_report(folders: Sequence[Path], output: Path) -> None:
    """It replaces an earlier report, and no other file."""
    if output.is_file():
        with output.open("rb") as file:
            if (start := file.read(1000)) and TITLE.encode() not in start:
                raise InvalidInputError(f"{output} exists, and is not a report. Give another name.")
    output.write_text(report(folders), encoding="utf-8")


def _section(name: str, runs: list[Summary]) -> dict[str, Any]:
    def in_any(part: str) -> Iterable[Any]:
        return (one for run in runs for one in run.scores.get(part, ()))

    return {
        "name": name,
        "runs": runs,
        "figures": [*dict.fromkeys(figure["name"] for figure in in_any("headline"))],
        "steps": sorted({(point["phase"], point["pass"]) for point in in_any("curve")}),
        "is_calibrated": any(in_any("calibration")),
    }
