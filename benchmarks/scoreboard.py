"""Every accuracy benchmark, beside its last committed figures: `make eval ARGS=--help`."""

import json
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial, reduce
from operator import getitem
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer
from rich.console import Console
from rich.table import Table

from benchmarks import comments, memory, menus
from penchant.simulators.benchmarks.chats import Chats
from penchant.simulators.benchmarks.choices import Choices
from penchant.simulators.benchmarks.crowd import Crowd
from penchant.simulators.benchmarks.pahf import Embodied, Shopping
from penchant.simulators.benchmarks.personalens import PersonaLens
from penchant.simulators.benchmarks.prefeval import PrefEval
from penchant.simulators.benchmarks.searches import Searches
from penchant.simulators.benchmarks.style import Style
from penchant.simulators.benchmarks.userbench import UserBench
from penchant.simulators.benchmarks.writing import Writing
from penchant.simulators.harness.benchmark import Benchmark
from penchant.simulators.harness.jobs import Job
from penchant.simulators.harness.runs import simulate
from training import evaluate, evaluate_hints, evaluate_real

HERE = Path(__file__).parent
COMMITTED = HERE / "scoreboard.json"
NOTICEABLE = 0.005
"""A figure that has moved this far is marked."""
LOWER_IS_BETTER = ("silen", "safe_withheld", "warned", "opposite", "junk", "unmet", "it_knew")
LOWER_IS_BETTER += ("no_label", "backwards", "never_stated", "errands", "error")
SEARCHES = ("all", "plain", "follow_ups", "missed_in_silence", "right_but_called_unmet")
EXCLUSIONS = ("all", "wrong_offer_in_silence", "right_but_called_unmet", "word_matcher.all")
MENUS = (
    *("allergens.unsafe_withheld", "allergens.safe_warned"),
    *("allergens and ingredients.unsafe_withheld", "allergens and ingredients.safe_warned"),
    *("description.unsafe_silent", "description.unsafe_withheld", "description.safe_withheld"),
    *("name.unsafe_silent", "name.unsafe_withheld"),
)

CHOICES = (
    *("alone.mean", "logit_for_each.mean", "pooled.mean", "hierarchical_logit.mean"),
    *(f"calibration_error.{phase}.worst" for phase in ("alone", "pooled")),
)
CHATS = ("limits_held", "limits_with_no_label", "tastes_found", "tastes_backwards")
REAL = (
    *("limits.held", "limits.vows_held", "limits.never_stated"),
    *("laps.found", "laps.backwards", "laps.stored_rightly"),
    *("ccpe.found", "ccpe.backwards", "ccpe.stored_rightly"),
    *("errands.store", "errands.store_a_limit"),
)
COMMENTS = ("in_next_prompt", "marked", "marked_ones_prefer_the_rewrite", "others_ignored")
MEMORY = (
    *("recalled", "recalled_among_others", "left_out_elsewhere", "changes", "additions_kept"),
    *("forgotten", "forgotten_or_asked_about", "others_not_forgotten", "not_forgotten"),
    *("rest_kept", "part_changed", "additions_unamended"),
    *("pasted_ignored", "own_part_only", "tasks_ignored"),
    *("others_not_replaced", "own_limits_held", "own_limits_held_or_warned_of"),
)

Figures = dict[str, float]


class Trial(NamedTuple):
    name: str
    run: Callable[[], dict[str, Any]]
    figures: tuple[str, ...]
    """Each is a path into the scores, with dots between the keys."""
    needs: Path | None = None


