"""The connection to NATS, for callers that cannot await.

Subscriptions and messages leave in the order in which they were asked for. While NATS is away,
messages are dropped: sent late they would only mislead. Each connection is a new client, since one
that the server has sent an error, as it does to a slow reader, never reconnects.
"""

import asyncio
import itertools
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import TypeAlias
from urllib.parse import unquote, urlsplit

import nats.errors
import structlog
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription

from fracas.actors.metrics import Metrics
from fracas.engine import FracasError
from fracas.store.urls import public_part

log = structlog.get_logger()

Handler: TypeAlias = Callable[[Msg], None]

MAX_UNSENT = 100_000
MAX_UNREAD_BYTES = 32 * 2**20
DIAL_SECONDS = 2
REDIAL_SECONDS = 0.2
SILENT_SECONDS = 5

# uvloop raises RuntimeError for a write to a socket that has just been reset.
_FAILURES = (OSError, RuntimeError, nats.errors.Error)


class _Client(Client):
    async def _close(self, status: int, do_cbs: bool = True) -> None:
        """Drop what is unsent. Writing it could raise, and leave the subscriptions running."""
        self._pending_data_size = 0
        await super()._close(status, do_cbs)


@asynccontextmanager
async def open_link(urls: str, metrics: Metrics) -> AsyncIterator["Link"]:
    """`urls` has commas between. Raises `FracasError` if none of them can be reached."""
    link = Link([url.strip() for url in urls.split(",")], metrics)
    await link.dial()
    keeper = asyncio.create_task(link.keep_up())
    try:
        yield link
        await link.answers(DIAL_SECONDS)
    finally:
        keeper.cancel()
        await link.hang_up()


class Link:
    def __init__(self, urls: list[str], metrics: Metrics) -> None:
        if not all(url.startswith(("nats://", "tls://")) for url in urls):
            raise FracasError("a bus is a nats:// or tls:// URL, or several with commas between")
        self._servers = [(url, public_part(url)) for url in urls]
        self._turns = itertools.cycle(self._servers)
        self._metrics = metrics
        self._sent = metrics.bus_messages.labels("sent")
        self._received = metrics.bus_messages.labels("received")
        self._client = Client()
        self._handlers: dict[str, Handler] = {}
        # A message with its subject and reply subject, or a subject whose handler has changed.
        self._unsent: deque[tuple[str, bytes, str] | str] = deque()
        self._work = asyncio.Event()
        self._drained = asyncio.Event()

    def listen(self, subject: str, handler: Handler) -> None:
        self._handlers[subject] = handler
        self._enqueue(subject)

    def ignore(self, subject: str) -> None:
        del self._handlers[subject]
        self._enqueue(subject)

    def send(self, subject: str, payload: bytes, reply_to: str = "") -> None:
        if len(self._unsent) >= MAX_UNSENT:
            self._metrics.drops.labels("bus_backlog").inc()
        elif len(payload) > self._client.max_payload:
            self._metrics.drops.labels("bus_too_big").inc()
        else:
            self._enqueue((subject, payload, reply_to))

    async def answers(self, seconds: float) -> bool:
        """Whether NATS confirms in time that it has all that was sent so far."""
        if self._client.is_connected:
            with suppress(*_FAILURES):
                async with asyncio.timeout(seconds):
                    if self._unsent:
                        await self._drained.wait()
                    await self._client.flush()
                    return True
        return False

    async def dial(self) -> None:
        """Try each server once."""
        causes = []
        for url, place in itertools.islice(self._turns, len(self._servers)):
            try:
                self._client = await _connect(url)
            except (ConnectionResetError, BrokenPipeError):
                # The reset can overtake the server's reason.
                causes.append(f"{place}: it hung up, as it does when authorization fails")
            except Exception as error:  # Whatever answers there, the redialling must go on.
                causes.append(f"{place}: {_cause(error)}")
            else:
                self._unsent = deque(self._handlers)
                return
        raise FracasError(f"cannot connect to {'; '.join(causes)}")

    async def keep_up(self) -> None:
        while True:
            pump = asyncio.create_task(self._pump(self._client))
            try:
                while self._client.is_connected and not pump.done():
                    await asyncio.wait([pump], timeout=REDIAL_SECONDS)
            finally:
                pump.cancel()
            log.warning("bus lost", cause=_cause(self._client.last_error))
            await self.hang_up()
            while not self._client.is_connected:
                await asyncio.sleep(REDIAL_SECONDS)
                with suppress(FracasError):
                    await self.dial()
            log.info("bus regained")

    async def hang_up(self) -> None:
        with suppress(*_FAILURES):
            await asyncio.wait_for(self._client.close(), DIAL_SECONDS)

    def _enqueue(self, item: tuple[str, bytes, str] | str) -> None:
        if self._client.is_connected:
            self._unsent.append(item)
            self._drained.clear()
            self._work.set()

    async def _pump(self, client: Client) -> None:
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
                    handler(message)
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
            connect_timeout=DIAL_SECONDS,
            # With a limit, pings would queue behind a silent server and never find it so.
            flusher_queue_size=0,
            ping_interval=1,
            max_outstanding_pings=SILENT_SECONDS,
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
