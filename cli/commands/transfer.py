"""`fracas transfer`: from one process on SQLite to a cluster on PostgreSQL."""

import asyncio
import json
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import Progress

from fracas.cli.options import JsonOption
from fracas.engine import FracasError
from fracas.store.databases import is_postgres, require_cluster_extra


def transfer(
    file: Annotated[str, typer.Argument(metavar="FILE", help="The SQLite database.")],
    url: Annotated[
        str, typer.Argument(metavar="URL", envvar="FRACAS_DB", help="An empty PostgreSQL database.")
    ],
    as_json: JsonOption = False,
) -> None:
    """Copy a SQLite database into PostgreSQL, whole or not at all. Stop its server first.

    Example: fracas transfer fracas.db postgresql://fracas@localhost/fracas
    """
    if is_postgres(file) or not is_postgres(url):
        raise FracasError("give the SQLite file first, and then a postgresql:// URL")
    require_cluster_extra("PostgreSQL", "asyncpg")
    from fracas.store import transfer as transfers

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Copying", total=None)

        def show(copied: int, total: int) -> None:
            bar.update(task, completed=copied, total=total)

        counts = asyncio.run(transfers.transfer(file, url, show))
    if as_json:
        print(json.dumps(counts))
    else:
        print("Copied", ", ".join(f"{table}: {rows:,}" for table, rows in counts.items()))
