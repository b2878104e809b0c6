"""`fracas fights`, `fracas leaderboard` and `fracas history`: one page each."""

import asyncio
import json
import shlex
from typing import Annotated

import msgspec
import typer
from rich.text import Text

from fracas.cli.options import (
    Config,
    Cursor,
    JsonOption,
    Limit,
    ModeArgument,
    Token,
    Url,
    config_folder,
)
from fracas.clients import Client, connect
from fracas.clients.sdk.client import DEFAULT_URL
from fracas.clients.terminal.identity import usual_guest
from fracas.clients.terminal.screen import plain_console
from fracas.clients.terminal.tables import fights_table, history_table, leaderboard_table
from fracas.clients.terminal.text import harmless
from fracas.engine import FracasError
from fracas.engine.errors import unknown
from fracas.net.wire.replies import Fights, History, Leaderboard, Results, Tournaments


def fights(
    mode: Annotated[str | None, typer.Option(help="List only this mode's fights.")] = None,
    finished: Annotated[
        bool, typer.Option("--finished", help="List finished fights instead of live ones.")
    ] = False,
    limit: Limit = 20,
    cursor: Cursor = None,
    as_json: JsonOption = False,
    url: Url = DEFAULT_URL,
) -> None:
    """List public fights, newest first.

    Example: fracas fights --mode arena --finished
    """

    async def fetch() -> Fights:
        async with connect(url, spectate=True, connect_seconds=0) as client:
            await check_mode(client, mode)
            return await client.fights(mode, finished=finished, cursor=cursor, limit=limit)

    page = asyncio.run(fetch())
    nothing = "No finished fights." if finished else "No live fights."
    print_page(page, fights_table(page.rows, finished), nothing, as_json)


def leaderboard(
    mode: ModeArgument,
    around: Annotated[
        str | None, typer.Option(metavar="PLAYER", help="Show the neighbours of this player's id.")
    ] = None,
    established: Annotated[
        bool, typer.Option("--established", help="Leave out provisional ratings.")
    ] = False,
    season: Annotated[int | None, typer.Option(min=1, help="Show an earlier season.")] = None,
    limit: Limit = 20,
    cursor: Cursor = None,
    as_json: JsonOption = False,
    url: Url = DEFAULT_URL,
) -> None:
    """Rank a mode's players by rating. A `?` marks a rating that is still provisional.

    Example: fracas leaderboard arena --limit 10
    """

    async def fetch() -> Leaderboard:
        async with connect(url, spectate=True, connect_seconds=0) as client:
            await check_mode(client, mode)
            return await client.leaderboard(
                mode,
                around=around,
                established=established,
                season=season,
                cursor=cursor,
                limit=limit,
            )

    page = asyncio.run(fetch())
    print_page(page, leaderboard_table(page.rows), "No rated players.", as_json)


def history(
    player: Annotated[
        str | None,
        typer.Argument(metavar="PLAYER", help="A player's id, as the leaderboard shows it."),
    ] = None,
    name: Annotated[str | None, typer.Option(help="The --name that you play under.")] = None,
    limit: Limit = 20,
    cursor: Cursor = None,
    as_json: JsonOption = False,
    token: Token = None,
    url: Url = DEFAULT_URL,
    config: Config = None,
) -> None:
    """List a player's finished fights, newest first: your own, unless you name another.

    Example: fracas history --name Ada
    """
    if not (player or token):
        guest = usual_guest(config_folder(config), url, name)
        if guest is None:
            raise FracasError(
                "you have not played on this server under that name: "
                "give the --name that you play under, or a player's id"
            )
        token = guest.token

    async def fetch() -> History:
        async with connect(url, token=token, spectate=True, connect_seconds=0) as client:
            return await client.history(player, cursor=cursor, limit=limit)

    page = asyncio.run(fetch())
    print_page(page, history_table(page.rows), "No finished fights.", as_json)


async def check_mode(client: Client, mode: str | None) -> None:
    """Refuse a mode that the server lacks, which would otherwise look like one with no fights."""
    if mode is not None and mode not in (known := [row.mode for row in await client.modes()]):
        raise FracasError(harmless(unknown("mode", mode, known)))


def print_page(
    page: Fights | Leaderboard | History | Results | Tournaments,
    table: list[Text],
    nothing: str,
    as_json: bool,
) -> None:
    if as_json:
        print(json.dumps({"rows": msgspec.to_builtins(page.rows), "next": page.next}))
        return
    lines = table if page.rows else [Text(nothing)]
    if page.next:
        lines.append(Text(f"Next page: --cursor={shlex.quote(harmless(page.next))}", "dim"))
    plain_console().print(*lines, sep="\n", soft_wrap=True)
