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


class WebSocket(asyncio.Protocol):
    """Sends `first_message` once open. Calls `lost` with the cause, unless this end closed it."""

    def __init__(
        self,
        uri: WebSocketURI,
        subprotocols: Sequence[Subprotocol] | None,
        first_message: bytes | None,
        receive: Callable[[bytes], None],
        lost: Callable[[str], None],
    ) -> None:
        self._protocol = ClientProtocol(uri, subprotocols=subprotocols, max_size=MAX_MESSAGE_BYTES)
        self._first_message = first_message
        self._receive = receive
        self._lost = lost
        self._transport: asyncio.Transport | None = None
        self._fragments = b""
        self._closed = False

    def send(self, message: bytes) -> None:
        if self._protocol.state is OPEN and not self._closed:
            self._protocol.send_binary(message)
            self._flush()

    def abort(self) -> None:
        """Drop the connection without a close frame, as a phone that loses its signal does."""
        self._closed = True
        if self._transport:
            self._transport.abort()

    def close(self) -> None:
        if self._protocol.state is OPEN and not self._closed:
            self._protocol.send_close(1000)
            self._flush()
        self._closed = True

    def fail(self, cause: str) -> None:
        if not self._closed:
            self.abort()
            self._lost(cause)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        if self._closed:
            self._transport.abort()
        else:
            self._protocol.send_request(self._protocol.connect())
            self._flush()

    def connection_lost(self, exc: Exception | None) -> None:
        self.fail("connection lost")

    def data_received(self, data: bytes) -> None:
        protocol = self._protocol
        protocol.receive_data(data)
        for event in protocol.events_received():
            if self._closed:
                return
            if isinstance(event, Frame) and event.opcode is BINARY and event.fin:
                self._receive(bytes(event.data))
            elif isinstance(event, Frame):
                self._assemble(event)
            elif self._first_message:
                self.send(self._first_message)
        self._flush()
        if protocol.state is not OPEN:
            if protocol.close_rcvd:
                self.fail(f"closed with code {protocol.close_rcvd.code}")
            elif error := protocol.handshake_exc or protocol.parser_exc:
                self.fail(str(error))

    def _assemble(self, frame: Frame) -> None:
        if frame.opcode in DATA_OPCODES:
            self._fragments += frame.data
            if frame.fin:
                message, self._fragments = self._fragments, b""
                self._receive(message)

    def _flush(self) -> None:
        for data in self._protocol.data_to_send():
            if data and self._transport and not self._transport.is_closing():
                self._transport.write(data)
