"""The bus of a server that is one process: every call is direct, and nothing is lost."""

from collections.abc import Callable, Mapping, Sequence

from fracas.actors.feed.registry import Feeds
from fracas.actors.fight.registry import ArenaRegistry
from fracas.actors.matchmaking.matchmaker import Matchmaker
from fracas.actors.messages import FightRequest, LobbyRequest, Reply
from fracas.actors.node import Bus, Node
from fracas.net.bus.local_registry import LocalRegistry
from fracas.net.cluster.membership import Membership
from fracas.store.records import NewFight


class LocalBus(LocalRegistry):
    """The actors that a bus delivers to also send on it, so it creates them, with `new_node`."""

    def __init__(
        self, new_node: Callable[[Bus], Node], membership: Membership, max_fights: int
    ) -> None:
        super().__init__(membership.name)
        self.node = new_node(self)
        self.arenas = ArenaRegistry(self.node, max_fights, membership.can_serve)
        self.feeds = Feeds(self.node)
        self.matchmaker = Matchmaker(self.node)
        self.node.runtime.metrics.matchmaker.set(1)

    def leads(self) -> bool:
        return True

    def after_probe(self, then: Callable[[], None]) -> None:
        then()

    def open_fight(self, new_fight: NewFight, reply: Reply) -> None:
        self.arenas.open(new_fight, reply)

    def ask_fight(self, fight: str, request: FightRequest, reply: Reply) -> None:
        self.arenas.ask(fight, request, reply)

    def remind(self, fight: str) -> None:
        self.arenas.remind(fight)

    def report_presence(self, fight: str) -> None:
        self.arenas.report_presence(fight, self.name, self.feeds.players(fight))

    def ask_matchmaker(self, request: LobbyRequest, reply: Reply) -> None:
        self.matchmaker.ask(request, reply)

    async def audiences(self, fights: Sequence[str]) -> Mapping[str, int]:
        return {fight: self.feeds.audience(fight) for fight in fights}
