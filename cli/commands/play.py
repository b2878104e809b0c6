"""`fracas play`."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from fracas.cli.client_options import (
    DEFAULT_URL,
    Level,
    Loadout,
    Name,
    Token,
    Url,
    VersusOption,
    parse_loadout,
)
from fracas.cli.options import ModeArgument
from fracas.clients import connect
from fracas.clients.terminal import player
from fracas.clients.terminal.identity import signed_in_guest
from fracas.clients.terminal.lobby import Wish
from fracas.clients.terminal.screen import on_screen
from fracas.engine import FracasError

Config = Annotated[
    Path | None,
    typer.Option(
        "--config",
        envvar="FRACAS_CONFIG",
        metavar="DIR",
        help="Where guest tokens are kept, if not in your config folder.",
    ),
]


def config_folder(chosen: Path | None) -> Path:
    return chosen or Path(typer.get_app_dir("fracas"))


def play(
    mode: ModeArgument,
    loadout: Loadout = None,
    level: Level = None,
    versus: VersusOption = "players",
    private: Annotated[
        bool, typer.Option("--private", help="Open a private room, and show its code.")
    ] = False,
    join: Annotated[str | None, typer.Option(metavar="CODE", help="Join a private room.")] = None,
    name: Name = None,
    token: Token = None,
    url: Url = DEFAULT_URL,
    config: Config = None,
) -> None:
    """Play a fight in the terminal, or return to the one that you are in.

    Example: fracas play arena --name Ada --versus bots
    """
    if (versus == "bots") + private + (join is not None) > 1:
        raise FracasError("choose one of --versus bots, --private and --join")
    wish = Wish(mode, parse_loadout(loadout), level, versus, private, join)

    async def run() -> None:
        signing_in = (
            connect(url, name=name, token=token)
            if token
            else signed_in_guest(config_folder(config), url, name)
        )
        async with signing_in as client:
            await on_screen(lambda screen: player.play(screen, client, wish), typing=True)

    asyncio.run(run())
