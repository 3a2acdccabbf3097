"""Put the summaries and charts into the page."""

import base64
from collections import defaultdict
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import jinja2
from matplotlib.figure import Figure

from penchant.simulators.harness.runs import flattened
from penchant.simulators.report import charts
from penchant.simulators.report.summary import Summary


def report(folders: Sequence[Path]) -> str:
    by_benchmark = defaultdict(list)
    for run in map(Summary, folders):
        by_benchmark[run.settings.get("benchmark")].append(run)
    sections = [
        {
            "name": name,
            "runs": runs,
            "phases": list(dict.fromkeys(phase for run in runs for phase in run.phases)),
            "curves": any(run.curve for run in runs) and _image(charts.learning_curves(runs)),
            "calibration": any(run.tally.calibration() for run in runs)
            and _image(charts.calibration(runs)),
        }
        for name, runs in by_benchmark.items()
    ]
    source = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    template = jinja2.Environment(autoescape=True, trim_blocks=True).from_string(source)
    return template.render(sections=sections, flat=flattened, titles=charts.PAHF_PHASES)


def _image(figure: Figure) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(charts.as_svg(figure).encode()).decode()
