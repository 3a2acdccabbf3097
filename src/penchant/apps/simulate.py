"""`penchant simulate`: a command for each benchmark, made from its fields."""

import inspect
import pkgutil
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import BaseModel, ValidationError
from rich.progress import Progress

from penchant import InvalidInputError
from penchant.apps import display
from penchant.apps.display import console, messages, plain
from penchant.apps.files import write_json
from penchant.simulators import benchmarks
from penchant.simulators.agents.choice import imported
from penchant.simulators.harness.benchmark import Benchmark
from penchant.simulators.harness.jobs import Cast, Job, Pace
from penchant.simulators.harness.runs import is_scores, simulate
from penchant.simulators.harness.scores import flattened, shown

HELP = "Run a benchmark against simulated people, in a scratch store. Yours is module:Class."
Out = Annotated[Path | None, typer.Option(help="A folder for transcripts. A run in it resumes.")]
JsonFile = Annotated[Path | None, typer.Option("--json", help="Write the scores here.")]


def main(arguments: list[str]) -> None:
    app = typer.Typer(
        help=HELP, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    known = {one.name: one for one in _built_in()}
    for path in (one for one in arguments[:1] if ":" in one):
        if not (inspect.isclass(own := imported(path)) and issubclass(own, Benchmark)):
            raise InvalidInputError(f"{path} is not a subclass of Benchmark.")
        known[path] = own
    for name, benchmark in sorted(known.items()):
        app.command(name, help=benchmark.__doc__)(_command(benchmark))
    app(arguments, prog_name="penchant simulate")


def run(job: Job, out: Path | None = None) -> dict[str, Any]:
    with Progress(console=messages, transient=True) as bars:
        bar = bars.add_task(f"{job.benchmark.name}, {job.cast.agent}")
        return simulate(job, out, lambda done, total: bars.update(bar, completed=done, total=total))


def _built_in() -> Iterator[type[Benchmark]]:
    for module in pkgutil.iter_modules(benchmarks.__path__, f"{benchmarks.__name__}."):
        for _, one in inspect.getmembers(import_module(module.name), inspect.isclass):
            if issubclass(one, Benchmark) and one.name:
                yield one


def _command(benchmark: type[Benchmark]) -> Callable[..., None]:
    def command(out: Out = None, json_file: JsonFile = None, **given: Any) -> None:
        def filled(part: Any) -> Any:
            return part(**{name: given[name] for name in part.model_fields})

        try:
            job = Job(benchmark=filled(benchmark), cast=filled(Cast), pace=filled(Pace))
        except ValidationError as error:
            first = error.errors()[0]
            raise typer.BadParameter(first["msg"], param_hint=f"--{first['loc'][0]}") from error
        if (
            json_file
            and json_file.is_file()
            and json_file.stat().st_size
            and not is_scores(json_file)
        ):
            raise InvalidInputError(f"{json_file} exists, and holds no scores. Give another name.")
        if json_file:
            json_file.parent.mkdir(parents=True, exist_ok=True)
        scores = run(job, out)
        if json_file:
            write_json(scores, json_file)
        _show(scores, job.cast.agent)

    own = list(inspect.signature(command).parameters.values())[:2]
    options = [option for part in (benchmark, Cast, Pace) for option in _options(part)]
    options += [one.replace(kind=one.KEYWORD_ONLY) for one in own]
    command.__signature__ = inspect.Signature(options)  # type: ignore[attr-defined]
    command.__annotations__ = {one.name: one.annotation for one in options}
    return command


def _options(part: type[BaseModel]) -> Iterator[inspect.Parameter]:
    for name, field in part.model_fields.items():
        yield inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=inspect.Parameter.empty if field.is_required() else field.default,
            annotation=Annotated[field.annotation, typer.Option(help=field.description)],
        )


def _show(scores: dict[str, Any], agent: str) -> None:
    if "success_by_pass" in scores:
        console.print(display.scores_table({agent: scores}))
    else:
        console.print(display.figures_table(flattened(scores)))
    console.print()
    console.print(display.figures_table(_headline(scores)))
    if scores["failed"]:
        counted = f"{scores['failed']} of {scores['episodes']} episodes failed, and count as wrong:"
        messages.print(plain("\n".join([counted, *scores["errors"]])), style="red", soft_wrap=True)
    if scores["failed"] == scores["episodes"]:
        raise typer.Exit(1)


def _headline(scores: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for figure in scores["headline"]:
        ends = " to ".join(shown(end, figure) for end in figure["interval"] or ())
        yield figure["name"], shown(figure["value"], figure) + (f" ({ends})" if ends else "")
        for name, value in figure["baselines"].items():
            if value is not None:
                yield f"  {name}", shown(value, figure)
