"""The one interface to both databases.

A query is a generator: it yields SQL with `$1` placeholders and is sent the rows. It does no I/O,
so SQLite can run it on a thread and PostgreSQL on the event loop, and it is written only once.
"""

from collections.abc import Generator, Iterable, Sequence, Set
from functools import cache, lru_cache
from itertools import chain, count, islice
from typing import Any, Protocol, TypeAlias, TypeVar

from fracas.engine import FracasError
from fracas.store.records import Append

T = TypeVar("T")
Row: TypeAlias = Sequence[Any]
Statement: TypeAlias = tuple[str, Sequence[Any]]
Query: TypeAlias = Generator[Statement, Sequence[Row], T]

ROWS_PER_STATEMENT = 128
SIZE_STEP = 16


class StoreUnavailable(FracasError):
    """The database did not answer. A write may or may not have happened."""


class StoreDamaged(StoreUnavailable):
    """The query met a damaged part of the file, and will meet it again."""


class Store(Protocol):
    """Each call may raise `StoreUnavailable`."""

    writable: bool
    """Whether the latest write succeeded."""
    parallel: bool
    """Whether two calls of `append` can run at once."""

    async def read(self, query: Query[T]) -> T: ...

    async def write(self, query: Query[T]) -> T:
        """Run a query as one transaction, which is durable when this returns."""

    async def append(self, appends: Sequence[Append]) -> Set[str]:
        """Commit at most one entry a fight. It is safe to repeat.

        Returns the fights that were refused because they are not this server's to write.
        """

    async def close(self) -> None: ...


def insert(table: str, rows: Sequence[Row], on_conflict: str = "DO NOTHING") -> Query[list[Row]]:
    """Insert many rows in few statements, each of which costs a round trip or a turn at the GIL.

    The statements come in few sizes, because each size is compiled and cached separately.
    """
    returned: list[Row] = []
    while rows:
        size = min(len(rows) // SIZE_STEP * SIZE_STEP or len(rows), ROWS_PER_STATEMENT)
        chunk, rows = rows[:size], rows[size:]
        values = _placeholders(len(chunk), len(chunk[0]))
        sql = f"INSERT INTO {table} VALUES {values} ON CONFLICT {on_conflict}"
        returned += yield sql, tuple(chain.from_iterable(chunk))
    return returned


@cache
def overwrite(key: str, columns: str) -> str:
    """The `on_conflict` with which `insert` updates many rows, each with values of its own."""
    changes = ", ".join(f"{column} = excluded.{column}" for column in columns.split(", "))
    return f"({key}) DO UPDATE SET {changes}"


def among(sql: str, values: Iterable[Any], *parameters: Any) -> Query[list[Row]]:
    """Run a statement whose `IN {}` stands for any number of values, which must all differ."""
    rows: list[Row] = []
    rest = iter(values)
    while chunk := list(islice(rest, ROWS_PER_STATEMENT)):
        size = 1 << (len(chunk) - 1).bit_length()
        chunk += chunk[-1:] * (size - len(chunk))
        rows += yield sql.format(_placeholders(1, size, len(parameters))), (*parameters, *chunk)
    return rows


@lru_cache(maxsize=512)
def _placeholders(rows: int, columns: int, taken: int = 0) -> str:
    numbers = count(taken + 1)
    return ",".join(
        "(" + ",".join(f"${number}" for number in islice(numbers, columns)) + ")"
        for _ in range(rows)
    )
