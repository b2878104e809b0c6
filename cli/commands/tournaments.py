"""`fracas tournaments`, and the commands of `fracas backend` that create and cancel one."""

import asyncio
import json
from datetime import datetime, timedelta
from typing import Annotated, Any

import msgspec
import typer

from fracas.cli.commands.backend import BackendKey, backend, call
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
from fracas.clients import connect
from fracas.clients.sdk.client import DEFAULT_URL
from fracas.clients.terminal.screen import plain_console
from fracas.clients.terminal.tournament_tables import tournament_lines, tournaments_table
from fracas.engine import FracasError
from fracas.engine.tournament.bracket import MAX_PLAYERS, MAX_REPLAYS, MAX_ROUNDS, Format


def tournaments(
    tournament: Annotated[
        str | None, typer.Argument(metavar="TOURNAMENT", help="The id of one to show in full.")
    ] = None,
    mode: Annotated[str | None, typer.Option(help="List only this mode's tournaments.")] = None,
    limit: Limit = 20,
    cursor: Cursor = None,
    as_json: JsonOption = False,
    url: Url = DEFAULT_URL,
) -> None:
    """List tournaments, or show the rounds and standings of one.

    Example: fracas tournaments --mode duel
    """

    async def show() -> None:
        async with connect(url, spectate=True, connect_seconds=0) as client:
            if tournament is None:
                page = await client.tournaments(mode, cursor=cursor, limit=limit)
                print_page(page, tournaments_table(page.rows), "No tournaments.", as_json)
            elif as_json:
                print(_json(await client.tournament(tournament)))
            else:
                lines = tournament_lines(await client.tournament(tournament))
                plain_console().print(*lines, sep="\n", soft_wrap=True)

    asyncio.run(show())


@backend.command()
def create_tournament(
    mode: ModeArgument,
    starts: Annotated[
        str,
        typer.Option(metavar="WHEN", help="Seconds from now, or a time such as 2027-03-01T18:00Z."),
    ],
    backend_key: BackendKey,
    kind: Annotated[Format, typer.Option("--format", help="How players are paired.")] = "knockout",
    name: Annotated[str | None, typer.Option(help="The name that players see.")] = None,
    key: Annotated[
        str | None, typer.Option(help="Names this tournament, so that a retry makes no second one.")
    ] = None,
    rounds: Annotated[
        int | None, typer.Option(min=1, max=MAX_ROUNDS, help="The rounds of a Swiss tournament.")
    ] = None,
    max_players: Annotated[
        int | None, typer.Option(min=2, max=MAX_PLAYERS, help="How many may enter.")
    ] = None,
    replays: Annotated[
        int | None, typer.Option(min=0, max=MAX_REPLAYS, help="How often a fight may be replayed.")
    ] = None,
    break_seconds: Annotated[
        float | None, typer.Option(min=0, help="The pause before each later round or replay.")
    ] = None,
    rated: Annotated[bool, typer.Option("--rated", help="Move the players' ratings.")] = False,
    options: ModeOptions = None,
    clock: ClockOption = None,
    as_json: JsonOption = False,
    url: Url = DEFAULT_URL,
) -> None:
    """Create a tournament, which players can enter until it starts, and print its id.

    Example: fracas backend create-tournament duel --format swiss --starts 600 --name "Spring Cup"
    """
    starts_at_ms, chosen, time_control = (
        _unix_ms(starts),
        parse_options(options),
        parse_clock(clock),
    )
    created = call(
        url,
        backend_key,
        lambda client: client.create_tournament(
            mode,
            kind,
            starts_at_ms,
            key=key,
            name=name,
            rounds=rounds,
            max_players=max_players,
            replays=replays,
            break_seconds=break_seconds,
            rated=rated,
            options=chosen,
            clock=time_control,
        ),
    )
    print(_json(created) if as_json else created.tournament)


@backend.command()
def cancel_tournament(
    tournament: Annotated[str, typer.Argument(metavar="TOURNAMENT", help="The tournament's id.")],
    backend_key: BackendKey,
    url: Url = DEFAULT_URL,
) -> None:
    """Delete a tournament. Its live fights go on, and no more are started.

    Example: fracas backend cancel-tournament 3f2a9c1e
    """
    call(url, backend_key, lambda client: client.cancel_tournament(tournament))


def _unix_ms(when: str) -> int:
    """A time with no zone is local. Up to seven digits are seconds, since eight could be a date."""
    try:
        if when.isdecimal() and len(when) < 8:
            moment = datetime.now().astimezone() + timedelta(seconds=int(when))
        else:
            moment = datetime.fromisoformat(when)
        return round(moment.timestamp() * 1000)
    except (ValueError, OverflowError):
        raise FracasError(
            f"--starts takes seconds from now, or a time such as 2027-03-01T18:00Z, not {when!r}"
        ) from None


def _json(reply: Any) -> str:
    return json.dumps(
        {k: v for k, v in msgspec.to_builtins(reply).items() if k not in ("type", "re")}
    )
