"""The commands of `fracas backend` that are an operator's: about a fight, a player or a node."""

from typing import Annotated

import msgspec
import typer
from rich.console import Console

from fracas.cli.commands.backend import BackendKey, PlayerArgument, backend, call
from fracas.cli.options import JsonOption, Url
from fracas.clients.sdk.client import DEFAULT_URL
from fracas.clients.terminal.tables import inspection_lines

__all__ = ["backend"]

FightArgument = Annotated[str, typer.Argument(metavar="FIGHT", help="The fight's id.")]


@backend.command()
def inspect(
    fight: FightArgument,
    backend_key: BackendKey,
    as_json: JsonOption = False,
    url: Url = DEFAULT_URL,
) -> None:
    """Show whom a fight waits for, who is connected, and which node has it.

    Example: fracas backend inspect 3f2a9c1e --json
    """
    found = call(url, backend_key, lambda client: client.inspect(fight))
    if as_json:
        print(msgspec.json.encode(msgspec.structs.replace(found, re=None)).decode())
    else:
        Console().print(*inspection_lines(found), sep="\n", soft_wrap=True)


@backend.command()
def abort(fight: FightArgument, backend_key: BackendKey, url: Url = DEFAULT_URL) -> None:
    """End a live fight, unrated.

    Example: fracas backend abort 3f2a9c1e
    """
    call(url, backend_key, lambda client: client.abort(fight))


@backend.command()
def void(fight: FightArgument, backend_key: BackendKey, url: Url = DEFAULT_URL) -> None:
    """Take back a finished fight's rating changes, and mark it as voided.

    Example: fracas backend void 3f2a9c1e
    """
    call(url, backend_key, lambda client: client.void(fight))


@backend.command()
def ban(
    player: PlayerArgument,
    backend_key: BackendKey,
    seconds: Annotated[
        float | None, typer.Option(help="For how long.", show_default="for good")
    ] = None,
    reason: Annotated[str | None, typer.Option(help="The player is shown this.")] = None,
    url: Url = DEFAULT_URL,
) -> None:
    """Keep a player out, forfeiting its live fights.

    Example: fracas backend ban u-17 --seconds 86400 --reason "Trading wins"
    """
    call(url, backend_key, lambda client: client.ban(player, seconds=seconds, reason=reason))


@backend.command()
def unban(player: PlayerArgument, backend_key: BackendKey, url: Url = DEFAULT_URL) -> None:
    """Let a banned player in again.

    Example: fracas backend unban u-17
    """
    call(url, backend_key, lambda client: client.unban(player))


@backend.command()
def rename(
    player: PlayerArgument,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The new name.")],
    backend_key: BackendKey,
    url: Url = DEFAULT_URL,
) -> None:
    """Give a player a name that it cannot change.

    Example: fracas backend rename u-17 "Player 17"
    """
    call(url, backend_key, lambda client: client.rename(player, name))


@backend.command()
def drain(
    backend_key: BackendKey,
    node: Annotated[
        str | None,
        typer.Argument(metavar="NODE", help="Its name.", show_default="the node at --url"),
    ] = None,
    url: Url = DEFAULT_URL,
) -> None:
    """Move a node's fights and players to the other nodes, before it is stopped.

    Example: fracas backend drain --url ws://10.0.0.7:8765/ws
    """
    call(url, backend_key, lambda client: client.drain(node))
