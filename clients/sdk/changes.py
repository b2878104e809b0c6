"""Lets tasks wait for changes to an object that the network updates."""

import asyncio
from collections.abc import Callable


class Changes:
    def __init__(self) -> None:
        self._next = asyncio.Event()
        self.failure: Exception | None = None

    def notify(self) -> None:
        self._next.set()
        self._next.clear()

    def fail(self, failure: Exception) -> None:
        """Raise this error, or an earlier one, in all who wait now or later."""
        self.failure = self.failure or failure
        self.notify()

    async def next(self) -> None:
        if self.failure:
            raise self.failure
        await self._next.wait()

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self.next()
