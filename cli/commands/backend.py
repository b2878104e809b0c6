"""`fracas backend`: the studio's own calls, by hand or from a script."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from typing import Annotated, TypeVar

import msgspec
import typer

from fracas.cli.commands.standings import print_page
from fracas.cli.options import (
    ClockOption,
    Cursor,
    JsonOption,
    Limit,
    ModeArgument,
    ModeOptions,
    Url,
    parse_clock,
    parse_options,
)
from fracas.clients import Client, Entrant, connect
from fracas.clients.sdk.client import DEFAULT_URL
from fracas.clients.terminal.tables import fights_table
from fracas.engine import FracasError
from fracas.engine.errors import unknown

T = TypeVar("T")

BackendKey = Annotated[
    str, typer.Option(envvar="FRACAS_BACKEND_KEY", help="The server's --backend-key.")
]
PlayerArgument = Annotated[str, typer.Argument(metavar="PLAYER", help="The player's id.")]

backend = typer.Typer(
    help="Start fights, read results and run the server, as the studio.\n\n"
    "Example: fracas backend results --json"
)


@backend.command()
def start(
    mode: ModeArgument,
    players: Annotated[
        list[str],
        typer.Argument(
            metavar="PLAYER", help="An id, or JSON with `player`, `name`, `loadout` and `level`."
        ),
    ],
    backend_key: BackendKey,
    key: Annotated[
        str | None, typer.Option(help="Names this fight, so that a retry starts no second one.")
    ] = None,
    rated: Annotated[bool, typer.Option("--rated", help="Move the players' ratings.")] = False,
    private: Annotated[bool, typer.Option("--private", help="Keep it off the lists.")] = False,
    options: ModeOptions = None,
    clock: ClockOption = None,
    as_json: JsonOption = False,
    url: Url = DEFAULT_URL,
) -> None:
    """Start a fight between named players, and print its id.

    Example: fracas backend start arena u-17 u-42 --key cup-final --rated
    """
    entrants = [_entrant(text) for text in players]
    chosen, timed = parse_options(options), parse_clock(clock)
    fight = call(
        url,
        backend_key,
        lambda client: client.start_fight(
            mode, entrants, key=key, rated=rated, private=private, options=chosen, clock=timed
        ),
    )
    print(json.dumps({"fight": fight}) if as_json else fight)


@backend.command()
def results(
    backend_key: BackendKey,
    limit: Limit = 20,
    cursor: Cursor = None,
    as_json: JsonOption = False,
    url: Url = DEFAULT_URL,
) -> None:
    """List finished fights, oldest first, private ones too.

    Example: fracas backend results --cursor 120 --json
    """
    page = call(url, backend_key, lambda client: client.results(cursor=cursor, limit=limit))
    print_page(page, fights_table(page.rows, finished=True), "No new results.", as_json)


@backend.command()
def new_season(
    backend_key: BackendKey,
    mode: Annotated[str | None, typer.Option(help="Only this mode, and not every one.")] = None,
    key: Annotated[
        str | None, typer.Option(help="Names this season, so that a retry starts no second one.")
    ] = None,
    url: Url = DEFAULT_URL,
) -> None:
    """Archive the standings, and start ratings again.

    Example: fracas backend new-season --key 2027-spring
    """
    call(url, backend_key, lambda client: client.new_season(mode, key=key))


@backend.command()
def erase(
    player: PlayerArgument,
    backend_key: BackendKey,
    url: Url = DEFAULT_URL,
) -> None:
    """Forget a player for good, forfeiting its live fights.

    Example: fracas backend erase u-17
    """
    call(url, backend_key, lambda client: client.erase(player))


@backend.command()
def reload(backend_key: BackendKey, url: Url = DEFAULT_URL) -> None:
    """Have every node read its content folder again. Live fights keep their content.

    Example: fracas backend reload
    """
    call(url, backend_key, lambda client: client.reload())


def call(url: str, backend_key: str, request: Callable[[Client], Awaitable[T]]) -> T:
    async def run() -> T:
        async with connect(url, token=backend_key) as client:
            return await request(client)

    return asyncio.run(run())


def _entrant(text: str) -> Entrant:
    if not text.lstrip().startswith("{"):
        return Entrant(text)
    try:
        fields = msgspec.json.decode(text, type=dict[str, object])
        # The protocol ignores unknown fields, so a misspelt `loadout` would field the default.
        if unknown_fields := fields.keys() - Entrant.__struct_fields__:
            raise FracasError(unknown("field", min(unknown_fields), Entrant.__struct_fields__))
        return msgspec.convert(fields, Entrant)
    except (ValueError, RecursionError) as error:
        raise FracasError(f"{text} is not a player: {error}") from None
