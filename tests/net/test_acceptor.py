import asyncio
import socket
from contextlib import ExitStack

import uvloop

from fracas.net.websocket.acceptor import NEWCOMERS_AT_ONCE, Acceptor


def test_a_rush_is_accepted_many_to_a_pass_of_the_loop():
    async def passes_to_accept(rush):
        accepted, passes, acceptor = [], 0, Acceptor(asyncio.get_running_loop())

        class Guest(asyncio.Protocol):
            def connection_made(self, transport):
                accepted.append(transport)
                transport.abort()

        port = await acceptor.open(Guest, "127.0.0.1", 0)
        with ExitStack() as clients:
            for _ in range(rush):
                clients.enter_context(socket.create_connection(("127.0.0.1", port)))
            while len(accepted) < rush:
                await asyncio.sleep(0)
                passes += 1
        acceptor.close()
        return passes

    assert uvloop.run(passes_to_accept(6 * NEWCOMERS_AT_ONCE)) < 12


async def test_a_rush_is_read_in_order_and_a_few_at_a_time():
    acceptor, read, counts = Acceptor(asyncio.get_running_loop()), [], set()
    for number in range(100):
        acceptor.queue(lambda number=number: read.append(number))
    while len(read) < 100:
        await asyncio.sleep(0)
        counts.add(len(read))
    assert read == list(range(100))
    assert counts - {0} == {32, 64, 96, 100}
