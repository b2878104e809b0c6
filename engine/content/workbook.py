"""An .xlsx workbook as grids. openpyxl is heavy, so import this only to read one."""

import io
import re
import warnings
from collections.abc import Iterator
from decimal import Decimal
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook

from fracas.engine.content.cells import number_text
from fracas.engine.content.findings import UnreadableError
from fracas.engine.content.grid import Grid, Valueless
from fracas.engine.content.source import plain

MAX_UNPACKED_BYTES = 16 * 2**20
MAX_CELLS = 1_000_000
# As many as a spreadsheet shows, which hides the noise of binary fractions.
DIGITS = 15


def sheets(data: bytes) -> list[Grid]:
    try:
        # Its warnings are about styles and extensions, which hold no content.
        with warnings.catch_warnings(action="ignore"):
            return _Workbook(data).grids()
    except UnreadableError:
        raise
    except Exception as error:  # A damaged file makes openpyxl raise errors of any kind.
        raise UnreadableError("it is damaged, or is no .xlsx: save it as .xlsx or .csv") from error


class _Workbook:
    def __init__(self, data: bytes) -> None:
        with ZipFile(io.BytesIO(data)) as archive:
            # No member is ever read past the size that it declares.
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                limit = MAX_UNPACKED_BYTES // 2**20
                raise UnreadableError(f"unpacked, it is over the limit of {limit} MiB")
            # Programs that cannot calculate store 0 as each result, and ask for this.
            self._uncalculated = bool(
                re.search(rb'fullCalcOnLoad="(1|true)"', archive.read("xl/workbook.xml"))
            )
        # openpyxl gives either a cell's formula or its result, never both.
        self._results, self._formulas = (
            load_workbook(io.BytesIO(data), read_only=True, data_only=results, keep_links=False)
            for results in (True, False)
        )
        self._cells_left = MAX_CELLS

    def grids(self) -> list[Grid]:
        pairs = zip(self._results.worksheets, self._formulas.worksheets, strict=True)
        return [Grid.of(self._lines(*pair), pair[0].title) for pair in pairs]

    def _lines(self, results: Any, formulas: Any) -> Iterator[list[str]]:
        # Some programs state a sheet's size wrongly, and rows past it would be lost.
        results.reset_dimensions()
        formulas.reset_dimensions()
        for cells, twins in zip(results.iter_rows(), formulas.iter_rows(), strict=True):
            self._cells_left -= len(cells) or 1
            if self._cells_left < 0:
                raise UnreadableError(f"it is over the limit of {MAX_CELLS} cells")
            yield [
                self._text(cell, twin.data_type == "f")
                for cell, twin in zip(cells, twins, strict=True)
            ]

    def _text(self, cell: Any, is_formula: bool) -> str:
        value = cell.value
        is_missing = value is None and cell.data_type != "str"
        if is_formula and (is_missing or (self._uncalculated and value == 0)):
            return Valueless(
                "its formula has no saved result: recalculate in a spreadsheet, and save again"
            )
        match value:
            case None:
                return ""
            case str():
                return plain(value).strip()
            case bool():
                return str(value).lower()
            case int() | float():
                number = Decimal(f"{value:.{DIGITS}g}")
                # A quoted or escaped sign is only a label: it does not scale the number.
                if "%" in re.sub(r'"[^"]*"|[\\_*].', "", cell.number_format):
                    return f"{number_text(number * 100)}%"
                return number_text(number)
        return Valueless(f"the spreadsheet made a date or time of it ({value}): type it again")
