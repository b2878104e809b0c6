"""A loopback TCP proxy that fails as mobile networks and load balancers do."""

import asyncio
import time
from contextlib import suppress


class Proxy:
    """Use it as `async with Proxy(server.port) as proxy`, and connect to `proxy.url`.

    With `idle_seconds`, it closes any link on which the client has been quiet for that long.
    """

    def __init__(self, port, idle_seconds=None):
        self.dialled_at = []
        self._port = port
        self._idle_seconds = idle_seconds
        self._refusing = False
        self._links = set()

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._carry, "127.0.0.1", 0)
        self.address = f"127.0.0.1:{self._listener.sockets[0].getsockname()[1]}"
        self.url = f"ws://{self.address}/ws"
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        self.cut()
        await asyncio.gather(*(link.task for link in self._links))

    def cut(self):
        """Break every link, and refuse new ones until `restore`."""
        self._refusing = True
        for link in self._links:
            link.abort()

    def restore(self):
        self._refusing = False

    def freeze(self, to_server=True, to_client=True):
        """Today's links stay open, but lose all that is sent, a close included."""
        for link in self._links:
            link.lossy = {link.server: to_server, link.client: to_client}

    def clog(self):
        """Today's links stay open, but take nothing more from their clients."""
        for link in self._links:
            link.client.transport.pause_reading()

    async def _carry(self, from_client, client):
        self.dialled_at.append(time.monotonic())
        try:
            from_server, server = await asyncio.open_connection("127.0.0.1", self._port)
        except OSError:
            client.transport.abort()
            return
        link = _Link(client, server)
        self._links.add(link)
        if self._refusing:
            link.abort()
        await asyncio.gather(
            link.pump(from_client, server, self._idle_seconds), link.pump(from_server, client, None)
        )
        link.abort()
        self._links.remove(link)


class _Link:
    def __init__(self, client, server):
        self.client = client
        self.server = server
        self.lossy = {}
        self.task = asyncio.current_task()

    def abort(self):
        self.client.transport.abort()
        self.server.transport.abort()

    async def pump(self, reader, writer, idle_seconds):
        # Being idle for too long is a TimeoutError. uvloop's closed sockets raise RuntimeError.
        with suppress(OSError, RuntimeError):
            while data := await asyncio.wait_for(reader.read(2**16), idle_seconds):
                if not self.lossy.get(writer):
                    writer.write(data)
                    await writer.drain()
        if not self.lossy.get(writer):
            writer.close()
