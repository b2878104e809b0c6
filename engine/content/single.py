"""Checking one file, whatever its name."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import structs

from fracas.engine.content.findings import Finding, Findings, UnreadableError
from fracas.engine.content.folder import listing, names_of, settings_name, usual_name
from fracas.engine.content.header import grids_in, headers_in, tables_of
from fracas.engine.content.loading import Reading
from fracas.engine.content.settings import parsed
from fracas.engine.content.source import Source
from fracas.engine.errors import FracasError
from fracas.engine.mode import AnyMode


def read_file(modes: Sequence[AnyMode], file: Path) -> tuple[str, Reading]:
    """Its usual name, and its mode as read with the files beside it, which it may refer to.

    Raises `FracasError` for its own problems. Those of the other files are only warned of.
    """
    source = Source(file)
    try:
        name = usual_name(file, names_of(*modes)) or _recognised(source, modes)
    except UnreadableError as error:
        raise FracasError(str(Finding(file, error.place, error.cause))) from error
    mode = next(mode for mode in modes if name in names_of(mode))
    beside = {
        usual: Source(other)
        for other in (listing(file.parent) if file.is_file() else ())
        if (usual := usual_name(other, names_of(mode)))
    }
    whole = Findings()
    reading = Reading(mode, beside | {name: source}, whole)
    Findings(
        problems=[problem for problem in whole.problems if problem.file == file],
        notes=[
            *(note for note in whole.notes if note.file == file),
            *(problem for problem in whole.problems if problem.file != file),
        ],
    ).raise_problems()
    return name, reading


def _recognised(source: Source, modes: Sequence[AnyMode]) -> str:
    if ".toml" not in source.path.name.lower():
        tables = [table for mode in modes for table in tables_of(mode)]
        return headers_in(grids_in(source), tables)[0].table.file_name
    keys = parsed(source).keys()
    shared = {
        settings_name(mode): sum(
            field.encode_name in keys for field in structs.fields(mode.content_type)
        )
        for mode in modes
    }
    likeliest = [name for name, count in shared.items() if count == max(shared.values())]
    if len(likeliest) > 1:
        raise UnreadableError(f"its settings fit no one mode: name it {' or '.join(likeliest)}")
    return likeliest[0]
