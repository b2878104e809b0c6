"""A spreadsheet as rows of text, whichever way it was saved."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from fracas.engine.content.findings import UnreadableError

MAX_ROWS = 10_000
MAX_COLUMNS = 256

# People type a dash to show that a cell is meant to be empty.
_DASHES = frozenset("-\u2013\u2014")


class Valueless(str):
    """In place of a cell's text, the reason why it has none."""

    __slots__ = ()


class Row(NamedTuple):
    """Numbered as a spreadsheet shows it."""

    number: int
    cells: list[str]


@dataclass
class Grid:
    """The rows that are not empty, as far as a `fault`. Only a workbook's sheet has a name."""

    sheet: str | None
    rows: list[Row] = field(default_factory=list)
    fault: UnreadableError | None = None

    @classmethod
    def of(cls, lines: Iterable[list[str]], sheet: str | None = None) -> Self:
        grid, number = cls(sheet), 0
        try:
            for number, line in enumerate(lines, 1):
                cells = ["" if cell in _DASHES else cell for cell in line]
                if not any(cells):
                    continue
                if len(grid.rows) == MAX_ROWS or any(cells[MAX_COLUMNS:]):
                    cause = f"over the limit of {MAX_ROWS} rows and {MAX_COLUMNS} columns"
                    grid.fault = UnreadableError(cause, f"row {number}")
                    break
                grid.rows.append(Row(number, cells[:MAX_COLUMNS]))
        except csv.Error as error:
            cause = f"a quotation mark is unmatched, or a cell is far too long ({error})"
            grid.fault = UnreadableError(cause, f"row {number + 1}")
        return grid


def splittings(text: str) -> Iterator[Grid]:
    """Split the text by each possible separator. The right one is that which gives a header."""
    for separator in ",;\t|":
        lines = csv.reader(
            io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True
        )
        yield Grid.of([cell.strip() for cell in line] for line in lines)
