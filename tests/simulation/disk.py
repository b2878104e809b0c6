"""The real schema and queries, on a disk that is slow, fails, and loses its power."""

import asyncio

from fracas.store import journal
from fracas.store.query import StoreUnavailable
from fracas.store.sqlite import commit_all, read_all


class Disk:
    """One server's life. A write that is under way when it ends may or may not have landed."""

    def __init__(self, world):
        self.writable, self.parallel = True, False
        self.powered = True
        self._stalled = self._just_recovered = False
        self._world = world
        self._one_at_a_time = asyncio.Lock()

    async def read(self, query):
        await self._take_time()
        if self._world.mishap(self._world.weather.failed_reads):
            raise StoreUnavailable("a read failed")
        result = _unwrapped(read_all(self._world.database, [query]))
        await self._take_time()
        return result

    async def write(self, query):
        world = self._world
        async with self._one_at_a_time:
            await self._take_time()
            self.writable = not world.disk_full and not world.mishap(world.weather.failed_writes)
            if not self.writable:
                raise StoreUnavailable("the disk is full")
            result = _unwrapped(commit_all(world.database, [query]))
            await self._take_time()
            if world.mishap(world.weather.failed_writes):
                raise StoreUnavailable("the commit landed, but said that it had not")
            return result

    async def append(self, appends):
        was_stalled, self._stalled = self._stalled, True
        refused = await self.write(journal.append(appends))
        # Results are too few, and mostly too late, for the storm to put one in doubt.
        if any(item.result for item in appends) and self._world.random.random() < 0.25:
            raise StoreUnavailable("a result landed, but said that it had not")
        self._stalled = False
        # Fights that queued behind a stalled commit were paused too, and go in the next one.
        if was_stalled or self._just_recovered:
            self._world.promises.clocks_may_restart()
        self._just_recovered = was_stalled
        return refused

    async def _take_time(self):
        slow = self._world.mishap(self._world.weather.slow_disk)
        await asyncio.sleep(self._world.random.uniform(0, 1.5 if slow else 0.004))
        if not self.powered:
            raise asyncio.CancelledError


def _unwrapped(results):
    if isinstance(results[0], Exception):
        raise results[0]
    return results[0]
