"""The room that one fight may take in the journal."""

from fracas.actors.settings import Timing
from fracas.engine.guard import OverLimitError
from fracas.store.records import Entry

MAX_ENTRY_BYTES = 2**20


class Allowance:
    __slots__ = ("_limits", "used_bytes")

    def __init__(self, limits: Timing) -> None:
        self._limits = limits
        self.used_bytes = 0

    def spend(self, entry: Entry, mode: str) -> None:
        """Raises `OverLimitError` if there is no room for the entry."""
        size, limits = len(entry.command) + len(entry.events), self._limits
        self.used_bytes += size
        if size > MAX_ENTRY_BYTES:
            excess = f"{MAX_ENTRY_BYTES} bytes for one command"
        elif entry.number >= limits.max_fight_entries and not entry.final:
            excess = "--max-fight-entries"
        elif self.used_bytes > limits.max_fight_bytes and not entry.final:
            excess = "--max-fight-bytes"
        else:
            return
        raise OverLimitError(f"a fight of the mode {mode} is over {excess}")
