"""The listening sockets, and the rate at which new connections are accepted.

After a restart all clients come back at once. Each pass of the loop accepts and reads a fixed
number of them, so they do not hold up running fights, and a busy loop does not keep them out.
"""

import asyncio
import os
import socket
from collections import deque
from collections.abc import Callable

from fracas.engine import FracasError

ACCEPT_BACKLOG = 4096
NEWCOMERS_AT_ONCE = 16
# Left to itself the kernel would keep megabytes for a reader that has stalled.
KERNEL_SEND_BYTES = 128 * 1024


class Acceptor:
    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._servers: list[asyncio.Server] = []
        self._reads: deque[Callable[[], None]] = deque()

    async def open(self, connect: Callable[[], asyncio.Protocol], host: str, port: int) -> int:
        """Listen, and return the port, which the system chooses if `port` is 0."""
        try:
            first = await self._loop.create_server(connect, host, port, backlog=ACCEPT_BACKLOG)
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
            raise FracasError(f"cannot listen on {host}:{port}: {cause}") from None
        except UnicodeError:
            raise FracasError(f"cannot listen on {host!r}: that is no host's name") from None
        self._servers.append(first)
        for listener in first.sockets:
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, KERNEL_SEND_BYTES)
            # In one pass uvloop accepts only one connection from each descriptor.
            for _ in range(NEWCOMERS_AT_ONCE - 1):
                self._servers.append(
                    await self._loop.create_server(
                        connect, sock=listener.dup(), backlog=ACCEPT_BACKLOG
                    )
                )
        return int(first.sockets[0].getsockname()[1])

    def close(self) -> None:
        for server in self._servers:
            server.close()

    def queue(self, read: Callable[[], None]) -> None:
        """Read a newcomer's handshake or `hello` in its turn. Each may have one waiting."""
        if not self._reads:
            self._loop.call_soon(self._start_reads)
        self._reads.append(read)

    def _start_reads(self) -> None:
        # A newcomer needs two reads. Each has its own callback, so that one may fail alone.
        for _ in range(min(len(self._reads), 2 * NEWCOMERS_AT_ONCE)):
            self._loop.call_soon(self._reads.popleft())
        if self._reads:
            self._loop.call_soon(self._start_reads)
