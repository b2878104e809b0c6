"""`fracas watch`."""

import asyncio
import time
from contextlib import AsyncExitStack
from typing import Annotated

import typer
from rich.console import Console

from fracas.cli.commands.standings import check_mode
from fracas.cli.options import Url
from fracas.clients import Client, Disconnected, connect
from fracas.clients.sdk.client import DEFAULT_URL
from fracas.clients.terminal.screen import on_screen
from fracas.clients.terminal.spectator import Spectator
from fracas.engine import FracasError

STARTUP_SECONDS = 8.0
RETRY_SECONDS = 0.2


def watch(
    fight: Annotated[
        str | None,
        typer.Argument(metavar="FIGHT", help="A live fight, or a finished one to replay."),
    ] = None,
    mode: Annotated[str | None, typer.Option(help="Follow only this mode's fights.")] = None,
    url: Url = DEFAULT_URL,
) -> None:
    """Watch a fight or, with none named, the live ones one after another.

    Example: fracas watch --mode arena
    """
    if fight and mode:
        raise FracasError("name a fight or a --mode, not both")

    async def run() -> None:
        async with AsyncExitStack() as held:
            with Console(stderr=True).status("Waiting for the server"):
                client = await _connect_once_up(held, url)
            await check_mode(client, mode)
            await on_screen(
                lambda screen: Spectator(screen, client, url).watch(fight, mode), typing=False
            )

    asyncio.run(run())


async def _connect_once_up(held: AsyncExitStack, url: str) -> Client:
    deadline = time.monotonic() + STARTUP_SECONDS
    while True:
        try:
            return await held.enter_async_context(connect(url, spectate=True, connect_seconds=0))
        except Disconnected as error:
            if not isinstance(error.__context__, OSError) or time.monotonic() > deadline:
                raise
        await asyncio.sleep(RETRY_SECONDS)
