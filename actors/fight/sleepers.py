"""The live fights that a node owns and has no arena for. Their state is in the journal.

A fight *sleeps* while it waits on a long clock with no player connected. Its clocks run on, and it
is woken shortly before the first runs out. An *unrecovered* fight has come from another process,
and its clocks stand until it has been woken once.
"""

import heapq
from collections.abc import Collection

from msgspec import Struct, msgpack

from fracas.store.clocks import SavedClocks


class Timekeeping(Struct, frozen=True, array_like=True):
    """What a sleeping fight needs that its journal lacks, or has only after a delay."""

    clocks: SavedClocks
    unused: dict[str, float]
    empty_since: float | None

    @staticmethod
    def unpack(packed: bytes) -> "Timekeeping":
        return msgpack.decode(packed, type=Timekeeping)


class Sleeper(Struct, frozen=True, order=True, gc=False):
    """`wakes_at` is an uptime. `timekeeping` is packed, to save memory."""

    wakes_at: float
    fight: str
    timekeeping: bytes


class Sleepers:
    def __init__(self) -> None:
        self.asleep: dict[str, Sleeper] = {}
        self.unrecovered: dict[str, None] = {}
        self._heap: list[Sleeper] = []

    def __len__(self) -> int:
        return len(self.asleep) + len(self.unrecovered)

    def __contains__(self, fight: str) -> bool:
        return fight in self.asleep or fight in self.unrecovered

    def add(self, sleeper: Sleeper) -> None:
        self.asleep[sleeper.fight] = sleeper
        heapq.heappush(self._heap, sleeper)
        # Each fight that is woken early leaves an entry behind.
        if len(self._heap) > 2 * len(self.asleep):
            self._heap = list(self.asleep.values())
            heapq.heapify(self._heap)

    def add_unrecovered(self, fights: Collection[str]) -> None:
        self.unrecovered = dict.fromkeys(sorted([*self.unrecovered, *fights]))

    def take(self, fight: str) -> Sleeper | None:
        """Remove a fight. An unrecovered one gives None."""
        self.unrecovered.pop(fight, None)
        return self.asleep.pop(fight, None)

    def take_next(self, now: float) -> tuple[str, Sleeper | None] | None:
        """Remove a sleeper that is due or else, since quick fights are young, the newest fight."""
        while self._heap and self._heap[0].wakes_at <= now:
            sleeper = heapq.heappop(self._heap)
            if self.asleep.get(sleeper.fight) is sleeper:
                return sleeper.fight, self.asleep.pop(sleeper.fight)
        return self.unrecovered.popitem() if self.unrecovered else None

    def clear(self) -> None:
        self.asleep, self.unrecovered, self._heap = {}, {}, []
