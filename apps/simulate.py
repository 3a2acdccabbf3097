"""`penchant simulate`: a command for each benchmark."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from penchant.apps import display
from penchant.apps.display import console
from penchant.apps.files import write_json
from penchant.simulators.settings import Agent, Answers, Benchmark, Change, Settings, Wording

app = typer.Typer(
    help="Run a benchmark against simulated people, in a scratch store.", no_args_is_help=True
)

Users = Annotated[int | None, typer.Option(min=1, max=10_000, help="How many people.")]
Model = Annotated[
    str | None, typer.Option(help="A chat model's name or base URL.", show_default="none")
]


def _writable(path: Path | None) -> Path | None:
    """Fail before the run, not after it."""
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
    return path


JsonFile = Annotated[
    Path | None, typer.Option("--json", help="Write the scores here.", callback=_writable)
]


@app.command("shopping", help="PAHF's four phases, with products that have attributes.")
@app.command("embodied", help="PAHF's four phases, with household errands in plain words.")
def pahf(
    command: typer.Context,
    data: Annotated[
        Path | None, typer.Option(help="PAHF's files.", show_default="generated")
    ] = None,
    users: Users = None,
    seed: int = 0,
    agent: Annotated[
        Agent, typer.Option(help="Questions, feedback, both or neither.")
    ] = Agent.PAHF,
    passes: Annotated[int, typer.Option(min=1, max=100, help="Passes of phases 1 and 3.")] = 3,
    noise: Annotated[float, typer.Option(min=0, max=1, help="The share of wrong feedback.")] = 0,
    skip: Annotated[float, typer.Option(min=0, max=1, help="The share of skipped feedback.")] = 0,
    change: Annotated[Change, typer.Option(help="How tastes change.")] = Change.SUDDEN,
    wording: Annotated[Wording, typer.Option(help="People's sentences.")] = Wording.HELD_OUT,
    answers: Annotated[Answers, typer.Option(help="What shoppers answer about.")] = Answers.LISTED,
    json_file: JsonFile = None,
) -> None:
    from penchant.apps.simulation import run
    from penchant.simulators.scores import score

    settings = Settings(
        benchmark=Benchmark(str(command.info_name)),
        agent=agent,
        users=users,
        seed=seed,
        passes=passes,
        noise=noise,
        skip=skip,
        change=change,
        wording=wording,
        answers=answers,
    )
    scores = score(run(settings, data))
    console.print(display.scores_table({agent: scores}))
    if json_file:
        write_json({"settings": asdict(settings), **scores}, json_file)


@app.command()
def prefeval(
    data: Annotated[Path, typer.Option(help="PrefEval's files.")],
    users: Users = None,
    seed: int = 0,
    model: Model = None,
    json_file: JsonFile = None,
) -> None:
    """PrefEval's multiple choice. Each person holds a preference from every topic at once."""
    from penchant.apps.simulation import run_prefeval

    scores = run_prefeval(data, users, seed, model)
    shares = {**scores["by_topic"], "all": scores["accuracy"], "recalled": scores["recalled"]}
    caption = f"{scores['questions']} questions; {scores['failed']} failed, counted wrong"
    console.print(display.shares_table("% of questions", shares, caption))
    if json_file:
        write_json(
            {"settings": {"users": users, "seed": seed, "model": model}, **scores}, json_file
        )
