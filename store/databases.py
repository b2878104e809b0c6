"""Opening the database that `--db` names."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING

from fracas.engine import FracasError
from fracas.store.query import Store
from fracas.store.sqlite import SqliteStore

if TYPE_CHECKING:
    from fracas.store.postgres import PostgresStore

CLOSE_SECONDS = 2


def is_postgres(db: str) -> bool:
    """Raises `FracasError` for a mistyped URL, which must not become the name of a file."""
    if db.startswith(("postgresql://", "postgres://")):
        return True
    if "://" in db or re.search(r"^\s*postgres(ql)?:|\bpassword=", db, re.IGNORECASE):
        raise FracasError("a database is a SQLite file, :memory:, or a postgresql:// URL")
    return False


def require_cluster_extra(service: str, driver: str) -> None:
    if find_spec(driver) is None:
        raise FracasError(
            f"{service} needs Fracas's cluster extra: in its source, pip install '.[cluster]'"
        )


def open_store(
    db: str, to_read: bool = False, on_error: Callable[[str], None] = lambda cause: None
) -> AbstractAsyncContextManager[Store]:
    """`on_error` is given the cause of each `StoreUnavailable`, whoever then catches it."""
    return (open_postgres if is_postgres(db) else _open_sqlite)(db, to_read, on_error)


@asynccontextmanager
async def open_postgres(
    url: str, to_read: bool = False, on_error: Callable[[str], None] = lambda cause: None
) -> AsyncIterator["PostgresStore"]:
    require_cluster_extra("PostgreSQL", "asyncpg")
    from fracas.store.postgres import PostgresStore
    from fracas.store.postgres_url import PostgresUrl

    store = await PostgresStore.open(PostgresUrl(url), to_read, on_error)
    try:
        yield store
    finally:
        await _close(store)


@asynccontextmanager
async def _open_sqlite(
    path: str, to_read: bool, on_error: Callable[[str], None]
) -> AsyncIterator[Store]:
    store = (SqliteStore.open_to_read if to_read else SqliteStore.open)(path, on_error)
    try:
        yield store
    finally:
        await _close(store)


async def _close(store: Store) -> None:
    # All that was acknowledged is on disk, so a disk that hangs need not be waited for.
    with suppress(TimeoutError):
        await asyncio.wait_for(store.close(), CLOSE_SECONDS)
