"""All that the load generator does differently for each server: signing in, and envelopes."""

import asyncio
import http.client
import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import closing
from typing import Any, NamedTuple

from msgspec import msgpack
from websockets import Subprotocol

from fracas.clients.swarm.messages import Heard, decode
from fracas.engine import FracasError
from fracas.net.wire.codes import MSGPACK

_pack = msgpack.Encoder().encode


class Door(NamedTuple):
    """How one client gets in."""

    url: str
    subprotocols: list[Subprotocol] | None = None
    greeting: bytes | None = None


class Dialect(ABC):
    def __init__(self, port: int) -> None:
        self._port = port

    @abstractmethod
    async def door(self, table: int | None, spectate: bool) -> Door:
        """For a player or spectator at that table or, with None, for an idle guest."""

    @abstractmethod
    def encode(self, kind: str, fields: dict[str, Any]) -> bytes: ...

    @abstractmethod
    def decode(self, message: bytes) -> Sequence[Heard]: ...

    @abstractmethod
    def on_welcome(self, watching: str | None) -> bytes | None: ...

    def heartbeat(self) -> bytes | None:
        """What a client sends every 15 s, unless it is the server that pings."""
        return None


class FracasDialect(Dialect):
    async def door(self, table: int | None, spectate: bool) -> Door:
        hello = self.encode("hello", {"name": "Bench", "spectate": spectate})
        return Door(f"ws://127.0.0.1:{self._port}/ws", [Subprotocol(MSGPACK)], hello)

    def encode(self, kind: str, fields: dict[str, Any]) -> bytes:
        return _pack({"type": kind, **fields})

    def decode(self, message: bytes) -> Sequence[Heard]:
        return (decode(message),)

    def on_welcome(self, watching: str | None) -> bytes | None:
        return self.encode("watch", {"fight": watching}) if watching else None

    def heartbeat(self) -> bytes:
        return self.encode("ping", {})


class ColyseusDialect(Dialect):
    """A message is a code, its type as a short MessagePack string, and a MessagePack body."""

    JOIN_ROOM, ROOM_DATA = 10, 13

    def __init__(self, port: int, variant: str) -> None:
        super().__init__(port)
        self._variant = variant
        self._rooms: dict[int | None, str] = {}
        self._unbundle = msgpack.Decoder(list[tuple[str, Heard]]).decode

    async def door(self, table: int | None, spectate: bool) -> Door:
        """A table's first client creates its room, and must be in before the others ask."""
        if room := self._rooms.get(table):
            request = f"joinById/{room}"
        else:
            request = f"create/{'hall' if table is None else self._variant}"
        seat = await asyncio.to_thread(self._reserve, request, spectate)
        self._rooms[table] = seat["roomId"]
        path = "{processId}/{roomId}?sessionId={sessionId}".format(**seat)
        return Door(f"ws://127.0.0.1:{self._port}/{path}")

    def encode(self, kind: str, fields: dict[str, Any]) -> bytes:
        return b"%c%b%b" % (self.ROOM_DATA, _pack(kind), _pack(fields))

    def decode(self, message: bytes) -> Sequence[Heard]:
        if message[0] == self.JOIN_ROOM:
            return (Heard("welcome"),)
        if message[0] != self.ROOM_DATA:
            return (Heard("error", code=repr(message)),)
        body = 2 + (message[1] & 0x1F)
        kind = message[2:body].decode()
        if kind == "bundle":
            parts = self._unbundle(message[body:])
        else:
            parts = [(kind, decode(message[body:]))]
        for kind, heard in parts:
            heard.type = kind
        return [heard for _, heard in parts]

    def on_welcome(self, watching: str | None) -> bytes:
        return bytes([self.JOIN_ROOM])

    def _reserve(self, request: str, spectate: bool) -> dict[str, str]:
        options = json.dumps({"name": "Bench", "spectate": spectate})
        with closing(http.client.HTTPConnection("127.0.0.1", self._port, timeout=60)) as link:
            link.request(
                "POST", f"/matchmake/{request}", options, {"Content-Type": "application/json"}
            )
            seat: dict[str, str] = json.load(link.getresponse())
        if "sessionId" not in seat:
            raise FracasError(f"the peer gave no seat: {seat}")
        return seat
