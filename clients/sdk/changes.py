"""Waiting for an object that the network updates."""

import asyncio
from collections.abc import Callable


class Changes:
    def __init__(self) -> None:
        self._next = asyncio.Event()
        self.failure: Exception | None = None

    def announce(self) -> None:
        self._next.set()
        self._next.clear()

    def fail(self, failure: Exception) -> None:
        """Nothing will change any more: whoever waits gets the first such failure."""
        self.failure = self.failure or failure
        self.announce()

    async def next(self) -> None:
        if self.failure:
            raise self.failure
        await self._next.wait()

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self.next()
