"""What lets a fight's clocks outlast the process that ran them.

Each entry holds its fight's clocks as of some uptime of one process, and each process records its
uptime once a second. The difference is the time that players spent after the entry, so it needs no
write for each turn and never includes downtime.
"""

from collections.abc import Iterable

import msgspec
from msgspec import Struct

from fracas.store.query import Query, insert
from fracas.store.records import UNREADABLE, Entry


class SavedClocks(Struct, frozen=True, array_like=True, gc=False):
    """`waiting` has the milliseconds that each fighter has left, and whether they are running."""

    process: int
    uptime_ms: int
    waiting: dict[str, tuple[int, bool]]
    banks_ms: list[int] | None

    def at(self, uptime_ms: int) -> "SavedClocks":
        """As they stand at another uptime. Those saved as of a later one have yet to start."""
        spent = max(0, uptime_ms - self.uptime_ms)
        waiting = {
            fighter: (max(0, left - spent) if running else left, running)
            for fighter, (left, running) in self.waiting.items()
        }
        return SavedClocks(self.process, self.uptime_ms + spent, waiting, self.banks_ms)


class Checkpoint(Struct, frozen=True):
    """Replaces the clocks of a fight's last entry, when they stop or start between entries."""

    fight: str
    last: Entry
    clocks: bytes | None


unpack_clocks = msgspec.msgpack.Decoder(SavedClocks).decode


def save(
    process: int, uptime_ms: int, at_ms: int, checkpoints: Iterable[Checkpoint]
) -> Query[None]:
    renewed = "(process) DO UPDATE SET uptime_ms = excluded.uptime_ms, at_ms = excluded.at_ms"
    yield from insert("uptimes", [(process, uptime_ms, at_ms)], renewed)
    for one in checkpoints:
        yield (
            "UPDATE entries SET clocks = $4 WHERE fight = $1 AND head = $2 AND number = $3",
            (one.fight, one.last.head, one.last.number, one.clocks),
        )


def load(fight: str) -> Query[SavedClocks | None]:
    """A fight's clocks as they stood when their process last recorded its uptime."""
    rows = yield (
        "SELECT clocks FROM entries WHERE fight = $1 ORDER BY head DESC, number DESC LIMIT 1",
        (fight,),
    )
    try:
        saved = unpack_clocks(rows[0][0])
    except (IndexError, *UNREADABLE):  # None were stored, or they are damaged: start them afresh.
        return None
    rows = yield "SELECT uptime_ms FROM uptimes WHERE process = $1", (saved.process,)
    return saved.at(rows[0][0]) if rows else saved


def forget_old_uptimes(now_ms: int) -> Query[None]:
    """Forget the processes that last ran a fight before any live fight began."""
    yield (
        "DELETE FROM uptimes WHERE at_ms <"
        " COALESCE((SELECT MIN(started_ms) FROM fights WHERE finish_no IS NULL), $1)",
        (now_ms,),
    )
