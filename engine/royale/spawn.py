"""Making a fight's board and entities from the content."""

from collections.abc import Sequence
from typing import Any

from fracas.engine import Data, Dice
from fracas.engine.royale.board import CELLS, Cell, draw_cells, mainland
from fracas.engine.royale.catalog import MAX_LEVEL, RoyaleContent
from fracas.engine.royale.entity import Entity
from fracas.engine.royale.loadout import base_stats


def starting_board(
    content: RoyaleContent, loadouts: Sequence[Data], dice: Dice
) -> tuple[list[Cell], list[Entity]]:
    """The obstacles; then the leeks, by side, and the chests. Every leek can walk to any other."""
    obstacles = draw_cells(dice, list(CELLS), dice.between(*content.obstacles))
    chest_cells = draw_cells(dice, mainland(set(obstacles)), dice.between(*content.chests))
    starts = draw_cells(dice, mainland({*obstacles, *chest_cells}), len(loadouts))
    leeks = [_leek(side, loadout, starts[side]) for side, loadout in enumerate(loadouts)]
    usual_life = sum(leek.life for leek in leeks) // len(leeks)
    chests = [
        _chest(content, number, cell, usual_life, dice)
        for number, cell in enumerate(chest_cells, 1)
    ]
    return sorted(obstacles), leeks + chests


def bulb(content: RoyaleContent, name: str, number: int, owner: Entity, cell: Cell) -> Entity:
    template = content.bulbs[name]
    stats: dict[str, Any] = {
        stat: first + (last - first) * (owner.level - 1) // (MAX_LEVEL - 1)
        for stat, (first, last) in template.stats.items()
    }
    return Entity(
        id=f"b{number}",
        kind="bulb",
        side=owner.side,
        owner=owner.id,
        name=name,
        level=owner.level,
        cell=cell,
        max_life=stats["life"],
        chips=template.chips,
        **stats,
    )


def _leek(side: int, loadout: Data, cell: Cell) -> Entity:
    stats: dict[str, Any] = base_stats(loadout["level"])
    for stat, points in loadout["stats"].items():
        stats[stat] = stats.get(stat, 0) + points
    return Entity(
        id=f"l{side + 1}",
        kind="leek",
        side=side,
        name=loadout["build"],
        level=loadout["level"],
        cell=cell,
        max_life=stats["life"],
        weapon=next(iter(loadout["weapons"]), None),
        weapons=tuple(loadout["weapons"]),
        chips=tuple(loadout["chips"]),
        **stats,
    )


def _chest(content: RoyaleContent, number: int, cell: Cell, usual_life: int, dice: Dice) -> Entity:
    kinds = content.chest_kinds
    kind = dice.choice([kind for kind in sorted(kinds) for _ in range(kinds[kind].odds)])
    life = max(1, usual_life * kinds[kind].life_percent // 100)
    name = kind.replace("_", " ")
    return Entity(id=f"c{number}", kind=kind, name=name, cell=cell, life=life, max_life=life)
