"""Putting a server together, and taking it down."""

import asyncio
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from importlib.resources import files

import structlog

from fracas.actors import maintenance
from fracas.actors.feed import Feeds
from fracas.actors.fight.registry import ArenaRegistry
from fracas.actors.node import Node, Timing
from fracas.actors.rulebooks import Rulebook, Rulebooks
from fracas.actors.runtime import Runtime
from fracas.net.auth import Authenticator
from fracas.net.gateway import Gateway
from fracas.net.http.page import Page
from fracas.net.http.routes import Routes
from fracas.net.limits import Limits
from fracas.net.services import Services
from fracas.server.garbage import keep_pauses_short
from fracas.server.wiring import AnyBus, Backing
from fracas.store.query import Store

log = structlog.get_logger()

LAST_WRITES_SECONDS = 5


@dataclass(frozen=True)
class Settings:
    rulebooks: list[Rulebook]
    timing: Timing = field(default_factory=Timing)
    limits: Limits = field(default_factory=Limits)
    authenticator: Authenticator = field(default_factory=Authenticator)
    max_fights: int = 20_000
    retention_days: float | None = None
    demo: bool = False


@asynccontextmanager
async def running(
    settings: Settings, runtime: Runtime, store: Store, bus: AnyBus
) -> AsyncIterator[Gateway]:
    """A server that runs its fights, and is not yet listening. Leaving stops it gracefully."""
    node = Node(runtime, store, bus, Rulebooks(settings.rulebooks), settings.timing)
    registry, feeds = ArenaRegistry(node, settings.max_fights), Feeds(node)
    runtime.metrics.ready.set_function(lambda: registry.ready)
    page = Page(files("fracas.clients") / "web" / "built")
    routes = Routes(lambda: registry.ready, runtime.metrics.registry, page)
    gateway = Gateway(Services(node, bus, feeds, settings.limits, settings.authenticator), routes)
    bus.on_expelled = gateway.send_all_away
    try:
        await store.write(node.rulebooks.keep())
        await bus.start(node, registry, feeds)
        runtime.supervise(maintenance.measure_loop_lag, node)
        runtime.supervise(maintenance.probe_failing_store, node)
        runtime.supervise(maintenance.forget_idle_guests, node)
        if settings.retention_days is not None:
            runtime.supervise(maintenance.forget_old_fights, node, settings.retention_days)
        if settings.demo:
            runtime.supervise(maintenance.keep_demo_running, node)
        yield gateway
        gateway.acceptor.close()
        try:
            await asyncio.wait_for(bus.stop(), LAST_WRITES_SECONDS)
        except TimeoutError:
            log.warning("unacknowledged entries left unwritten", entries=registry.journal.backlog)
        await gateway.dismiss()
    finally:
        runtime.stop()


async def serve_until_signalled(settings: Settings, backing: Backing, host: str, port: int) -> None:
    runtime, signalled = Runtime(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: runtime.loop.call_soon_threadsafe(signalled.set))
    async with (
        backing.open(runtime.metrics) as (store, bus),
        running(settings, runtime, store, bus) as gateway,
    ):
        runtime.supervise(keep_pauses_short, lambda: len(gateway.connections) + len(runtime.actors))
        port = await gateway.listen(host, port)
        address = f"[{host}]" if ":" in host else host
        log.info("listening", url=f"http://{address}:{port}/", port=port)
        await signalled.wait()
        log.info("stopping")


def run(settings: Settings, backing: Backing, host: str, port: int) -> None:
    main = serve_until_signalled(settings, backing, host, port)
    if sys.platform == "win32":
        asyncio.run(main)
        return
    import resource

    import uvloop

    with suppress(ValueError, OSError):
        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    uvloop.run(main)
