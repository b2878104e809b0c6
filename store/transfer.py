"""Copying a SQLite database into PostgreSQL: all of it in one transaction, or nothing."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from typing import TypeAlias

from fracas.engine import FracasError
from fracas.store import postgres
from fracas.store.leases import rules_of
from fracas.store.postgres import Connection
from fracas.store.postgres_url import PostgresUrl
from fracas.store.query import Row
from fracas.store.records import UNREADABLE, unpack_setup
from fracas.store.sqlite import SqliteStore, require_file

Progress: TypeAlias = Callable[[int, int], None]
"""Called with the number of rows copied so far, and the total."""

ROWS_PER_REPORT = 1000


async def transfer(path: str, url: str, progress: Progress) -> dict[str, int]:
    """Returns each table's rows. Raises `FracasError` if either side is in use or unfit."""
    address = PostgresUrl(url)
    place = address.place
    require_file(path)
    # Opening the file as a store migrates it, and locks servers out during the copy.
    lock = SqliteStore.open(path)
    try:
        target = await postgres.connect(address)
        try:
            with closing(sqlite3.connect(path)) as source:
                async with target.transaction():
                    await postgres.migrate(target, place)
                    await _require_unused(target, place)
                    counts = await _copy(source, target, progress)
                    await _orphan_live_fights(target)
                    await target.execute(f"ANALYZE {', '.join(counts)}")
            return counts
        except sqlite3.Error as error:
            raise FracasError(f"cannot read {path}: {error}") from None
        except (*postgres.FAILURES, TypeError, OverflowError) as error:
            raise FracasError(f"cannot copy into {place}: {postgres.cause(error)}") from None
        finally:
            await target.close()
    finally:
        await lock.close()


async def _require_unused(target: Connection, place: str) -> None:
    # A server that starts now cannot take its lease until the copy is committed.
    await target.execute("SELECT FROM cluster FOR UPDATE")
    if await target.fetch("SELECT FROM nodes WHERE expires > now()"):
        raise FracasError(f"{place} is in use by a Fracas server")
    if await target.fetchval("SELECT EXISTS (TABLE players) OR EXISTS (TABLE fights)"):
        raise FracasError(f"{place} already holds players or fights: give an empty database")


async def _copy(
    source: sqlite3.Connection, target: Connection, progress: Progress
) -> dict[str, int]:
    """Copy every table in the order of creation, so a foreign key finds its row."""
    tables = source.execute(
        "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"
        " ORDER BY rowid"
    ).fetchall()
    counts = {
        table: source.execute(f'SELECT count(*) FROM "{table}"').fetchone()[0]
        for (table,) in tables
    }
    copied, total = 0, sum(counts.values())

    def rows(table: str, types: list[str]) -> Iterator[Row]:
        nonlocal copied
        for row in source.execute(f'SELECT * FROM "{table}"'):
            yield [
                bool(value) if kind == "BOOLEAN" and value is not None else value
                for value, kind in zip(row, types, strict=True)
            ]
            copied += 1
            if copied % ROWS_PER_REPORT == 0:
                progress(copied, total)

    for table, expected in counts.items():
        columns = dict(source.execute("SELECT name, type FROM pragma_table_info(?)", (table,)))
        await target.execute(f'DELETE FROM "{table}"')
        await target.copy_records_to_table(
            table, records=rows(table, list(columns.values())), columns=list(columns)
        )
        if (found := await target.fetchval(f'SELECT count(*) FROM "{table}"')) != expected:
            raise FracasError(f"{table} has {expected} rows, but {found} could be read")
    return counts


async def _orphan_live_fights(target: Connection) -> None:
    """Give each live fight a lease with no owner, so that the first node to start adopts it."""
    leases = []
    for fight, packed, number in await target.fetch(
        "SELECT id, setup, (SELECT max(number) FROM entries WHERE fight = id)"
        " FROM fights WHERE finish_no IS NULL"
    ):
        with suppress(*UNREADABLE):  # A damaged fight is copied, and stays set aside.
            leases.append((fight, None, rules_of(unpack_setup(packed)), number))
    columns = ["fight", "node", "rules", "number"]
    await target.copy_records_to_table("leases", records=leases, columns=columns)
