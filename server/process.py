"""A server that has its process to itself, and so may take the signals and the global settings."""

import asyncio
import signal
import sys
from contextlib import suppress
from typing import Any

from fracas.actors import log
from fracas.actors.watchdog import TICK_SECONDS
from fracas.net.errors import RequestError
from fracas.net.reloader import Reloader
from fracas.server import logs, serve
from fracas.server.garbage import keep_pauses_short
from fracas.store.query import StoreUnavailable


def run(flags: dict[str, Any]) -> None:
    """Serve until SIGINT or SIGTERM. SIGHUP reloads the content."""
    logs.configure(flags["log_level"])
    if sys.platform == "win32":
        asyncio.run(_serve_until_signalled(flags))
        return
    import resource

    import uvloop

    # Each connection is an open file, and the usual soft limit is only 1,024.
    with suppress(ValueError, OSError):
        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    # The watchdog's interruption arrives only in Python code. A signal's handler is such code, and
    # runs even in the middle of a sleep, a wait or a regular expression.
    signal.signal(signal.SIGALRM, lambda *_: None)
    signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS, TICK_SECONDS)
    try:
        uvloop.run(_serve_until_signalled(flags))
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


async def _serve_until_signalled(flags: dict[str, Any]) -> None:
    loop, signals = asyncio.get_running_loop(), asyncio.Queue[int]()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda got, _: loop.call_soon_threadsafe(signals.put_nowait, got))
    hung_up = asyncio.Event()
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, lambda *_: loop.call_soon_threadsafe(hung_up.set))
    async with serve(**flags) as server:
        server.runtime.supervise(_reload_when, hung_up, server.gateway.services.reloader)
        server.runtime.supervise(keep_pauses_short, server.load)
        received = await signals.get()
        server.gateway.stopping = True
        log.info("stopping")
        if received == signal.SIGTERM:
            # A load balancer sends clients here until it has seen /readyz fail.
            with suppress(TimeoutError):
                await asyncio.wait_for(signals.get(), flags["stop_delay_seconds"])


async def _reload_when(asked: asyncio.Event, reloader: Reloader) -> None:
    while await asked.wait():
        asked.clear()
        try:
            await reloader.reload()
        except (RequestError, StoreUnavailable) as error:
            log.error("reload failed", cause=str(error))
