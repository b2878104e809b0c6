"""Options shared by the commands that connect to a server."""

import json
from typing import Annotated, Literal

import typer

from fracas.engine import FracasError

DEFAULT_URL = "ws://127.0.0.1:8765/ws"

Url = Annotated[str, typer.Option("--url", envvar="FRACAS_URL", help="The server's address.")]
Name = Annotated[str | None, typer.Option("--name", help="The name that others see.")]
Token = Annotated[
    str | None,
    typer.Option(
        "--token", envvar="FRACAS_TOKEN", help="Sign in with this token, and not as a new guest."
    ),
]
Loadout = Annotated[
    str | None,
    typer.Option(
        "--loadout", help="What to field: JSON, or what you would type at `fracas play`'s menu."
    ),
]
Level = Annotated[
    int | None, typer.Option("--level", help="The level to fight at, in modes that have levels.")
]


VersusOption = Annotated[
    Literal["players", "bots"],
    typer.Option("--versus", help="Against bots it starts at once, unrated."),
]


def parse_loadout(text: str | None) -> object:
    """JSON, or else words, which only `spelt_out` can read, since it needs the catalogue."""
    if not text or not text.lstrip().startswith(("{", "[", '"')):
        return text or None
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise FracasError(f"--loadout is not JSON: {error}") from None
