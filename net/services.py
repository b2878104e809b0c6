"""What a handler is given: the node's services, and the caller whose request it serves."""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import TypeVar

from fracas.actors import messages
from fracas.actors.feed.registry import Feeds
from fracas.actors.messages import UNAVAILABLE, Refused, Verdict
from fracas.actors.node import Node
from fracas.net.auth import Authenticator, Identity
from fracas.net.bus.local_registry import LocalRegistry
from fracas.net.cluster.drain import Drain
from fracas.net.errors import RequestError
from fracas.net.limits import EMOTES_PER_TEN_SECONDS, WRONG_CODES_PER_MINUTE, SlidingWindow
from fracas.net.reloader import Reloader
from fracas.net.settings import Limits
from fracas.store.players import Player

V = TypeVar("V")

ASK_SECONDS = 10
EXPORTS_AT_ONCE = 2


@dataclass(frozen=True, slots=True)
class Caller:
    """Who sent a request. Only a session has a `connection` id, to which tickets are tied."""

    identity: Identity
    address: str | None = None
    connection: str = ""

    @property
    def player(self) -> Player:
        """Raises `RequestError` if the caller is a spectator or the backend."""
        if self.identity.player is None:
            raise RequestError("unauthorized", "only a player can do that")
        return self.identity.player


@dataclass(frozen=True, slots=True)
class Services:
    """A node has one of these, which all its sessions and routes share."""

    node: Node
    local_registry: LocalRegistry
    feeds: Feeds
    limits: Limits
    authenticator: Authenticator
    reloader: Reloader
    drain: Drain
    room_codes: SlidingWindow = field(
        default_factory=partial(SlidingWindow, WRONG_CODES_PER_MINUTE, 60)
    )
    emotes: SlidingWindow = field(
        default_factory=partial(SlidingWindow, EMOTES_PER_TEN_SECONDS, 10)
    )
    exports: asyncio.Semaphore = field(default_factory=partial(asyncio.Semaphore, EXPORTS_AT_ONCE))
    _serials: Iterator[int] = field(default_factory=partial(count, 1))

    def new_connection_id(self) -> str:
        """The id is unique in a cluster, and begins with this node's name."""
        return f"{self.local_registry.name}.{next(self._serials)}"

    async def ask_fight(self, fight: str, request: messages.PlayerRequest) -> None:
        await self.ask(partial(self.node.bus.ask_fight, fight, request), messages.Done)

    async def ask_matchmaker(self, request: messages.LobbyRequest, expected: type[V]) -> V:
        return await self.ask(partial(self.node.bus.ask_matchmaker, request), expected)

    async def ask(self, send: Callable[[messages.Reply], None], expected: type[V]) -> V:
        """Put a request on the bus. Raises `RequestError` unless its verdict is `expected`."""
        loop = self.node.runtime.loop
        answered: asyncio.Future[Verdict] = loop.create_future()

        def settle(verdict: Verdict) -> None:
            if not answered.done():
                answered.set_result(verdict)

        send(settle)
        timer = loop.call_later(ASK_SECONDS, settle, UNAVAILABLE)
        try:
            verdict = await answered
        finally:
            timer.cancel()
        if not isinstance(verdict, expected):
            raise RequestError.of(verdict if isinstance(verdict, Refused) else UNAVAILABLE)
        return verdict
