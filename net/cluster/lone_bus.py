"""One server on PostgreSQL, with no NATS. Its lease keeps a second server out."""

from fracas.actors.node import Node
from fracas.actors.stage import Stage
from fracas.actors.tenure import Tenure
from fracas.net.local_bus import LocalBus


class LoneBus(LocalBus):
    def __init__(self, tenure: Tenure) -> None:
        super().__init__()
        self._tenure = tenure

    async def stop(self) -> None:
        self._matchmaker.stop()
        await self._tenure.hand_over()

    async def _take_fights(self, node: Node, stage: Stage) -> None:
        await self._tenure.start(node, stage, None, self.on_adrift)
