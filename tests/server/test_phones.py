"""Links that drop, freeze and go quiet."""

import asyncio
import gc
import time
from itertools import product

import msgpack
import pytest

from fracas.actors.node import Timing
from fracas.actors.rulebooks import Rulebook
from fracas.actors.runtime import Runtime
from fracas.cli.server import Settings, running
from fracas.cli.stores import open_store
from fracas.clients import LinkState, connect
from fracas.engine.content import load_content
from fracas.engine.registry import installed_modes
from fracas.net.local_bus import LocalBus
from tests.rig.proxy import Proxy
from tests.rig.wire import Wire, eventually, first_prompted, pair_up

MODES = list(installed_modes())


async def test_a_player_cut_off_for_7_or_45_seconds_carries_on(serve, dial):
    server = serve(turn_seconds=170)

    async def through_a_tunnel(mode, seconds):
        async with Proxy(server.port) as proxy, connect(proxy.url) as client:
            fight = await client.play(mode, versus="bots")
            prompt = await anext(fight.prompts())
            deadline = time.monotonic() + prompt.ms_left / 1000
            proxy.cut()
            acting = asyncio.create_task(prompt.act(prompt.legal[0]))
            await asyncio.sleep(seconds)
            assert client.link is not LinkState.ONLINE
            assert not acting.done()

            # The server's own word on the clock, before the phone is back to use it.
            peek = await dial(server, token=client.welcome.token)
            await peek.ask("watch", fight=fight.id)
            again = await peek.take("prompt")
            assert time.monotonic() + again["ms_left"] / 1000 == pytest.approx(deadline, abs=3)

            proxy.restore()
            assert await acting
            await fight.forfeit()
            await asyncio.wait_for(_caught_up(fight, await dial(server, spectate=True)), 60)

    await asyncio.gather(*(through_a_tunnel(*case) for case in product(MODES, (7, 45))))


async def _caught_up(fight, viewer):
    """The client's events, up to its own forfeit, are the journal's."""
    await viewer.ask("watch", fight=fight.id, after=0)
    seen = []
    async for moment in fight.events():
        seen.append(moment.event)
        if moment.event["type"] == "forfeited":
            break
    await viewer.until(lambda: len(viewer.events(fight.id)) >= len(seen))
    assert seen == viewer.events(fight.id)[: len(seen)]


@pytest.mark.parametrize("mode", MODES)
async def test_a_new_connection_replaces_a_frozen_one(server, dial, mode):
    old = await dial(server)
    await old.ask("queue", mode=mode, versus="bots")
    prompt = await old.take("prompt")
    old.socket.transport.pause_reading()

    new = await dial(server, token=old.token)
    await new.ask("watch", fight=prompt["fight"], after=prompt["seq"])
    again = await new.take("prompt")
    assert again["ms_left"] <= prompt["ms_left"]
    await old.send({"type": "forfeit", "fight": prompt["fight"]})
    old.socket.transport.resume_reading()
    assert await old.closed() == 4003

    assert (await new.answer(again))["type"] == "ack"
    assert not any(event["type"] == "forfeited" for event in new.events(prompt["fight"]))


async def test_a_ticket_passes_to_the_connection_that_replaces_its_own(server, dial):
    old = await dial(server)
    await old.ask("queue", mode="arena")
    new = await dial(server, token=old.token)
    assert new.welcome["ticket"]["mode"] == "arena"
    assert await old.closed() == 4003
    await (await dial(server)).ask("queue", mode="arena")
    assert (await new.take("matched"))["mode"] == "arena"


async def test_the_server_gives_up_on_a_silent_link_and_keeps_a_quiet_one(serve, dial):
    server = serve(heartbeat_seconds=0.8)
    dead, quiet = await dial(server), await dial(server)
    await dead.ask("queue", mode="arena")
    dead.socket.transport.pause_reading()
    await eventually(lambda: server.metric('fracas_drops_total{reason="silent"}'))
    assert server.metric("fracas_tickets") == 0
    dead.socket.transport.resume_reading()
    assert await dead.closed() == 4002
    # It has sent nothing but its library's answers to ping frames.
    assert (await quiet.ask("ping"))["type"] == "pong"


async def test_a_reconnection_does_not_move_the_deadline(serve, dial):
    server = serve(turn_seconds=3)
    fight, players = await pair_up(dial, server)
    player, prompt, other = await first_prompted(players)
    while not other.poll("prompt"):
        player = await dial(server, token=player.token)
        await player.ask("watch", fight=fight, after=0)
        await asyncio.sleep(0.2)
    started, timed_out = [m["at_ms"] for m in other.heard if m["type"] == "events"][:2]
    assert timed_out - started >= 2990
    assert (await player.answer(prompt))["code"] == "stale"


async def test_a_fight_that_everyone_has_left_still_ends(serve, dial):
    server = serve(turn_seconds=0.05)
    for mode in MODES:
        player = await dial(server)
        await player.ask("queue", mode=mode, versus="bots")
        await player.take("matched")
        player.cut()
    await eventually(lambda: len(server.logged("fight ended")) == len(MODES))
    assert {line["reason"] for line in server.logged("fight ended")} <= {"won", "draw"}
    await eventually(lambda: server.metric("fracas_actors") == 2)


class _Address:
    def __init__(self, port):
        self.url = f"ws://127.0.0.1:{port}/ws"


@pytest.fixture
def no_collector():
    """A server freezes what has lived a moment, so reference counts alone must free it."""
    gc.collect()
    gc.disable()
    yield
    gc.enable()


async def test_dropping_at_any_step_leaves_no_ghost(no_collector):
    books = [Rulebook.of(mode, load_content(mode)) for mode in installed_modes().values()]
    settings, runtime = Settings(books, Timing(turn=0.02, pace=0, room_grace=0.1)), Runtime()
    steps = [
        [],
        [{"type": "hello"}],
        [{"type": "hello", "spectate": True}, {"type": "fights"}],
        *([{"type": "hello"}, {"type": "create", "mode": mode}] for mode in MODES),
        *([{"type": "hello"}, {"type": "queue", "mode": mode}] for mode in MODES),
        [{"type": "hello"}, {"type": "queue", "mode": "arena", "versus": "bots"}],
    ]
    async with (
        open_store(":memory:") as store,
        running(settings, runtime, store, LocalBus()) as gate,
    ):
        port = await gate.listen("127.0.0.1", 0)
        for half_a_handshake in (b"", b"GET /ws HTTP/1.1\r\nHost: x\r\n"):
            _, writer = await asyncio.open_connection("127.0.0.1", port)
            writer.write(half_a_handshake)
            writer.transport.abort()
        for requests, patient in product(steps, (False, True)):
            client = await Wire.open(_Address(port))
            for request in requests:
                if patient:
                    await client.ask(request["type"], **request)
                else:
                    await client.socket.send(msgpack.packb(request))
            client.cut()

        def ghosts():
            kinds = {
                "Connection",
                "Session",
                "Subscription",
                "Ticket",
                "Room",
                "Arena",
                "Hero",
                "Feed",
            }
            modules = ("fracas.net.", "fracas.actors.")
            types = {type(thing) for thing in gc.get_objects()}
            return [t for t in types if t.__name__ in kinds and t.__module__.startswith(modules)]

        await eventually(lambda: not gate.connections and len(runtime.actors) == 2)
        await eventually(lambda: not ghosts())
        assert gate.switchboard.players == gate.switchboard.fights == {}
