"""A client that speaks the protocol bare, with none of the SDK's help."""

import asyncio
import itertools
import json
from typing import get_args

import msgpack
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from fracas.net.wire.replies import ServerMessage

MSGPACK, JSON = "fracas.v1.msgpack", "fracas.v1.json"
PATIENCE = 60
KINDS = {kind.__struct_config__.tag for kind in get_args(ServerMessage)}


class Wire:
    """`received` is all that has come, in order; `take` hands each message out once."""

    def __init__(self, socket):
        self.socket = socket
        self.received = []
        self.welcome = None
        self._unread = []
        self._ids = itertools.count(1)
        self._news = asyncio.Event()
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def open(cls, server, subprotocol=MSGPACK, **options):
        """Connect, and say nothing yet."""
        options = {"max_size": None, "ping_interval": None, "open_timeout": PATIENCE} | options
        subprotocols = [subprotocol] if subprotocol else None
        return cls(await connect(server.url, subprotocols=subprotocols, proxy=None, **options))

    async def hello(self, **fields):
        self.welcome = await self.ask("hello", **fields)
        assert self.welcome["type"] == "welcome", self.welcome
        return self

    @property
    def player(self):
        return self.welcome["player"]

    @property
    def token(self):
        return self.welcome["token"]

    async def send(self, message):
        in_json = self.socket.subprotocol == JSON
        await self.socket.send(json.dumps(message) if in_json else msgpack.packb(message))

    async def ask(self, kind, **fields):
        number = next(self._ids)
        await self.send({"type": kind, "id": number, **fields})
        return await self.take(re=number)

    async def refusal(self, kind, **fields):
        """The error code that a request gets."""
        reply = await self.ask(kind, **fields)
        assert reply["type"] == "error", reply
        return reply["code"]

    async def answer(self, prompt, choice=0):
        action = prompt["legal"][choice]
        return await self.ask("act", fight=prompt["fight"], prompt=prompt["prompt"], action=action)

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not (found := condition()):
                if self._reader.done():
                    raise ConnectionError(f"closed with {self.socket.close_code}")
                self._news.clear()
                await self._news.wait()
        return found

    async def take(self, kind=None, **fields):
        """The first unread message of a type, with these fields."""
        return await self.until(lambda: self.poll(kind, **fields))

    def poll(self, kind=None, **fields):
        if kind and kind not in KINDS:
            raise LookupError(f"the server never sends {kind!r}")
        wanted = (fields | {"type": kind} if kind else fields).items()
        for index, message in enumerate(self._unread):
            if all(message.get(key) == value for key, value in wanted):
                return self._unread.pop(index)
        return None

    def events(self, fight):
        """A fight's events so far, checked for gaps and repeats."""
        events, expected = [], None
        for message in self.received:
            if message["type"] == "events" and message["fight"] == fight:
                assert expected in (None, message["seq"]), f"{message['seq']} after {expected}"
                expected = message["seq"] + len(message["events"])
                events += message["events"]
        return events

    def result(self, fight):
        for message in reversed(self.received):
            if message["type"] == "events" and message["fight"] == fight:
                last = message["events"][-1]
                return last if last["type"] == "fight_ended" else None
        return None

    async def ending(self, fight):
        return await self.until(lambda: self.result(fight))

    async def play_out(self, fight, choice=0):
        """Answer every prompt, and return `fight_ended`."""
        while True:
            news = await self.until(lambda: self.result(fight) or self.poll("prompt", fight=fight))
            if news["type"] == "fight_ended":
                return news
            await self.answer(news, choice)

    async def closed(self):
        """Wait for the server to close, and give the code."""
        await asyncio.wait_for(asyncio.shield(self._reader), PATIENCE)
        return self.socket.close_code

    def cut(self):
        self.socket.transport.abort()

    async def _read(self):
        try:
            async for data in self.socket:
                message = json.loads(data) if isinstance(data, str) else msgpack.unpackb(data)
                self.received.append(message)
                self._unread.append(message)
                self._news.set()
        except ConnectionClosed:
            pass
        finally:
            self._news.set()


async def pair_up(dial, server, mode="arena"):
    """Two new players in a fight: its id, and the players by side."""
    players = [await dial(server), await dial(server)]
    for player in players:
        assert (await player.ask("queue", mode=mode))["type"] == "queued"
    matches = [await player.take("matched") for player in players]
    by_side = sorted(zip(matches, players, strict=True), key=lambda pair: pair[0]["side"])
    return matches[0]["fight"], [player for _, player in by_side]


async def first_prompted(players, **fields):
    """Whoever is prompted first, its prompt, and the other."""
    async with asyncio.timeout(PATIENCE):
        while True:
            for player, other in (players, players[::-1]):
                if prompt := player.poll("prompt", **fields):
                    return player, prompt, other
            await asyncio.sleep(0.01)


async def eventually(condition):
    async with asyncio.timeout(PATIENCE):
        while not (found := condition()):
            await asyncio.sleep(0.05)
    return found
