"""Reading a mode's content: `<mode>.toml`, and a CSV file for each of its tables.

All modes' files share one flat folder. A table there replaces the default one whole; a settings
file replaces only the settings that it names.
"""

import csv
import io
import re
import tomllib
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import msgspec

from fracas.engine.errors import FracasError, unknown
from fracas.engine.mode import Data, Mode
from fracas.engine.text import read_text

ContentT = TypeVar("ContentT")

MAX_FILE_BYTES = 4 * 2**20


def load_content(mode: Mode[ContentT], folder: Path | None = None) -> ContentT:
    """The mode's default content, with whatever `folder` overrides.

    Raises `FracasError`, naming the file and the cause, if the content is unfit to play with.
    """
    if folder is not None and not folder.is_dir():
        raise FracasError(f"there is no content folder {str(folder)!r}")

    def versions(name: str) -> list[Path]:
        sources = (mode.content_folder, folder)
        return [source / name for source in sources if source and (source / name).exists()]

    fields: Data = {}
    settings_file = Path(f"{mode.name}.toml")
    for settings_file in versions(f"{mode.name}.toml"):
        fields |= _read_settings(settings_file)

    table_files = {}
    for table in mode.tables:
        if table in fields:
            raise FracasError(f"{settings_file}: {table} belong in {table}.csv")
        if files := versions(f"{table}.csv"):
            row_type = get_args(get_type_hints(mode.content_type)[table])[0]
            table_files[table] = files[-1]
            fields[table] = _read_table(files[-1], row_type)

    try:
        content = msgspec.convert(fields, mode.content_type)
    except msgspec.ValidationError as error:
        blamed = (file for table, file in table_files.items() if f"`$.{table}`" in str(error))
        raise FracasError(f"{next(blamed, settings_file)}: {error}") from error
    problems = [
        f"{table_files.get(str(path[0]), settings_file)}: {'.'.join(map(str, path))}: {cause}"
        for path, cause in mode.content_problems(content)
    ]
    if problems:
        raise FracasError("; ".join(problems))
    return content


def _read_settings(file: Path) -> Data:
    try:
        return tomllib.loads(read_text(file, MAX_FILE_BYTES))
    except tomllib.TOMLDecodeError as error:
        raise FracasError(f"{file}: {error}") from error


def _read_table(file: Path, row_type: type) -> list[Any]:
    columns = get_type_hints(row_type)
    reader = csv.reader(io.StringIO(read_text(file, MAX_FILE_BYTES), newline=""))
    lines = ([cell.strip() for cell in line] for line in reader if "".join(line).strip())
    try:
        header = next(lines, [])
        for column in header:
            if column not in columns:
                raise ValueError(unknown("column", column, columns))
            if header.count(column) > 1:
                raise ValueError(f"two columns are named {column!r}")
        return [
            msgspec.convert(_row(header, cells, columns), row_type, strict=False) for cells in lines
        ]
    except (ValueError, csv.Error, msgspec.ValidationError) as error:
        raise FracasError(f"{file}, line {reader.line_num}: {error}") from error


def _row(header: list[str], cells: list[str], columns: dict[str, Any]) -> Data:
    """A cell of a list column holds words. Any other empty cell is left to the field's default."""
    if len(cells) != len(header):
        raise ValueError(f"{len(cells)} cells, under a header of {len(header)}")
    row: Data = {}
    for column, cell in zip(header, cells, strict=True):
        if get_origin(columns[column]) in (list, tuple):
            row[column] = re.findall(r"[^\s,;]+", cell)
        elif columns[column] is int and "." in cell:
            # To some spreadsheets 1.000 is a thousand, and to others one.
            raise ValueError(f"{column} is {cell[:40]!r}: write a whole number, with no point")
        elif cell:
            row[column] = cell
    return row
