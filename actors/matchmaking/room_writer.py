"""Writes changed rooms to the store, so that they outlive a restart or a move of the matchmaker."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from fracas.actors.messages import UNAVAILABLE, Reply, Verdict
from fracas.actors.node import RETRY_SECONDS, Node
from fracas.store import rooms
from fracas.store.query import StoreUnavailable


class RoomWriter:
    """`packed` gives a room as it now is, or None if it is gone."""

    def __init__(self, node: Node, packed: Callable[[str], bytes | None]) -> None:
        self._node = node
        self._packed = packed
        self._changed: dict[str, None] = {}
        self._replies: list[tuple[Reply, Callable[[], Verdict]]] = []
        self._task: asyncio.Task[None] | None = None

    def note_change(self, code: str) -> None:
        self._changed[code] = None
        if self._task is None:
            self._task = self._node.runtime.start(self._write_all())

    def reply_once_written(self, reply: Reply, verdict: Callable[[], Verdict]) -> None:
        """The reply is `unavailable` if the changes so far cannot be written."""
        if self._task is None:
            reply(verdict())
        else:
            self._replies.append((reply, verdict))

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
        while self._replies:
            self._replies.pop()[0](UNAVAILABLE)

    async def _write_all(self) -> None:
        while self._changed or self._replies:
            codes, self._changed, waiting = self._changed, {}, len(self._replies)
            written = not codes or await self._write({code: self._packed(code) for code in codes})
            answered, self._replies = self._replies[:waiting], self._replies[waiting:]
            for reply, verdict in answered:
                reply(verdict() if written else UNAVAILABLE)
            if not written:
                self._changed |= codes
                await asyncio.sleep(RETRY_SECONDS)
        self._task = None

    async def _write(self, changes: dict[str, bytes | None]) -> bool:
        # A node that is out of touch may have been replaced, and must not undo its heir's writes.
        if self._node.bus.leads():
            with suppress(StoreUnavailable):
                await self._node.store.write(rooms.save(changes))
                return True
        return False
