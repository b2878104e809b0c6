"""`fracas play`."""

import asyncio
from typing import Annotated

import typer

from fracas.cli.options import (
    Config,
    Level,
    Loadout,
    ModeArgument,
    Name,
    Token,
    Url,
    VersusOption,
    config_folder,
    parse_loadout,
)
from fracas.clients import connect
from fracas.clients.sdk.client import DEFAULT_URL
from fracas.clients.terminal import player
from fracas.clients.terminal.identity import signed_in_guest
from fracas.clients.terminal.lobby import FightRequest
from fracas.clients.terminal.screen import on_screen
from fracas.engine import FracasError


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
    request = FightRequest(mode, parse_loadout(loadout), level, versus, private, join)

    async def run() -> None:
        signing_in = (
            connect(url, name=name, token=token, connect_seconds=0)
            if token
            else signed_in_guest(config_folder(config), url, name)
        )
        async with signing_in as client:
            await on_screen(lambda screen: player.play(screen, client, request), typing=True)

    asyncio.run(run())
