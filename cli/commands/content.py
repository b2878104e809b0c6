"""`fracas content`: copy the content out, and check what a designer made of it."""

import json
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from fracas.cli.options import ContentOption, JsonOption
from fracas.clients.terminal.text import harmless
from fracas.engine import Data, FracasError
from fracas.engine.content.folder import settings_name
from fracas.engine.content.loading import Reading, read_folder
from fracas.engine.content.single import read_file
from fracas.engine.registry import installed_modes

# A table is never cut to fit the terminal: a number that lost its end would mislead.
UNCUT_WIDTH = 10_000

content = typer.Typer(
    help="Copy out the tables and settings of each game, and check your changes.\n\n"
    "Example: fracas content export my-game"
)


@content.command()
def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write. It is created.")],
    force: Annotated[bool, typer.Option("--force", help="Replace files that differ.")] = False,
    overrides: ContentOption = None,
) -> None:
    """Write the content as files to edit: tables as CSV, and the rest as TOML.

    Example: fracas content export my-game
    """
    # Imported here, so that the other commands start without a TOML writer.
    from fracas.engine.content.export import write_out

    readings = read_folder(list(installed_modes().values()), overrides)
    for file in write_out(readings, folder, overwrite=force):
        print(harmless(str(file)))


@content.command()
def check(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A content folder, or one file.")],
    as_json: JsonOption = False,
) -> None:
    """Print what Fracas understands of a folder or a file, or else all its problems.

    Example: fracas content check my-game
    """
    modes = list(installed_modes().values())
    understood: object
    if path.is_dir():
        readings = read_folder(modes, path)
        files = [(name, reading) for reading in readings for name in reading.overrides]
        understood = {each.mode.name: msgspec.structs.asdict(each.content) for each in readings}
    elif path.exists():
        files = [read_file(modes, path)]
        understood = _held_by(*files[0])
    else:
        raise FracasError(f"there is no file or folder {str(path)!r}")
    if as_json:
        print(json.dumps(_plain(understood), separators=(",", ":")))
        return
    console = Console(width=UNCUT_WIDTH)
    for name, reading in files:
        source = reading.overrides[name]
        title = f"{source.path}, as {name}" + (f", in {source.encoding}" if source.encoding else "")
        console.print(Text(harmless(title), "bold"), _shown(_plain(_held_by(name, reading))), "")
    console.print("No problems in this folder." if path.is_dir() else "No problems in this file.")


def _held_by(name: str, reading: Reading) -> Any:
    """A table's rows, or the settings that a file names."""
    if name != settings_name(reading.mode):
        return reading.fields[Path(name).stem]
    file = reading.overrides[name].path
    return {key: value for key, value in reading.fields.items() if reading.origins.get(key) == file}


def _plain(value: object) -> Any:
    """Convert to JSON's types, in an order that does not depend on the file's."""
    return msgspec.to_builtins(value, str_keys=True, order="deterministic")


def _shown(held: list[Data] | Data) -> Table:
    if isinstance(held, dict):
        headings, rows = ["setting", "value"], [[key, value] for key, value in held.items()]
    else:
        headings = list(dict.fromkeys(key for row in held for key in row))
        rows = [[row.get(key, "") for key in headings] for row in held]
    table = Table(*headings, box=None, header_style="dim")
    for row in rows:
        table.add_row(*(Text(harmless(_summary(value))) for value in row))
    return table


def _summary(value: object) -> str:
    """Nested entries show only their names."""
    if isinstance(value, list | tuple | dict):
        return ", ".join(
            str(each.get("name", "…")) if isinstance(each, dict) else _summary(each)
            for each in value
        )
    return json.dumps(value) if isinstance(value, bool) else str(value)
