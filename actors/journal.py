"""The write queue: whatever arrives while a commit runs goes into the next one.

A fight has at most one entry here, which bounds the queue. While the disk fails the same commit is
tried again, and its fights stay paused.
"""

import asyncio
from collections.abc import Sequence, Set
from typing import Any, TypeAlias

import structlog
from msgspec import Struct

from fracas.actors.node import RETRY_SECONDS
from fracas.actors.runtime import Actor, Runtime
from fracas.store.query import Store, StoreUnavailable
from fracas.store.records import Append

log = structlog.get_logger()

MAX_ENTRIES_PER_COMMIT = 500
HUNG_SECONDS = 5


class Committed:
    """To an author: its entry is on disk."""


class Stalled:
    """To an author: its entry must wait for the disk to recover."""


class Fenced:
    """To an author: the fight is not its to write."""


COMMITTED, STALLED, FENCED = Committed(), Stalled(), Fenced()


class Write(Struct, frozen=True):
    append: Append
    author: Actor[Any]


class _Flush:
    pass


class _Written(Struct, frozen=True):
    refused: Set[str]


class _Failed(Struct, frozen=True):
    error: Exception


Mail: TypeAlias = Write | _Flush | _Written | _Failed


class Journal(Actor[Mail]):
    def __init__(self, runtime: Runtime, store: Store) -> None:
        super().__init__(runtime)
        self.stalled = False
        self._store = store
        self._queued: list[Write] = []
        self._writing: list[Write] = []
        self._began = 0.0
        runtime.metrics.journal_backlog.set_function(lambda: self.backlog)

    @property
    def backlog(self) -> int:
        return len(self._queued) + len(self._writing)

    @property
    def failing(self) -> bool:
        """A dying disk may report an error, or never answer."""
        hung = bool(self._writing) and self.runtime.now() - self._began > HUNG_SECONDS
        return self.stalled or hung

    def receive(self, message: Mail) -> None:
        match message:
            case Write():
                if not self._queued and not self._writing:
                    # Wait for the rest of this cascade's entries.
                    self.runtime.tell_later(self, _Flush())
                self._queued.append(message)
                if self.stalled:
                    message.author.tell(STALLED)
            case _Flush():
                self._flush()
            case _Written(refused):
                self._announce(refused)
                self._flush()
            case _Failed(error):
                self._stall(error)

    def failed(self, error: Exception, message: Mail | None) -> None:
        log.error("journal failed", exc_info=error)
        self._stall(error)

    def _flush(self) -> None:
        if self._queued and not self._writing:
            self._writing = self._queued[:MAX_ENTRIES_PER_COMMIT]
            del self._queued[:MAX_ENTRIES_PER_COMMIT]
            self._began = self.runtime.now()
            appends = [write.append for write in self._writing]
            self.spawn(lambda: self._commit(appends))

    async def _commit(self, appends: Sequence[Append], pause: float = 0) -> Mail:
        if pause:
            await asyncio.sleep(pause)
        began = self.runtime.now()
        try:
            refused = await self._store.append(appends)
        except StoreUnavailable as error:
            return _Failed(error)
        self.runtime.metrics.commit_latency.observe(self.runtime.now() - began)
        return _Written(refused)

    def _announce(self, refused: Set[str]) -> None:
        if self.stalled:
            self.stalled = False
            log.info("journal recovered")
        written, self._writing = self._writing, []
        self.runtime.metrics.entries.inc(len(written))
        self.runtime.tell_all_later(
            [(one.author, FENCED if one.append.fight in refused else COMMITTED) for one in written]
        )

    def _stall(self, error: Exception) -> None:
        if not self.stalled:
            self.stalled = True
            log.error("journal stalled", cause=str(error))
            for write in self._writing + self._queued:
                write.author.tell(STALLED)
        appends = [write.append for write in self._writing]
        self.spawn(lambda: self._commit(appends, RETRY_SECONDS))
