"""The time that fights' clocks run on: the seconds in which this process could take a move."""

import asyncio
import math
import secrets
from collections.abc import Callable, Sized
from contextlib import suppress
from itertools import islice

from fracas.actors import log
from fracas.actors.node import Node
from fracas.store import clocks
from fracas.store.clocks import Checkpoint
from fracas.store.query import StoreUnavailable

TICK_SECONDS = 0.25
# Two ticks without a reading mean that the loop did not run.
PAUSE_SECONDS = 2 * TICK_SECONDS
LONG_PAUSE_SECONDS = 2
SAVE_SECONDS = 1
CHECKPOINTS_PER_WRITE = 200


class Uptime:
    """It stands still while the process is paused, and while `can_serve` is false."""

    def __init__(self, node: Node, can_serve: Callable[[], bool]) -> None:
        self.process = int.from_bytes(secrets.token_bytes(6))
        self.checkpoints: dict[str, Checkpoint] = {}
        """By fight, those that the next `save` will write."""
        self._node = node
        self.can_serve = can_serve
        self._loop_time = node.runtime.now
        self._read_at = self._uncounted = self._loop_time()
        self._longest_gap = math.inf

    def start_over(self) -> None:
        """The node has lost its fights, so its checkpoints and further uptime are not theirs."""
        self.process += 1
        self.checkpoints.clear()

    def now(self) -> float:
        # Whatever runs first after a pause must notice it, and that may be a deadline's timer.
        time = self._loop_time()
        if time - self._read_at > self._longest_gap or not self.can_serve():
            self._uncounted += time - self._read_at
        self._read_at = time
        return time - self._uncounted

    async def watch_for_pauses(self, after_long_pause: Callable[[], None]) -> None:
        self._longest_gap = PAUSE_SECONDS
        while True:
            self.now()
            began = self._read_at
            await asyncio.sleep(TICK_SECONDS)
            if (gap := self._loop_time() - began) > TICK_SECONDS + LONG_PAUSE_SECONDS:
                log.warning("process was paused", seconds=round(gap, 1))
                after_long_pause()

    async def keep_saving(self, fights: Sized) -> None:
        tidied = False
        while True:
            await asyncio.sleep(SAVE_SECONDS)
            if len(fights) and self.can_serve():
                await self.save()
                if not tidied:
                    with suppress(StoreUnavailable):
                        now_ms = self._node.runtime.unix_ms()
                        await self._node.store.write(clocks.forget_old_uptimes(now_ms))
                        tidied = True

    async def save(self) -> None:
        """Record the uptime and the checkpoints. After a failure the next call has them still."""
        node, pending = self._node, self.checkpoints
        with suppress(StoreUnavailable):
            for _ in range(1 + len(pending) // CHECKPOINTS_PER_WRITE):
                batch = list(islice(pending.values(), CHECKPOINTS_PER_WRITE))
                uptime_ms, at_ms = round(self.now() * 1000), node.runtime.unix_ms()
                await node.store.write(clocks.save(self.process, uptime_ms, at_ms, batch))
                for one in batch:
                    if pending.get(one.fight) is one:
                        del pending[one.fight]
