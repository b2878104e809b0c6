"""Leeks, bulbs and chests. An entity, as plain data, is its sheet in the view."""

from typing import Literal, TypeAlias

import msgspec
from msgspec import Struct, field

from fracas.engine import Data
from fracas.engine.royale.board import Cell
from fracas.engine.royale.catalog import ChestKind, Protection, Stat

Kind: TypeAlias = Literal["leek", "bulb", ChestKind]
LastingType: TypeAlias = Literal["power", "poison", "buff", "shackle", Protection]

POWER_ITEM = 0
EFFECT_MODIFIER_IRREDUCTIBLE = 16

ROUND_POWER = 2
KILL_POWER = {"leek": 10, "bulb": 2, "wood_chest": 10, "iron_chest": 10, "diamond_chest": 10}
CHEST_BONUS = {"wood_chest": 10, "iron_chest": 50, "diamond_chest": 100}


class Effect(Struct, frozen=True, gc=False):
    """Something that lasts on an entity, until its caster's turn starts in round `until`."""

    id: int
    item: str | int
    by: str | None
    type: LastingType
    stat: Literal["power", Stat, Protection] | None
    value: int
    until: int | None
    modifiers: int = 0
    critical: bool = False

    @property
    def shift(self) -> int:
        """What it adds to its `stat`."""
        return -self.value if self.type == "shackle" else self.value


def power_effect(power: int) -> Effect:
    return Effect(0, POWER_ITEM, None, "power", "power", power, None, EFFECT_MODIFIER_IRREDUCTIBLE)


class Entity(Struct, kw_only=True, gc=False):
    """Stats include what `effects` add to them. The first effect is always power.

    Fields are replaced, never changed in place, so a shallow copy is safe to play on.
    """

    id: str
    kind: Kind
    side: int | None = None
    owner: str | None = None
    name: str = ""
    level: int = 1
    cell: Cell = (0, 0)
    life: int
    max_life: int
    power: int = 0
    strength: int = 0
    agility: int = 0
    wisdom: int = 0
    resistance: int = 0
    magic: int = 0
    science: int = 0
    relative_shield: int = 0
    absolute_shield: int = 0
    damage_return: int = 0
    tp: int = 0
    mp: int = 0
    tp_used: int = 0
    mp_used: int = 0
    weapon: str | None = None
    weapons: tuple[str, ...] = ()
    chips: tuple[str, ...] = ()
    uses: dict[str, int] = field(default_factory=dict)
    ready: dict[str, int] = field(default_factory=dict)
    effects: tuple[Effect, ...] = (power_effect(0),)

    @property
    def tp_left(self) -> int:
        return self.tp - self.tp_used if self.tp > self.tp_used else 0

    @property
    def mp_left(self) -> int:
        return self.mp - self.mp_used if self.mp > self.mp_used else 0

    def stat(self, name: str) -> int:
        """A stat as the rules read it: a negative one counts as 0."""
        value: int = getattr(self, name)
        return value if value > 0 else 0


def kill_reward(fallen: Entity) -> int:
    bounty = KILL_POWER[fallen.kind] + CHEST_BONUS.get(fallen.kind, 0)
    return bounty + fallen.power // 2


def plain(struct: Struct) -> Data:
    """As JSON would hold it, with lists for tuples."""
    data: Data = msgspec.json.decode(msgspec.json.encode(struct))
    return data
