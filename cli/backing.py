"""What a server stands on. The cluster's libraries are imported only where they are used."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from fracas.actors.metrics import Metrics
from fracas.cli.stores import is_postgres, open_postgres, open_store, require_cluster_extra
from fracas.engine import FracasError
from fracas.net.local_bus import LocalBus
from fracas.store.query import Store

if TYPE_CHECKING:
    from fracas.net.cluster.bus import ClusterBus

AnyBus: TypeAlias = "LocalBus | ClusterBus"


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
            from fracas.actors.tenure import Tenure
            from fracas.net.cluster.lone_bus import LoneBus

            tenure = Tenure(shared, self.lease_seconds)
            if not self.bus:
                yield shared, LoneBus(tenure)
                return
            from fracas.net.cluster.bus import ClusterBus
            from fracas.net.cluster.link import open_link

            async with open_link(self.bus, metrics) as link:
                yield shared, ClusterBus(shared, link, tenure)
