"""What all the actors of one server share, and the bus that they need from `net`."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from fracas.actors.messages import FightRequest, LobbyRequest, News, Notice, Reply
from fracas.actors.rulebooks import Rulebook, Rulebooks
from fracas.actors.runtime import Runtime
from fracas.actors.settings import Timing
from fracas.engine.commands import Setup
from fracas.store import journal
from fracas.store.query import Query, Store, StoreUnavailable
from fracas.store.records import NewFight, PackedContent

T = TypeVar("T")

RETRY_SECONDS = 0.25


class Bus(Protocol):
    """Reaches a fight, a player or the matchmaker, on whichever node it is.

    News and notices may be lost on the way. A `reply` always comes, if only as `unavailable`.
    """

    name: str
    """This node's."""

    def leads(self) -> bool:
        """Whether this node is the one that does work which only one node should do."""

    def after_probe(self, then: Callable[[], None]) -> None:
        """Call `then` once the clocks are held of all whose node cannot be reached just now."""

    def open_fight(self, new_fight: NewFight, reply: Reply) -> None:
        """Start a fight, unless it has been started. The reply is `Done` once it is on disk."""

    def ask_fight(self, fight: str, request: FightRequest, reply: Reply) -> None: ...

    def remind(self, fight: str) -> None:
        """Have a fight publish its head, its clocks, its attendance and its open prompts again."""

    def report_presence(self, fight: str) -> None:
        """Tell a fight which of its players now watch it on this node."""

    def ask_matchmaker(self, request: LobbyRequest, reply: Reply) -> None: ...

    def publish(self, fight: str, news: News) -> None: ...

    def subscribe(self, fight: str, listener: Callable[[News], None]) -> None: ...

    def unsubscribe(self, fight: str, listener: Callable[[News], None]) -> None: ...

    def notify(self, player: str, notice: Notice) -> None: ...

    async def audiences(self, fights: Sequence[str]) -> Mapping[str, int]:
        """How many spectators each of some fights has."""


@dataclass(frozen=True, slots=True)
class Node:
    runtime: Runtime
    store: Store
    bus: Bus
    rulebooks: Rulebooks
    timing: Timing

    async def read_with_retry(self, query: Callable[[], Query[T]]) -> T:
        """Read from the store, waiting for as long as it is unavailable."""
        while True:
            try:
                return await self.store.read(query())
            except StoreUnavailable:
                await asyncio.sleep(RETRY_SECONDS)

    async def write_with_retry(self, query: Callable[[], Query[T]]) -> T:
        """Write to the store, waiting for as long as it is unavailable."""
        while True:
            try:
                return await self.store.write(query())
            except StoreUnavailable:
                await asyncio.sleep(RETRY_SECONDS)

    async def rulebook(self, setup: Setup, digest: str) -> Rulebook:
        """The rules and content that a fight began with. Raises if this node cannot run them."""
        if book := self.rulebooks.cached(setup, digest):
            return book
        body = await self.read_with_retry(lambda: journal.content(digest))
        return self.rulebooks.add(setup, PackedContent(digest, body))
