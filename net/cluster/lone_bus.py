"""One server on PostgreSQL, with no NATS. Its lease keeps a second server out."""

from fracas.actors.fight.registry import ArenaRegistry
from fracas.actors.node import Node
from fracas.net.bus.local import LocalBus
from fracas.net.cluster.ownership import LeasedOwnership


class LoneBus(LocalBus):
    def __init__(self, ownership: LeasedOwnership) -> None:
        super().__init__()
        self._ownership = ownership

    async def stop(self) -> None:
        self._matchmaker.stop()
        await self._ownership.hand_over()

    async def _take_fights(self, node: Node, registry: ArenaRegistry) -> None:
        await self._ownership.start(node, registry, None, self.on_expelled)
