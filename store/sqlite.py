"""The embedded store: one writing connection and one reading, each on a thread of its own."""

import asyncio
import re
import sqlite3
import threading
from collections.abc import Callable, Sequence, Set
from contextlib import ExitStack, closing, suppress
from functools import lru_cache
from operator import methodcaller
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Self, TypeAlias, TypeVar

from fracas.engine import FracasError
from fracas.store import journal, schema
from fracas.store.query import Query, StoreDamaged, StoreUnavailable
from fracas.store.records import Append

T = TypeVar("T")
MEMORY = ":memory:"
APPLICATION_ID = int.from_bytes(b"Frcs")
# The first version with RETURNING, which is the newest feature that the queries use.
OLDEST_SQLITE = (3, 35)
_PARAMETER = re.compile(r"\$(\d+)")

# Runs some queries, and gives each one's result or exception.
Runner: TypeAlias = Callable[[sqlite3.Connection, Sequence[Query[Any]]], list[Any]]
Job: TypeAlias = tuple[Query[Any], asyncio.Future[Any]]


class SqliteStore:
    def __init__(self, writer: "_Thread", reader: "_Thread", resources: ExitStack) -> None:
        self.writable, self.parallel = True, False
        self._writer = writer
        self._reader = reader
        self._resources = resources

    @classmethod
    def open(cls, path: str, on_error: Callable[[str], None] = lambda cause: None) -> Self:
        """Lock, create or migrate a database. Raises `FracasError` with the reason if it cannot."""
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise FracasError(
                f"Fracas needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or later, and this Python"
                f" has {sqlite3.sqlite_version}: upgrade SQLite or Python, or use PostgreSQL"
            )
        with ExitStack() as resources:
            try:
                if path == MEMORY:
                    writer = _Thread(
                        resources.enter_context(closing(prepare(path))), commit_all, on_error
                    )
                    return cls(writer, writer, resources.pop_all())
                _check_path(path)
                resources.enter_context(closing(_lock(path)))
                _create_private(Path(path))
                writing = resources.enter_context(closing(prepare(path)))
                reading = resources.enter_context(closing(_connect(path)))
            except (sqlite3.Error, OSError) as error:
                raise FracasError(f"cannot open the database {path}: {error}") from error
            return cls(
                _Thread(writing, commit_all, on_error),
                _Thread(reading, read_all, on_error),
                resources.pop_all(),
            )

    @classmethod
    def open_to_read(cls, path: str, on_error: Callable[[str], None]) -> Self:
        """Read a database, which a server may be using. Its schema may be an older one."""
        require_file(path)
        # On closing, "rw" would fold a killed server's log into the file. Where there is no log,
        # "ro" would leave an empty one behind, which the server's user may not be able to write.
        mode = "ro" if Path(f"{Path(path).resolve()}-wal").exists() else "rw"
        with ExitStack() as resources:
            try:
                connection = resources.enter_context(closing(_connect(path, mode)))
                connection.execute("PRAGMA query_only = ON")
                if 1 in dict(_migrations(connection, path)):
                    raise FracasError(f"{path} is empty: no server has used it")
            except sqlite3.Error as error:
                raise FracasError(f"cannot open the database {path}: {error}") from error
            reader = _Thread(connection, read_all, on_error)
            return cls(reader, reader, resources.pop_all())

    async def read(self, query: Query[T]) -> T:
        return await self._reader.submit(query)

    async def write(self, query: Query[T]) -> T:
        try:
            result = await self._writer.submit(query)
        except StoreUnavailable:
            self.writable = False
            raise
        self.writable = True
        return result

    async def append(self, appends: Sequence[Append]) -> Set[str]:
        return await self.write(journal.append(appends))

    async def close(self) -> None:
        for thread in {self._reader, self._writer}:
            await thread.finish()
        self._resources.close()


def prepare(path: str) -> sqlite3.Connection:
    """A connection for writing, to a database at the current schema."""
    connection = _connect(path)
    try:
        migrations = _migrations(connection, path)
        # On macOS a plain sync leaves the data in the drive's cache.
        connection.execute("PRAGMA fullfsync = ON")
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")
        # Otherwise each large insert would write its statement journal to a temporary file.
        connection.execute("PRAGMA temp_store = MEMORY")
        for version, script in migrations:
            connection.executescript(
                f"BEGIN; {script}; PRAGMA application_id = {APPLICATION_ID};"
                f" PRAGMA user_version = {version}; COMMIT"
            )
    except BaseException:
        connection.close()
        raise
    return connection


def require_file(path: str) -> None:
    if not Path(path).is_file():
        raise FracasError(f"there is no database at {path}")


def _check_path(path: str) -> None:
    """SQLite gives one vague error for these, and opens a temporary file for an empty path."""
    if not path:
        raise FracasError("the database's path is empty")
    if Path(path).is_dir():
        raise FracasError(f"cannot open the database {path}: it is a folder")
    if not Path(path).parent.is_dir():
        raise FracasError(f"cannot open the database {path}: its folder does not exist")


