"""The connection to NATS: its credentials, and its breaking."""

import asyncio
from urllib.parse import quote

import pytest
import uvloop

from fracas.actors.metrics import Metrics
from fracas.engine import FracasError
from fracas.net.bus.link import open_link
from tests.rig.proxy import Proxy
from tests.rig.services import Nats
from tests.rig.wire import PATIENCE, eventually

SECRET = "hunter2@/?#,%41"


class GuardedNats(Nats):
    def __init__(self, flags):
        super().__init__()
        self._flags = flags

    def command(self):
        return [*super().command(), *self._flags]


def bus_at(proxy):
    return f"nats://{proxy.address}"


@pytest.mark.parametrize(
    ("flags", "user"), [(["--user=ann", f"--pass={SECRET}"], "ann:"), ([f"--auth={SECRET}"], "")]
)
async def test_a_secret_is_percent_decoded_and_never_quoted(flags, user):
    with GuardedNats(flags) as nats:
        url = nats.url.replace("//", f"//{user}{quote(SECRET, safe='')}@")
        async with open_link(url, Metrics()) as link:
            assert await link.flush(30)
        with pytest.raises(FracasError, match=r"(?i)authorization") as refusal:
            async with open_link(url.replace("@", "x@"), Metrics()):
                pass
        assert "hunter2" not in str(refusal.value)


def test_resets_in_mid_write_are_outlived_and_leave_nothing_behind(nats, caplog):
    """On uvloop, whose closed transports raise where asyncio's ignore a write."""

    async def write_through_resets():
        async with Proxy(nats.port) as proxy, open_link(bus_at(proxy), Metrics()) as link:
            link.subscribe("subject", lambda message: None)
            assert await link.flush(PATIENCE)
            tasks = len(asyncio.all_tasks())
            for _ in range(3):
                asked = []
                for number in range(50):
                    link.send("subject", bytes(1000))
                    asked.append(asyncio.create_task(link.flush(0.1)))
                    if number == 10:
                        proxy.cut()
                    await asyncio.sleep(0)
                assert not all(await asyncio.gather(*asked))
                proxy.restore()
                while not await link.flush(1):
                    await asyncio.sleep(0.05)
            await eventually(lambda: len(asyncio.all_tasks()) <= tasks)

    uvloop.run(write_through_resets())
    assert [record for record in caplog.records if record.exc_info] == []


async def test_a_server_that_stops_reading_is_given_up_however_much_waits(nats):
    async with Proxy(nats.port) as proxy, open_link(bus_at(proxy), Metrics()) as link:
        assert await link.flush(PATIENCE)
        proxy.clog()
        socket = link._client._transport._io_writer.transport
        while socket.get_write_buffer_size() <= max(socket.get_write_buffer_limits()):
            assert not socket.is_closing(), "it was given up before it had filled"
            link.send("subject", bytes(100_000))
            await asyncio.sleep(0.001)
        for number in range(1500):
            link.subscribe(f"player.{number}", lambda message: None)
        await eventually(lambda: len(proxy.dialled_at) > 1)
