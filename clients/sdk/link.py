"""A signed-in connection to the server that reconnects when its socket is lost.

One task dials, reads until the socket dies or falls silent, and dials again. A request whose socket
died before the reply is sent again on the next one, which the protocol makes safe.
"""

import asyncio
import inspect
import itertools
import random
import secrets
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from enum import Enum
from ssl import SSLCertVerificationError
from typing import Any, TypeAlias, TypeVar, get_args

import msgpack
import msgspec
from websockets import (
    ConnectionClosed,
    InvalidProxy,
    InvalidStatus,
    InvalidURI,
    Subprotocol,
    WebSocketException,
)
from websockets.asyncio.client import ClientConnection, connect
from websockets.uri import parse_uri

from fracas.clients.sdk.changes import Changes
from fracas.clients.sdk.errors import Disconnected, ServerError, StreamError
from fracas.engine import FracasError
from fracas.net.wire.codes import FINAL, MSGPACK, Close
from fracas.net.wire.replies import Error, Reply, ServerMessage, Welcome
from fracas.net.wire.requests import Act, Hello, Ping, Request

MAX_MESSAGE_BYTES = 64 * 2**20
MAX_REQUESTS_IN_FLIGHT = 64
DIAL_SECONDS = 10
SILENT_HEARTBEATS = 2
# An action with no answer gives its socket up. The wait doubles, since the server may only be slow.
ACT_SECONDS = 3.0
FIRST_BACKOFF_SECONDS = 0.2
LONGEST_BACKOFF_SECONDS = 5.0

_RETRYABLE = frozenset({"unavailable", "rate_limited"})
_MESSAGES = {kind.__struct_config__.tag: kind for kind in get_args(ServerMessage)}
_LOOPBACK = frozenset({"127.0.0.1", "::1", "localhost"})
_CLOSE_CAUSES: dict[int, str] = {
    Close.ABUSE: "the server shut this client out for breaking its limits",
    Close.TOO_BIG: "a message was too big for the server",
    Close.REPLACED: "this player has signed in somewhere else",
    Close.UNAUTHORIZED: "the server does not accept this sign-in",
    Close.RESTARTING: "the server is restarting",
    Close.FULL: "the server is full",
}

ReplyT = TypeVar("ReplyT", bound=Reply)
TokenSource: TypeAlias = Callable[[], str | Awaitable[str]]


class _Misconfigured(Disconnected):
    """On a first connection, this is the caller's mistake, and waiting will not mend it."""


class LinkState(Enum):
    CONNECTING = "connecting"
    ONLINE = "online"
    RECONNECTING = "reconnecting"
    CLOSED = "closed"


def backoff() -> Iterator[float]:
    """Pauses that double, jittered so that a restarted server's clients do not return at once."""
    longest = FIRST_BACKOFF_SECONDS
    while True:
        yield random.uniform(longest / 2, longest)
        longest = min(longest * 2, LONGEST_BACKOFF_SECONDS)


def encode(request: Request, number: int | None = None) -> bytes:
    try:
        fields = msgspec.to_builtins(request)
        return msgpack.packb(fields if number is None else fields | {"id": number})
    except (TypeError, ValueError, OverflowError, RecursionError) as error:
        raise FracasError(f"only what JSON can hold can be sent: {error}") from None


def decode(frame: str | bytes) -> ServerMessage | None:
    """None for a type that this version does not know."""
    try:
        fields = msgpack.unpackb(frame, strict_map_key=False)  # type: ignore[arg-type]
        kind = _MESSAGES.get(fields["type"])
        return msgspec.convert(fields, kind) if kind else None
    except (ValueError, TypeError, KeyError, msgspec.ValidationError) as error:
        raise StreamError(f"the server sent an unreadable message: {error!r}") from None


