import asyncio
import socket
from contextlib import ExitStack

import uvloop

from fracas.net.door import NEWCOMERS_AT_ONCE, Door


def test_a_rush_is_accepted_many_to_a_pass_of_the_loop():
    async def passes_to_accept(rush):
        accepted, passes, door = [], 0, Door(asyncio.get_running_loop())

        class Guest(asyncio.Protocol):
            def connection_made(self, transport):
                accepted.append(transport)
                transport.abort()

        port = await door.open(Guest, "127.0.0.1", 0)
        with ExitStack() as clients:
            for _ in range(rush):
                clients.enter_context(socket.create_connection(("127.0.0.1", port)))
            while len(accepted) < rush:
                await asyncio.sleep(0)
                passes += 1
        door.close()
        return passes

    assert uvloop.run(passes_to_accept(6 * NEWCOMERS_AT_ONCE)) < 12


async def test_a_rush_is_read_in_order_and_a_few_at_a_time():
    door, read, counts = Door(asyncio.get_running_loop()), [], set()
    for number in range(100):
        door.queue(lambda number=number: read.append(number))
    while len(read) < 100:
        await asyncio.sleep(0)
        counts.add(len(read))
    assert read == list(range(100))
    assert counts - {0} == {32, 64, 96, 100}
