"""`penchant train`: put what was learned into weights. It needs the extra `train`."""

import json
from pathlib import Path
from statistics import fmean, stdev
from typing import Annotated, Literal

import typer

from penchant import NotFoundError
from penchant.apps.arguments import Home, User, open_agent
from penchant.apps.display import console, plain
from penchant.rubrics.tuning.loading import BASE_MODEL, trainers

app = typer.Typer(help="Train adapters and rubric generators.", no_args_is_help=True)

Base = Annotated[str, typer.Option(help="A chat model on huggingface.co, or its folder.")]


@app.command()
def adapter(
    user: User,
    base: Base = BASE_MODEL,
    epochs: Annotated[int | None, typer.Option(min=1, show_default="8 or 3")] = None,
    home: Home = None,
) -> None:
    """Train a LoRA adapter on the person's edits, by DPO."""
    with open_agent(home) as agent:
        folder = agent.train_adapter(user, base=base, epochs=epochs)
    console.print(plain(f"The adapter is in {folder}."))
    console.print("It writes where there is no chat model, or with PENCHANT_USE_ADAPTERS=1.")


@app.command()
def pairs(user: User, home: Home = None) -> None:
    """Print the person's first and last revisions, as JSON lines in TRL's format."""
    with open_agent(home) as agent:
        found = agent.pairs(user)
    if not found:
        raise NotFoundError(f"{user} has edited no draft. Check the id and --home.")
    print(*map(json.dumps, found), sep="\n")


@app.command()
def rubrics(
    data: Annotated[Path, typer.Option(help="JSON lines with author and text.")],
    out: Annotated[Path, typer.Option(help="The folder to save the generator in.")],
    base: Base = BASE_MODEL,
    reward: Annotated[Literal["A", "B"], typer.Option(help="PARL's variant.")] = "A",
    steps: Annotated[int, typer.Option(min=1)] = 50,
    warm_up: Annotated[int, typer.Option(min=0, help="Steps of imitation first.")] = 30,
    batch: Annotated[int, typer.Option(min=1, help="Tasks in each step.")] = 1,
    hold_out: Annotated[int, typer.Option(min=0, help="Authors to test on: 0, or 2 up.")] = 0,
) -> None:
    """Train a rubric generator by GRPO, for style learn --generator."""
    from penchant.simulators.benchmarks.style import read_authors

    authors = {name: [one.text for one in own] for name, own in read_authors(data).items()}
    held_out = {name: authors.pop(name) for name in [*authors][1::2][:hold_out]}
    out.mkdir(parents=True, exist_ok=True)
    how = {"variant": reward, "warm_up": warm_up, "steps": steps, "batch": batch}
    rewards = trainers().train_generator(authors, base, out, held_out=held_out, **how)
    console.print("Mean reward at each step:", *(f"{one:.2f}" for one in rewards.steps))
    if held_out:
        gains = [new - old for old, new in zip(rewards.before, rewards.after, strict=True)]
        console.print(
            f"On authors held out: {fmean(rewards.before):.2f} before GRPO and "
            f"{fmean(rewards.after):.2f} after, with a standard error of "
            f"{stdev(gains) / len(gains) ** 0.5:.2f} for the gain."
        )