class Link:
    """`on_message` gets every welcome and push in order, before the next message is read.

    `patience` does not run out while `in_fight` says that the player has a live fight.
    """

    def __init__(
        self,
        url: str,
        hello: Hello,
        fresh_token: TokenSource | None,
        patience: float,
        changes: Changes,
        on_message: Callable[[ServerMessage], None],
        in_fight: Callable[[], bool],
    ) -> None:
        self.state = LinkState.CONNECTING
        self._url = url
        self._hello = hello
        self._fresh_token = fresh_token
        self._patience = patience
        self._changes = changes
        self._on_message = on_message
        self._in_fight = in_fight
        self._socket: ClientConnection
        self._heartbeat_seconds: float
        self._numbers = itertools.count(1)
        self._in_flight = asyncio.Semaphore(MAX_REQUESTS_IN_FLIGHT)
        self._pending: dict[
            int | str, tuple[asyncio.Future[Reply | None], Callable[[Any], None] | None]
        ] = {}

    async def dial(self, seconds: float) -> None:
        """Connect and sign in, trying again for so long if the server is away or full."""
        clock = asyncio.get_running_loop().time
        deadline = clock() + min(seconds, self._patience)
        pauses = backoff()
        while True:
            try:
                return await self._dial_once()
            except (ServerError, Disconnected) as error:
                if self._is_final(error) or (clock() >= deadline and not self._in_fight()):
                    raise
            await asyncio.sleep(next(pauses))

    def _is_final(self, error: ServerError | Disconnected) -> bool:
        if isinstance(error, ServerError):
            return error.code not in _RETRYABLE | {"full"}
        if isinstance(error, _Misconfigured):
            return self.state is LinkState.CONNECTING
        return error.close_code in FINAL

    async def _dial_once(self) -> None:
        """Connect and sign in, once. Raises `Disconnected`, or `ServerError` if refused."""
        if self._fresh_token:
            token = await _token_from(self._fresh_token)
            self._hello = msgspec.structs.replace(self._hello, token=token)
        try:
            async with asyncio.timeout(DIAL_SECONDS):
                self._socket = await connect(
                    self._url,
                    subprotocols=[Subprotocol(MSGPACK)],
                    compression=None,
                    proxy=None if parse_uri(self._url).host in _LOOPBACK else True,
                    ping_interval=None,
                    close_timeout=1,
                    max_size=MAX_MESSAGE_BYTES,
                )
                welcome = await self._sign_in()
        except SSLCertVerificationError as error:  # It is a ValueError too.
            cause = f"its certificate is not trusted: {error.verify_message}"
            raise _Misconfigured(f"cannot reach {self._url}: {cause}") from None
        except InvalidProxy as error:  # Its own text quotes the proxy's password.
            raise _Misconfigured(f"the environment's proxy is not valid: {error.msg}") from None
        except (InvalidURI, ValueError):
            cause = "is not a URL like ws://127.0.0.1:8765/ws"
            raise _Misconfigured(f"{self._url!r} {cause}") from None
        except ConnectionClosed as closed:
            raise _close_error(closed) from None
        except (OSError, WebSocketException) as error:
            answered = isinstance(error, InvalidStatus) and error.response.status_code < 429
            kind = _Misconfigured if answered else Disconnected
            raise kind(f"cannot reach {self._url}: {_cause(error)}") from None
        self._hello = msgspec.structs.replace(self._hello, token=self._hello.token or welcome.token)
        self._heartbeat_seconds = welcome.heartbeat_ms / 1000
        self._on_message(welcome)
        self._set_state(LinkState.ONLINE)

    async def run(self) -> None:
        """Read and reconnect until cancelled. Raises the cause if it cannot reconnect."""
        try:
            while True:
                await self._read()
                self._set_state(LinkState.RECONNECTING)
                await asyncio.sleep(next(backoff()))
                await self.dial(self._patience)
        finally:
            self._set_state(LinkState.CLOSED)

    async def close(self) -> None:
        await self._socket.close()

    async def call(
        self, request: Request, kind: type[ReplyT], on_reply: Callable[[ReplyT], None] | None = None
    ) -> ReplyT:
        """Send a request until it is answered. `on_reply` runs before the next message is read."""
        pauses = backoff()
        refusal: Error | None = None
        wait = ACT_SECONDS if isinstance(request, Act) else None
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(self._patience), self._in_flight:
                    while True:
                        reply = await self._call_once(request, on_reply, wait)
                        if isinstance(reply, Error):
                            refusal = reply
                            await asyncio.sleep(self._pause_after(reply, next(pauses)))
                        elif isinstance(reply, kind):
                            return reply
                        elif reply is None:
                            wait = wait and wait * 2
                        else:
                            got = type(reply).__name__
                            raise StreamError(f"expected {kind.__name__}, not {got}")
            if not self._in_fight():
                break
        if refusal:
            raise ServerError(refusal.code, refusal.message)
        raise Disconnected(f"{self._url} gave no answer in {self._patience:g} seconds")

    def _pause_after(self, refusal: Error, jitter: float) -> float:
        """Raises the refusal if the request is not to be repeated."""
        pause = (refusal.retry_ms or 0) / 1000 + jitter
        if refusal.code not in _RETRYABLE or (pause > self._patience and not self._in_fight()):
            raise ServerError(refusal.code, refusal.message)
        return pause

    async def _call_once(
        self, request: Request, on_reply: Callable[[Any], None] | None, wait: float | None
    ) -> Reply | None:
        """None if the socket died first, or was given up after `wait` seconds."""
        number = next(self._numbers)
        frame = encode(request, number)
        await self._changes.until(lambda: self.state is LinkState.ONLINE)
        reply: asyncio.Future[Reply | None] = asyncio.get_running_loop().create_future()
        self._pending[number] = reply, on_reply
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    with suppress(ConnectionClosed):
                        await self._socket.send(frame)
                    await asyncio.wait([reply])
            if not reply.done():
                self._socket.transport.abort()
            return await reply
        finally:
            del self._pending[number]

    async def _sign_in(self) -> Welcome:
        try:
            with suppress(ConnectionClosed):  # An error sent before the close tells more.
                await self._socket.send(encode(self._hello))
            while not isinstance(reply := decode(await self._socket.recv()), Welcome):
                if isinstance(reply, Error):
                    raise ServerError(reply.code, reply.message)
        except BaseException:
            self._socket.transport.abort()
            raise
        return reply

    async def _read(self) -> None:
        """Read until the socket is lost. Raises if the client must not reconnect."""
        heartbeat = asyncio.create_task(self._send_pings())
        try:
            while True:
                async with asyncio.timeout(SILENT_HEARTBEATS * self._heartbeat_seconds):
                    frame = await self._socket.recv()
                if message := decode(frame):
                    self._route(message)
        except TimeoutError:
            self._socket.transport.abort()
        except ConnectionClosed as closed:
            if closed.rcvd and closed.rcvd.code in FINAL:
                raise _close_error(closed) from None
            if closed.sent and closed.sent.code == Close.TOO_BIG:
                raise StreamError(f"the server sent over {MAX_MESSAGE_BYTES} bytes") from None
        finally:
            heartbeat.cancel()

    def _route(self, message: ServerMessage) -> None:
        if isinstance(message, Error) and message.re is None and message.code == "banned":
            raise ServerError(message.code, message.message)
        if not isinstance(message, Reply) or message.re is None:
            self._on_message(message)
        elif message.re in self._pending:
            reply, on_reply = self._pending[message.re]
            if not reply.done():
                if on_reply and not isinstance(message, Error):
                    on_reply(message)
                reply.set_result(message)

    async def _send_pings(self) -> None:
        with suppress(ConnectionClosed):
            while True:
                await asyncio.sleep(self._heartbeat_seconds)
                await self._socket.send(encode(Ping(), next(self._numbers)))

    def _set_state(self, state: LinkState) -> None:
        self.state = state
        for reply, _ in self._pending.values():
            if not reply.done():
                reply.set_result(None)
        self._changes.notify()


