"""Options shared by the commands that connect to a server."""

import json
from enum import StrEnum
from typing import Annotated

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
    typer.Option("--loadout", metavar="JSON|NAME", help="What to field, if not the default."),
]
Level = Annotated[
    int | None, typer.Option("--level", help="The level to fight at, in modes that have levels.")
]


class Versus(StrEnum):
    PLAYERS = "players"
    BOTS = "bots"


VersusOption = Annotated[
    Versus, typer.Option("--versus", help="Against the server's bots a fight starts at once.")
]


def parse_loadout(text: str | None) -> object:
    """JSON, or a bare name, which needs no quotes."""
    if text is None:
        return None
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        if text[:1].isalpha():
            return text
        raise FracasError(f"--loadout is not JSON: {error}") from None
