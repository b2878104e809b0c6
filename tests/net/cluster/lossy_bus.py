"""A loopback proxy to NATS that loses some of the messages, as NATS itself may."""

import asyncio
import random
from contextlib import suppress


class LossyBus:
    """Use it in an `async with` statement. Messages whose subject `loses` are dropped."""

    def __init__(self, port):
        self.loses = lambda subject: False
        self.lost = 0
        self.carried = []
        self._port = port
        self._writers = []

    def lose_share(self, share):
        dice = random.Random(7)
        self.loses = lambda subject: dice.random() < share

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._carry, "127.0.0.1", 0)
        self.url = f"nats://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        for writer in self._writers:
            writer.transport.abort()

    async def _carry(self, from_node, node):
        from_nats, nats = await asyncio.open_connection("127.0.0.1", self._port)
        self._writers += node, nats
        await asyncio.gather(self._pass_all(from_node, nats), self._pass_some(from_nats, node))

    async def _pass_all(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(2**16):
                writer.write(data)
        writer.close()

    async def _pass_some(self, reader, writer):
        with suppress(OSError, asyncio.IncompleteReadError):
            while data := await reader.readline():
                if data.startswith((b"MSG ", b"HMSG ")):
                    _, subject, *_, size = data.decode().split()
                    data += (body := await reader.readexactly(int(size) + 2))
                    if self.loses(subject):
                        self.lost += 1
                        continue
                    self.carried.append((subject, body[:-2]))
                writer.write(data)
        writer.close()
