"""Opening the database that `--db` names."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from fracas.store.query import Store
from fracas.store.sqlite import SqliteStore

CLOSE_SECONDS = 2


@asynccontextmanager
async def open_store(db: str, to_read: bool = False) -> AsyncIterator[Store]:
    store = SqliteStore.open_to_read(db) if to_read else SqliteStore.open(db)
    try:
        yield store
    finally:
        # All that was acknowledged is on disk, so a disk that hangs need not be waited for.
        with suppress(TimeoutError):
            await asyncio.wait_for(store.close(), CLOSE_SECONDS)