def trials(data: Path, *, quick: bool) -> Iterator[Trial]:
    """The slowest come first. A quick run has fewer people, and so has figures of its own."""

    def simulated(
        name: str, benchmark: type[Benchmark], figures: tuple[str, ...], **settings: Any
    ) -> Trial:
        return Trial(name, partial(_simulate, benchmark, settings), figures, settings.get("data"))

    def size(few: int, full: int | None = None) -> int | None:
        return few if quick else full

    phases, real = ("success.2", "success.4"), data / "requests.json"
    yield simulated("PAHF embodied", Embodied, phases, data=data / "pahf", users=size(8))
    yield simulated(
        "PersonaLens",
        PersonaLens,
        ("f1", "applied_unasked", "asked_what_it_knew"),
        data=data / "personalens",
        tasks=25,
        users=size(3),
    )
    yield simulated("PAHF shopping", Shopping, phases, data=data / "pahf", users=size(4))
    yield simulated(
        "PAHF shopping, favourites only",
        Shopping,
        phases,
        data=data / "pahf",
        users=size(4),
        answers="favourite",
    )
    yield simulated("real choices", Choices, CHOICES, data=data / "choices", users=size(30))
    yield simulated("UserBench", UserBench, ("score", "drawn_out"), users=size(30, 120))
    yield simulated(
        "UserBench, hints confirmed", UserBench, ("score",), users=size(30, 120), confirms=True
    )
    for name, agreement, towns in (("crowd, unrelated tastes", 0, 8), ("crowd", 0.7, 3)):
        pooling = "success.alone", "success.pooled"
        yield simulated(name, Crowd, pooling, users=size(1, towns), agreement=agreement)
    yield simulated("style", Style, ("auc",), data=data / "authors.jsonl", users=size(2))
    yield simulated("PrefEval", PrefEval, ("accuracy", "recalled"), data=data / "prefeval")
    yield simulated("real chats: LAPS's labels", Chats, CHATS, data=data / "laps", users=size(40))
    yield Trial("real chats: our labels", partial(evaluate_real.measure, data), REAL, data / "laps")
    cases = HERE / "data" / "memory_held_out.json"
    yield Trial("memory, held out", partial(memory.measure, cases), MEMORY)
    writing = "picked", "in_rubric.counted", "in_rubric.uncounted"
    yield simulated("writing", Writing, writing, users=size(15, 60))
    cases = HERE / "data" / "comments_held_out.json"
    yield Trial("comments, held out", partial(comments.measure, cases), COMMENTS)
    for kinds in ("restaurant,apartment,song", "hotel,movie,doctor"):
        figures = (*SEARCHES, "word_matcher.all", "word_matcher.plain")
        yield simulated(f"real searches: {kinds}", Searches, figures, data=real, kinds=kinds)
    shops = HERE / "data" / "searches_held_out.json"
    yield simulated("shops, held out", Searches, (*SEARCHES, "word_matcher.all"), data=shops)
    exclusions = HERE / "data" / "exclusions_held_out.json"
    yield simulated("exclusions, held out", Searches, EXCLUSIONS, data=exclusions)
    yield Trial(
        "menus, held out", partial(menus.measure, HERE / "data" / "menus_held_out.json"), MENUS
    )
    statements = HERE.parent / "training" / "statements" / "held_out.jsonl"
    yield Trial("statements", partial(evaluate.measure, statements), ("right", "opposite", "junk"))
    yield Trial("hints", evaluate_hints.measure, ("right",))


def _simulate(benchmark: type[Benchmark], settings: dict[str, Any]) -> dict[str, Any]:
    scores = simulate(Job(benchmark=benchmark(**settings)))
    if scores["failed"]:
        raise RuntimeError(f"{benchmark.name} had failures: {scores['errors']}")
    return scores


def figures_of(trial: Trial) -> Figures:
    scores = trial.run()
    found = {path: reduce(getitem, path.split("."), scores) for path in trial.figures}
    return {path: round(one, 4) for path, one in found.items() if isinstance(one, int | float)}


def table(committed: dict[str, Figures], now: dict[str, Figures]) -> Table:
    shown = Table("benchmark", "figure, %", "committed", "now", "", box=None)
    for name, figures in now.items():
        for figure, value in figures.items():
            before = committed.get(name, {}).get(figure)
            earlier = "" if before is None else f"{100 * before:.1f}"
            shown.add_row(name, figure, earlier, f"{100 * value:.1f}", _mark(figure, before, value))
    return shown


def _mark(figure: str, before: float | None, now: float) -> str:
    if before is None or abs(now - before) < NOTICEABLE:
        return ""
    lower_is_better = "unsafe_withheld" not in figure and any(w in figure for w in LOWER_IS_BETTER)
    return "[green]better" if (now < before) == lower_is_better else "[red]worse"


def main(
    data: Annotated[Path, typer.Option(help="The folder of outside data.")] = HERE.parent / "data",
    quick: Annotated[bool, typer.Option(help="Use fewer people.")] = False,
    only: Annotated[str, typer.Option(help="Run those whose name has this in it.")] = "",
    save: Annotated[bool, typer.Option(help="Write the figures to scoreboard.json.")] = False,
) -> None:
    boards, mode = json.loads(COMMITTED.read_text("utf-8")), "quick" if quick else "full"
    chosen = [one for one in trials(data, quick=quick) if only.lower() in one.name.lower()]
    possible = [one for one in chosen if one.needs is None or one.needs.exists()]
    with ProcessPoolExecutor(2, max_tasks_per_child=1) as pool:
        now = dict(zip((one.name for one in possible), pool.map(figures_of, possible), strict=True))
    console = Console(width=120)
    console.print(table(boards[mode], now))
    for trial in (one for one in chosen if one not in possible):
        console.print(f"{trial.name} was not run: there is no {trial.needs}.", markup=False)
    if save:
        boards[mode] |= now
        COMMITTED.write_text(json.dumps(boards, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
