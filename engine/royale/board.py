"""The board's geometry: a diamond of 613 cells, on which distance is counted in steps."""

from collections.abc import Container, Iterator, Mapping, Set
from functools import cache
from typing import TypeAlias

from fracas.engine import Dice

Cell: TypeAlias = tuple[int, int]

RADIUS = 17


@cache
def _offsets(radius: int) -> tuple[Cell, ...]:
    span = range(-radius, radius + 1)
    within = ((x, y) for x in span for y in span if abs(x) + abs(y) <= radius)
    return tuple(sorted(within, key=lambda offset: abs(offset[0]) + abs(offset[1])))


CELLS = _offsets(RADIUS)
NEIGHBOURS: dict[Cell, tuple[Cell, ...]] = {
    (x, y): tuple(
        (a, b)
        for a, b in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1))
        if abs(a) + abs(b) <= RADIUS
    )
    for x, y in CELLS
}


def on_board(cell: Cell) -> bool:
    return cell in NEIGHBOURS


def distance(start: Cell, end: Cell) -> int:
    return abs(start[0] - end[0]) + abs(start[1] - end[1])


def disc(centre: Cell, radius: int) -> list[Cell]:
    """The board's cells within `radius`, from the centre outwards."""
    x, y = centre
    return [cell for dx, dy in _offsets(radius) if (cell := (x + dx, y + dy)) in NEIGHBOURS]


@cache
def _sight_line(dx: int, dy: int) -> tuple[Cell, ...]:
    return tuple(
        (x, y)
        for x in range(min(0, dx), max(0, dx) + 1)
        for y in range(min(0, dy), max(0, dy) + 1)
        if 2 * abs(x * dy - y * dx) < abs(dx) + abs(dy) and (x, y) not in ((0, 0), (dx, dy))
    )


def in_sight(start: Cell, end: Cell, blocked: Set[Cell]) -> bool:
    x, y = start
    return blocked.isdisjoint([(x + dx, y + dy) for dx, dy in _sight_line(end[0] - x, end[1] - y)])


def rings(start: Cell, blocked: Container[Cell], trail: dict[Cell, Cell]) -> Iterator[list[Cell]]:
    """The cells one step away, then two, and so on. `trail` learns the cell before each."""
    trail[start] = start
    ring = [start]
    while True:
        inner, ring = ring, []
        for cell in inner:
            for step in NEIGHBOURS[cell]:
                if step not in trail and step not in blocked:
                    trail[step] = cell
                    ring.append(step)
        if not ring:
            return
        yield ring


def retrace(trail: Mapping[Cell, Cell], end: Cell) -> list[Cell]:
    """The steps that lead to `end`, which is the last of them."""
    path = []
    while trail[end] != end:
        path.append(end)
        end = trail[end]
    return path[::-1]


def draw_cells(dice: Dice, among: list[Cell], count: int) -> list[Cell]:
    left = among.copy()
    return [left.pop(dice.below(len(left))) for _ in range(count)]


def mainland(blocked: Container[Cell]) -> list[Cell]:
    """The largest set of free cells that are all connected."""
    trail: dict[Cell, Cell] = {}
    regions = (
        [cell, *(other for ring in rings(cell, blocked, trail) for other in ring)]
        for cell in CELLS
        if cell not in blocked and cell not in trail
    )
    return max(regions, key=len)
