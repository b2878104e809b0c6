"""Putting a server together from its settings, and taking it down.

The cluster's libraries are an extra, so they are imported only where they are used.
"""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass
from importlib.resources import files
from typing import TYPE_CHECKING, TypeAlias

from fracas.actors import log, maintenance
from fracas.actors.feed import Feeds
from fracas.actors.fight.registry import ArenaRegistry
from fracas.actors.metrics import Metrics
from fracas.actors.node import Node, Timing
from fracas.actors.rulebooks import Rulebook, Rulebooks
from fracas.actors.runtime import Runtime
from fracas.engine import FracasError
from fracas.engine.content.loading import load_contents
from fracas.engine.registry import find_mode, installed_modes
from fracas.net.auth import Authenticator, check_access
from fracas.net.bus.local import LocalBus
from fracas.net.gateway import Gateway
from fracas.net.http.page import Page
from fracas.net.http.routes import Routes
from fracas.net.services import Services
from fracas.server.settings import Settings
from fracas.store.databases import is_postgres, open_postgres, open_store, require_cluster_extra
from fracas.store.query import Store

if TYPE_CHECKING:
    from fracas.net.bus.nats import NatsBus

AnyBus: TypeAlias = "LocalBus | NatsBus"

LAST_WRITES_SECONDS = 5


@dataclass(frozen=True, repr=False)
class Server:
    """A listening server. Clients connect to its `url`."""

    url: str
    port: int
    runtime: Runtime
    gateway: Gateway

    def load(self) -> int:
        """The number of connections and actors."""
        return len(self.gateway.connections) + len(self.runtime.actors)


@asynccontextmanager
async def listening(settings: Settings) -> AsyncIterator[Server]:
    log.least_level.set(logging.getLevelNamesMapping()[settings.log_level.upper()])
    books, runtime = _load_rulebooks(settings), Runtime()
    check_access(settings)
    # With `aclosing`, an exception in the caller's block still stops the server gracefully.
    async with aclosing(AsyncExitStack()) as stack:
        store, bus = await stack.enter_async_context(_open_store_and_bus(settings, runtime.metrics))
        stack.push_async_callback(lambda: asyncio.gather(*runtime.tasks, return_exceptions=True))
        gateway = await stack.enter_async_context(running(settings, books, runtime, store, bus))
        port = await gateway.listen(settings.host, settings.port)
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        log.info("listening", url=f"http://{host}:{port}/", port=port)
        yield Server(f"ws://{host}:{port}/ws", port, runtime, gateway)


@asynccontextmanager
async def running(
    settings: Settings, books: list[Rulebook], runtime: Runtime, store: Store, bus: AnyBus
) -> AsyncIterator[Gateway]:
    """A server that runs its fights, and is not yet listening.

    Leaving the block stops it gracefully. An exception stops it at once, as a crash would.
    """
    timing = Timing(
        settings.turn_seconds,
        settings.pace_ms / 1000,
        settings.lobby_seconds,
        settings.bot_fill_seconds,
        settings.room_grace_seconds,
        settings.spectator_delay_seconds,
        settings.spectator_batch_ms / 1000,
    )
    node = Node(runtime, store, bus, Rulebooks(books), timing)
    registry, feeds = ArenaRegistry(node, settings.max_fights), Feeds(node)
    runtime.metrics.ready.set_function(lambda: registry.ready)
    page = Page(files("fracas.clients") / "web" / "built")
    routes = Routes(lambda: registry.ready, runtime.metrics.registry, page)
    gateway = Gateway(Services(node, bus, feeds, settings, Authenticator(settings)), routes)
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


def _load_rulebooks(settings: Settings) -> list[Rulebook]:
    names = installed_modes() if settings.modes is None else settings.modes.split(",")
    modes = [find_mode(name) for name in sorted({name.strip() for name in names})]
    return list(map(Rulebook.of, modes, load_contents(modes, settings.content)))


@asynccontextmanager
async def _open_store_and_bus(
    settings: Settings, metrics: Metrics
) -> AsyncIterator[tuple[Store, AnyBus]]:
    if not is_postgres(settings.db):
        if settings.bus:
            raise FracasError("--bus needs a database that nodes share: --db postgresql://…")
        async with open_store(settings.db) as store:
            yield store, LocalBus()
        return
    if settings.bus:
        require_cluster_extra("NATS", "nats")
    async with open_postgres(settings.db) as shared:
        from fracas.net.cluster.lone_bus import LoneBus
        from fracas.net.cluster.ownership import LeasedOwnership

        ownership = LeasedOwnership(shared, settings.lease_seconds)
        if not settings.bus:
            yield shared, LoneBus(ownership)
            return
        from fracas.net.bus.link import open_link
        from fracas.net.bus.nats import NatsBus

        async with open_link(settings.bus, metrics) as link:
            yield shared, NatsBus(shared, link, ownership)
