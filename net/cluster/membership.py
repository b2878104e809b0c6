"""This node's place in its cluster. The ownership writes it, and the bus reads it."""

import asyncio
import math
from collections.abc import Callable
from typing import Protocol, TypeVar, runtime_checkable

from fracas.store.leases import ClusterState
from fracas.store.query import Query, Store

T = TypeVar("T")


@runtime_checkable
class SharedStore(Store, Protocol):
    """A database that several nodes can open. `PostgresStore` documents these members."""

    node: str
    place: str

    async def coordinate(self, query: Query[T], atomic: bool = False) -> T: ...


class Membership:
    def __init__(self, name: str, now: Callable[[], float]) -> None:
        self.name = name
        self.cluster = ClusterState()
        self.outdated = asyncio.Event()
        """Set this to have `cluster` read from the database again."""
        self.refreshed = asyncio.Event()
        """Set each time that `cluster` has been read."""
        self.serves_until = -math.inf
        self._now = now

    def can_serve(self) -> bool:
        """Whether this node is sure that it still owns its fights, and can be reached."""
        return self._now() < self.serves_until

    def count_peers(self) -> int:
        return sum(one.serving and one.name != self.name for one in self.cluster.members)
