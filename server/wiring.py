"""What a server stands on. The cluster's libraries are imported only where they are used."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from fracas.actors.metrics import Metrics
from fracas.engine import FracasError
from fracas.net.bus.local import LocalBus
from fracas.store.databases import is_postgres, open_postgres, open_store, require_cluster_extra
from fracas.store.query import Store

if TYPE_CHECKING:
    from fracas.net.bus.nats import NatsBus

AnyBus: TypeAlias = "LocalBus | NatsBus"


@dataclass(frozen=True, repr=False)
class Backing:
    db: str
    bus: str | None
    lease_seconds: float

    @asynccontextmanager
    async def open(self, metrics: Metrics) -> AsyncIterator[tuple[Store, AnyBus]]:
        if not is_postgres(self.db):
            if self.bus:
                raise FracasError("--bus needs a database that nodes share: --db postgresql://…")
            async with open_store(self.db) as store:
                yield store, LocalBus()
            return
        if self.bus:
            require_cluster_extra("NATS", "nats")
        async with open_postgres(self.db) as shared:
            from fracas.net.cluster.lone_bus import LoneBus
            from fracas.net.cluster.ownership import LeasedOwnership

            ownership = LeasedOwnership(shared, self.lease_seconds)
            if not self.bus:
                yield shared, LoneBus(ownership)
                return
            from fracas.net.bus.link import open_link
            from fracas.net.bus.nats import NatsBus

            async with open_link(self.bus, metrics) as link:
                yield shared, NatsBus(shared, link, ownership)
