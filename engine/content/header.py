"""A mode's tables, and finding one's header among a file's sheets, separators and titles."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, get_args, get_type_hints

from msgspec import inspect, structs

from fracas.engine.content.findings import UnreadableError
from fracas.engine.content.folder import table_name
from fracas.engine.content.grid import Grid, Row, splittings
from fracas.engine.content.shapes import as_keyword, bare
from fracas.engine.content.source import Source
from fracas.engine.mode import AnyMode, Column

MAX_TITLE_ROWS = 50

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


class ColumnSpec(NamedTuple):
    shape: inspect.Type
    column: Column
    required: bool

    @property
    def may_be_empty(self) -> bool:
        return not self.required or isinstance(bare(self.shape), inspect.CollectionType)


@dataclass(frozen=True)
class Table:
    name: str
    file_name: str
    shape: inspect.CollectionType
    row_type: type
    fields: dict[str, ColumnSpec]

    def field_under(self, heading: str) -> str | None:
        return self._headings.get(as_keyword(re.sub(r"\(?%\)?$", "", heading)))

    @property
    def named_settings(self) -> set[str]:
        """The settings whose keys are the values of some column."""
        return {field.column.keys_of for field in self.fields.values() if field.column.keys_of}

    def knowing(self, keys: Mapping[str, Collection[str]]) -> "Table":
        """The table in which such columns take those keys, as others take a `Literal`'s values."""
        fields = {
            name: field._replace(shape=_one_of(field.shape, keys[field.column.keys_of]))
            for name, field in self.fields.items()
            if field.column.keys_of
        }
        return replace(self, fields=self.fields | fields)

    @cached_property
    def _headings(self) -> dict[str, str]:
        return {
            as_keyword(heading): name
            for name, field in self.fields.items()
            for heading in (name, *field.column.aliases)
        }


def _one_of(shape: inspect.Type, keywords: Collection[str]) -> inspect.Type:
    if isinstance(shape := bare(shape), inspect.CollectionType):
        return structs.replace(shape, item_type=_one_of(shape.item_type, keywords))
    return inspect.LiteralType(tuple(keywords))


def tables_of(mode: AnyMode) -> Iterator[Table]:
    for name in mode.tables:
        hint = get_type_hints(mode.content_type, include_extras=True)[name]
        row_type = get_args(get_type_hints(mode.content_type)[name])[0]
        fields = {
            field.encode_name: ColumnSpec(
                inspect.type_info(field.type), _column_of(field.type), field.required
            )
            for field in structs.fields(row_type)
        }
        shape = bare(inspect.type_info(hint))
        assert isinstance(shape, inspect.CollectionType), f"{name} is no list of rows"
        yield Table(name, table_name(mode, name), shape, row_type, fields)


def _column_of(hint: Any) -> Column:
    return next((each for each in get_args(hint) if isinstance(each, Column)), Column())


class HeaderRow(NamedTuple):
    """The row of a grid that names the most of a table's columns: `known` of them."""

    known: int
    grid: Grid
    row: Row
    table: Table

    @property
    def convincing(self) -> bool:
        return 2 * self.known > len(self.table.fields)


def grids_in(source: Source) -> list[Grid]:
    """Choose the format by the file's first bytes, because its extension is often wrong."""
    if source.data.startswith(_OLD_OFFICE):
        raise UnreadableError("it is an old .xls, or has a password: save it as .xlsx or .csv")
    if source.data.startswith(_ZIP):
        from fracas.engine.content.workbook import sheets

        return sheets(source.data)
    return list(splittings(source.text))


def headers_in(grids: Sequence[Grid], tables: Sequence[Table]) -> list[HeaderRow]:
    """Each grid's likeliest header, the best first. Raises `UnreadableError` if there is none."""
    headers = []
    for grid in grids:
        candidates = [
            HeaderRow(len(set(map(table.field_under, row.cells)) - {None}), grid, row, table)
            for row in grid.rows[:MAX_TITLE_ROWS]
            for table in tables
        ]
        if (best := max(candidates, key=lambda each: each.known, default=None)) and best.known:
            headers.append(best)
    if headers:
        return sorted(headers, key=lambda header: -header.known)
    faults = [grid.fault for grid in grids if grid.fault]
    if faults and len(faults) == len(grids):
        raise faults[0]
    cause = "no row names the columns" if any(grid.rows for grid in grids) else "it is empty"
    needs = (f"{table.file_name} has the columns {', '.join(table.fields)}" for table in tables)
    raise UnreadableError(f"{cause}: {'; '.join(needs)}")
