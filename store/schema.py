"""The schema's versions. Version `n` is what the first `n` files of `migrations/` make."""

import re
from pathlib import Path

from fracas.engine import FracasError

MIGRATIONS = Path(__file__).with_name("migrations")


def migrations_after(version: int, dialect: str, database: str) -> list[tuple[int, str]]:
    """Each later version, with the script that reaches it.

    A comment such as `/* sqlite: … */` is code in that dialect alone. Raises `FracasError` if
    `database` was written by a newer Fracas.
    """
    scripts = [file.read_text(encoding="utf-8") for file in sorted(MIGRATIONS.glob("*.sql"))]
    if version > len(scripts):
        raise FracasError(
            f"{database} is from a newer Fracas: its schema is version {version},"
            f" and this one knows up to {len(scripts)}"
        )
    if dialect == "postgres":
        # Ids sort by their bytes, as in SQLite, whatever the database's locale.
        scripts = [re.sub(r"\bTEXT( ARRAY)?", r'\g<0> COLLATE "C"', sql) for sql in scripts]
    own = re.compile(rf"/\* {dialect}:(.*?)\*/", re.DOTALL)
    return [(n, own.sub(r"\1", sql)) for n, sql in enumerate(scripts, 1) if n > version]
