"""One socket of the swarm.

The SDK spends a task and several futures on each connection, and decodes every message whole. Load
needs neither, so this drives `websockets`' sans-I/O client and reads only the fields it checks.
"""

import asyncio
from collections.abc import Callable
from typing import cast

from msgspec import DecodeError, Raw, Struct, msgpack
from websockets import ClientProtocol, Subprotocol
from websockets.frames import DATA_OPCODES, Frame
from websockets.protocol import OPEN
from websockets.uri import WebSocketURI

from fracas.clients.link import MAX_MESSAGE_BYTES
from fracas.net.wire.codes import MSGPACK
from fracas.net.wire.requests import Request


class Listed(Struct, gc=False):
    fight: str
    ended: bool = False


class Heard(Struct, gc=False):
    """Any message from the server, with its events and actions left encoded."""

    type: str
    re: int | str | None = None
    fight: str | None = None
    seq: int = 0
    prompt: int = 0
    events: tuple[Raw, ...] = ()
    legal: tuple[Raw, ...] = ()
    result: dict[str, Raw] | None = None
    code: str = ""
    message: str = ""
    token: str | None = None
    heartbeat_ms: int = 0
    fights: tuple[Listed, ...] = ()
    rows: tuple[Listed, ...] = ()


_encode = msgpack.Encoder().encode
_decode = msgpack.Decoder(Heard).decode


class Line(asyncio.Protocol):
    """Says `hello` once open. `lost` is told the cause, unless this end hung up."""

    def __init__(
        self,
        uri: WebSocketURI,
        hello: Request,
        hear: Callable[[Heard], None],
        lost: Callable[[str], None],
    ) -> None:
        self._websocket = ClientProtocol(
            uri, subprotocols=[Subprotocol(MSGPACK)], max_size=MAX_MESSAGE_BYTES
        )
        self._hello = hello
        self._hear = hear
        self._lost = lost
        self._transport: asyncio.Transport | None = None
        self._fragments = b""
        self._over = False

    def send(self, request: Request) -> None:
        if self._websocket.state is OPEN and not self._over:
            self._websocket.send_binary(_encode(request))
            self._flush()

    def cut(self) -> None:
        """Vanish with no goodbye, as a phone does."""
        self._over = True
        if self._transport:
            self._transport.abort()

    def close(self) -> None:
        if self._websocket.state is OPEN and not self._over:
            self._websocket.send_close(1000)
            self._flush()
        self._over = True

    def fail(self, cause: str) -> None:
        if not self._over:
            self.cut()
            self._lost(cause)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        if self._over:
            self._transport.abort()
        else:
            self._websocket.send_request(self._websocket.connect())
            self._flush()

    def connection_lost(self, exc: Exception | None) -> None:
        self.fail("connection lost")

    def data_received(self, data: bytes) -> None:
        websocket = self._websocket
        websocket.receive_data(data)
        for event in websocket.events_received():
            if not isinstance(event, Frame):
                self.send(self._hello)
            elif event.opcode in DATA_OPCODES:
                self._fragments += event.data
                if event.fin and not self._over:
                    self._deliver()
        self._flush()
        if websocket.close_rcvd:
            self.fail(f"closed with code {websocket.close_rcvd.code}")
        elif error := websocket.handshake_exc or websocket.parser_exc:
            self.fail(str(error))

    def _deliver(self) -> None:
        message, self._fragments = self._fragments, b""
        try:
            heard = _decode(message)
        except DecodeError:
            self.fail("unreadable message")
        else:
            self._hear(heard)

    def _flush(self) -> None:
        for data in self._websocket.data_to_send():
            if data and self._transport and not self._transport.is_closing():
                self._transport.write(data)
