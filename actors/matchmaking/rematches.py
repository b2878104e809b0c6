"""The players who have asked for a rematch. Each waits until all of its fight's players have."""

from fracas.actors.matchmaking.tickets import Ticket
from fracas.actors.messages import AskRematch, RematchAsked
from fracas.actors.node import Node


class Rematches:
    def __init__(self, node: Node) -> None:
        self.by_player: dict[str, AskRematch] = {}
        self._node = node

    def already_facing(self, ask: AskRematch) -> bool:
        """Whether the player is in a live fight with another who has asked."""
        player, fights = ask.entrant.player.id, set(ask.entrant.fights)
        others = [each.entrant for each in self._asks(ask) if each]
        return any(each.player.id != player and fights & set(each.fights) for each in others)

    def add(self, ask: AskRematch) -> list[Ticket | None] | None:
        """Returns the new fight's players by side, once all have asked. None is a bot's seat."""
        self.by_player[ask.entrant.player.id] = ask
        asks, seats = self._asks(ask), None
        if asks.count(None) == ask.players.count(None):
            now = self._node.runtime.now()
            seats = [Ticket(each.entrant, now) if each else None for each in asks]
            for player in filter(None, ask.players):
                del self.by_player[player]
        # Even for a repeat, which is how a rival who has reconnected comes to hear of it.
        self._announce(ask)
        return seats

    def remove(self, player: str) -> bool:
        if ask := self.by_player.pop(player, None):
            self._announce(ask)
        return ask is not None

    def _asks(self, like: AskRematch) -> list[AskRematch | None]:
        latest = (self.by_player.get(player or "") for player in like.players)
        return [ask if ask and ask.fight == like.fight else None for ask in latest]

    def _announce(self, ask: AskRematch) -> None:
        sides = tuple(side for side, each in enumerate(self._asks(ask)) if each)
        for player in filter(None, ask.players):
            self._node.bus.notify(player, RematchAsked(ask.fight, sides))