async def _token_from(source: TokenSource) -> str:
    """A failure is a `Disconnected`, since the outage that cut the link may have caused it."""
    try:
        async with asyncio.timeout(DIAL_SECONDS):
            token = source()
            if inspect.isawaitable(token):
                token = await token
    except Exception as error:
        raise Disconnected(f"cannot get a token: {error!r}") from error
    if not isinstance(token, str):  # None would sign in as a new guest.
        raise _Misconfigured(f"cannot get a token: the function gave a {type(token).__name__}")
    return token


def _close_error(closed: ConnectionClosed) -> Disconnected:
    if closed.rcvd is None:
        return Disconnected("the server dropped the connection")
    code = closed.rcvd.code
    cause = _CLOSE_CAUSES.get(code, "the server closed the connection")
    return Disconnected(f"{cause} (close code {code})", code)


def _cause(error: Exception) -> str:
    if isinstance(error, ConnectionRefusedError):
        return "nothing listens there. Is `fracas serve` running?"
    if isinstance(error, InvalidStatus) and (status := error.response.status_code) in (200, 404):
        return f"it is no WebSocket (HTTP {status}). A server's address ends in /ws"
    return str(error) or f"no answer in {DIAL_SECONDS} seconds"


def new_key() -> str:
    """An idempotency key, which makes a request safe for the link to repeat."""
    return secrets.token_urlsafe(12)
