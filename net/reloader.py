"""Taking up a changed content folder with no restart.

Each node reads its own folder, as it does when it starts. In a cluster the request goes through the
database, so a node that is out of touch takes it up when it returns.
"""

import asyncio
from collections.abc import Callable, Sequence

from fracas.actors import log
from fracas.actors.node import Node
from fracas.actors.rulebooks import Rulebook
from fracas.actors.watchdog import limiting_mode_calls
from fracas.engine import FracasError
from fracas.net.cluster.membership import SharedStore
from fracas.net.errors import RequestError
from fracas.store import journal, reloads
from fracas.store.query import StoreUnavailable

POLL_SECONDS = 0.25
WAIT_FOR_NODES_SECONDS = 10


class Reloader:
    """`load` reads the folder. `shared` is the store if other nodes use it too."""

    def __init__(
        self, node: Node, load: Callable[[], Sequence[Rulebook]], shared: SharedStore | None
    ) -> None:
        self._node = node
        self._load = load
        self._shared = shared
        self._one_at_a_time = asyncio.Lock()
        if shared:
            node.runtime.supervise(self._answer_requests, shared)

    async def reload(self) -> None:
        """Return once every node has the new content. Raises `RequestError` if one has not."""
        if self._shared is None:
            await self._take_up()
            return
        await self._read()
        number = await self._shared.write(reloads.request())
        deadline = self._node.runtime.now() + WAIT_FOR_NODES_SECONDS
        while (refusals := await self._shared.read(reloads.refusals(number))) is None:
            if self._node.runtime.now() > deadline:
                raise RequestError("unavailable", "some node has not reloaded yet: send it again")
            await asyncio.sleep(POLL_SECONDS / 5)
        if refusals:
            reports = (f"node {name} keeps its content: {why}" for name, why in refusals.items())
            raise RequestError("bad_content", "\n".join(reports))

    async def _answer_requests(self, shared: SharedStore) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            try:
                if number := await shared.read(reloads.pending(shared.node)):
                    refusal = None
                    try:
                        await self._take_up()
                    except RequestError as error:
                        refusal = str(error)
                    await shared.write(reloads.answer(shared.node, number, refusal))
            except StoreUnavailable:
                continue

    async def _take_up(self) -> None:
        async with self._one_at_a_time:
            books = await self._read()
            for book in books:
                await self._node.store.write(journal.save_content(book.packed))
            current = self._node.rulebooks.current
            changed = [b.mode.name for b in books if b.packed != current[b.mode.name].packed]
            self._node.rulebooks.make_current(books)
            log.info("content reloaded", changed=changed)

    async def _read(self) -> Sequence[Rulebook]:
        def load() -> Sequence[Rulebook]:
            with limiting_mode_calls():
                return self._load()

        try:
            return await asyncio.to_thread(load)
        except Exception as error:  # A mode's own checks may raise anything.
            report = str(error) if isinstance(error, FracasError) else repr(error)
            log.error("content refused", report=report)
            raise RequestError("bad_content", report) from error
