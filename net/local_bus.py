"""The bus of a server that is one process: everything is here, and nothing is lost."""

from collections.abc import Mapping, Sequence

from fracas.actors.feed import Feeds
from fracas.actors.matchmaker import Matchmaker
from fracas.actors.messages import LobbyRequest, PlayerRequest, Reply
from fracas.actors.node import Node
from fracas.actors.stage import Stage
from fracas.net.switchboard import Switchboard
from fracas.store.records import Billing


class LocalBus(Switchboard):
    async def start(self, node: Node, stage: Stage, feeds: Feeds) -> None:
        self._stage = stage
        self._feeds = feeds
        self._matchmaker = Matchmaker(node)
        node.runtime.metrics.matchmaker.set(1)
        await self._take_fights(node, stage)

    async def stop(self) -> None:
        self._matchmaker.stop()
        await self._stage.halt()

    def leads(self) -> bool:
        return True

    def open_fight(self, billing: Billing, reply: Reply) -> None:
        self._stage.open(billing, reply)

    def ask_fight(self, fight: str, request: PlayerRequest, reply: Reply) -> None:
        self._stage.ask(fight, request, reply)

    def remind(self, fight: str) -> None:
        self._stage.remind(fight)

    def ask_matchmaker(self, request: LobbyRequest, reply: Reply) -> None:
        self._matchmaker.ask(request, reply)

    async def audiences(self, fights: Sequence[str]) -> Mapping[str, int]:
        return {fight: self._feeds.audience(fight) for fight in fights}

    async def _take_fights(self, node: Node, stage: Stage) -> None:
        await stage.adopt_unfinished()
