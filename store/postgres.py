"""The store that a cluster shares.

The journal and the leases have connections of their own, so that no crowd of readers can hold up a
turn or make a node look dead.
"""

import asyncio
import secrets
import ssl
from collections.abc import Callable, Sequence, Set
from typing import Any, Self, TypeAlias, TypeVar

import asyncpg

from fracas.engine import FracasError
from fracas.store import fence, schema
from fracas.store.postgres_url import PostgresUrl
from fracas.store.query import Query, Row, Statement, StoreUnavailable
from fracas.store.records import Append

T = TypeVar("T")
Connection: TypeAlias = "asyncpg.Connection[asyncpg.Record]"

GENERAL_CONNECTIONS = 6
COORDINATION_CONNECTIONS = 3
JOURNAL_CONNECTIONS = 2
ANSWER_SECONDS = 5
POOLER_PROBES = 8
MIGRATION_LOCK = int.from_bytes(b"Frcs")

_SESSION = f"""
-- A node that freezes in a transaction must not keep its locks.
SET idle_in_transaction_session_timeout = '2s';
SET statement_timeout = '{ANSWER_SECONDS}s';
SET default_transaction_isolation = 'read committed';
-- Every query has an index. A sequential scan planned for a small table would stay cached.
SET enable_seqscan = off;
SET jit = off;
SELECT set_config('synchronous_commit', 'on', FALSE)
WHERE current_setting('synchronous_commit') = 'off';
"""

FAILURES = (
    OSError,
    RuntimeError,  # From uvloop, for a write to a socket that has just been reset.
    asyncpg.PostgresError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
)


class PostgresStore:
    """`node` is this process's name in the cluster: it writes only the fights leased to that."""

    def __init__(self, url: PostgresUrl, on_error: Callable[[str], None]) -> None:
        self.writable = self.parallel = True
        self.node = secrets.token_hex(6)
        self.place = url.place
        self._general = _Pool(url, self.node, GENERAL_CONNECTIONS, on_error)
        self._coordination = _Pool(url, self.node, COORDINATION_CONNECTIONS, on_error)
        self._journal = _Pool(url, self.node, JOURNAL_CONNECTIONS, on_error)

    @classmethod
    async def open(cls, url: PostgresUrl, to_read: bool, on_error: Callable[[str], None]) -> Self:
        """Connect, and create or migrate the tables. Raises `FracasError` if it cannot."""
        connection = await connect(url)
        try:
            async with connection.transaction():
                await migrate(connection, url.place, to_read)
        except FAILURES as error:
            raise FracasError(f"cannot open {url.place}: {cause(error)}") from None
        finally:
            await connection.close()
        return cls(url, on_error)

    async def read(self, query: Query[T]) -> T:
        return await self._general.run(query, atomic=False)

    async def write(self, query: Query[T]) -> T:
        return await self._write(self._general, query, atomic=True)

    async def append(self, appends: Sequence[Append]) -> Set[str]:
        query = fence.append(self.node, appends)
        return await self._write(self._journal, query, fence.needs_transaction(appends))

    async def coordinate(self, query: Query[T], atomic: bool = False) -> T:
        """Run a query on leases or presence.

        Unless `atomic`, each statement commits alone, and the first must be safe to repeat.
        """
        return await self._coordination.run(query, atomic)

    async def close(self) -> None:
        for pool in self._general, self._coordination, self._journal:
            await pool.close()

    async def _write(self, pool: "_Pool", query: Query[T], atomic: bool) -> T:
        try:
            result = await pool.run(query, atomic)
        except StoreUnavailable:
            self.writable = False
            raise
        self.writable = True
        return result


