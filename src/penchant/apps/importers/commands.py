"""The commands under `penchant import`."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from penchant import InvalidInputError
from penchant.apps.arguments import Home, Model, open_agent
from penchant.apps.catalogue import read_catalogue
from penchant.apps.display import console, messages, plain
from penchant.apps.importers import formats
from penchant.apps.importers.streams import Records, Refuse, csv_records, json_records

app = typer.Typer(help="Take in a history. Run it again to resume.", no_args_is_help=True)

File = Annotated[Path, typer.Argument()]
Owner = Annotated[str | None, typer.Option(help="Whose the records are that name nobody.")]
Items = Annotated[Path | None, typer.Option(help="A CSV or JSON file that describes the items.")]
REFUSALS_SHOWN = 1_000


@app.command()
def chats(file: File, user: Owner = None, model: Model = None, home: Home = None) -> None:
    """JSON lines of user, role, content and at; or ChatGPT's export, with --user."""
    _run(partial(json_records, file), partial(formats.chat, user=user), home, model=model)


@app.command()
def ratings(
    file: File,
    catalogue: Items = None,
    scale: Annotated[str, typer.Option(help="The lowest and the highest rating.")] = "1-5",
    home: Home = None,
) -> None:
    """A CSV file of user, item, rating and at."""
    if not (ends := re.fullmatch(r"(?:(-?\d*\.?\d+)\s*[-:,]\s*)?(\d*\.?\d+)", scale.strip())):
        raise InvalidInputError("The scale must be as in 1-5 or 0-10.")
    convert = partial(formats.rating, scale=(float(ends[1] or 1), float(ends[2])))
    _run(partial(csv_records, file, formats.CLICKS), convert, home, catalogue)


@app.command()
def picks(file: File, catalogue: Items = None, home: Home = None) -> None:
    """A CSV file of user, item and at, and perhaps the items that were shown, joined by |."""
    _run(partial(csv_records, file, formats.CLICKS), formats.pick, home, catalogue)


@app.command()
def mem0(file: File, user: Owner = None, model: Model = None, home: Home = None) -> None:
    """What mem0's get_all returns, as JSON."""
    _run(partial(json_records, file), partial(formats.mem0, user=user), home, model=model)


@app.command()
def langmem(
    file: File,
    user: Owner = None,
    pattern: Annotated[str | None, typer.Option(help="As in chat/{user}/facts.")] = None,
    model: Model = None,
    home: Home = None,
) -> None:
    """The items of LangMem's store, as JSON."""
    if pattern and "{user}" not in pattern.split("/"):
        raise InvalidInputError("The pattern needs {user} as one of its parts.")
    convert = partial(formats.langmem, user=user, pattern=pattern)
    _run(partial(json_records, file), convert, home, model=model)


def _run(
    read: Callable[[Refuse], Records],
    convert: Callable[[Any], formats.Rows],
    home: Path | None,
    catalogue: Path | None = None,
    model: str | None = None,
) -> None:
    from rich.progress import Progress

    from penchant import Imported

    options, unread = read_catalogue(catalogue) if catalogue else None, Imported()

    def rows() -> formats.Rows:
        for place, record in read(unread.refuse):
            try:
                if not isinstance(record, Mapping):
                    raise InvalidInputError("It is not an object.")
                yield from [row | {"place": place} for row in convert(record)]
            except InvalidInputError as error:
                unread.refuse(place, error)
            except (LookupError, TypeError, AttributeError, ValueError, RecursionError) as error:
                unread.refuse(place, InvalidInputError(f"It has the wrong shape: {error!r}"))

    with open_agent(home, model=model) as agent, Progress(console=messages) as progress:
        task = progress.add_task("Importing", total=None)
        done = agent.import_history(
            rows(),
            catalogue=options,
            on_progress=lambda done, total: progress.update(task, completed=done, total=total),
        )
    for place, fault in [*unread.refusals, *done.refusals][:REFUSALS_SHOWN]:
        messages.print(plain(f"Not taken, {place}: {fault}"), soft_wrap=True)
    refused = unread.refused + done.refused
    console.print(f"Took {done.taken:,}, had {done.repeated:,} already, and refused {refused:,}.")
    if not done.taken + done.repeated:
        raise InvalidInputError("The file has nothing that could be taken.")
