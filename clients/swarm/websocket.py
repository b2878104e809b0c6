"""One WebSocket of a load generator.

The SDK spends a task and several futures on each connection. Load needs neither, so this drives
`websockets`' sans-I/O client straight from the event loop's callbacks.
"""

import asyncio
from collections.abc import Callable, Sequence
from typing import cast

from websockets import ClientProtocol, Subprotocol
from websockets.frames import BINARY, DATA_OPCODES, Frame
from websockets.protocol import OPEN
from websockets.uri import WebSocketURI

from fracas.clients.sdk.link import MAX_MESSAGE_BYTES


class Line(asyncio.Protocol):
    """Sends any `greeting` once open. `lost` is told the cause, unless this end hung up."""

    def __init__(
        self,
        uri: WebSocketURI,
        subprotocols: Sequence[Subprotocol] | None,
        greeting: bytes | None,
        receive: Callable[[bytes], None],
        lost: Callable[[str], None],
    ) -> None:
        self._websocket = ClientProtocol(uri, subprotocols=subprotocols, max_size=MAX_MESSAGE_BYTES)
        self._greeting = greeting
        self._receive = receive
        self._lost = lost
        self._transport: asyncio.Transport | None = None
        self._fragments = b""
        self._over = False

    def send(self, message: bytes) -> None:
        if self._websocket.state is OPEN and not self._over:
            self._websocket.send_binary(message)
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
            if self._over:
                return
            if isinstance(event, Frame) and event.opcode is BINARY and event.fin:
                self._receive(bytes(event.data))
            elif isinstance(event, Frame):
                self._assemble(event)
            elif self._greeting:
                self.send(self._greeting)
        self._flush()
        if websocket.state is not OPEN:
            if websocket.close_rcvd:
                self.fail(f"closed with code {websocket.close_rcvd.code}")
            elif error := websocket.handshake_exc or websocket.parser_exc:
                self.fail(str(error))

    def _assemble(self, frame: Frame) -> None:
        if frame.opcode in DATA_OPCODES:
            self._fragments += frame.data
            if frame.fin:
                message, self._fragments = self._fragments, b""
                self._receive(message)

    def _flush(self) -> None:
        for data in self._websocket.data_to_send():
            if data and self._transport and not self._transport.is_closing():
                self._transport.write(data)