class _Pool:
    """A connection pool that serves queries in order of arrival.

    asyncpg's pool lets newcomers overtake, so that under load some queries wait until they fail.
    """

    def __init__(
        self, url: PostgresUrl, node: str, size: int, on_error: Callable[[str], None]
    ) -> None:
        self._url = url
        self._on_error = on_error
        self._settings = {"application_name": f"fracas {node}"}
        self._slots = asyncio.Semaphore(size)
        self._idle: list[Connection] = []
        self._attempts: set[asyncio.Task[object]] = set()

    async def run(self, query: Query[T], atomic: bool) -> T:
        """A query runs to its end even if its caller has left: cancelling costs a connection."""
        attempt = asyncio.create_task(self._attempt(_transaction(query) if atomic else query))
        self._attempts.add(attempt)
        attempt.add_done_callback(self._attempts.discard)
        outcome = await asyncio.shield(attempt)
        if isinstance(outcome, StoreUnavailable):
            raise outcome
        return outcome

    async def close(self) -> None:
        try:
            await asyncio.gather(*self._attempts, return_exceptions=True)
        finally:
            while self._idle:
                self._idle.pop().terminate()

    async def _attempt(self, query: Query[T]) -> T | StoreUnavailable:
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                await self._slots.acquire()
            try:
                return await self._run_on_connection(query)
            finally:
                self._slots.release()
        except FAILURES as error:
            self._on_error(cause(error))
            return StoreUnavailable(f"PostgreSQL: {cause(error)}")

    async def _run_on_connection(self, query: Query[T]) -> T:
        connection = self._idle.pop() if self._idle else await self._connect()
        try:
            opening = next(query)
            try:
                rows = await _fetch(connection, opening)
            except FAILURES:
                if not connection.is_closed():
                    raise
                # The server may have just ended the idle session, which only using it reveals.
                connection = await self._connect()
                rows = await _fetch(connection, opening)
            while True:
                rows = await _fetch(connection, query.send(rows))
        except StopIteration as finished:
            self._idle.append(connection)
            result: T = finished.value
            return result
        except BaseException:
            # A rollback or a cancellation would wait on a server that may be frozen.
            connection.terminate()
            raise

    async def _connect(self) -> Connection:
        connection = await _dial(
            self._url, ANSWER_SECONDS, statement_cache_size=256, server_settings=self._settings
        )
        try:
            await connection.execute(_SESSION, timeout=ANSWER_SECONDS)
        except BaseException:
            connection.terminate()
            raise
        return connection


async def connect(url: PostgresUrl) -> Connection:
    """One connection, with no time limits. Raises `FracasError`, which never quotes a password."""
    try:
        if await _shares_sessions(url):
            raise FracasError(
                f"{url.place} is a pooler in transaction mode, and Fracas needs whole sessions:"
                " give the database's direct address, or a pooler in session mode"
            )
        return await _dial(url, 2 * ANSWER_SECONDS)
    except FAILURES as error:
        raise FracasError(f"cannot connect to {url.place}: {cause(error)}") from None
    except (ValueError, LookupError):
        raise FracasError(f"cannot read the parameters in the URL of {url.place}") from None


async def _dial(url: PostgresUrl, seconds: float, **options: Any) -> Connection:
    """Try each host in turn, starting with the one that worked last."""
    for host in list(url.hosts):
        try:
            connection: Connection = await asyncpg.connect(
                host, timeout=url.timeout or seconds, **url.options, **options
            )
        except FAILURES as error:
            failure = error
        else:
            url.hosts.sort(key=lambda other: other != host)
            return connection
    raise failure


async def _shares_sessions(url: PostgresUrl) -> bool:
    """A transaction pooler gives two clients the same server process, or one client several."""
    clients: list[Connection] = []
    processes = set()
    try:
        for _ in range(2):
            clients.append(client := await _dial(url, 2 * ANSWER_SECONDS, statement_cache_size=0))
            seen = {
                await client.fetchval("SELECT pg_backend_pid()", timeout=2 * ANSWER_SECONDS)
                for _ in range(POOLER_PROBES)
            }
            if len(seen) > 1:
                return True
            processes |= seen
        return len(processes) == 1
    finally:
        for client in clients:
            await client.close(timeout=ANSWER_SECONDS)


async def migrate(connection: Connection, place: str, to_read: bool = False) -> None:
    """Bring the schema up to date, within the caller's transaction. A lock orders the nodes."""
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
    if to_read:
        if not version:
            raise FracasError(f"{place} is empty: no server has used it")
        return
    for version, script in migrations:
        try:
            await connection.execute(script)
        except asyncpg.DuplicateTableError as error:
            raise FracasError(f"{place} is not a Fracas database: {cause(error)}") from None
        await connection.execute("UPDATE schema_version SET version = $1", version)


def cause(error: Exception) -> str:
    """Give only the error's first line, because the details after it can quote a user's row."""
    if isinstance(error, ConnectionRefusedError):
        return "nothing listens there"
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted ({error.verify_message}): see sslrootcert"
    return str(error).partition("\n")[0] or "no answer in time"


def _transaction(query: Query[T]) -> Query[T]:
    yield "BEGIN", ()
    result = yield from query
    yield "COMMIT", ()
    return result


async def _fetch(connection: Connection, statement: Statement) -> list[Row]:
    """The timeout is per statement, so that a large transaction can still commit."""
    sql, parameters = statement
    # asyncpg's own limit leaves out the closing of its expired statements.
    async with asyncio.timeout(ANSWER_SECONDS):
        return [tuple(row) for row in await connection.fetch(sql, *parameters)]
