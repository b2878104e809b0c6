"""A server freezes what has lived a moment, so reference counts alone must free what is over."""

import asyncio
import gc
from contextlib import asynccontextmanager, suppress
from itertools import product
from types import SimpleNamespace

import msgpack
import pytest
from structlog.testing import capture_logs

from fracas.actors.feed.players import PlayerFeed
from fracas.actors.feed.spectators import SpectatorFeed
from fracas.actors.fight.arena import Arena
from fracas.actors.fight.hero import Hero
from fracas.actors.matchmaking import matches
from fracas.actors.matchmaking.rooms import Room
from fracas.actors.matchmaking.tickets import Ticket
from fracas.actors.node import Node
from fracas.actors.runtime import Runtime
from fracas.engine.registry import installed_modes
from fracas.net.session import Session
from fracas.net.subscription import Subscription
from fracas.net.websocket.connection import Connection
from fracas.server.settings import Settings
from fracas.server.wiring import running
from fracas.store.databases import open_store
from tests.rig.wire import Wire, eventually
from tests.simulation.world import rulebook

MODES = list(installed_modes())
SHORT_LIVED = {
    Connection,
    Session,
    Subscription,
    Ticket,
    Room,
    Arena,
    Hero,
    PlayerFeed,
    SpectatorFeed,
}


@pytest.fixture(autouse=True)
def no_collector(monkeypatch):
    # It keeps a matched ticket for a while, to answer a repeated request.
    monkeypatch.setattr(matches, "MATCH_MEMORY_SECONDS", 0.1)
    gc.collect()
    gc.disable()
    yield
    gc.enable()


def short_lived_objects():
    return {thing for thing in gc.get_objects() if type(thing) in SHORT_LIVED}


@asynccontextmanager
async def server_checked_for_leaks(**options):
    from_other_tests = short_lived_objects()
    books, runtime = [rulebook(mode) for mode in MODES], Runtime()
    async with (
        open_store(":memory:") as store,
        running(Settings(**options), books, runtime, store) as gate,
    ):
        port = await gate.listen("127.0.0.1", 0)
        yield SimpleNamespace(port=port, url=f"ws://127.0.0.1:{port}/ws")
        await eventually(lambda: not gate.connections and len(runtime.actors) == 1)
        with suppress(TimeoutError):
            await eventually(lambda: short_lived_objects() == from_other_tests)
        assert short_lived_objects() == from_other_tests
        assert gate.services.local_registry.players == gate.services.local_registry.fights == {}


async def test_dropping_at_any_step_leaks_nothing():
    steps = [
        [],
        [{"type": "hello"}],
        [{"type": "hello", "spectate": True}, {"type": "fights"}],
        *([{"type": "hello"}, {"type": "create", "mode": mode}] for mode in MODES),
        *([{"type": "hello"}, {"type": "queue", "mode": mode}] for mode in MODES),
        *([{"type": "hello"}, {"type": "queue", "mode": m, "versus": "bots"}] for m in MODES),
    ]
    timing = {"turn_seconds": 0.02, "pace_ms": 0, "room_grace_seconds": 0.1}
    async with server_checked_for_leaks(**timing) as server:
        for half_a_handshake in (b"", b"GET /ws HTTP/1.1\r\nHost: x\r\n"):
            _, writer = await asyncio.open_connection("127.0.0.1", server.port)
            writer.write(half_a_handshake)
            writer.transport.abort()
        for requests, patient in product(steps, (False, True)):
            client = await Wire.open(server)
            for request in requests:
                if patient:
                    await client.ask(request["type"], **request)
                else:
                    await client.socket.send(msgpack.packb(request))
            client.cut()


async def test_a_connection_that_times_out_leaks_nothing():
    async with server_checked_for_leaks(hello_seconds=0.1) as server:
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        assert await reader.read() == b""
        writer.close()


async def fight_that_is_over(server):
    player = await (await Wire.open(server)).hello()
    await player.ask("queue", mode="arena", versus="bots")
    fight = (await player.take("matched"))["fight"]
    await player.ask("forfeit", fight=fight)
    await player.ending(fight)
    player.cut()
    return fight


async def test_a_viewer_that_drops_before_its_snapshot_leaks_nothing(monkeypatch):
    reading = asyncio.Event()

    async def slow_disk(node, query):
        reading.set()
        await asyncio.Event().wait()

    async with server_checked_for_leaks() as server:
        fight = await fight_that_is_over(server)
        viewer = await (await Wire.open(server)).hello(spectate=True)
        monkeypatch.setattr(Node, "read_with_retry", slow_disk)
        await viewer.send({"type": "watch", "fight": fight})
        await reading.wait()
        viewer.cut()


async def test_a_feed_that_fails_leaks_nothing(monkeypatch):
    async def broken_disk(node, query):
        raise OSError("unreadable")

    async with server_checked_for_leaks() as server:
        fight = await fight_that_is_over(server)
        viewer = await (await Wire.open(server)).hello(spectate=True)
        monkeypatch.setattr(Node, "read_with_retry", broken_disk)
        with capture_logs() as logs:
            assert await viewer.refusal("watch", fight=fight) == "unavailable"
        assert "feed failed" in [line["event"] for line in logs]
        logs.clear()  # The error's traceback holds the feed.
        viewer.cut()
