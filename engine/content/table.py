"""Reading a table's rows from a spreadsheet."""

from collections.abc import Iterator
from difflib import get_close_matches
from string import ascii_uppercase
from typing import Any

import msgspec
from msgspec import inspect

from fracas.engine.content.cells import CellError, read_cell
from fracas.engine.content.findings import Findings, UnreadableError, quoted
from fracas.engine.content.grid import Row, Valueless
from fracas.engine.content.header import HeaderRow, Table, grids_in, headers_in
from fracas.engine.content.shapes import as_keyword, bare, check_length, conformed
from fracas.engine.content.source import Source
from fracas.engine.errors import unknown
from fracas.engine.names import folded


def read_table(source: Source, table: Table, findings: Findings) -> dict[int, Any]:
    """The sound rows, by number. Raises `UnreadableError` if no table is to be found."""
    grids = grids_in(source)
    header = _one_of(headers_in(grids, [table]), table)
    for grid in grids:
        if grid.sheet != header.grid.sheet and grid.rows:
            findings.note(source.path, f"the sheet {grid.sheet!r} is not read")
    return dict(_Reader(source, header, findings).rows())


def _one_of(headers: list[HeaderRow], table: Table) -> HeaderRow:
    sheets = [header for header in headers if header.grid.sheet and header.convincing]
    if len(sheets) < 2:
        return headers[0]
    for header in sheets:
        if as_keyword(str(header.grid.sheet)) == as_keyword(table.name):
            return header
    names = " and ".join(repr(header.grid.sheet) for header in sheets)
    raise UnreadableError(f"the sheets {names} each hold {table.name}: name one {table.name!r}")


class _Reader:
    def __init__(self, source: Source, header: HeaderRow, findings: Findings) -> None:
        self._file = source.path
        self._grid, self._header, self._table = header.grid, header.row, header.table
        self._findings = findings
        self._positions: dict[str, int] = {}
        self._first_rows: dict[tuple[str, str], int] = {}

    def rows(self) -> Iterator[tuple[int, Any]]:
        self._find_columns()
        for row in self._grid.rows:
            if row.number < self._header.number:
                self._check_title(row)
            elif row.number > self._header.number and self._lines_up(row):
                values = self._values(row)
                try:
                    if values is not None:
                        yield row.number, msgspec.convert(values, self._table.row_type)
                except msgspec.ValidationError as error:
                    self._problem(row, str(error))
        if self._grid.fault:
            raise self._grid.fault
        count = sum(row.number > self._header.number for row in self._grid.rows)
        check_length(
            count,
            self._table.shape,
            "rows",
            (),
            lambda _, why: self._findings.problem(self._file, why),
        )

    def _problem(self, row: Row, cause: str, column: str | None = None) -> None:
        place = f"row {row.number}, column {column}" if column else f"row {row.number}"
        self._findings.problem(self._file, cause, place)

    def _find_columns(self) -> None:
        """All must be there. Any other is the designer's own, unless it is a misspelling."""
        strangers = {}
        for position, heading in enumerate(self._header.cells):
            if (name := self._table.field_under(heading)) in self._positions:
                self._problem(self._header, f"two columns are named {name!r}", _letter(position))
            elif name:
                self._positions[name] = position
            elif heading:
                strangers[position] = heading
        for position, heading in strangers.items():
            missing = [name for name in self._table.fields if name not in self._positions]
            if nearest := get_close_matches(heading[:40].casefold(), missing, n=1):
                self._problem(self._header, unknown("column", heading, nearest), _letter(position))
                self._positions[nearest[0]] = position
            else:
                place = f"row {self._header.number}, column {_letter(position)}"
                cause = f"{quoted(heading)} is no column of {self._table.name}, so it is not read"
                self._findings.note(self._file, cause, place)
        for name in self._table.fields:
            if name not in self._positions:
                self._problem(self._header, f"the column {name!r} is missing")

    def _check_title(self, row: Row) -> None:
        """Sorting a sheet can carry its header down among the rows."""
        filled = [cell for cell in row.cells if cell]
        if 2 * len(filled) > len(self._table.fields) and any(cell[0].isdigit() for cell in filled):
            self._problem(row, f"it is above the header, which is row {self._header.number}")

    def _lines_up(self, row: Row) -> bool:
        """In a text file, a separator too many or too few shifts every cell after it."""
        headings, is_text = self._header.cells, self._grid.sheet is None
        if is_text and (any(row.cells[len(headings) :]) or len(row.cells) <= self._last_position):
            self._problem(
                row,
                f"the header has {len(headings)} cells, but this row ({quoted(row.cells[0])}) has "
                f"{len(row.cells)}: look for a separator too many or too few",
            )
            return False
        for position, cell in enumerate(row.cells):
            if cell and not any(headings[position : position + 1]):
                self._problem(row, f"{quoted(cell)} is under no heading", _letter(position))
        return True

    @property
    def _last_position(self) -> int:
        return max(self._positions.values())

    def _values(self, row: Row) -> dict[str, Any] | None:
        before, values = len(self._findings.problems), {}
        for name, position in self._positions.items():
            shape, column, required = self._table.fields[name]
            text = row.cells[position] if position < len(row.cells) else ""
            if not (text or required or isinstance(bare(shape), inspect.CollectionType)):
                continue
            try:
                if isinstance(text, Valueless):
                    raise CellError(text)
                values[name] = conformed(read_cell(text, shape, column), shape, (), _refuse)
                if column.unique:
                    self._claim(name, str(values[name]), row)
            except CellError as error:
                self._problem(row, str(error), name)
        is_whole = len(self._positions) == len(self._table.fields)
        return values if is_whole and len(self._findings.problems) == before else None

    def _claim(self, name: str, value: str, row: Row) -> None:
        key = name, folded(value)
        if (first := self._first_rows.setdefault(key, row.number)) != row.number:
            raise CellError(f"{quoted(value)} is already taken, in row {first}")


def _refuse(_trail: object, cause: str) -> None:
    raise CellError(cause)


def _letter(position: int) -> str:
    """As a spreadsheet names its columns: A to Z, then AA."""
    before, last = divmod(position, len(ascii_uppercase))
    return (_letter(before - 1) if before else "") + ascii_uppercase[last]
