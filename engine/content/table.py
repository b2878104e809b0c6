"""Reading a table's rows from a spreadsheet."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from string import ascii_uppercase
from typing import Any

import msgspec
from msgspec import inspect

from fracas.engine.content.cells import CellError, decimal_mark, read_cell
from fracas.engine.content.findings import Findings, UnreadableError, quoted
from fracas.engine.content.grid import Row, Valueless
from fracas.engine.content.header import HeaderRow, Table, grids_in, headers_in
from fracas.engine.content.shapes import Number, as_keyword, bare, check_length, conformed
from fracas.engine.content.source import Source
from fracas.engine.names import folded

_TOTALS = re.compile(
    r"(grand |sub-?|sous-)?(totals?|totaux|sum|somme|average|moyenne)( général)? ?(:.*)?", re.I
)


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
        body = []
        for row in self._grid.rows:
            if row.number < self._header.number:
                self._check_title(row)
            elif _is_totals(row):
                self._findings.note(self._file, "a row of totals is not read", f"row {row.number}")
            elif row.number > self._header.number:
                body.append(row)
        point = decimal_mark(self._numbers(body))
        for row in body:
            if self._lines_up(row):
                values = self._values(row, point)
                try:
                    if values is not None:
                        yield row.number, msgspec.convert(values, self._table.row_type)
                except msgspec.ValidationError as error:
                    self._problem(row, str(error))
        if self._grid.fault:
            raise self._grid.fault
        check_length(
            len(body),
            self._table.shape,
            "rows",
            (),
            lambda _, why: self._findings.problem(self._file, why),
        )

    def _problem(self, row: Row, cause: str, column: str | None = None) -> None:
        place = f"row {row.number}, column {column}" if column else f"row {row.number}"
        self._findings.problem(self._file, cause, place)

    def _find_columns(self) -> None:
        """An unknown column is the designer's own, unless it seems meant as a missing one."""
        strangers = {}
        for position, heading in enumerate(self._header.cells):
            if (name := self._table.field_under(heading)) in self._positions:
                self._problem(self._header, f"two columns are named {name!r}", _letter(position))
            elif name:
                self._positions[name] = position
            elif heading:
                strangers[position] = heading
        for position, heading in strangers.items():
            missing = {
                as_keyword(word): name
                for name, field in self._table.fields.items()
                if name not in self._positions
                for word in (name, *field.column.aliases, *field.column.hints)
            }
            if nearest := get_close_matches(as_keyword(heading[:40]), missing, n=1, cutoff=0.65):
                cause = f"unknown column {quoted(heading)}: did you mean {missing[nearest[0]]!r}?"
                self._problem(self._header, cause, _letter(position))
                self._positions[missing[nearest[0]]] = position
            else:
                place = f"row {self._header.number}, column {_letter(position)}"
                cause = f"{quoted(heading)} is no column of {self._table.name}, so it is not read"
                self._findings.note(self._file, cause, place)
        for name, field in self._table.fields.items():
            if name not in self._positions and not field.may_be_empty:
                self._problem(self._header, f"the column {name!r} is missing")

    def _cell(self, row: Row, name: str) -> str:
        position = self._positions.get(name, len(row.cells))
        return row.cells[position] if position < len(row.cells) else ""

    def _numbers(self, rows: list[Row]) -> Iterator[tuple[str, inspect.Type]]:
        """The numbers as people typed them. In a workbook, a decimal point may be our own."""
        for name, field in self._table.fields.items():
            if isinstance(shape := bare(field.shape), Number):
                cells = (self._cell(row, name) for row in rows)
                yield from ((cell, shape) for cell in cells if "," in cell or not self._grid.sheet)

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

    def _values(self, row: Row, point: str | None) -> dict[str, Any] | None:
        before, values, is_whole = len(self._findings.problems), {}, True
        for name, field in self._table.fields.items():
            shape, column, required = field
            text = self._cell(row, name)
            if name not in self._positions and not field.may_be_empty:
                is_whole = False
                continue
            if not (text or required or isinstance(bare(shape), inspect.CollectionType)):
                continue
            try:
                if isinstance(text, Valueless):
                    raise CellError(text)
                values[name] = conformed(read_cell(text, shape, column, point), shape, (), _refuse)
                if column.unique:
                    self._claim(name, str(values[name]), row)
            except CellError as error:
                self._problem(row, str(error), name)
        return values if is_whole and len(self._findings.problems) == before else None

    def _claim(self, name: str, value: str, row: Row) -> None:
        key = name, folded(value)
        if (first := self._first_rows.setdefault(key, row.number)) != row.number:
            raise CellError(f"{quoted(value)} is already taken, in row {first}")


def _is_totals(row: Row) -> bool:
    """A label such as `Total`, and no other word: a hero of that name would have an element."""
    words = [
        cell
        for cell in row.cells
        if re.search(r"^[^=#].*[^\W\d]{2}", cell) and not isinstance(cell, Valueless)
    ]
    return len(words) == 1 and bool(_TOTALS.fullmatch(words[0]))


def _refuse(_trail: object, cause: str) -> None:
    raise CellError(cause)


def _letter(position: int) -> str:
    """As a spreadsheet names its columns: A to Z, then AA."""
    before, last = divmod(position, len(ascii_uppercase))
    return (_letter(before - 1) if before else "") + ascii_uppercase[last]
