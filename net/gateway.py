"""The WebSocket server: it listens, enforces the timeouts, and closes all connections at a stop."""

import asyncio
from contextlib import suppress

from fracas.net.http.routes import Routes
from fracas.net.limits import Addresses
from fracas.net.services import Services
from fracas.net.websocket.acceptor import Acceptor
from fracas.net.websocket.connection import Connection, Shared
from fracas.net.websocket.framing import Parsers
from fracas.net.wire.codes import Close

CHECKS_AT_ONCE = 500
DISMISS_SECONDS = 1


class Gateway:
    def __init__(self, services: Services, routes: Routes) -> None:
        runtime, limits = services.node.runtime, services.limits
        self.services = services
        self.routes = routes
        self.stopping = False
        self.acceptor = Acceptor(runtime.loop)
        self._shared = Shared(
            services, routes, self.acceptor, Addresses(limits), Parsers(limits.max_message_bytes)
        )
        self.connections = self._shared.connections
        runtime.metrics.connections.set_function(lambda: len(self.connections))
        runtime.supervise(self._sweep)

    async def listen(self, host: str, port: int) -> int:
        return await self.acceptor.open(lambda: Connection(self._shared), host, port)

    def send_all_away(self) -> None:
        for connection in list(self.connections):
            connection.close(Close.RESTARTING, "the server is restarting")

    async def dismiss(self) -> None:
        """Tell every client to reconnect, and wait a moment for the connections to close."""
        self._shared.all_closed.clear()
        self.send_all_away()
        if self.connections:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._shared.all_closed.wait(), DISMISS_SECONDS)
        for connection in list(self.connections):
            connection.abort()

    async def _sweep(self) -> None:
        limits = self.services.limits
        period = min(1, limits.heartbeat_seconds / 4, limits.hello_seconds / 4)
        while True:
            began = self.services.node.runtime.now()
            await asyncio.sleep(period)
            if self.services.node.runtime.now() - began > 2 * period:
                # The process was paused, so first read what clients have sent meanwhile.
                await asyncio.sleep(period)
            connections = list(self.connections)
            while connections:
                now = self.services.node.runtime.now()
                # No variable names a connection, since this frame would keep the last one alive.
                for _ in range(min(len(connections), CHECKS_AT_ONCE)):
                    connections.pop().check(now)
                await asyncio.sleep(0)
