"""`fracas swarm`: load a server with real fights, and report how it coped."""

import asyncio
import json
import math
from typing import Annotated

import typer
from rich.console import Console
from rich.live import Live

from fracas.cli.commands.standings import check_mode
from fracas.cli.options import Level, Loadout, Url, VersusOption, parse_loadout
from fracas.clients import connect
from fracas.clients.sdk.client import DEFAULT_URL
from fracas.clients.swarm.plan import Plan
from fracas.clients.swarm.run import run_swarm
from fracas.clients.terminal.drawings import resolve_loadout
from fracas.engine import FracasError

MAX_CLIENTS = 1_000_000
ARRIVALS_A_SECOND = 500


def swarm(
    url: Url = DEFAULT_URL,
    mode: Annotated[str, typer.Option(help="The mode to play and watch.")] = "arena",
    bots: Annotated[int, typer.Option(min=0, max=MAX_CLIENTS, help="How many play.")] = 100,
    spectators: Annotated[int, typer.Option(min=0, max=MAX_CLIENTS, help="How many watch.")] = 0,
    seconds: Annotated[
        float, typer.Option(min=0.1, help="How long to measure, after the ramp-up.")
    ] = 10,
    ramp_seconds: Annotated[
        float | None,
        typer.Option(
            min=0,
            help="How long the clients take to arrive.",
            show_default=f"{ARRIVALS_A_SECOND} arrive a second",
        ),
    ] = None,
    think_ms: Annotated[
        int, typer.Option(min=0, help="A bot's mean pause before it answers a prompt.")
    ] = 0,
    drop_share: Annotated[
        float, typer.Option(min=0, max=1, help="The share of clients that drop and resume.")
    ] = 0,
    expect_restarts: Annotated[
        bool,
        typer.Option("--expect-restarts", help="A server's graceful restart is not an error."),
    ] = False,
    workers: Annotated[int, typer.Option(min=1, max=256, help="How many processes run them.")] = 1,
    versus: VersusOption = "players",
    loadout: Loadout = None,
    level: Level = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
) -> None:
    """Load a server with real fights. Any error or gap makes the exit status 1.

    Example: fracas swarm --bots 1000 --spectators 1000 --seconds 60 --think-ms 500
    """
    if not bots + spectators:
        raise FracasError("a swarm needs some --bots or --spectators")
    if ramp_seconds is None:
        ramp_seconds = (bots + spectators) / ARRIVALS_A_SECOND
    if not math.isfinite(seconds + ramp_seconds + drop_share):
        raise FracasError("--seconds, --ramp-seconds and --drop-share must be finite numbers")
    plan = Plan(
        url=url,
        mode=mode,
        loadout=asyncio.run(_checked_loadout(url, mode, parse_loadout(loadout))),
        level=level,
        versus=versus,
        bots=bots,
        spectators=spectators,
        seconds=seconds,
        ramp_seconds=ramp_seconds,
        think_seconds=think_ms / 1000,
        drop_share=drop_share,
        expect_restarts=expect_restarts,
    )
    stderr = Console(stderr=True)
    if stderr.is_terminal:
        with Live(console=stderr, transient=True) as live:
            report = run_swarm(plan, workers, lambda so_far: live.update(so_far.table()))
    else:
        report = run_swarm(plan, workers, lambda so_far: None)
    if as_json:
        print(json.dumps(report.figures()))
    else:
        Console().print(report.table())
    if report.failure:
        raise FracasError(report.failure)


async def _checked_loadout(url: str, mode: str, loadout: object) -> object:
    """Check the mode and the loadout here, so that each client does not report the same mistake."""
    async with connect(url, spectate=True, connect_seconds=0, patience=10) as client:
        await check_mode(client, mode)
        return resolve_loadout(loadout, mode, await client.catalog(mode))
