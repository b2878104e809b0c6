"""Records this node's players in PostgreSQL, and reads the notices that are kept there for them.

These notices must not be lost: that a player has a fight, has signed in elsewhere, or is banned or
erased. Each is therefore also in the database, which this node polls twice a second.
"""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from fracas.actors.messages import Banned, Erased, Matched, Notice, SignedIn
from fracas.actors.runtime import Runtime
from fracas.net.cluster.membership import SharedStore
from fracas.store import presence
from fracas.store.query import Query, StoreUnavailable

T = TypeVar("T")

POLL_SECONDS = 0.5
MATCHES_REMEMBERED = 64


@dataclass(slots=True)
class _Present:
    connection: str
    matches: tuple[str, ...] = ()


class PlayerDirectory:
    def __init__(
        self,
        runtime: Runtime,
        store: SharedStore,
        deliver: Callable[[str, Notice], None],
        wake_nodes: Callable[[Iterable[str]], None],
    ) -> None:
        """`deliver` reaches a player on this node; `wake_nodes` has other nodes poll at once."""
        self._store = store
        self._deliver = deliver
        self._wake_nodes = wake_nodes
        self._present: dict[str, _Present] = {}
        self._arrivals: dict[str, str] = {}
        self._waiting: list[Callable[[], None]] = []
        self._departures: list[tuple[str, str]] = []
        self._erasures: list[str] = []
        self._now, self._unix_ms = runtime.now, runtime.unix_ms
        self._poll_due = 0.0
        self._work = asyncio.Event()
        runtime.supervise(self._keep_in_sync)

    def arrive(self, player: str, connection: str) -> None:
        self._present[player] = _Present(connection)

    def record(self, player: str, connection: str, then: Callable[[], None]) -> None:
        """Store a connection, which replaces the player's others. Call `then` after one try."""
        if self.is_here(player, connection):
            self._arrivals[connection] = player
        self._waiting.append(then)
        self._work.set()

    def depart(self, player: str, connection: str) -> None:
        if self.is_here(player, connection):
            del self._present[player]
        self._arrivals.pop(connection, None)
        self._departures.append((player, connection))

    def erase(self, player: str) -> None:
        self._erasures.append(player)
        self._work.set()

    def poll_now(self) -> None:
        self._poll_due = 0
        self._work.set()

    def note_match(self, player: str, fight: str) -> bool:
        """Whether the player has yet to hear of a match, which comes by both bus and database."""
        present = self._present.get(player)
        if present is None or fight in present.matches:
            return False
        present.matches = (fight, *present.matches[: MATCHES_REMEMBERED - 1])
        return True

    def is_here(self, player: str, connection: str) -> bool:
        present = self._present.get(player)
        return present is not None and present.connection == connection

    async def _keep_in_sync(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_SECONDS):
                    await self._work.wait()
            self._work.clear()
            waiting, self._waiting = self._waiting, []
            try:
                with suppress(StoreUnavailable):
                    await self._write_arrivals()
            finally:
                for then in waiting:
                    then()
            with suppress(StoreUnavailable):
                if self._erasures or self._poll_due <= self._now():
                    self._poll_due = self._now() + POLL_SECONDS / 2
                    await self._write_departures()
                    await self._poll()

    async def _write_arrivals(self) -> None:
        if arrivals := self._arrivals.copy():
            nodes = await self._store.coordinate(presence.arrive(self._store.node, arrivals))
            for connection in arrivals:
                self._arrivals.pop(connection, None)
            if self._store.node in nodes:
                self.poll_now()
            self._wake_nodes(nodes)

    async def _write_departures(self) -> None:
        await self._write(self._erasures, presence.erase)
        await self._write(self._departures, presence.depart)

    async def _write(self, pending: list[T], query: Callable[[list[T]], Query[None]]) -> None:
        if count := len(pending):
            await self._store.coordinate(query(pending.copy()))
            del pending[:count]

    async def _poll(self) -> None:
        coordinate, node = self._store.coordinate, self._store.node
        for one in await coordinate(presence.revoked_connections(node)):
            if self.is_here(one.player, one.connection):
                self._deliver(one.player, Erased() if one.fate == "erased" else SignedIn(""))
        banned = await coordinate(presence.banned_connections(node, self._unix_ms()))
        for player, connection, ban in banned:
            if self.is_here(player, connection):
                self._deliver(player, Banned(ban))
        if notices := await coordinate(presence.match_notices(node)):
            for notice in notices:
                if self.is_here(notice.player, notice.connection):
                    matched = Matched(notice.fight, notice.mode, notice.side)
                    self._deliver(notice.player, matched)
            await coordinate(presence.delete_match_notices([notice.serial for notice in notices]))
