"""Group commit: the entries that arrive while one commit runs all go into the next.

A fight has at most one entry here, which bounds the queue. While the disk fails, the same commit is
tried again and its fights stay paused.

Where the store can run two commits at once, plain turns have a lane to themselves, and so never
wait while other fights are opened, listed or rated.
"""

import asyncio
from collections.abc import Set
from typing import Any, TypeAlias

from msgspec import Struct

from fracas.actors import log
from fracas.actors.node import RETRY_SECONDS
from fracas.actors.runtime import Actor, Runtime
from fracas.store.query import Store, StoreUnavailable
from fracas.store.records import Append

MAX_ENTRIES_PER_COMMIT = 500
HUNG_SECONDS = 5


class Committed(Struct, frozen=True, gc=False):
    """To an author: its entry is on disk."""

    append: Append


class Stalled:
    """To an author: its entry must wait for the disk to recover."""


class Fenced:
    """To an author: another node owns the fight, so the entry was refused."""


Receipt: TypeAlias = Committed | Stalled | Fenced


class Journal:
    def __init__(self, runtime: Runtime, store: Store) -> None:
        self._turns = _Lane(runtime, store)
        self._others = _Lane(runtime, store) if store.parallel else self._turns
        runtime.metrics.journal_backlog.set_function(lambda: self.backlog)

    @property
    def backlog(self) -> int:
        return sum(lane.backlog for lane in {self._turns, self._others})

    @property
    def stalled(self) -> bool:
        return self._turns.stalled or self._others.stalled

    @property
    def failing(self) -> bool:
        """A dying disk may report an error, or never answer."""
        return self.stalled or self._turns.hung or self._others.hung

    def write(self, append: Append, author: Actor[Any]) -> None:
        """The author is told `Committed` or `Fenced` in the end, and perhaps `Stalled` first."""
        (self._turns if append.plain else self._others).write(append, author)


class _Lane:
    def __init__(self, runtime: Runtime, store: Store) -> None:
        self.stalled = False
        self._runtime = runtime
        self._store = store
        # The entries of the commit in progress stay at the front until it is over.
        self._queue: list[tuple[Append, Actor[Any]]] = []
        self._has_work = asyncio.Event()
        self._began = 0.0
        runtime.supervise(self._run)

    @property
    def backlog(self) -> int:
        return len(self._queue)

    @property
    def hung(self) -> bool:
        return bool(self._queue) and self._runtime.now() - self._began > HUNG_SECONDS

    def write(self, append: Append, author: Actor[Any]) -> None:
        if not self._queue:
            self._began = self._runtime.now()
            self._has_work.set()
        self._queue.append((append, author))
        if self.stalled:
            author.tell(Stalled())

    async def _run(self) -> None:
        while True:
            await self._has_work.wait()
            await self._commit_batch()
            if not self._queue:
                self._has_work.clear()

    async def _commit_batch(self) -> None:
        batch = self._queue[:MAX_ENTRIES_PER_COMMIT]
        fenced = await self._commit([append for append, _ in batch])
        del self._queue[: len(batch)]
        self._runtime.metrics.entries.inc(len(batch))
        self._runtime.tell_all_later(
            [(author, Fenced() if one.fight in fenced else Committed(one)) for one, author in batch]
        )

    async def _commit(self, appends: list[Append]) -> Set[str]:
        """Try until the store takes them, and return the fights whose entries it refused."""
        while True:
            self._began = self._runtime.now()
            try:
                fenced = await self._store.append(appends)
            except Exception as error:
                self._stall(error)
                await asyncio.sleep(RETRY_SECONDS)
            else:
                self._runtime.metrics.commit_latency.observe(self._runtime.now() - self._began)
                if self.stalled:
                    self.stalled = False
                    log.info("journal recovered")
                return fenced

    def _stall(self, error: Exception) -> None:
        if not isinstance(error, StoreUnavailable):
            log.error("journal failed", exc_info=error)
        if not self.stalled:
            self.stalled = True
            log.error("journal stalled", cause=str(error))
            for _, author in self._queue:
                author.tell(Stalled())
