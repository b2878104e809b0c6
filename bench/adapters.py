"""What the load generator does differently for each server: signing in, and message framing."""

import asyncio
import http.client
import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import closing
from typing import Any, NamedTuple

from msgspec import msgpack
from websockets import Subprotocol

from fracas.clients.swarm.messages import Message, decode
from fracas.engine import FracasError
from fracas.net.wire.codes import MSGPACK

_pack = msgpack.Encoder().encode


class Endpoint(NamedTuple):
    """Where a client connects, and what it sends first."""

    url: str
    subprotocols: list[Subprotocol] | None = None
    first_message: bytes | None = None


class Adapter(ABC):
    def __init__(self, port: int) -> None:
        self._port = port

    @abstractmethod
    async def endpoint(self, match_no: int | None, spectate: bool) -> Endpoint:
        """For a player or spectator of that match or, with None, for an idle guest."""

    @abstractmethod
    def encode(self, kind: str, fields: dict[str, Any]) -> bytes: ...

    @abstractmethod
    def decode(self, data: bytes) -> Sequence[Message]: ...

    @abstractmethod
    def on_welcome(self, watching: str | None) -> bytes | None: ...

    def heartbeat(self) -> bytes | None:
        """What a client sends every 15 s, unless it is the server that pings."""
        return None


class FracasAdapter(Adapter):
    async def endpoint(self, match_no: int | None, spectate: bool) -> Endpoint:
        hello = self.encode("hello", {"name": "Bench", "spectate": spectate})
        return Endpoint(f"ws://127.0.0.1:{self._port}/ws", [Subprotocol(MSGPACK)], hello)

    def encode(self, kind: str, fields: dict[str, Any]) -> bytes:
        return _pack({"type": kind, **fields})

    def decode(self, data: bytes) -> Sequence[Message]:
        return (decode(data),)

    def on_welcome(self, watching: str | None) -> bytes | None:
        return self.encode("watch", {"fight": watching}) if watching else None

    def heartbeat(self) -> bytes:
        return self.encode("ping", {})


class ColyseusAdapter(Adapter):
    """A message is a code, its type as a short MessagePack string, and a MessagePack body."""

    JOIN_ROOM, ROOM_DATA = 10, 13

    def __init__(self, port: int, variant: str) -> None:
        super().__init__(port)
        self._variant = variant
        self._rooms: dict[int | None, str] = {}
        self._unbundle = msgpack.Decoder(list[tuple[str, Message]]).decode

    async def endpoint(self, match_no: int | None, spectate: bool) -> Endpoint:
        """A match's first client creates its room, and must have joined before the others ask."""
        if room := self._rooms.get(match_no):
            request = f"joinById/{room}"
        else:
            request = f"create/{'hall' if match_no is None else self._variant}"
        seat = await asyncio.to_thread(self._reserve, request, spectate)
        self._rooms[match_no] = seat["roomId"]
        path = "{processId}/{roomId}?sessionId={sessionId}".format(**seat)
        return Endpoint(f"ws://127.0.0.1:{self._port}/{path}")

    def encode(self, kind: str, fields: dict[str, Any]) -> bytes:
        return b"%c%b%b" % (self.ROOM_DATA, _pack(kind), _pack(fields))

    def decode(self, data: bytes) -> Sequence[Message]:
        if data[0] == self.JOIN_ROOM:
            return (Message("welcome"),)
        if data[0] != self.ROOM_DATA:
            return (Message("error", code=repr(data)),)
        body = 2 + (data[1] & 0x1F)
        kind = data[2:body].decode()
        parts = self._unbundle(data[body:]) if kind == "bundle" else [(kind, decode(data[body:]))]
        for kind, message in parts:
            message.type = kind
        return [message for _, message in parts]

    def on_welcome(self, watching: str | None) -> bytes:
        return bytes([self.JOIN_ROOM])

    def _reserve(self, request: str, spectate: bool) -> dict[str, str]:
        options = json.dumps({"name": "Bench", "spectate": spectate})
        with closing(http.client.HTTPConnection("127.0.0.1", self._port, timeout=60)) as connection:
            connection.request(
                "POST", f"/matchmake/{request}", options, {"Content-Type": "application/json"}
            )
            seat: dict[str, str] = json.load(connection.getresponse())
        if "sessionId" not in seat:
            raise FracasError(f"the peer gave no seat: {seat}")
        return seat