def _create_private(file: Path) -> None:
    """A database holds live seeds. SQLite gives its `-wal` and `-shm` files the same mode."""
    with suppress(FileExistsError):
        file.resolve().touch(0o600, exist_ok=False)


def _connect(path: str, mode: str = "rwc") -> sqlite3.Connection:
    name = path if path == MEMORY else f"{Path(path).absolute().as_uri()}?mode={mode}"
    connection = sqlite3.connect(
        name,
        uri=True,
        isolation_level=None,
        check_same_thread=False,
        cached_statements=256,
        timeout=1,
    )
    # A blob that was damaged into text must fail its own row, and not the whole query.
    connection.text_factory = methodcaller("decode", errors="replace")
    return connection


def _migrations(connection: sqlite3.Connection, path: str) -> list[tuple[int, str]]:
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    has_tables = connection.execute("SELECT 1 FROM sqlite_master LIMIT 1").fetchall()
    if has_tables and application != APPLICATION_ID:
        raise FracasError(f"{path} is not a Fracas database")
    return schema.migrations_after(version, "sqlite", path)


def _lock(path: str) -> sqlite3.Connection:
    """Take SQLite's own lock on a second file. It is portable, and ends with the process."""
    file = Path(f"{Path(path).resolve()}-lock")
    _create_private(file)
    lock = sqlite3.connect(file, isolation_level=None, timeout=0)
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        lock.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise FracasError(f"{path} is in use by another Fracas server") from error
        raise
    return lock


@lru_cache(maxsize=512)
def _in_dialect(sql: str) -> str:
    """From Python 3.12, binding numbered parameters takes time by the square of their count."""
    numbers = _PARAMETER.findall(sql)
    in_order = all(int(number) == place for place, number in enumerate(numbers, 1))
    return _PARAMETER.sub("?" if in_order else r"?\1", sql)


def run(connection: sqlite3.Connection, query: Query[T]) -> T:
    try:
        sql, parameters = next(query)
        while True:
            rows = connection.execute(_in_dialect(sql), parameters).fetchall()
            sql, parameters = query.send(rows)
    except StopIteration as finished:
        result: T = finished.value
        return result


def read_all(connection: sqlite3.Connection, queries: Sequence[Query[Any]]) -> list[Any]:
    results = []
    for query in queries:
        try:
            results.append(run(connection, query))
        except Exception as error:
            results.append(_translated(error))
    return results


def commit_all(connection: sqlite3.Connection, queries: Sequence[Query[Any]]) -> list[Any]:
    """Run the queries as one group commit. If one fails, the others get `StoreUnavailable`."""
    results: list[Any] = []
    try:
        connection.execute("BEGIN IMMEDIATE")
        for query in queries:
            results.append(run(connection, query))
        connection.execute("COMMIT")
    except Exception as error:
        with suppress(sqlite3.Error):
            connection.rollback()
        return [
            _translated(error) if index == len(results) else StoreUnavailable(str(error))
            for index in range(len(queries))
        ]
    return results


def _translated(error: Exception) -> Exception:
    if getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_CORRUPT:
        return StoreDamaged(str(error))
    return StoreUnavailable(str(error)) if isinstance(error, sqlite3.DatabaseError) else error


class _Thread:
    """Takes all the queries that queued while it was busy, and wakes the loop once for them."""

    def __init__(
        self, connection: sqlite3.Connection, runner: Runner, on_error: Callable[[str], None]
    ) -> None:
        self._on_error = on_error
        self._connection = connection
        self._runner = runner
        self._loop = asyncio.get_running_loop()
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        self._finished = asyncio.Event()
        threading.Thread(target=self._work, name="sqlite", daemon=True).start()

    def submit(self, query: Query[T]) -> asyncio.Future[T]:
        future: asyncio.Future[T] = self._loop.create_future()
        self._jobs.put((query, future))
        return future

    async def finish(self) -> None:
        self._jobs.put(None)
        # Joining the thread on the loop's executor would keep the process alive if the disk hangs.
        await self._finished.wait()

    def _work(self) -> None:
        while True:
            taken = [self._jobs.get()]
            while not self._jobs.empty():
                taken.append(self._jobs.get())
            if jobs := [job for job in taken if job is not None]:
                results = self._runner(self._connection, [query for query, _ in jobs])
                self._on_loop(self._resolve, jobs, results)
            if len(jobs) < len(taken):
                self._on_loop(self._finished.set)
                return

    def _on_loop(self, callback: Callable[..., None], *arguments: object) -> None:
        with suppress(RuntimeError):  # The loop has given up waiting, and is closed.
            self._loop.call_soon_threadsafe(callback, *arguments)

    def _resolve(self, jobs: Sequence[Job], results: Sequence[Any]) -> None:
        for (_, future), result in zip(jobs, results, strict=True):
            if isinstance(result, StoreUnavailable):
                self._on_error(str(result))
            if future.cancelled():
                continue
            if isinstance(result, Exception):
                future.set_exception(result)
            else:
                future.set_result(result)
