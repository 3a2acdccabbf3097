"""The report's charts, as matplotlib figures."""

import io
from collections.abc import Sequence
from itertools import groupby

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from penchant.simulators.report.summary import Summary

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#8c8c8c", "#cc79a7", "#e69f00", "#56b4e9")
PAHF_PHASES = {"1": "1 learn", "2": "2 test", "3": "3 tastes change", "4": "4 test"}


def _axes(width: float, ylabel: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(width, 3.4), layout="constrained")
    axes = figure.subplots()
    axes.set_prop_cycle(color=COLOURS)
    axes.set(ylim=(0, 1.03), ylabel=ylabel)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.25)
    return figure, axes


def _label(run: Summary) -> str:
    """A name is text, though matplotlib would read "$" as maths and hide a leading "_"."""
    return run.name.replace("$", r"\$").lstrip("_")


def learning_curves(runs: Sequence[Summary]) -> Figure:
    """Success at each pass of each phase, with its 95% interval over people."""
    figure, axes = _axes(8, "success")
    steps = list(dict.fromkeys(step for run in runs for step in run.curve))
    phases = list(dict.fromkeys(phase for phase, _ in steps))
    steps.sort(key=lambda step: (phases.index(step[0]), step[1]))
    for run in runs:
        points = sorted((steps.index(step), *found) for step, found in run.curve.items())
        places, means = [point[0] for point in points], [point[1] for point in points]
        (line,) = axes.plot(places, means, "o-", markersize=4, label=_label(run))
        low, high = ([mean + sign * (m or 0) for _, mean, m in points] for sign in (-1, 1))
        axes.fill_between(places, low, high, color=line.get_color(), alpha=0.15, linewidth=0)
    middles = []
    for number, (_, group) in enumerate(groupby(enumerate(steps), key=lambda one: one[1][0])):
        own = [place for place, _ in group]
        middles.append((own[0] + own[-1]) / 2)
        axes.axvspan(
            own[0] - 0.5, own[-1] + 0.5, color="black", alpha=0.04 * (number % 2), linewidth=0
        )
    axes.set_xticks(middles, [PAHF_PHASES.get(one, one) for one in phases], parse_math=False)
    axes.set_xlim(-0.5, len(steps) - 0.5)
    figure.legend(loc="outside right upper", frameon=False)
    return figure


def calibration(runs: Sequence[Summary]) -> Figure:
    figure, axes = _axes(5.6, "right")
    axes.plot([0, 1], [0, 1], color="black", linewidth=0.6)
    for run in runs:
        bins = run.tally.calibration()
        sizes = [8 + 250 * count / run.tally.episodes for *_, count in bins]
        axes.scatter(
            [one[0] for one in bins], [one[1] for one in bins], sizes, alpha=0.75, label=_label(run)
        )
    axes.set(xlim=(0, 1.03), xlabel="stated confidence")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside right upper", frameon=False, markerscale=0.6)
    return figure


def as_svg(figure: Figure) -> str:
    with matplotlib.rc_context({"svg.hashsalt": "penchant"}):
        figure.savefig(text := io.StringIO(), format="svg", metadata={"Date": None})
    return text.getvalue()
