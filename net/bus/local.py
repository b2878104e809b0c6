"""The bus of a server that is one process: everything is here, and nothing is lost."""

from collections.abc import Mapping, Sequence

from fracas.actors.feed import Feeds
from fracas.actors.fight.registry import ArenaRegistry
from fracas.actors.matchmaking.matchmaker import Matchmaker
from fracas.actors.messages import LobbyRequest, PlayerRequest, Reply
from fracas.actors.node import Node
from fracas.net.bus.local_registry import LocalRegistry
from fracas.store.records import NewFight


class LocalBus(LocalRegistry):
    async def start(self, node: Node, registry: ArenaRegistry, feeds: Feeds) -> None:
        self._registry = registry
        self._feeds = feeds
        self._matchmaker = Matchmaker(node)
        node.runtime.metrics.matchmaker.set(1)
        await self._take_fights(node, registry)

    async def stop(self) -> None:
        self._matchmaker.stop()
        await self._registry.halt()

    def leads(self) -> bool:
        return True

    def open_fight(self, new_fight: NewFight, reply: Reply) -> None:
        self._registry.open(new_fight, reply)

    def ask_fight(self, fight: str, request: PlayerRequest, reply: Reply) -> None:
        self._registry.ask(fight, request, reply)

    def remind(self, fight: str) -> None:
        self._registry.remind(fight)

    def ask_matchmaker(self, request: LobbyRequest, reply: Reply) -> None:
        self._matchmaker.ask(request, reply)

    async def audiences(self, fights: Sequence[str]) -> Mapping[str, int]:
        return {fight: self._feeds.audience(fight) for fight in fights}

    async def _take_fights(self, node: Node, registry: ArenaRegistry) -> None:
        await registry.adopt_unfinished()
