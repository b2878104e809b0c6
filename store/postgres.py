"""The store that a cluster shares.

The journal and the leases have connections of their own, so that no crowd of readers can hold up a
turn or make a node look dead.
"""

import asyncio
import secrets
from collections.abc import Sequence, Set
from contextlib import suppress
from typing import TYPE_CHECKING, Self, TypeAlias, TypeVar

import asyncpg

from fracas.engine import FracasError
from fracas.store import fence, schema
from fracas.store.query import Query, StoreUnavailable
from fracas.store.records import Append
from fracas.store.urls import public_part

if TYPE_CHECKING:
    from asyncpg.pool import PoolConnectionProxy

T = TypeVar("T")
Connection: TypeAlias = "asyncpg.Connection[asyncpg.Record] | PoolConnectionProxy[asyncpg.Record]"
Pool: TypeAlias = "asyncpg.Pool[asyncpg.Record]"

GENERAL_CONNECTIONS = 6
COORDINATION_CONNECTIONS = 3
ANSWER_SECONDS = 5
MIGRATION_LOCK = int.from_bytes(b"Frcs")

_SESSION = f"""
-- A node that freezes in a transaction must not keep its locks.
SET idle_in_transaction_session_timeout = '2s';
SET statement_timeout = '{ANSWER_SECONDS}s';
SET default_transaction_isolation = 'read committed';
-- Every query has its index. A plan made while a table was small would outlast its growth.
SET enable_seqscan = off;
SET jit = off;
SELECT set_config('synchronous_commit', 'on', FALSE)
WHERE current_setting('synchronous_commit') = 'off';
"""

FAILURES = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)


class PostgresStore:
    """`node` is this process's name in the cluster: it writes only the fights leased to that."""

    def __init__(self, url: str) -> None:
        self.writable = True
        self.node = secrets.token_hex(6)
        self.place = public_part(url)
        self._general = self._pool(url, GENERAL_CONNECTIONS)
        self._coordination = self._pool(url, COORDINATION_CONNECTIONS)
        self._journal = self._pool(url, 1)

    @classmethod
    async def open(cls, url: str, to_read: bool = False) -> Self:
        """Connect, and create or migrate the tables. Raises `FracasError` if it cannot."""
        connection = await connect(url)
        try:
            async with connection.transaction():
                await migrate(connection, public_part(url), to_read)
        except FAILURES as error:
            raise FracasError(f"cannot open {public_part(url)}: {cause(error)}") from None
        finally:
            await connection.close()
        store = cls(url)
        for pool in store._pools():
            await pool
        return store

    async def read(self, query: Query[T]) -> T:
        return await _shielded(self._general, query, atomic=False)

    async def write(self, query: Query[T]) -> T:
        return await self._write(self._general, query, atomic=True)

    async def append(self, appends: Sequence[Append]) -> Set[str]:
        query = fence.append(self.node, appends)
        return await self._write(self._journal, query, fence.needs_transaction(appends))

    async def coordinate(self, query: Query[T], atomic: bool = False) -> T:
        """Run a query on leases or presence. Unless `atomic`, each statement commits alone."""
        return await _shielded(self._coordination, query, atomic)

    async def close(self) -> None:
        # A pool that is cancelled while it closes drops its connections.
        await asyncio.gather(*(pool.close() for pool in self._pools()))

    async def _write(self, pool: Pool, query: Query[T], atomic: bool) -> T:
        try:
            result = await _shielded(pool, query, atomic)
        except StoreUnavailable:
            self.writable = False
            raise
        self.writable = True
        return result

    def _pools(self) -> tuple[Pool, ...]:
        return self._general, self._coordination, self._journal

    def _pool(self, url: str, size: int) -> Pool:
        async def set_up(connection: Connection) -> None:
            await connection.execute(_SESSION)

        async def keep_settings(connection: Connection) -> None:
            pass

        return asyncpg.create_pool(
            url,
            min_size=0,
            max_size=size,
            max_queries=2**62,
            init=set_up,
            reset=keep_settings,
            statement_cache_size=256,
            server_settings={"application_name": f"fracas {self.node}"},
        )


async def connect(url: str) -> "asyncpg.Connection[asyncpg.Record]":
    """One connection, with no time limits. Raises `FracasError`, which never quotes a password."""
    place = public_part(url)
    try:
        return await asyncpg.connect(url, timeout=2 * ANSWER_SECONDS)
    except (ValueError, LookupError):
        raise FracasError(f"cannot read the parameters in the URL of {place}") from None
    except FAILURES as error:
        raise FracasError(f"cannot connect to {place}: {cause(error)}") from None


async def migrate(connection: Connection, place: str, to_read: bool = False) -> None:
    """Bring the schema up to date, within the caller's transaction. Nodes take turns at this."""
    if (encoding := connection.get_settings().server_encoding) not in ("UTF8", "SQL_ASCII"):
        raise FracasError(f"{place} cannot hold every name: its encoding is {encoding}, not UTF8")
    await connection.execute("SELECT pg_advisory_xact_lock($1)", MIGRATION_LOCK)
    version = 0
    # Not `to_regclass`, whose cache may predate the wait for the lock.
    if await connection.fetch(
        "SELECT FROM pg_tables WHERE schemaname = current_schema AND tablename = 'schema_version'"
    ):
        version = await connection.fetchval("SELECT version FROM schema_version")
    migrations = schema.migrations_after(version, "postgres", place)
    if migrations and to_read:
        raise FracasError(f"{place} needs migrating: run `fracas serve` on it once")
    for version, script in migrations:
        try:
            await connection.execute(script)
        except asyncpg.DuplicateTableError as error:
            raise FracasError(f"{place} is not a Fracas database: {cause(error)}") from None
        await connection.execute("UPDATE schema_version SET version = $1", version)


def cause(error: Exception) -> str:
    """The first line alone: the details that follow can quote a row."""
    if isinstance(error, ConnectionRefusedError):
        return "nothing listens there"
    return str(error).partition("\n")[0] or "no answer in time"


async def _shielded(pool: Pool, query: Query[T], atomic: bool) -> T:
    """A query runs to its end even if its caller has left: cancelling it costs a connection."""
    task = asyncio.create_task(_attempt(pool, query, atomic))
    outcome = await asyncio.shield(task)
    if isinstance(outcome, StoreUnavailable):
        raise outcome
    return outcome


async def _attempt(pool: Pool, query: Query[T], atomic: bool) -> T | StoreUnavailable:
    try:
        async with pool.acquire(timeout=ANSWER_SECONDS) as connection:
            try:
                async with asyncio.timeout(ANSWER_SECONDS):
                    return await _run(connection, query, atomic)
            except BaseException:
                # A rollback or a cancellation would wait on a server that may be frozen.
                with suppress(asyncpg.InterfaceError):
                    connection.terminate()
                raise
    except FAILURES as error:
        return StoreUnavailable(f"PostgreSQL: {cause(error)}")


async def _run(connection: Connection, query: Query[T], atomic: bool) -> T:
    if atomic:
        await connection.execute("BEGIN")
    try:
        sql, parameters = next(query)
        while True:
            rows = await connection.fetch(sql, *parameters)
            sql, parameters = query.send([tuple(row) for row in rows])
    except StopIteration as finished:
        result: T = finished.value
    if atomic:
        await connection.execute("COMMIT")
    return result
