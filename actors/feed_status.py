"""What a feed passes on that is not in the journal: the clocks, and which players are offline."""

from collections.abc import Collection, Iterable
from typing import Protocol

from fracas.actors.messages import Attendance, ClocksRead
from fracas.engine.clock import ClockReading


class Viewer(Protocol):
    player: str | None

    def clocks(self, reading: ClockReading) -> None: ...

    def presence(self, side: int, online: bool) -> None: ...


class FeedStatus:
    """The fight repeats both for each newcomer, so this keeps repeats from the other viewers."""

    __slots__ = ("_offline", "lacking_clocks")

    def __init__(self) -> None:
        # Not a set, whose order would keep a seeded simulation from repeating itself.
        self.lacking_clocks: dict[Viewer, None] = {}
        self._offline: dict[Viewer, set[int]] = {}

    def forget(self, viewer: Viewer) -> None:
        self.lacking_clocks.pop(viewer, None)
        self._offline.pop(viewer, None)

    def show_clocks(self, viewers: Collection[Viewer], news: ClocksRead) -> None:
        if news.reading:
            for viewer in self.lacking_clocks if news.reminder else viewers:
                viewer.clocks(news.reading)
        self.lacking_clocks.clear()

    def show_presence(self, players: Iterable[Viewer], news: Attendance) -> None:
        """A viewer takes everyone to be online until it is told otherwise."""
        for viewer in players:
            told = self._offline.get(viewer, set())
            gone = {side for player, side in news.offline.items() if player != viewer.player} - told
            back = told.intersection(news.online.values())
            for side in sorted(gone | back):
                viewer.presence(side, side in back)
            if gone or back:
                self._offline[viewer] = (told | gone) - back
