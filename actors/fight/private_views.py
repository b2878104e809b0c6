"""What each player of a fight alone may see, as of the last committed entry."""

from fracas.actors.messages import PrivateView
from fracas.actors.node import Node
from fracas.engine.fight import Fight
from fracas.engine.guard import guarded
from fracas.store.records import pack


class PrivateViews:
    """Views are kept packed, so a change shows even if the game has reused its lists."""

    __slots__ = ("_fight_id", "_node", "_views")

    def __init__(self, node: Node, fight_id: str) -> None:
        self._node = node
        self._fight_id = fight_id
        self._views: dict[str, PrivateView] = {}

    def update(self, fight: Fight) -> None:
        """Publish each view that has changed."""
        for side, seat in enumerate(fight.setup.seats):
            if (player := seat.player) is not None:
                before = self._views.get(player)
                view = pack(guarded(fight.mode, fight.game.private, side))
                self._views[player] = PrivateView(player, fight.head, view, bool(fight.result))
                if before is None or before.view != view:
                    self.repeat(player)

    def repeat(self, player: str) -> None:
        """A feed passes a view on only to a subscriber that lacks it."""
        if view := self._views.get(player):
            self._node.bus.publish(self._fight_id, view)

    def repeat_all(self) -> None:
        for player in self._views:
            self.repeat(player)
