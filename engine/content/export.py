"""Writing content out for a designer to edit."""

import csv
import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
import tomli_w
from msgspec import inspect, structs

from fracas.engine.content.cells import written_cell
from fracas.engine.content.findings import Findings
from fracas.engine.content.folder import listing, settings_name, usual_name
from fracas.engine.content.header import Table
from fracas.engine.content.loading import Reading
from fracas.engine.content.shapes import expected
from fracas.engine.errors import FracasError


def write_out(readings: Sequence[Reading], folder: Path, overwrite: bool) -> list[Path]:
    """Write every file or, if one would replace or rival the designer's own, none."""
    files: dict[str, bytes] = {}
    for reading in readings:
        for name, data in _files_of(reading):
            if files.setdefault(name, data) != data:
                raise FracasError(f"two modes each have a {name}: give one a table_prefix")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _check_room(files, folder, overwrite)
        for name, data in files.items():
            # A full disk must not leave half a table, which could be read as a whole one.
            draft = folder / f".{name}.draft"
            draft.write_bytes(data)
            draft.replace(folder / name)
    except FileExistsError as error:
        raise FracasError(f"{folder} is a file: name a folder") from error
    except OSError as error:
        raise FracasError(f"cannot write in {folder}: {error.strerror}") from error
    return [folder / name for name in files]


def _check_room(files: dict[str, bytes], folder: Path, overwrite: bool) -> None:
    findings = Findings()
    for file in listing(folder):
        name = usual_name(file, files)
        if name and name != file.name:
            findings.problem(file, f"it would clash with {name}: move it, or export elsewhere")
        elif name and not overwrite and file.read_bytes() != files[name]:
            findings.problem(file, "it holds changes: export elsewhere, or lose them with --force")
    findings.raise_problems()


def _files_of(reading: Reading) -> Iterator[tuple[str, bytes]]:
    name = settings_name(reading.mode)
    versions = reading.versions(name)
    yield name, (versions[-1].text if versions else _settings_text(reading)).encode()
    for table in reading.tables:
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(_rows(reading, table))
        # Excel misreads accents unless the file has a byte order mark.
        encoding = "ascii" if text.getvalue().isascii() else "utf-8-sig"
        yield table.file_name, text.getvalue().encode(encoding)


def _rows(reading: Reading, table: Table) -> Iterator[list[str]]:
    """The header, then each row."""
    yield list(table.fields)
    for row in getattr(reading.content, table.name):
        values = msgspec.to_builtins(structs.astuple(row))
        shapes = (field.shape for field in table.fields.values())
        yield list(map(written_cell, values, shapes))


def _settings_text(reading: Reading) -> str:
    """For a mode that ships no file: its defaults, each under what it may be."""
    blocks = []
    for field in structs.fields(reading.content):
        value = _without_nones(
            msgspec.to_builtins(getattr(reading.content, field.name), str_keys=True)
        )
        if field.name not in reading.mode.tables and value is not None:
            comment = f"# This is {expected(inspect.type_info(field.type))}.\n"
            blocks.append(comment + tomli_w.dumps({field.encode_name: value}))
    # A plain setting after a [section] would fall into it.
    blocks.sort(key=lambda block: "\n[" in block)
    return "\n".join([f"# The settings of {reading.mode.name}.\n", *blocks])


def _without_nones(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nones(each) for key, each in value.items() if each is not None}
    return list(map(_without_nones, value)) if isinstance(value, list | tuple) else value
