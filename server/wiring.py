"""Putting a server together from its settings, and taking it down.

The cluster's libraries are an extra, so they are imported only where they are used.
"""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from importlib.resources import files

from fracas.actors import log, maintenance
from fracas.actors.demo import run_demo
from fracas.actors.metrics import Metrics
from fracas.actors.node import Node
from fracas.actors.rulebooks import Rulebook, Rulebooks
from fracas.actors.runtime import Runtime
from fracas.actors.tournaments import run_tournaments
from fracas.actors.watchdog import limiting_mode_calls
from fracas.engine import FracasError
from fracas.engine.content.loading import load_contents
from fracas.engine.registry import chosen_modes
from fracas.net.auth import Authenticator, check_access
from fracas.net.bus.local import LocalBus
from fracas.net.bus.nats import NatsBus
from fracas.net.bus.transport import Link
from fracas.net.cluster.drain import Drain
from fracas.net.cluster.membership import Membership, SharedStore
from fracas.net.cluster.ownership import LeasedOwnership, SoleOwnership
from fracas.net.gateway import Gateway
from fracas.net.http.page import Page
from fracas.net.http.routes import Routes
from fracas.net.reloader import Reloader
from fracas.net.services import Services
from fracas.net.webhooks.receiver import Receiver
from fracas.net.webhooks.sender import Sender
from fracas.server.logs import database_error_log
from fracas.server.settings import Settings
from fracas.store import leases
from fracas.store.databases import is_postgres, open_store, require_cluster_extra
from fracas.store.query import Store

LAST_WRITES_SECONDS = 5


@dataclass(frozen=True, repr=False)
class Server:
    """A listening server. Clients connect to its `url`, and the HTTP API is at `admin_url`."""

    url: str
    port: int
    runtime: Runtime
    gateway: Gateway
    admin_url: str | None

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
        stack.enter_context(limiting_mode_calls())
        store, link = await stack.enter_async_context(_connect(settings, runtime.metrics))
        stack.push_async_callback(lambda: asyncio.gather(*runtime.tasks, return_exceptions=True))
        gateway = await stack.enter_async_context(running(settings, books, runtime, store, link))
        port = await gateway.listen(settings.host, settings.port)
        admin_url = await stack.enter_async_context(_admin_api(settings, gateway))
        address = _address(settings.host, port)
        log.info("listening", url=f"http://{address}/", port=port)
        yield Server(f"ws://{address}/ws", port, runtime, gateway, admin_url)


@asynccontextmanager
async def running(
    settings: Settings,
    books: list[Rulebook],
    runtime: Runtime,
    store: Store,
    link: Link | None = None,
) -> AsyncIterator[Gateway]:
    """A server that runs its fights, and is not yet listening.

    Leaving the block stops it gracefully. An exception stops it at once, as a crash would.
    """
    receiver = Receiver.of(settings.webhook_url, settings.webhook_secret)
    new_node = partial(Node, runtime, store, rulebooks=Rulebooks(books), timing=settings)
    shared = store if isinstance(store, SharedStore) else None
    membership = Membership(shared.node if shared else "here", runtime.now)
    try:
        bus: LocalBus | NatsBus
        if shared and link:
            cluster_id = await store.read(leases.cluster_id())
            bus = NatsBus(
                new_node,
                membership,
                settings.max_fights,
                shared,
                link,
                cluster_id,
                settings.lease_seconds,
                settings.heartbeat_seconds,
            )
        else:
            bus = LocalBus(new_node, membership, settings.max_fights)
        node, arenas = bus.node, bus.arenas

        drain = Drain(membership, shared if link else None)

        def ready() -> bool:
            return arenas.ready and not (gateway.stopping or drain.begun)

        runtime.metrics.ready.set_function(ready)
        reloader = Reloader(node, partial(_load_rulebooks, settings), shared if link else None)
        page = Page(files("fracas.clients") / "web" / "built", (book.mode for book in books))
        routes = Routes(ready, runtime.metrics.registry, page, settings.public_metrics)
        gateway: Gateway = Gateway(
            Services(node, bus, bus.feeds, settings, Authenticator(settings), reloader, drain),
            routes,
        )
        ownership: SoleOwnership | LeasedOwnership
        if shared:
            lease, peers = settings.lease_seconds, bus if isinstance(bus, NatsBus) else None
            ownership = LeasedOwnership(
                node, arenas, membership, shared, lease, peers, gateway.send_all_away
            )
        else:
            ownership = SoleOwnership(node, arenas, membership)
        await store.write(node.rulebooks.save())
        if receiver:
            await Sender(node, receiver).start()
            arenas.offline_turns.start()
        await ownership.start()
        runtime.supervise(maintenance.measure_loop_lag, node)
        runtime.supervise(maintenance.probe_failing_store, node)
        runtime.supervise(maintenance.forget_idle_guests, node)
        runtime.supervise(maintenance.pack_finished_fights, node, shared is not None)
        runtime.supervise(run_tournaments, node)
        if settings.retention_days is not None:
            runtime.supervise(
                maintenance.forget_old_fights, node, settings.retention_days, receiver is not None
            )
        if settings.demo:
            runtime.supervise(run_demo, node)

        async def hand_over() -> None:
            bus.matchmaker.stop()
            await ownership.stop()

        if link:
            delay = settings.stop_delay_seconds
            runtime.start(drain.carry_out(delay, hand_over, gateway.send_all_away))
        yield gateway
        gateway.acceptor.close()
        try:
            async with asyncio.timeout(LAST_WRITES_SECONDS):
                await hand_over()
        except TimeoutError:
            log.warning("unacknowledged entries left unwritten", entries=arenas.journal.backlog)
        await gateway.dismiss()
    finally:
        runtime.stop()


@asynccontextmanager
async def _admin_api(settings: Settings, gateway: Gateway) -> AsyncIterator[str | None]:
    host, port = settings.admin_host, settings.admin_port
    if port is None or settings.backend_key is None:
        if port is not None:
            log.warning("admin port off", cause="there is no --backend-key")
        yield None
        return
    # Imported here, because aiohttp takes a while to load.
    from fracas.net.http.admin import admin_port

    async with admin_port(gateway.services, gateway.routes, host, port) as port:
        url = f"http://{_address(host, port)}"
        log.info("admin port open", url=url, port=port)
        yield url


def _address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _load_rulebooks(settings: Settings) -> list[Rulebook]:
    modes = chosen_modes(settings.modes)
    return list(map(Rulebook.of, modes, load_contents(modes, settings.content)))


@asynccontextmanager
async def _connect(
    settings: Settings, metrics: Metrics
) -> AsyncIterator[tuple[Store, Link | None]]:
    log_error = database_error_log()
    if not settings.bus:
        async with open_store(settings.db, on_error=log_error) as store:
            yield store, None
        return
    if not is_postgres(settings.db):
        raise FracasError("--bus needs a database that nodes share: --db postgresql://…")
    require_cluster_extra("NATS", "nats")
    from fracas.net.bus.link import open_link

    async with (
        open_store(settings.db, on_error=log_error) as store,
        open_link(settings.bus, metrics) as link,
    ):
        yield store, link
