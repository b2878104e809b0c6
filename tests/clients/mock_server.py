"""A WebSocket server whose every word a test dictates, for what a sound server never says."""

import asyncio
from contextlib import asynccontextmanager

import msgpack
from websockets import ConnectionClosed
from websockets.asyncio.server import serve

from fracas.net.wire.codes import MSGPACK

OPENING = {
    "type": "fight_started",
    "mode": "not-installed",
    "sides": [
        {"side": 0, "player": "them", "name": "Them", "bot": False},
        {"side": 1, "player": "me", "name": "Me", "bot": False},
    ],
    "state": {
        "fighters": [{"id": "a", "kind": "k", "side": 0}, {"id": "b", "kind": "k", "side": 1}]
    },
}
ENDING = {"type": "fight_ended", "reason": "won", "winner": 0, "places": [1, 2]}


class MockServer:
    """It welcomes and answers pings by itself. `received` gets every other request."""

    def __init__(self):
        self.welcome = {"player": "me", "name": "Me", "token": "t", "fights": []}
        self.welcome["heartbeat_ms"] = 10_000
        self.hellos = []
        self.received = asyncio.Queue()

    async def talk(self, socket):
        self.socket = socket
        try:
            async for frame in socket:
                request = msgpack.unpackb(frame)
                if request["type"] == "hello":
                    self.hellos.append(request)
                    await socket.send(msgpack.packb({"type": "welcome", **self.welcome}))
                elif request["type"] == "ping":
                    await socket.send(msgpack.packb({"type": "pong", "re": request.get("id")}))
                else:
                    self.received.put_nowait(request)
        except ConnectionClosed:
            pass

    async def say(self, kind, **fields):
        await self.socket.send(msgpack.packb({"type": kind, **fields}))

    async def answer(self, expected, kind, **fields):
        request = await self.received.get()
        assert request["type"] == expected
        await self.say(kind, re=request["id"], **fields)
        return request

    async def events(self, seq, *events):
        await self.say("events", fight="f", seq=seq, at_ms=0, events=events)

    async def prompt(self, number, legal, seq=1):
        fields = {"fighter": "b", "sheet": {}, "ms_left": 60_000, "legal": legal}
        await self.say("prompt", fight="f", prompt=number, seq=seq, **fields)

    async def match(self):
        await self.say("matched", fight="f", mode="not-installed", side=1)
        await self.events(1, OPENING)


@asynccontextmanager
async def mock_server():
    mock = MockServer()
    async with serve(mock.talk, "127.0.0.1", 0, subprotocols=[MSGPACK]) as listener:
        mock.url = f"ws://127.0.0.1:{listener.sockets[0].getsockname()[1]}/ws"
        yield mock
