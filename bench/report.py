"""What the benchmarks share: a description of the machine, tables, and error handling."""

import json
import os
import platform
import sys
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

import psutil
import typer
from rich import box
from rich.console import Console
from rich.table import Table

from fracas.engine.errors import FracasError, unknown


def machine(build: str = f"Python {platform.python_version()}") -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = (line.split(":")[1].strip() for line in lines if line.startswith("model name"))
    return (
        f"{os.cpu_count()} cores of {next(names, platform.machine())},"
        f" {psutil.virtual_memory().total / 2**30:.0f} GiB, {build}"
    )


def chosen(names: Sequence[str] | None, known: Collection[str], kind: str) -> list[str]:
    """All that are known, if none is named."""
    for name in names or ():
        if name not in known:
            raise FracasError(unknown(kind, name, known))
    return [name for name in known if not names or name in names]


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], markdown: bool) -> None:
    if markdown:
        for row in (header, ["---"] * len(header), *rows):
            print(f"| {' | '.join(row)} |")
        print()
        return
    table = Table(*header, box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*row)
    Console(width=None if sys.stdout.isatty() else 200, markup=False).print(table)


def save(figures: dict[str, Any], file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(figures, indent=2, default=str) + "\n")


def run_command(command: Callable[..., None]) -> None:
    try:
        typer.run(command)
    except FracasError as error:
        sys.exit(f"bench: {error}")
