"""A mode's content, put together from its default files and those that override them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import structs

from fracas.engine.content.findings import Findings, UnreadableError
from fracas.engine.content.folder import files_in, names_of, settings_name
from fracas.engine.content.header import Table, tables_of
from fracas.engine.content.settings import parsed, place_in, read_settings
from fracas.engine.content.source import Source
from fracas.engine.content.table import read_table
from fracas.engine.guard import guarded
from fracas.engine.mode import AnyMode, Data, Mode
from fracas.engine.registry import installed_modes

ContentT = TypeVar("ContentT")


def load_content(mode: Mode[ContentT], folder: Path | None = None) -> ContentT:
    """The mode's default content, with whatever `folder` overrides.

    Raises `FracasError`, naming each problem's place and cause, if it is unfit to play with.
    """
    content: ContentT = load_contents([mode], folder)[0]
    return content


def load_contents(modes: Sequence[AnyMode], folder: Path | None) -> list[Any]:
    """Each mode's content. The error tells the problems of them all."""
    return [reading.content for reading in read_folder(modes, folder)]


def read_folder(modes: Sequence[AnyMode], folder: Path | None) -> list["Reading"]:
    findings, files = Findings(), {}
    if folder is not None:
        names = dict.fromkeys(names_of(*installed_modes().values(), *modes))
        files = files_in(folder, list(names), findings)
    overrides = {name: Source(file) for name, file in files.items()}
    readings = [Reading(mode, overrides, findings) for mode in modes]
    findings.raise_problems()
    return readings


def _default_of(field: structs.FieldInfo) -> Any:
    return field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()


class Reading:
    """One mode's files, read as far as they can be. `content` is valid if no problem was found."""

    def __init__(self, mode: AnyMode, overrides: Mapping[str, Source], findings: Findings) -> None:
        self.mode = mode
        self.overrides = {name: overrides[name] for name in names_of(mode) if name in overrides}
        self.fields: Data = {}
        self.origins: dict[str, Path] = {}
        self.content: Any = None

        self._findings = findings
        self._row_numbers: dict[str, list[int]] = {}
        self._has_gaps = False
        extensible = {name for table in tables_of(mode) for name in table.named_settings}
        for field in structs.fields(mode.content_type):
            if field.encode_name in extensible:
                self.fields[field.encode_name] = {} if field.required else _default_of(field)
        # Even a faulty entry's key is known, so that the rows that name it are not blamed too.
        self._keys = {name: list(entries) for name, entries in self.fields.items()}
        before = len(findings.problems)
        self._read_settings()
        self._read_tables()
        try:
            self.content = msgspec.convert(self.fields, mode.content_type)
        except msgspec.ValidationError as error:
            if len(findings.problems) == before:
                findings.problem(self._settings_file, str(error))
        else:
            self._check_with_mode()

    def versions(self, name: str) -> list[Source]:
        """The default file and then the one that overrides it, of those that there are."""
        folder = self.mode.content_folder
        default = [Source(folder / name)] if folder and (folder / name).exists() else []
        return [*default, self.overrides[name]] if name in self.overrides else default

    @property
    def tables(self) -> list[Table]:
        return [table.knowing(self._keys) for table in tables_of(self.mode)]

    @property
    def _settings_file(self) -> Path:
        name = settings_name(self.mode)
        return (self.versions(name) or [Source(Path(name))])[-1].path

    @contextmanager
    def _reading(self, source: Source) -> Iterator[None]:
        try:
            yield
        except UnreadableError as error:
            self._findings.problem(source.path, error.cause, error.place)
            self._has_gaps = True

    def _read_settings(self) -> None:
        for source in self.versions(settings_name(self.mode)):
            with self._reading(source):
                written = parsed(source)
                settings = read_settings(source.path, written, self.mode, self._findings)
                for name, keys in self._keys.items():
                    if isinstance(entries := written.get(name), dict):
                        keys += (key for key in entries if key not in keys)
                    if name in settings:
                        settings[name] = self.fields[name] | settings[name]
                self.fields |= settings
                self.origins |= dict.fromkeys(settings, source.path)
                self._has_gaps |= any(
                    key not in settings and isinstance(value, dict | list)
                    for key, value in written.items()
                )

    def _read_tables(self) -> None:
        for table in self.tables:
            for source in self.versions(table.file_name)[-1:]:
                with self._reading(source):
                    before = len(self._findings.problems)
                    rows = read_table(source, table, self._findings)
                    self.fields[table.name] = list(rows.values())
                    self.origins[table.name] = source.path
                    self._row_numbers[table.name] = list(rows)
                    self._has_gaps |= len(self._findings.problems) > before

    def _check_with_mode(self) -> None:
        """If bad entries were dropped, report only problems in rows: others may be side effects."""
        plain = cache(lambda: msgspec.to_builtins(self.content))
        problems = guarded(self.mode, lambda: list(self.mode.content_problems(self.content)))
        for trail, cause in problems:
            field = str(trail[0]) if trail else ""
            file = self.origins.get(field, self._settings_file)
            if field in self._row_numbers and len(trail) > 1:
                row = f"row {self._row_numbers[field][int(trail[1])]}"
                self._findings.problem(
                    file, cause, f"{row}, column {trail[2]}" if trail[2:] else row
                )
            elif not self._has_gaps:
                place = "" if field in self._row_numbers else place_in(plain(), trail)
                self._findings.problem(file, cause, place)
