"""The royale's board in characters, with y growing downwards."""

from collections.abc import Container, Iterator

from rich.text import Text

from fracas.clients.terminal.text import side_colour
from fracas.engine import Data, View
from fracas.engine.royale.board import RADIUS, Cell, on_board

ACROSS = 2 * RADIUS + 1
MARGIN = 4
CHEST_COLOURS = {"wood_chest": "dark_orange", "iron_chest": "white", "diamond_chest": "cyan"}


def letter(side: int) -> str:
    return chr(ord("A") + side)


def symbol(sheet: Data, acting: bool = False) -> Text:
    """A leek is its side's letter, a bulb the same in lower case, and a chest a dollar."""
    if sheet["side"] is None:
        return Text.assemble(("$", f"bold {CHEST_COLOURS[sheet['kind']]}"))
    sign = letter(sheet["side"]) if sheet["kind"] == "leek" else letter(sheet["side"]).lower()
    style = f"bold {side_colour(sheet['side'])}" + (" reverse" if acting else "")
    return Text.assemble((sign, style))


class BoardPicture:
    def __init__(self, state: View) -> None:
        self._next = state["next"]
        self._obstacles = {(x, y) for x, y in state["obstacles"]}
        self._occupants = {tuple(s["cell"]): s for s in state["fighters"] if s["life"]}

    def overview(self) -> list[Text]:
        """The whole board at two cells a character, one above the other."""
        span = range(-RADIUS, RADIUS + 1)
        return [Text().join(self._pair((x, y), (x, y + 1)) for x in span) for y in span[::2]]

    def window(
        self, centre: Cell, width: int, height: int, highlighted: Container[Cell]
    ) -> list[Text]:
        """As much as fits round a cell, with coordinates. `highlighted` cells stand out."""
        columns, rows = _span(centre[0], (width - MARGIN) // 2), _span(centre[1], height - 1)
        lines = [Text(" " * MARGIN + "".join(_ruler(columns)), "dim")]
        for y in rows:
            line = Text.assemble((f"{y:>{MARGIN - 1}} ", "dim"))
            for x in columns:
                line.append(" ").append(self._single((x, y), (x, y) in highlighted))
            lines.append(line)
        return lines

    def _single(self, cell: Cell, highlighted: bool) -> Text:
        if sheet := self._occupants.get(cell):
            return symbol(sheet, sheet["id"] == self._next)
        if cell in self._obstacles:
            return Text("█", "grey50")
        return (
            Text("+", "green")
            if highlighted
            else Text("·" if on_board(cell) else " ", "bright_black")
        )

    def _pair(self, upper: Cell, lower: Cell) -> Text:
        if sheets := [self._occupants[c] for c in (upper, lower) if c in self._occupants]:
            shown = max(sheets, key=lambda s: (s["id"] == self._next, s["kind"] == "leek"))
            return symbol(shown, shown["id"] == self._next)
        if block := (upper in self._obstacles) + 2 * (lower in self._obstacles):
            return Text(" ▀▄█"[block], "grey50")
        return Text("·" if on_board(upper) or on_board(lower) else " ", "bright_black")


def _span(centre: int, space: int) -> range:
    size = max(1, min(space, ACROSS))
    first = max(-RADIUS, min(centre - size // 2, RADIUS + 1 - size))
    return range(first, first + size)


def _ruler(columns: range) -> Iterator[str]:
    """Every other x, each ending above its column."""
    odd = len(columns) % 2
    yield "  " * odd
    for x in columns[odd + 1 :: 2]:
        yield f"{x:>4}"
