"""The listening socket, and what its connections share."""

import asyncio
import os
import socket
from contextlib import suppress
from itertools import count

from fracas.actors.feed import Feeds
from fracas.actors.node import Node
from fracas.engine import FracasError
from fracas.net import handlers
from fracas.net.connection import Connection
from fracas.net.framing import Parsers
from fracas.net.limits import Addresses, Guesses, Limits
from fracas.net.routes import Routes
from fracas.net.signin import Admission
from fracas.net.switchboard import Switchboard
from fracas.net.wire.codes import Close

ACCEPT_BACKLOG = 4096
CHECKS_AT_ONCE = 500
EXPORTS_AT_ONCE = 2
FAREWELL_SECONDS = 1
# Left to itself the kernel would keep megabytes for a reader that has stalled.
KERNEL_SEND_BYTES = 128 * 1024


class Gateway:
    def __init__(
        self,
        node: Node,
        switchboard: Switchboard,
        feeds: Feeds,
        routes: Routes,
        limits: Limits,
        admission: Admission,
    ) -> None:
        self.node = node
        self.switchboard = switchboard
        self.feeds = feeds
        self.routes = routes
        self.limits = limits
        self.admission = admission
        self.serve = handlers.serve
        self.connections: set[Connection] = set()
        self.addresses = Addresses(limits)
        self.parsers = Parsers(limits.max_message_bytes)
        self.guesses = Guesses()
        self.exports = asyncio.Semaphore(EXPORTS_AT_ONCE)
        self._serials = count(1)
        self._deserted = asyncio.Event()
        self._server: asyncio.Server | None = None
        node.runtime.metrics.connections.set_function(lambda: len(self.connections))
        node.runtime.start(self._sweep())

    async def listen(self, host: str, port: int) -> int:
        """Returns the port, which is of interest if it was 0."""
        try:
            self._server = await self.node.runtime.loop.create_server(
                lambda: Connection(self), host, port, backlog=ACCEPT_BACKLOG
            )
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
            raise FracasError(f"cannot listen on {host}:{port}: {cause}") from None
        except UnicodeError:
            raise FracasError(f"cannot listen on {host!r}: that is no host's name") from None
        for listener in self._server.sockets:
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, KERNEL_SEND_BYTES)
        return int(self._server.sockets[0].getsockname()[1])

    def stop_listening(self) -> None:
        if self._server:
            self._server.close()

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
        return f"{self.switchboard.name}.{next(self._serials)}"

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
                for connection in connections[-CHECKS_AT_ONCE:]:
                    connection.check(now)
                del connections[-CHECKS_AT_ONCE:]
                await asyncio.sleep(0)
