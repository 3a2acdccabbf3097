"""`penchant style`: learn, see, change and apply a person's rubric."""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from penchant import InvalidInputError
from penchant.apps.arguments import Home, Model, User, open_agent
from penchant.apps.display import console, marks_table, plain, rubric_table
from penchant.apps.files import write_json
from penchant.apps.texts import read_texts
from penchant.domain.checks import MAX_TEXTS

app = typer.Typer(help="How a person wants things written.", no_args_is_help=True)

Texts = Annotated[list[Path], typer.Argument(help="Text or mail files, or folders of them.")]
Context = Annotated[str | None, typer.Option(help='Such as "to: my boss".', show_default=False)]


def _bodies(paths: list[Path]) -> Iterator[str]:
    """One past the limit, which is enough to be refused without reading a whole archive."""
    return islice((text for _, text in read_texts(paths)), MAX_TEXTS + 1)


@app.command()
def learn(
    user: User,
    texts: Texts,
    rivals: Annotated[list[Path] | None, typer.Option(help="Texts that are not theirs.")] = None,
    generator: Annotated[Path | None, typer.Option(help="One from train rubrics.")] = None,
    context: Context = None,
    model: Model = None,
    home: Home = None,
) -> None:
    """Learn a rubric from the person's own texts."""
    own, proposals = list(_bodies(texts)), list[str]()
    if generator:
        from penchant.rubrics.tuning.generator import proposals_from

        proposals = proposals_from(generator, own)
    with open_agent(home, model=model) as agent:
        others = _bodies(rivals) if rivals else None
        criteria = agent.learn_style(user, own, others, context=context, proposals=proposals)
    console.print(rubric_table(criteria))


@app.command()
def show(user: User, context: Context = None, home: Home = None) -> None:
    """List the criteria that hold in a context."""
    with open_agent(home) as agent:
        criteria = agent.rubric(user, context=context)
    console.print(rubric_table(criteria) if criteria else plain(f"{user} has no rubric here."))


@app.command()
def edit(
    user: User,
    add: Annotated[list[str] | None, typer.Option(help="A criterion, as a sentence.")] = None,
    remove: Annotated[list[str] | None, typer.Option(help="An id from show.")] = None,
    context: Context = None,
    home: Home = None,
) -> None:
    """Add criteria that then stay, or remove some for good."""
    with open_agent(home) as agent:
        console.print(
            rubric_table(agent.edit_rubric(user, add=add, remove=remove, context=context))
        )


@app.command()
def score(
    user: User,
    texts: Texts,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    context: Context = None,
    model: Model = None,
    home: Home = None,
) -> None:
    """Mark texts against the person's rubric."""
    verdicts = {}
    with open_agent(home, model=model) as agent:
        for name, text in read_texts(texts):
            try:
                verdicts[name] = agent.score(user, text, context=context)
            except InvalidInputError as error:
                raise InvalidInputError(f"{name}: {error}") from error
    if as_json:
        write_json({name: asdict(verdict) for name, verdict in verdicts.items()}, None)
        return
    for name, verdict in verdicts.items():
        console.print(plain(f"{verdict.score:.2f}  {name}", "bold"), soft_wrap=True)
        console.print(marks_table(verdict))
