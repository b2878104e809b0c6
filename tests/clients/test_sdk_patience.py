"""How long the SDK keeps trying, and how it gets through a proxy."""

import asyncio

import pytest

from fracas.clients import Disconnected, LinkState, connect
from fracas.server import serve
from tests.clients.mock_server import ENDING, mock_server
from tests.rig.proxy import Proxy
from tests.rig.wire import eventually


@pytest.fixture
async def mock(monkeypatch):
    monkeypatch.setattr("fracas.clients.sdk.link.FIRST_BACKOFF_SECONDS", 0.02)
    async with mock_server() as mock:
        mock.port = int(mock.url.removesuffix("/ws").rpartition(":")[2])
        yield mock


async def sign_in(url, **options):
    async with connect(url, **options) as client:
        return client.welcome.player


async def test_a_first_connection_waits_for_a_server_that_is_restarting(mock):
    async with Proxy(mock.port) as proxy:
        proxy.cut()
        signing_in = asyncio.create_task(sign_in(proxy.url))
        await eventually(lambda: len(proxy.dialled_at) > 1 or signing_in.done())
        proxy.restore()
        assert await signing_in == "me"


async def test_a_wrong_path_is_not_waited_for():
    async with serve(port=0, db=":memory:", modes="duel") as server, asyncio.timeout(60):
        with pytest.raises(Disconnected, match="ends in /ws"):
            await sign_in(f"{server.url}x", connect_seconds=300)


async def test_patience_does_not_run_out_while_the_player_has_a_live_fight(mock):
    async with Proxy(mock.port) as proxy, connect(proxy.url, patience=0.05) as client:
        await mock.match()
        fight = await client.matched()
        proxy.cut()
        forfeiting = asyncio.create_task(fight.forfeit())
        await eventually(lambda: len(proxy.dialled_at) > 5 or client.link is LinkState.CLOSED)
        assert client.link is LinkState.RECONNECTING
        proxy.restore()

        async def agree():
            while True:
                request = await mock.received.get()
                await mock.say("ok", re=request["id"], head=1)

        agreeing = asyncio.create_task(agree())
        await forfeiting
        await eventually(lambda: fight._subscribed)
        agreeing.cancel()
        await mock.events(2, ENDING)
        assert await fight.finished() == ENDING
        proxy.cut()
        await eventually(lambda: client.link is LinkState.CLOSED)


async def test_a_socks_proxy_in_the_environment_is_used(mock, monkeypatch):
    asked = []

    async def copy(reader, writer):
        while data := await reader.read(65536):
            writer.write(data)
        writer.close()

    async def socks(reader, writer):
        await reader.readexactly((await reader.readexactly(2))[1])
        writer.write(b"\x05\x00")
        size = (await reader.readexactly(5))[4]
        asked.append((await reader.readexactly(size + 2))[:size])
        inward, outward = await asyncio.open_connection("127.0.0.1", mock.port)
        writer.write(b"\x05\x00\x00\x01" + bytes(6))
        await asyncio.gather(copy(reader, outward), copy(inward, writer))

    monkeypatch.setenv("no_proxy", "")
    async with await asyncio.start_server(socks, "127.0.0.1", 0) as proxy:
        address = f"127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
        monkeypatch.setenv("ws_proxy", f"socks5h://{address}")
        assert await sign_in("ws://game.invalid/ws") == "me"
        assert asked == [b"game.invalid"]
        monkeypatch.setenv("ws_proxy", f"socks://me:hunter2@{address}")
        with pytest.raises(Disconnected, match="proxy is not valid: scheme socks") as refusal:
            await sign_in("ws://game.invalid/ws")
        assert "hunter2" not in str(refusal.value)
