"""`fracas play`."""

import asyncio
from typing import Annotated

import typer

from fracas.cli.options import (
    ClockOption,
    Config,
    Level,
    Loadout,
    ModeArgument,
    ModeOptions,
    Name,
    Token,
    TournamentOption,
    Url,
    VersusOption,
    config_folder,
    parse_clock,
    parse_loadout,
    parse_options,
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
    rematch: Annotated[
        bool, typer.Option("--rematch", help="Ask for a rematch of your last fight of this mode.")
    ] = False,
    tournament: TournamentOption = None,
    party: Annotated[
        str | None,
        typer.Option(metavar="WORD", help="Queue as one team with those who give the same word."),
    ] = None,
    party_size: Annotated[
        int | None,
        typer.Option(
            min=1, max=1000, help="How many are in the party.", show_default="a whole team"
        ),
    ] = None,
    team: Annotated[int | None, typer.Option(min=1, help="Your team in a room, from 1.")] = None,
    options: ModeOptions = None,
    clock: ClockOption = None,
    new: Annotated[
        bool, typer.Option("--new", help="Start another fight, even while in one.")
    ] = False,
    fight: Annotated[
        str | None, typer.Option(metavar="ID", help="Return to this one of your fights.")
    ] = None,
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
    in_a_room = private or join is not None
    if rematch and (in_a_room or party or loadout or level is not None or versus == "bots"):
        raise FracasError("--rematch keeps the last fight's rivals, loadouts and terms")
    if tournament and (in_a_room or rematch or party or versus == "bots"):
        raise FracasError("in a --tournament, the server chooses your rivals")
    if fight and (new or tournament):
        raise FracasError("--fight returns to a fight: leave out --new and --tournament")
    if party and in_a_room:
        raise FracasError("--party is for the queue: in a room, choose a --team")
    if team and not in_a_room:
        raise FracasError("--team is for a room: in the queue, share a --party word")
    if (options or clock) and not private:
        raise FracasError("--options and --clock are for a --private room")
    request = FightRequest(
        mode,
        parse_loadout(loadout),
        level,
        versus,
        private,
        join,
        rematch=rematch,
        tournament=tournament,
        party=party,
        party_size=party_size,
        team=team,
        options=parse_options(options),
        clock=parse_clock(clock),
        new=new,
        fight=fight,
    )

    async def run() -> None:
        signing_in = (
            connect(url, name=name, token=token, connect_seconds=0)
            if token
            else signed_in_guest(config_folder(config), url, name)
        )
        async with signing_in as client:
            await on_screen(lambda screen: player.play(screen, client, request), typing=True)

    asyncio.run(run())
