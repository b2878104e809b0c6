"""What a finished fight takes on disk, before and after packing, and what packing it costs."""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path
from time import process_time
from typing import Annotated, Any

import typer

from bench.load import Load, fracas_load
from bench.process import fracas, scratch
from bench.report import chosen, machine, print_table, run_command
from bench.trials import await_ends, start_autopilots
from fracas.engine import FracasError
from fracas.engine.registry import installed_modes
from fracas.store import packs
from fracas.store.sqlite import commit_all, prepare
from fracas.store.transfer import transfer
from tests.rig.services import Postgres, rows


def play(folder: Path, mode: str, players: int) -> None:
    async def to_the_end(load: Load) -> None:
        await await_ends(load, await start_autopilots(load, mode, players))

    with fracas(folder, "--pace-ms=0") as server:
        fracas_load(server.port, to_the_end)


def pack(file: Path) -> tuple[int, float]:
    """Returns how many fights there were, and the CPU seconds that they took."""
    with closing(prepare(str(file))) as database:
        ((fights, packed),) = database.execute(
            "SELECT count(*), (SELECT count(*) FROM packs) FROM fights"
        )
        if packed:
            raise FracasError("the server had begun to pack its fights: give fewer --players")
        began = process_time()
        while commit_all(database, [packs.advance(0, 0)]) == [True]:
            pass
        return fights, process_time() - began


async def sizes(file: Path, postgres: Any) -> tuple[int, int]:
    """The bytes in use in a SQLite file, and in PostgreSQL once that has been transferred."""
    with closing(sqlite3.connect(file)) as database:
        ((in_sqlite,),) = database.execute(
            "SELECT (page_count - freelist_count) * page_size"
            " FROM pragma_page_count(), pragma_freelist_count(), pragma_page_size()"
        )
    db = await postgres.new_database()
    await transfer(str(file), db, lambda copied, total: None)
    [(in_postgres,)] = await rows(
        db,
        "SELECT sum(pg_total_relation_size(oid)) FROM pg_class"
        " WHERE relnamespace = current_schema::regnamespace AND relkind = 'r'",
    )
    return in_sqlite, int(in_postgres)


def measure(mode: str, players: int, postgres: Any) -> list[str]:
    with scratch() as folder:
        file = folder / "fracas.db"
        prepare(str(file)).close()
        empty = asyncio.run(sizes(file, postgres))
        play(folder, mode, players)
        live = asyncio.run(sizes(file, postgres))
        fights, seconds = pack(file)
        packed = asyncio.run(sizes(file, postgres))
    cells = [mode]
    for nothing, before, after in zip(empty, live, packed, strict=True):
        was, now = ((size - nothing) / fights / 1000 for size in (before, after))
        cells += f"{was:.1f} KB", f"{now:.1f} KB", f"{was / now:.1f}"
    return [*cells, f"{seconds / fights * 1000:.2f} ms"]


def main(
    modes: Annotated[list[str] | None, typer.Argument(help="All, unless some are named.")] = None,
    players: Annotated[int, typer.Option(min=1, help="New guests, who play one fight.")] = 400,
    markdown: Annotated[bool, typer.Option("--markdown", help="A table for the manual.")] = False,
) -> None:
    """Measure a database's growth for each fight. Example: python -m bench.storage arena"""
    installed, table = installed_modes(), []
    with Postgres() as postgres:
        for mode in chosen(modes, installed, "mode"):
            seats = installed[mode].max_players
            table.append(measure(mode, max(1, players // seats) * seats, postgres))
    print(machine())
    header = ["mode", "SQLite", "packed", "ratio", "PostgreSQL", "packed", "ratio", "CPU to pack"]
    print_table(header, table, markdown)


if __name__ == "__main__":
    run_command(main)
