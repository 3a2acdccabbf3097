"""The `penchant` command. Heavy imports wait inside the commands, so that `--help` is quick."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from penchant import InvalidInputError, NotFoundError, PenchantError
from penchant.apps import display, style, train
from penchant.apps.arguments import (
    CatalogueFile,
    ChromaUrl,
    Home,
    Model,
    RedisUrl,
    User,
    open_agent,
    user_or_login,
)
from penchant.apps.catalogue import BUILT_IN, read_catalogue
from penchant.apps.display import console, messages, plain
from penchant.apps.files import read_json, write_json
from penchant.apps.importers import commands as imports

Owner = Annotated[
    str | None, typer.Option(help="Whose memory MCP clients get.", show_default="your login")
]

app = typer.Typer(
    help="An agent that learns what each person likes from working with them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(style.app, name="style")
app.add_typer(imports.app, name="import")
app.add_typer(train.app, name="train")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"penchant {version('penchant')}")
        raise typer.Exit


@app.callback()
def common(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


@app.command()
def chat(
    user: Annotated[str | None, typer.Argument(help="Your id.", show_default="your login")] = None,
    catalogue: CatalogueFile = BUILT_IN,
    model: Model = None,
    home: Home = None,
) -> None:
    """Talk to the agent. It remembers you next time."""
    options = read_catalogue(catalogue)
    from penchant.apps.chat import converse

    with open_agent(home, model=model) as agent:
        converse(agent, user_or_login(user), options)


@app.command()
def show(
    user: User,
    history: Annotated[
        bool, typer.Option("--history", help="Show what changed, and when.")
    ] = False,
    home: Home = None,
) -> None:
    """List what is believed of a person."""
    with open_agent(home) as agent:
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
    with open_agent(home) as agent:
        data = agent.export(user)
    if not data["evidence"] and not data["turns"]:
        raise NotFoundError(f"Nothing is held of {user}. Check the id and --home.")
    write_json(data, output)


@app.command()
def restore(file: Annotated[Path, typer.Argument(help="An export.")], home: Home = None) -> None:
    """Add an export to the store."""
    data = read_json(file)
    with open_agent(home) as agent:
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
    with open_agent(home) as agent:
        agent.forget(user, preference)
    console.print(f"Erased {what}.")


@app.command()
def reread(user: User, model: Model = None, home: Home = None) -> None:
    """Read a person's stored words again with today's reader."""
    with open_agent(home, model=model) as agent:
        found = agent.reread(user)
    for verb, changed in (("Added", found.added), ("Removed", found.removed)):
        for preference in changed:
            console.print(plain(f"{verb}: {preference.text}"))
    for limit in found.doubted:
        console.print(
            plain(f'Kept, though no longer found in "{limit.evidence[-1]}": {limit.text}')
        )
        console.print(plain(f"  To drop it, use forget with --preference {limit.id}"))
    if not (found.added or found.removed or found.doubted):
        console.print("Nothing changed.")


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="On 127.0.0.1.")] = 8765,
    token: Annotated[
        str | None, typer.Option(envvar="PENCHANT_TOKEN", show_default="made and printed")
    ] = None,
    catalogue: CatalogueFile = BUILT_IN,
    user: Owner = None,
    model: Model = None,
    home: Home = None,
    redis_url: RedisUrl = None,
    chroma_url: ChromaUrl = None,
) -> None:
    """Serve the HTTP API, MCP, and a page to chat on and to see what is believed."""
    options = read_catalogue(catalogue)
    from penchant.apps import serving

    with open_agent(home, model=model, redis_url=redis_url, chroma_url=chroma_url) as agent:
        serving.serve(agent, port, token, options, user_or_login(user))


@app.command()
def mcp(user: Owner = None, model: Model = None, home: Home = None) -> None:
    """Give an MCP client one person's memory, over standard input and output."""
    try:
        from penchant.apps.mcp import create_server
    except ImportError as error:
        raise InvalidInputError("MCP needs the extra: pip install '.[mcp]'.") from error

    with open_agent(home, model=model) as agent:
        create_server(agent, user_or_login(user)).run()


@app.command()
def doctor(
    model: Model = None, home: Home = None, redis_url: RedisUrl = None, chroma_url: ChromaUrl = None
) -> None:
    """Try the store, the servers and the models, and say what is wrong."""
    from penchant.apps.doctor import diagnose

    if not diagnose(model=model, home=home, redis_url=redis_url, chroma_url=chroma_url):
        raise typer.Exit(1)


@app.command()
def worker(
    redis_url: Annotated[str, typer.Option(envvar="PENCHANT_REDIS_URL")],
    chroma_url: ChromaUrl = None,
    model: Model = None,
    reclaim_after: Annotated[
        float, typer.Option(min=0.1, help="Seconds until another worker's events are taken over.")
    ] = 30,
) -> None:
    """Apply the events that are published to Redis. Run as many as you like."""
    import anyio

    from penchant.apps import serving

    with open_agent(model=model, redis_url=redis_url, chroma_url=chroma_url) as agent:
        anyio.run(serving.work, agent, reclaim_after)


@app.command(
    add_help_option=False,
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
)
def simulate(command: typer.Context) -> None:
    """Run a benchmark against simulated people, in a scratch store."""
    from penchant.apps.simulate import main

    main(command.args)


@app.command()
def report(
    runs: Annotated[list[Path], typer.Argument(help="Folders that simulate --out wrote.")],
    output: Annotated[Path, typer.Option("--output", "-o")] = Path("report.html"),
) -> None:
    """Write one HTML page with the scores, curves and wrong tasks of some runs."""
    try:
        from penchant.simulators.report.page import write_report
    except ImportError as error:
        raise InvalidInputError("Reports need the extra: pip install '.[report]'.") from error

    write_report(runs, output)
    console.print(plain(f"Wrote {output}."))


@app.command()
def demo() -> None:
    """Watch the agent meet a few simulated people."""
    from penchant.apps.demo import demo

    demo()


def main() -> None:
    try:
        app()
    except (PenchantError, OSError) as error:
        messages.print(plain("Error: ", "bold red") + plain(error), soft_wrap=True)
        sys.exit(1)
