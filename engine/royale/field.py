"""The board at one moment, and what can be done on it.

The game, the autopilot and scripts all ask here, so they cannot disagree about what is legal.
"""

from collections.abc import Container, Iterable, Mapping
from copy import copy
from itertools import islice
from typing import Self

import msgspec

from fracas.engine import View
from fracas.engine.royale.board import Cell, disc, distance, in_sight, on_board, retrace, rings
from fracas.engine.royale.catalog import Item
from fracas.engine.royale.combat import Combat, Use, Victim, falloff
from fracas.engine.royale.entity import Entity

EQUIP_COST = 1
MAX_BULBS = 8
ROLLS = 1_000_000


def rolled(caster: Entity, name: str, item: Item, roll: int, critical: bool) -> Use:
    """One roll, from 0 to `ROLLS - 1`, places the value of every effect in its range."""
    rolls = [
        (effect, effect.value[0] + roll * (effect.value[1] - effect.value[0] + 1) // ROLLS)
        for effect in item.effects
    ]
    return Use(caster, name, rolls, critical)


class Field:
    """It remembers its answers, so make a new one each round, and after a move, birth or death."""

    def __init__(
        self,
        obstacles: frozenset[Cell],
        items: Mapping[str, Item],
        entities: Iterable[Entity],
        round_number: int,
    ) -> None:
        self.obstacles = obstacles
        self.items = items
        self.round = round_number
        self.living = {entity.id: entity for entity in entities if entity.life}
        self.occupants = {entity.cell: entity for entity in self.living.values()}
        self.blocked = obstacles.union(self.occupants)
        self._reaches: dict[tuple[Cell, int], dict[Cell, Cell]] = {}

    @classmethod
    def of(cls, view: View, items: Mapping[str, Item]) -> Self:
        living = [sheet for sheet in view["fighters"] if sheet["life"]]
        obstacles = frozenset(map(tuple, view["obstacles"]))
        return cls(obstacles, items, msgspec.convert(living, list[Entity]), view["round"])

    def reach(self, entity: Entity) -> dict[Cell, Cell]:
        """The cells that it can stand on this turn, nearest first, each with the one before."""
        start, steps = asked = entity.cell, entity.mp_left
        if asked not in self._reaches:
            trail = self._reaches[asked] = {start: start}
            for _ in islice(rings(start, self.blocked, trail), steps):
                pass
        return self._reaches[asked]

    def path(self, start: Cell, goals: Container[Cell]) -> list[Cell] | None:
        """The shortest walk to any of these cells, if there is one."""
        if start in goals:
            return []
        trail: dict[Cell, Cell] = {}
        for ring in rings(start, self.blocked, trail):
            for cell in ring:
                if cell in goals:
                    return retrace(trail, cell)
        return None

    def cost(self, caster: Entity, name: str) -> int:
        """The TP for one use, with those for taking the weapon in hand."""
        item = self.items[name]
        return item.cost + EQUIP_COST * (item.kind == "weapon" and name != caster.weapon)

    def why_unready(self, caster: Entity, name: str) -> str | None:
        """What keeps a caster from using one of its items now, wherever it aims."""
        item = self.items[name]
        if caster.ready.get(name, 0) > self.round:
            return f"{name} is cooling down until round {caster.ready[name]}"
        if caster.uses.get(name, 0) >= item.uses:
            return f"{name} has no use left this turn"
        if (cost := self.cost(caster, name)) > caster.tp_left:
            return f"{name} needs {cost} TP, with {caster.tp_left} left"
        if item.summons and sum(e.owner == caster.id for e in self.living.values()) >= MAX_BULBS:
            return f"a leek has {MAX_BULBS} bulbs at most"
        return None

    def why_off_target(self, caster: Entity, item: Item, start: Cell, aim: Cell) -> str | None:
        """What would keep a caster that stood on `start` from aiming at a cell."""
        if not item.range[0] <= distance(start, aim) <= item.range[1]:
            return "that cell is out of range"
        if not on_board(aim):
            return "that cell is off the board"
        if aim in self.obstacles:
            return "that cell is an obstacle"
        if item.area == "laser" and start[0] != aim[0] and start[1] != aim[1]:
            return "a laser fires only along a row or a column"
        if item.summons and (aim == start or (aim in self.occupants and aim != caster.cell)):
            return "a bulb needs an empty cell"
        if item.needs_sight:
            blocked = self.blocked if start == caster.cell else self.blocked - {caster.cell}
            if not in_sight(start, aim, blocked):
                return "that cell is out of sight"
        return None

    def area(self, item: Item, start: Cell, aim: Cell) -> list[Cell]:
        """The cells that an item covers, in the order in which they are hit."""
        if item.area != "laser":
            return [cell for cell in disc(aim, item.radius) if cell not in self.obstacles]
        length = distance(start, aim)
        if not length or (start[0] != aim[0] and start[1] != aim[1]):
            return []
        dx, dy = (aim[0] - start[0]) // length, (aim[1] - start[1]) // length
        beam = []
        for step in range(item.range[0], item.range[1] + 1):
            cell = (start[0] + dx * step, start[1] + dy * step)
            if not on_board(cell) or (item.needs_sight and cell in self.obstacles):
                break
            beam.append(cell)
        return beam

    def victims(self, item: Item, start: Cell, aim: Cell) -> list[Victim]:
        return [
            (self.occupants[cell], 100 if item.area == "laser" else falloff(distance(cell, aim)))
            for cell in self.area(item, start, aim)
            if cell in self.occupants
        ]

    def simulate_use(
        self, caster: Entity, name: str, start: Cell, aim: Cell, roll: int, critical: bool
    ) -> dict[str, Entity]:
        """Use an item on copies of the living, and give them as it leaves them."""
        cast = {entity.id: copy(entity) for entity in self.living.values()}
        cast[caster.id].cell = start
        stage, item = Field(self.obstacles, self.items, cast.values(), self.round), self.items[name]
        use = rolled(cast[caster.id], name, item, roll, critical)
        Combat(cast.values(), self.round).use(use, stage.victims(item, start, aim))
        return cast
