"""The schema's versions. Version `n` is what a database's first `n` migrations make.

A migration is two files in `migrations/`: `NNN-name.sqlite.sql` and `NNN-name.postgres.sql`.
A table that SQLite has needs the same columns on PostgreSQL, and `fracas transfer` copies it.
"""

from pathlib import Path

from fracas.engine import FracasError

MIGRATIONS = Path(__file__).with_name("migrations")


def migrations_after(version: int, dialect: str, database: str) -> list[tuple[int, str]]:
    """Each later version, with the script that reaches it.

    Raises `FracasError` if `database` was written by a newer Fracas.
    """
    files = sorted(MIGRATIONS.glob(f"*.{dialect}.sql"))
    if version > len(files):
        raise FracasError(
            f"{database} is from a newer Fracas: its schema is version {version},"
            f" and this one knows up to {len(files)}"
        )
    return [(n, file.read_text("utf-8")) for n, file in enumerate(files, 1) if n > version]
