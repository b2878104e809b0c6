"""Every SDK plays one fight through the same faults.

Each has a player: a program that takes `URL [TOKEN]`, plays an arena fight against bots, or carries
on that token's fight, and prints each event after its number.
"""

import asyncio
import json
import subprocess
import sys
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass

import msgpack
import pytest
from websockets import ConnectionClosed, WebSocketException
from websockets.asyncio.client import connect
from websockets.asyncio.server import serve as listen

from tests.rig.admin import call, with_api
from tests.rig.manual import ROOT
from tests.rig.needs import program
from tests.rig.wire import JSON, MSGPACK, eventually


@dataclass
class Fault:
    """It strikes at the next new message of type `at`, which is lost unless `delivered`.

    With a heartbeat of ten minutes, nothing but an unanswered action can reveal a silent link.
    """

    name: str
    at: str
    strike: Callable
    delivered: bool = False
    heartbeat_ms: int = 600_000


async def drop(relay, link):
    link.abort()


async def silence(relay, link):
    link.silent = True


async def kill_9(relay, link):
    relay.server.kill()
    await asyncio.to_thread(relay.server.start)


async def second_device(relay, link):
    await relay.start_player(relay.token)


FAULTS = [
    Fault("a lost match", "matched", drop),
    Fault("a dropped link", "act", drop),
    Fault("a lost ack", "ack", silence),
    Fault("a restart", "act", kill_9, delivered=True),
    Fault("a silent link", "prompt", silence, heartbeat_ms=500),
    Fault("a second device", "prompt", second_device),
]

PLAYERS = {
    "python": lambda fixture: [sys.executable, ROOT / "tests/clients/faults/player.py"],
    "typescript": lambda fixture: [program("node"), fixture("app") / "player.js"],
    "csharp": lambda fixture: [*fixture("csharp"), "player"],
    "dart": lambda fixture: [program("dart"), ROOT / "examples/dart/fight.dart"],
}


@dataclass
class Link:
    client: object
    server: object
    silent: bool = False

    def abort(self):
        self.client.transport.abort()
        self.server.transport.abort()


class Relay:
    """Carries the players' messages to the server and back, and strikes with each fault in turn."""

    def __init__(self, server, command, cleanup):
        self.server = server
        self.faults = list(FAULTS)
        self.players = asyncio.Queue()
        self.delivered = []
        self.token = self.url = None
        self._command = command
        self._cleanup = cleanup
        self._seen = set()

    async def start_player(self, *token):
        player = await asyncio.create_subprocess_exec(
            *self._command, self.url, *token, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
        self._cleanup.callback(lambda: player.returncode is None and player.kill())
        self.players.put_nowait(player)

    async def outcome(self):
        """The next player's exit code, numbered events and complaints."""
        player = await self.players.get()
        output, complaints = await player.communicate()
        lines = [line.split(b" ", 1) for line in output.splitlines()]
        events = [(int(number), json.loads(event)) for number, event in lines]
        return player.returncode, events, complaints.decode()

    async def carry(self, client):
        with suppress(OSError, WebSocketException):
            server = await connect(self.server.url, subprotocols=[client.subprotocol], proxy=None)
            link = Link(client, server)
            await asyncio.gather(self._pump(link, client, server), self._pump(link, server, client))
        client.transport.abort()

    async def _pump(self, link, source, target):
        load, dump = (json.loads, json.dumps)
        if source.subprotocol == MSGPACK:
            load, dump = msgpack.unpackb, msgpack.packb
        with suppress(ConnectionClosed):
            async for frame in source:
                if link.silent or target.transport.is_closing():
                    continue
                message = load(frame)
                if message["type"] == "welcome":
                    self.token = message["token"]
                    message["heartbeat_ms"] = (self.faults or FAULTS)[0].heartbeat_ms
                fault = self._fault_at(message)
                if not fault or fault.delivered:
                    self.delivered.append(message)
                    await target.send(dump(message))
                if fault:
                    await fault.strike(self, link)
        if source is link.client:
            link.abort()
        elif not link.silent:
            await (target.close(4003) if source.close_code == 4003 else drop(self, link))

    def _fault_at(self, message):
        identity = message["type"], message.get("prompt")
        new = identity not in self._seen
        self._seen.add(identity)
        if new and self.faults and self.faults[0].at == message["type"]:
            return self.faults.pop(0)
        return None


@pytest.mark.slow
@pytest.mark.parametrize("sdk", PLAYERS)
async def test_each_event_is_heard_once_and_each_action_applied_once(sdk, request, serve, dial):
    command = PLAYERS[sdk](request.getfixturevalue)
    server = serve(turn_seconds=600)
    async with AsyncExitStack() as cleanup, asyncio.timeout(120):
        relay = Relay(server, command, cleanup)
        listener = await cleanup.enter_async_context(
            listen(relay.carry, "127.0.0.1", 0, subprotocols=[MSGPACK, JSON], ping_interval=None)
        )
        relay.url = f"ws://127.0.0.1:{listener.sockets[0].getsockname()[1]}/ws"
        await relay.start_player()
        code, heard_first, complaints = await relay.outcome()
        assert not relay.faults, f"it stopped before {relay.faults[0].name}: {complaints}"
        assert code == 1
        assert "4003" in complaints
        code, heard_second, complaints = await relay.outcome()
        assert code == 0, complaints

    viewer = await dial(server, spectate=True)
    [row] = (await viewer.ask("fights", finished=True))["rows"]
    assert (await viewer.ask("fights"))["rows"] == []
    await viewer.ask("watch", fight=row["fight"], after=0)
    await viewer.ending(row["fight"])
    journalled = list(enumerate(viewer.events(row["fight"]), 1))
    assert heard_second == journalled
    assert heard_first == journalled[: len(heard_first)]

    def of(kind):
        return [message for message in relay.delivered if message["type"] == kind]

    assert len(heard_first) >= of("prompt")[3]["seq"]
    assert {act["prompt"] for act in of("act")} == {ack["prompt"] for ack in of("ack")}
    assert {error["code"] for error in of("error")} <= {"unavailable"}
    assert of("prompt_closed") == []


@pytest.mark.slow
@pytest.mark.parametrize("sdk", ["python", "typescript", "csharp"])
async def test_a_banned_player_is_told_why_and_until_when(sdk, request, dial):
    command = PLAYERS[sdk](request.getfixturevalue)
    async with with_api(modes="arena", pace_ms=500) as server, AsyncExitStack() as cleanup:
        guest, relay = await dial(server), Relay(server, command, cleanup)
        relay.url = server.url
        await call(server, "start_fight", key="k", mode="arena", players=[{"player": guest.player}])
        await relay.start_player(guest.token)
        await guest.closed()
        await eventually(
            lambda: server.runtime.metrics.registry.get_sample_value(
                "fracas_turn_latency_seconds_count"
            )
        )
        await call(server, "ban", player=guest.player, seconds=600, reason="Trading wins")
        code, _, complaints = await relay.outcome()
    assert code == 1
    assert " UTC: Trading wins" in complaints
