"""What a node's connections share."""

import asyncio
from contextlib import suppress
from itertools import count

from fracas.actors.feed import Feeds
from fracas.actors.node import Node
from fracas.net import handlers
from fracas.net.auth import Authenticator
from fracas.net.bus.local_registry import LocalRegistry
from fracas.net.http.routes import Routes
from fracas.net.limits import Addresses, Limits, RoomCodeLimiter
from fracas.net.websocket.acceptor import Acceptor
from fracas.net.websocket.connection import Connection
from fracas.net.websocket.framing import Parsers
from fracas.net.wire.codes import Close

CHECKS_AT_ONCE = 500
EXPORTS_AT_ONCE = 2
FAREWELL_SECONDS = 1


class Gateway:
    def __init__(
        self,
        node: Node,
        local_registry: LocalRegistry,
        feeds: Feeds,
        routes: Routes,
        limits: Limits,
        authenticator: Authenticator,
    ) -> None:
        self.node = node
        self.local_registry = local_registry
        self.feeds = feeds
        self.routes = routes
        self.limits = limits
        self.authenticator = authenticator
        self.serve = handlers.serve
        self.connections: set[Connection] = set()
        self.acceptor = Acceptor(node.runtime.loop)
        self.addresses = Addresses(limits)
        self.parsers = Parsers(limits.max_message_bytes)
        self.room_codes = RoomCodeLimiter()
        self.exports = asyncio.Semaphore(EXPORTS_AT_ONCE)
        self._serials = count(1)
        self._deserted = asyncio.Event()
        node.runtime.metrics.connections.set_function(lambda: len(self.connections))
        node.runtime.supervise(self._sweep)

    async def listen(self, host: str, port: int) -> int:
        return await self.acceptor.open(lambda: Connection(self), host, port)

    def send_all_away(self) -> None:
        for connection in list(self.connections):
            connection.close(Close.RESTARTING, "the server is restarting")

    async def dismiss(self) -> None:
        """Tell every client to reconnect, and wait a moment for them to have heard."""
        self._deserted.clear()
        self.send_all_away()
        if self.connections:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._deserted.wait(), FAREWELL_SECONDS)
        for connection in list(self.connections):
            connection.abort()

    def new_connection_id(self) -> str:
        """Unique in a cluster, and begins with this node's name."""
        return f"{self.local_registry.name}.{next(self._serials)}"

    def forget(self, connection: Connection) -> None:
        self.connections.discard(connection)
        if not self.connections:
            self._deserted.set()

    async def _sweep(self) -> None:
        period = min(1, self.limits.heartbeat_seconds / 4, self.limits.hello_seconds / 4)
        while True:
            await asyncio.sleep(period)
            connections = list(self.connections)
            while connections:
                now = self.node.runtime.now()
                # No variable names a connection, since this frame would keep the last one alive.
                for _ in range(min(len(connections), CHECKS_AT_ONCE)):
                    connections.pop().check(now)
                await asyncio.sleep(0)
