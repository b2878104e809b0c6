"""The connection to NATS, for callers that cannot await.

Subscriptions and messages leave in the order in which they were asked for. While NATS is away,
messages are dropped, because they would be stale by the time it is back. Each connection uses a new
client, since nats-py never reconnects after an error from the server, such as "slow consumer".
"""

import asyncio
import itertools
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from urllib.parse import unquote, urlsplit

import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription

from fracas.actors import log
from fracas.actors.metrics import Metrics
from fracas.engine import FracasError
from fracas.net.bus.transport import Packet
from fracas.store.urls import public_part

MAX_UNSENT = 100_000
MAX_UNREAD_BYTES = 32 * 2**20
CONNECT_SECONDS = 2
RECONNECT_SECONDS = 0.2
MAX_UNANSWERED_PINGS = 5

# uvloop raises RuntimeError for a write to a socket that has just been reset.
_FAILURES = (OSError, RuntimeError, nats.errors.Error)


class _Client(Client):
    async def _close(self, status: int, do_cbs: bool = True) -> None:
        # nats-py calls this itself when a connection breaks, and first writes what is unsent. That
        # raises on a reset socket and hangs on a full one, which leaks the socket and a task for
        # each subscription. No option turns it off, so pyproject.toml bounds nats-py's version.
        self._pending_data_size = 0
        await super()._close(status, do_cbs)


@asynccontextmanager
async def open_link(urls: str, metrics: Metrics) -> AsyncIterator["NatsLink"]:
    """Connect to one of the comma-separated `urls`, or raise `FracasError`."""
    link = NatsLink([url.strip() for url in urls.split(",")], metrics)
    await link.connect()
    reconnecting = asyncio.create_task(link.stay_connected())
    try:
        yield link
        await link.flush(CONNECT_SECONDS)
    finally:
        reconnecting.cancel()
        await link.close()


class NatsLink:
    def __init__(self, urls: list[str], metrics: Metrics) -> None:
        if not all(url.startswith(("nats://", "tls://")) for url in urls):
            raise FracasError("a bus is a nats:// or tls:// URL, or several with commas between")
        self._servers = [(url, public_part(url)) for url in urls]
        self._rotation = itertools.cycle(self._servers)
        self._metrics = metrics
        self._sent = metrics.bus_messages.labels("sent")
        self._received = metrics.bus_messages.labels("received")
        self._client = Client()
        self._handlers: dict[str, Callable[[Packet], None]] = {}
        # A message with its subject and reply subject, or a subject whose handler has changed.
        self._unsent: deque[tuple[str, bytes, str] | str] = deque()
        self._work = asyncio.Event()
        self._drained = asyncio.Event()

    def subscribe(self, subject: str, handler: Callable[[Packet], None]) -> None:
        self._handlers[subject] = handler
        self._enqueue(subject)

    def unsubscribe(self, subject: str) -> None:
        del self._handlers[subject]
        self._enqueue(subject)

    def send(self, subject: str, data: bytes, reply_to: str = "") -> None:
        if len(self._unsent) >= MAX_UNSENT:
            self._metrics.drops.labels("bus_backlog").inc()
        elif len(data) > self._client.max_payload:
            self._metrics.drops.labels("bus_too_big").inc()
        else:
            self._enqueue((subject, data, reply_to))

    async def flush(self, seconds: float) -> bool:
        if self._client.is_connected:
            with suppress(*_FAILURES):
                async with asyncio.timeout(seconds):
                    if self._unsent:
                        await self._drained.wait()
                    await self._client.flush()
                    return True
        return False

    async def connect(self) -> None:
        """Try each server once."""
        causes = []
        for url, place in itertools.islice(self._rotation, len(self._servers)):
            try:
                self._client = await _connect(url)
            except (ConnectionResetError, BrokenPipeError):
                # The reset can overtake the server's reason.
                causes.append(f"{place}: it hung up, as it does when authorization fails")
            except Exception as error:  # Reconnecting must go on, whatever answers there.
                causes.append(f"{place}: {_cause(error)}")
            else:
                self._unsent = deque(self._handlers)
                return
        raise FracasError(f"cannot connect to {'; '.join(causes)}")

    async def stay_connected(self) -> None:
        while True:
            writer = asyncio.create_task(self._write_unsent(self._client))
            try:
                while self._client.is_connected and not writer.done():
                    await asyncio.wait([writer], timeout=RECONNECT_SECONDS)
            finally:
                writer.cancel()
            log.warning("bus lost", cause=_cause(self._client.last_error))
            await self.close()
            while not self._client.is_connected:
                await asyncio.sleep(RECONNECT_SECONDS)
                with suppress(FracasError):
                    await self.connect()
            log.info("bus regained")

    async def close(self) -> None:
        with suppress(*_FAILURES):
            await asyncio.wait_for(self._client.close(), CONNECT_SECONDS)

    def _enqueue(self, item: tuple[str, bytes, str] | str) -> None:
        if self._client.is_connected:
            self._unsent.append(item)
            self._drained.clear()
            self._work.set()

    async def _write_unsent(self, client: Client) -> None:
        subscriptions: dict[str, Subscription] = {}
        unsent = self._unsent
        self._drained.clear()
        with suppress(*_FAILURES):
            while client.is_connected:
                while unsent:
                    item = unsent.popleft()
                    if not isinstance(item, str):
                        await client.publish(*item)
                        self._sent.inc()
                    elif item in self._handlers and item not in subscriptions:
                        subscriptions[item] = await self._subscribe(client, item)
                    elif item in subscriptions and item not in self._handlers:
                        await subscriptions.pop(item).unsubscribe()
                self._drained.set()
                self._work.clear()
                await self._work.wait()

    async def _subscribe(self, client: Client, subject: str) -> Subscription:
        async def receive(message: Msg) -> None:
            self._received.inc()
            try:
                if handler := self._handlers.get(subject):
                    handler(Packet(message.subject, message.data, message.reply))
            except Exception as error:
                self._metrics.failures.labels("bus").inc()
                log.error("bus message failed", exc_info=error)

        return await client.subscribe(subject, cb=receive, pending_bytes_limit=MAX_UNREAD_BYTES)


async def _connect(url: str) -> Client:
    client, errors = _Client(), list[Exception]()

    async def note(error: Exception) -> None:
        errors[:] = [error]

    # nats-py would send what is in the URL still percent-encoded. A name alone is a token.
    parts = urlsplit(url)
    name, password = (text and unquote(text) for text in (parts.username, parts.password))
    try:
        await client.connect(
            url,
            name="fracas",
            user=None if password is None else name,
            password=password,
            token=name if password is None else None,
            error_cb=note,
            no_echo=True,
            allow_reconnect=False,
            max_reconnect_attempts=1,
            reconnect_time_wait=0,
            connect_timeout=CONNECT_SECONDS,
            # With a limit, pings would queue behind a silent server and never find it so.
            flusher_queue_size=0,
            ping_interval=1,
            max_outstanding_pings=MAX_UNANSWERED_PINGS,
        )
    except _FAILURES as error:
        with suppress(*_FAILURES):
            await client.close()
        raise (errors[0] if errors and isinstance(errors[0], _FAILURES) else error) from None
    return client


def _cause(error: Exception | None) -> str:
    if isinstance(error, ConnectionRefusedError):
        return "nothing listens there"
    return str(error or "").removeprefix("nats: ") or "no answer in time"
