"""Show things in a terminal. A person's text is never read as markup or control codes."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from penchant import Verdict

if TYPE_CHECKING:
    from penchant import Criterion, Learned, Preference

console = Console(markup=False, highlight=False, emoji=False)
messages = Console(markup=False, highlight=False, emoji=False, stderr=True)

LONGEST_QUOTE = 240
PHASES = {"1": "1 learn", "2": "2 test", "3": "3 change", "4": "4 test"}
CONTROL_CODES = dict.fromkeys([*range(10), *range(11, 32), *range(127, 160)], " ")


def plain(text: object, style: str = "") -> Text:
    return Text(str(text).translate(CONTROL_CODES), style)


def speak(who: str, text: object, style: str = "cyan") -> None:
    line = Table.grid(padding=(0, 2))
    line.add_column(width=9, justify="right", style=f"bold {style}")
    line.add_row(plain(who), plain(text))
    console.print(line)


def preferences_table(preferences: Iterable["Preference"]) -> Table:
    from penchant.language.prompts import clipped

    table = Table("preference", "for", "sure", "evidence", box=None, header_style="bold")
    table.add_column("id", no_wrap=True, style="dim")
    for one in preferences:
        more = f" (+{len(one.evidence) - 1})" if len(one.evidence) > 1 else ""
        cells = (
            one.text,
            one.scope or one.kind or "",
            f"{one.confidence:.0%}",
            clipped(one.evidence[-1], LONGEST_QUOTE) + more,
        )
        table.add_row(*map(plain, cells), one.id)
    return table


def history_table(history: Iterable["Learned"]) -> Table:
    from penchant.language.replies import lesson

    table = Table("when", "said or did", "effect", box=None, header_style="bold")
    for one in history:
        table.add_row(f"{one.at.astimezone():%Y-%m-%d %H:%M}", plain(one.quote), plain(lesson(one)))
    return table


def scores_table(runs: Mapping[str, Mapping[str, Any]]) -> Table:
    """Success by phase for each run, and the details of the first."""
    table = Table("% of tasks", header_style="bold")
    for title in PHASES.values():
        table.add_column(title, justify="right")

    def row(name: str, shares: Mapping[str, float], style: str = "") -> None:
        cells = (f"{100 * shares[phase]:.1f}" if phase in shares else "" for phase in PHASES)
        table.add_row(name, *cells, style=style)

    for name, scores in runs.items():
        row(f"success: {name}", scores["success"], "bold")
    first = next(iter(runs.values()))
    if "always_nothing" in first:
        row("success: always buy nothing", first["always_nothing"])
        table.add_section()
        row("right when there was a buy", first["success_buy"])
        row("right when there was none", first["success_no_buy"])
    table.add_section()
    for number, shares in enumerate(first["success_by_pass"], 1):
        row(f"right in pass {number}", shares)
    for number, shares in enumerate(first["feedback_frequency_by_pass"], 1):
        row(f"question or correction in pass {number}", shares)
    if any(first["impossible"].values()):
        row("answer not on offer (counted wrong)", first["impossible"])
    table.caption = f"{first['tasks']:,} tasks"
    if first["calibration_error"] is not None:
        table.caption += f"; calibration error {first['calibration_error']:.3f}"
    return table


def figures_table(figures: Iterable[tuple[str, object]]) -> Table:
    table = Table(box=None, show_header=False)
    for name, figure in figures:
        table.add_row(plain(name), f"{figure:.3f}" if isinstance(figure, float) else plain(figure))
    return table


def rubric_table(criteria: Iterable["Criterion"]) -> Table:
    table = Table("criterion", "from", "marked by", box=None, header_style="bold")
    table.add_column("id", no_wrap=True, style="dim")
    for one in criteria:
        table.add_row(plain(one), one.source, "Penchant" if one.counted else "a chat model", one.id)
    return table


def marks_table(verdict: Verdict) -> Table:
    table = Table(box=None, show_header=False)
    for mark in verdict.marks:
        word, colour = {True: ("pass", "green"), False: ("fail", "red"), None: ("unmarked", "dim")}[
            mark.passed
        ]
        table.add_row(plain(word, colour), plain(mark.criterion))
    return table
