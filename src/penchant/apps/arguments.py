"""The arguments that several commands share."""

import getpass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from penchant import Penchant

User = Annotated[str, typer.Argument(help="The person's id.")]
Home = Annotated[
    Path | None,
    typer.Option(
        envvar="PENCHANT_HOME", help="Where all is stored.", show_default="your data folder"
    ),
]


CatalogueFile = Annotated[
    Path, typer.Option(help="A CSV or JSON file of options.", show_default="built in")
]
RedisUrl = Annotated[str | None, typer.Option(envvar="PENCHANT_REDIS_URL", show_default=False)]
ChromaUrl = Annotated[str | None, typer.Option(envvar="PENCHANT_CHROMA_URL", show_default=False)]
Model = Annotated[
    str | None,
    typer.Option(
        envvar="PENCHANT_MODEL", help="A chat model's name or base URL.", show_default=False
    ),
]


def open_agent(home: Path | None = None, **settings: Any) -> "Penchant":
    from penchant import Penchant

    return Penchant(home=home, **settings)


def user_or_login(user: str | None) -> str:
    """A process in a container may have no login."""
    try:
        return getpass.getuser() if user is None else user
    except (KeyError, OSError):
        return "guest"
