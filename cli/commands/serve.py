"""`fracas serve`: its options. Each is also the variable `FRACAS_<OPTION>`."""

from enum import StrEnum
from ipaddress import ip_network
from typing import Annotated, Any

import typer

from fracas.cli.options import ContentOption
from fracas.engine import FracasError
from fracas.engine.content.loading import load_contents
from fracas.engine.registry import installed_modes

DAY = 86_400
FIGHTS, PLAYERS, LIMITS, CLUSTER = "Fights", "Players", "Limits", "Cluster"


class LogLevel(StrEnum):
    DEBUG = "debug"
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"


def _a_number(value: float | None) -> float | None:
    if value != value:
        raise typer.BadParameter("nan is not a number")
    return value


def _option(meaning: str, panel: str | None = None, **bounds: Any) -> Any:
    callback = _a_number if bounds else None
    return typer.Option(help=meaning, rich_help_panel=panel, callback=callback, **bounds)


def serve(
    host: Annotated[str, _option("The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, _option("The port; 0 picks a free one.", min=0, max=65535)] = 8765,
    db: Annotated[str, _option("A SQLite file, :memory:, or a postgresql:// URL.")] = "fracas.db",
    bus: Annotated[
        str | None, _option("A nats:// URL, or several with commas between.", CLUSTER)
    ] = None,
    lease_seconds: Annotated[
        float, _option("A node silent this long loses its fights.", CLUSTER, min=0.5, max=600)
    ] = 2.5,
    content: ContentOption = None,
    demo: Annotated[bool, _option("Keep bot fights of every mode running.")] = False,
    retention_days: Annotated[
        float | None, _option("Delete fights this long after their end.", min=0, max=36_500)
    ] = None,
    log_level: Annotated[
        LogLevel, typer.Option(help="The least that is logged.", case_sensitive=False)
    ] = LogLevel.INFO,
    turn_seconds: Annotated[
        float, _option("The time for a turn.", FIGHTS, min=0.01, max=7 * DAY)
    ] = 30,
    pace_ms: Annotated[
        int, _option("The pause before an autopilot acts.", FIGHTS, min=0, max=DAY * 1000)
    ] = 500,
    lobby_seconds: Annotated[float, _option("A lobby's countdown.", FIGHTS, min=0, max=DAY)] = 20,
    bot_fill_seconds: Annotated[
        float | None, _option("Fill a fight with bots after this wait.", FIGHTS, min=0, max=DAY)
    ] = None,
    room_grace_seconds: Annotated[
        float, _option("Keep a dropped player's seat in a room this long.", FIGHTS, min=0, max=DAY)
    ] = 60,
    spectator_delay_seconds: Annotated[
        float, _option("Show spectators fights this late.", FIGHTS, min=0, max=3600)
    ] = 0,
    spectator_batch_ms: Annotated[
        int, _option("The least time between writes to spectators.", FIGHTS, min=0, max=10_000)
    ] = 50,
    guests: Annotated[bool, _option("Let players in without an account.", PLAYERS)] = True,
    jwt_key: Annotated[
        str | None, _option("The secret, or PEM public key, that checks tokens.", PLAYERS)
    ] = None,
    jwt_algorithm: Annotated[str, _option("The one algorithm accepted.", PLAYERS)] = "HS256",
    jwt_audience: Annotated[str, _option("The `aud` that tokens must have.", PLAYERS)] = "fracas",
    backend_key: Annotated[
        str | None, _option("The token that the studio's backend signs in with.", PLAYERS)
    ] = None,
    max_message_bytes: Annotated[int, _option("A client's message.", LIMITS, min=256)] = 16_384,
    max_nesting: Annotated[int, _option("Levels in a message.", LIMITS, min=4, max=100)] = 16,
    max_requests_per_second: Annotated[
        int, _option("A connection's, accepted actions aside.", LIMITS, min=1)
    ] = 50,
    hello_seconds: Annotated[
        float, _option("The time to say hello.", LIMITS, min=0.1, max=DAY)
    ] = 10,
    heartbeat_seconds: Annotated[
        float, _option("A link silent for 2.5 of these is closed.", LIMITS, min=0.1, max=DAY)
    ] = 15,
    max_connections: Annotated[int, _option("In all.", LIMITS, min=1)] = 20_000,
    max_connections_per_address: Annotated[int, _option("From one address.", LIMITS, min=1)] = 100,
    exempt_loopback: Annotated[
        bool, _option("Spare loopback the limits by address.", LIMITS)
    ] = True,
    trusted_proxies: Annotated[
        str, _option("Networks whose X-Forwarded-For is believed, with commas between.", LIMITS)
    ] = "",
    max_fights: Annotated[int, _option("Live fights on this server.", LIMITS, min=1)] = 20_000,
    max_fights_per_player: Annotated[int, _option("Live fights of a player.", LIMITS, min=1)] = 4,
    max_subscriptions: Annotated[
        int, _option("Fights that a connection watches.", LIMITS, min=1)
    ] = 32,
    max_name_length: Annotated[int, _option("Characters in a name.", LIMITS, min=1)] = 32,
    max_backlog_bytes: Annotated[int, _option("Waiting for one reader.", LIMITS, min=1024)] = 2**20,
) -> None:
    """Run the server.

    Example: fracas serve --db fights.db --turn-seconds 20 --demo
    """
    # Imported here, so that the other commands start without the server's libraries.
    from fracas.actors.node import Timing
    from fracas.actors.rulebooks import Rulebook
    from fracas.net.auth import Authenticator
    from fracas.net.limits import Limits
    from fracas.server import logs, run
    from fracas.server.wiring import Backing

    try:
        proxies = tuple(ip_network(text) for text in trusted_proxies.replace(",", " ").split())
    except ValueError as error:
        raise FracasError(f"--trusted-proxies: {error}") from None
    logs.configure(log_level)
    modes = list(installed_modes().values())
    settings = run.Settings(
        list(map(Rulebook.of, modes, load_contents(modes, content))),
        Timing(
            turn=turn_seconds,
            pace=pace_ms / 1000,
            lobby=lobby_seconds,
            bot_fill=bot_fill_seconds,
            room_grace=room_grace_seconds,
            spectator_delay=spectator_delay_seconds,
            spectator_batch=spectator_batch_ms / 1000,
        ),
        Limits(
            max_message_bytes=max_message_bytes,
            max_nesting=max_nesting,
            max_requests_per_second=max_requests_per_second,
            hello_seconds=hello_seconds,
            heartbeat_seconds=heartbeat_seconds,
            max_connections=max_connections,
            max_connections_per_address=max_connections_per_address,
            exempt_loopback=exempt_loopback,
            trusted_proxies=proxies,
            max_fights_per_player=max_fights_per_player,
            max_subscriptions=max_subscriptions,
            max_name_length=max_name_length,
            max_backlog_bytes=max_backlog_bytes,
        ),
        Authenticator(guests, jwt_key, jwt_algorithm, jwt_audience, backend_key),
        max_fights,
        retention_days,
        demo,
    )
    run.run(settings, Backing(db, bus, lease_seconds), host, port)
