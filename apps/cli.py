"""The `penchant` command. Heavy imports wait inside the commands, so that `--help` is quick."""

import getpass
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from penchant import NotFoundError, PenchantError
from penchant.apps import display, simulate
from penchant.apps.catalogue import BUILT_IN, read_catalogue
from penchant.apps.display import console, messages, plain
from penchant.apps.files import read_json, write_json

if TYPE_CHECKING:
    from penchant import Penchant

app = typer.Typer(
    help="An agent that learns what each person likes from working with them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(simulate.app, name="simulate")

User = Annotated[str, typer.Argument(help="The person's id.")]
Home = Annotated[
    Path | None,
    typer.Option(
        envvar="PENCHANT_HOME", help="Where all is stored.", show_default="your data folder"
    ),
]


def _agent(home: Path | None) -> "Penchant":
    from penchant import Penchant

    return Penchant(home=home)


@app.command()
def chat(
    user: Annotated[str | None, typer.Argument(help="Your id.", show_default="your login")] = None,
    catalogue: Annotated[
        Path, typer.Option(help="A CSV or JSON file of options.", show_default="built in")
    ] = BUILT_IN,
    home: Home = None,
) -> None:
    """Talk to the agent. It remembers you next time."""
    options = read_catalogue(catalogue)
    from penchant.apps.chat import converse

    with _agent(home) as agent:
        converse(agent, getpass.getuser() if user is None else user, options)


@app.command()
def show(
    user: User,
    history: Annotated[
        bool, typer.Option("--history", help="Show what changed, and when.")
    ] = False,
    home: Home = None,
) -> None:
    """List what is believed of a person."""
    with _agent(home) as agent:
        table = (
            display.history_table(agent.history(user))
            if history
            else display.preferences_table(agent.preferences(user))
        )
    console.print(table if table.row_count else plain(f"Nothing is known of {user}."))


@app.command()
def export(
    user: User,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", show_default="standard output")
    ] = None,
    home: Home = None,
) -> None:
    """Write all that is held of a person as JSON."""
    with _agent(home) as agent:
        data = agent.export(user)
    if not data["evidence"] and not data["turns"]:
        raise NotFoundError(f"Nothing is held of {user}. Check the id and --home.")
    write_json(data, output)


@app.command()
def restore(file: Annotated[Path, typer.Argument(help="An export.")], home: Home = None) -> None:
    """Add an export to the store."""
    data = read_json(file)
    with _agent(home) as agent:
        console.print(plain(f"Restored {agent.restore(data)}."))


@app.command()
def forget(
    user: User,
    preference: Annotated[str | None, typer.Option(help="Only this one: an id from show.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    home: Home = None,
) -> None:
    """Erase a person, or one of their preferences, for good."""
    what = plain(f"that preference of {user}" if preference else f"all about {user}").plain
    if not yes:
        typer.confirm(f"Erase {what} for good?", abort=True)
    with _agent(home) as agent:
        agent.forget(user, preference)
    console.print(f"Erased {what}.")


@app.command()
def demo() -> None:
    """Watch the agent meet a few simulated people."""
    from penchant.apps import simulation

    simulation.demo()


def main() -> None:
    try:
        app()
    except (PenchantError, OSError) as error:
        messages.print(plain("Error: ", "bold red") + plain(error), soft_wrap=True)
        sys.exit(1)
