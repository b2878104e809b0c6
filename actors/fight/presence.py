"""Which of a fight's players are connected, as the feed on each node reports it."""

from collections.abc import Collection

from fracas.actors.messages import Attendance
from fracas.engine.commands import Setup

# After a start or a recovery, players get this long to arrive before they are called offline.
ARRIVAL_SECONDS = 3


class Presence:
    """Part of the arena actor. A player is online while one of its connections watches the fight.

    Times are uptimes.
    """

    __slots__ = ("empty_since", "nodes", "online", "settles_at")

    def __init__(self) -> None:
        self.online: set[str] = set()
        self.nodes: dict[str, str] = {}
        """The node that each player is on, or was last on."""
        self.empty_since: float | None = None
        self.settles_at: float | None = None

    def expect_arrivals(self, now: float) -> None:
        self.empty_since = None if self.online else now
        self.settles_at = now + ARRIVAL_SECONDS

    def report(self, node: str, players: Collection[str], now: float) -> bool:
        """Take all the players that are now on a node, and say whether that is news."""
        online = {player for player in self.online if self.nodes[player] != node}.union(players)
        self.nodes |= dict.fromkeys(players, node)
        if online == self.online:
            return False
        self.online, self.empty_since = online, None if online else now
        return True

    def is_offline(self, player: str | None) -> bool:
        """A bot is not, nor is a player who may still be arriving."""
        if player is None or player in self.online:
            return False
        return player in self.nodes or self.settles_at is None

    def attendance(self, setup: Setup) -> Attendance:
        online, offline = {}, {}
        for side, seat in enumerate(setup.seats):
            if seat.player is None:
                continue
            if seat.player in self.online:
                online[seat.player] = side
            elif self.is_offline(seat.player):
                offline[seat.player] = side
        return Attendance(online, offline)
