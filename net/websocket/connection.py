"""One socket, driving `websockets`' sans-I/O protocol.

That library parses and checks all input but a read of one short message. Timeouts, pings, fragments
and the limit on what waits for a slow reader are ours. A turn's frames leave in one write.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import cast
from urllib.parse import parse_qsl

from websockets.frames import BINARY, TEXT, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import SEND_EOF

from fracas.net.codec import CODECS
from fracas.net.http.routes import Routes
from fracas.net.limits import Addresses
from fracas.net.services import Services
from fracas.net.session import Session
from fracas.net.websocket.acceptor import Acceptor
from fracas.net.websocket.framing import PING, Parser, Parsers, short_message
from fracas.net.wire import codes
from fracas.net.wire.codes import Close

CLOSE_SECONDS = 10
SILENT_HEARTBEATS = 2.5
MAX_FRAGMENTS = 1024
# Input is parsed this much at a time, so that a flood is cut off before all of it is parsed.
PARSE_BYTES = 4096
# This many sockets over a limit get a handshake and a close code. Any more are reset.
MAX_EXCESS_SOCKETS = 64


@dataclass(frozen=True, slots=True)
class Shared:
    """What all the connections of one gateway use."""

    services: Services
    routes: Routes
    acceptor: Acceptor
    addresses: Addresses
    parsers: Parsers
    connections: set["Connection"] = field(default_factory=set)
    all_closed: asyncio.Event = field(default_factory=asyncio.Event)


class Connection(asyncio.Protocol):
    """It is its session's `Transport`, where the methods that send and close are described."""

    __slots__ = (
        "_closing_since",
        "_fragments",
        "_opened_at",
        "_outbox",
        "_paced",
        "_paced_bytes",
        "_parser",
        "_paused",
        "_pinged",
        "_received_at",
        "_runtime",
        "_session",
        "_shared",
        "_socket",
        "address",
    )

    def __init__(self, shared: Shared) -> None:
        self.address: str | None = None
        self._shared = shared
        self._runtime = shared.services.node.runtime
        self._parser: Parser | None = shared.parsers.for_handshake()
        self._session: Session | None = None
        self._outbox: list[bytes] = []
        self._fragments: list[Frame] | None = None
        self._paused = self._pinged = False
        self._paced: list[Callable[[], bytes]] | None = None
        self._paced_bytes = 0
        self._opened_at = self._received_at = self._runtime.now()
        self._closing_since: float | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._socket = cast(asyncio.Transport, transport)
        self._shared.connections.add(self)
        self._count_address()
        if self._excess() > MAX_EXCESS_SOCKETS:
            self._runtime.metrics.drops.labels("full").inc()
            self.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._begin_closing()
        self._shared.connections.discard(self)
        if not self._shared.connections:
            self._shared.all_closed.set()
        self._shared.addresses.leave(self.address)
        if self._parser:
            self._parser.release()

    def data_received(self, data: bytes) -> None:
        self._received_at = self._runtime.now()
        self._pinged = False
        session = self._session
        if session and session.identity:
            # A connection has a parser of its own only in the middle of a message.
            if self._parser is None and (message := short_message(data)):
                session.receive(message[0], message[1])
            else:
                self._read(data)
        elif self._closing_since is None:
            self._socket.pause_reading()
            self._shared.acceptor.queue(partial(self._read_queued, data))

    def pause_writing(self) -> None:
        self._paused = True

    def resume_writing(self) -> None:
        self._paused = False
        self._paced_bytes = 0
        self._runtime.when_settled(self._send_paced)

    def send(self, frame: bytes) -> None:
        if self._outbox:
            self._outbox.append(frame)
        elif self._closing_since is None:
            self._outbox.append(frame)
            self._runtime.when_settled(self._flush)

    def send_at_once(self, frame: bytes) -> None:
        if self._outbox or self._paused or self._socket.is_closing():
            self.send(frame)
        elif self._closing_since is None:
            self._socket.write(frame)

    def send_paced(self, frames: Callable[[], bytes]) -> None:
        if self._closing_since is None:
            self._paced = [*(self._paced or ()), frames]
            self._runtime.when_settled(self._send_paced)
            if len(self._paced) > 2 * self._shared.services.limits.max_subscriptions:
                self.close(Close.TOO_SLOW, "too many replays are waiting to be read")

    def close(self, code: Close, reason: str) -> None:
        if self._closing_since is not None:
            return
        if self._session is None:
            self.abort()
            return
        self._runtime.metrics.drops.labels(code.name.lower()).inc()
        parser = self._parser = self._parser or self._shared.parsers.borrow()
        parser.fail(code, reason)
        self._send_all(parser.data_to_send(), parser)

    def abort(self) -> None:
        self._begin_closing()
        self._socket.abort()

    def check(self, now: float) -> None:
        """Enforce the timeouts. One sweep over all connections costs less than a timer each."""
        limits = self._shared.services.limits
        silence = now - self._received_at
        if self._closing_since is not None:
            if now - self._closing_since > CLOSE_SECONDS:
                self.abort()
        elif self._session is None or self._session.identity is None:
            if now - self._opened_at > limits.hello_seconds:
                refused = self._session is not None and self._session.sign_in_refused
                self.close(
                    Close.UNAUTHORIZED if refused else Close.SILENT, "no valid hello in time"
                )
        elif silence > limits.heartbeat_seconds * SILENT_HEARTBEATS:
            self.close(Close.SILENT, "nothing heard for too long")
        elif silence > limits.heartbeat_seconds and not self._pinged:
            self._pinged = True
            self.send(PING)

    def _read_queued(self, data: bytes) -> None:
        if not self._socket.is_closing():
            self._socket.resume_reading()
            self._read(data)

    def _read(self, data: bytes) -> None:
        parser = self._parser = self._parser or self._shared.parsers.borrow()
        for start in range(0, len(data), PARSE_BYTES):
            if self._closing_since is not None:
                return
            parser.at_rest = False
            parser.receive_data(data[start : start + PARSE_BYTES])
            for event in parser.events_received():
                if isinstance(event, Frame):
                    self._on_frame(event)
                elif isinstance(event, Request):
                    self._on_request(parser, event)
            if outgoing := parser.data_to_send():
                self._send_all(outgoing, parser)
        if parser.at_rest and self._closing_since is None:
            self._parser = None
            self._shared.parsers.give_back(parser)

    def _peer(self) -> str:
        """The other end's address, or nothing if the socket is already reset."""
        peer = self._socket.get_extra_info("peername")
        return peer[0] if peer else ""

    def _count_address(self, forwarded_for: str = "") -> None:
        addresses, peer = self._shared.addresses, self._peer()
        addresses.leave(self.address)
        self.address = addresses.of(peer, forwarded_for) if peer else None
        addresses.enter(self.address)

    def _excess(self) -> int:
        shared, limits = self._shared, self._shared.services.limits
        return max(
            len(shared.connections) - limits.max_connections,
            shared.addresses.count(self.address) - limits.max_connections_per_address,
        )

    def _on_request(self, parser: Parser, request: Request) -> None:
        if parser.data_to_send():  # The client sent control frames before our answer.
            self.abort()
            return
        path, _, query = request.path.partition("?")
        if path == "/ws":
            response = parser.accept(request)
        else:
            response = self._shared.routes(path, request, self._peer())
        parser.send_response(response)
        self._send_all(parser.data_to_send(), parser)
        if response.status_code != 101:
            return
        if forwarded_for := request.headers.get_all("X-Forwarded-For"):
            self._count_address(",".join(forwarded_for))
        by_query = codes.JSON if ("format", "json") in parse_qsl(query) else codes.MSGPACK
        self._session = Session(self._shared.services, self, CODECS[parser.subprotocol or by_query])
        if self._excess() > 0:
            self.close(Close.FULL, "too many connections")

    def _on_frame(self, frame: Frame) -> None:
        session, opcode = self._session, frame.opcode
        if session is None:
            return
        if frame.fin and (opcode is BINARY or opcode is TEXT):
            session.receive(opcode, bytes(frame.data))
        elif opcode in (Opcode.PING, Opcode.PONG):
            session.count_request()
        elif opcode is not Opcode.CLOSE:
            fragments = self._fragments = self._fragments or []
            fragments.append(frame)
            if frame.fin:
                self._fragments = None
                session.receive(fragments[0].opcode, b"".join(part.data for part in fragments))
            elif len(fragments) > MAX_FRAGMENTS:
                self.close(Close.TOO_BIG, f"a message may have {MAX_FRAGMENTS} fragments")

    def _send_all(self, outgoing: list[bytes], parser: Parser) -> None:
        for data in outgoing:
            if data != SEND_EOF:
                self.send(data)
            elif self._closing_since is None:
                if parser.failed:
                    self._runtime.metrics.drops.labels("bad_frame").inc()
                self._write()
                self._begin_closing()
                if not self._socket.is_closing():
                    # A full close with unread input would send a reset, and lose our last frames.
                    with suppress(OSError):  # The peer has just reset it.
                        self._socket.write_eof()

    def _flush(self) -> None:
        if self._paused:
            backlog = self._socket.get_write_buffer_size() - self._paced_bytes
            if backlog > self._shared.services.limits.max_backlog_bytes:
                self.close(Close.TOO_SLOW, "too much is waiting to be read")
        self._write()

    def _write(self) -> None:
        outbox = self._outbox
        if outbox and not self._socket.is_closing():
            self._socket.write(b"".join(outbox))
        outbox.clear()

    def _send_paced(self) -> None:
        while self._paced and not self._paused:
            frames = self._paced.pop(0)()
            self._outbox.append(frames)
            self._write()
            # Paced frames do not count against the limit on the backlog.
            self._paced_bytes = len(frames) if self._paused else 0

    def _begin_closing(self) -> None:
        if self._closing_since is None:
            self._closing_since = self._runtime.now()
            self._outbox.clear()
            self._paced = None
            session, self._session = self._session, None
            if session:
                session.end()
