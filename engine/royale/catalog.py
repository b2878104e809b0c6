"""The royale's content, as `royale.toml` holds it. No rule depends on the order of a table."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from fracas.engine import Keyword, Problem, unknown

MIN_LEVEL = 20
MAX_LEVEL = 301
CUSTOM_BUILD = "custom"

Stat: TypeAlias = Literal[
    "strength", "agility", "wisdom", "resistance", "magic", "science", "tp", "mp"
]
BoughtStat: TypeAlias = Literal["life", Stat]
ChestKind: TypeAlias = Literal["wood_chest", "iron_chest", "diamond_chest"]
Protection: TypeAlias = Literal["relative_shield", "absolute_shield", "damage_return"]
Harm: TypeAlias = Literal["damage", "life_damage", "poison", "nova"]
EffectType: TypeAlias = Literal[
    Harm, Protection, "heal", "buff", "shackle", "antidote", "liberation", "summon"
]

LASTING = ("poison", "relative_shield", "absolute_shield", "damage_return", "buff", "shackle")
HOSTILE = ("damage", "life_damage", "poison", "nova", "shackle", "liberation")
VALUELESS = ("antidote", "summon")

Names = Annotated[tuple[Keyword, ...], Meta(max_length=64)]
Level = Annotated[int, Meta(ge=1, le=MAX_LEVEL)]
Amount = Annotated[int, Meta(ge=0, le=100_000)]
Positive = Annotated[int, Meta(ge=1, le=100_000)]
Turns = Annotated[int, Meta(ge=0, le=1000)]
Reach = Annotated[int, Meta(ge=0, le=34)]
Obstacles = Annotated[int, Meta(ge=0, le=150)]
Chests = Annotated[int, Meta(ge=0, le=3)]


class ItemEffect(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One of the things that an item does."""

    type: EffectType
    value: tuple[Amount, Amount] = (0, 0)
    turns: Turns = 0
    on: Literal["target", "caster"] = "target"
    stat: Stat | None = None
    scale: Stat | None = None
    bulb: Keyword | None = None


class Item(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, dict=True):
    """A weapon or a chip."""

    kind: Literal["weapon", "chip"]
    level: Level
    cost: Annotated[int, Meta(ge=1, le=100)]
    range: tuple[Reach, Reach]
    effects: Annotated[tuple[ItemEffect, ...], Meta(min_length=1, max_length=8)]
    area: Literal["point", "disc", "laser"] = "point"
    radius: Annotated[int, Meta(ge=0, le=5)] = 0
    needs_sight: bool = True
    cooldown: Turns = 0
    uses: Annotated[int, Meta(ge=1, le=20)] = 4

    @cached_property
    def summons(self) -> str | None:
        return self.effects[0].bulb

    @cached_property
    def is_hostile(self) -> bool:
        return self.effects[0].type in HOSTILE

    @cached_property
    def harms_caster(self) -> bool:
        return any(effect.on == "caster" and effect.type in HOSTILE for effect in self.effects)


class Bulb(Struct, frozen=True, forbid_unknown_fields=True):
    """Each stat is given for an owner of level 1 and for one of the top level."""

    stats: dict[BoughtStat, tuple[Amount, Amount]]
    chips: Names


class Price(Struct, frozen=True, forbid_unknown_fields=True):
    points: Positive
    capital: Positive
    most: Amount
    rise: Amount = 0


class Build(Struct, frozen=True, forbid_unknown_fields=True):
    summary: Annotated[str, Meta(max_length=200)]
    shares: dict[BoughtStat, Positive]
    weapons: Names
    chips: Names


class Chest(Struct, frozen=True, forbid_unknown_fields=True):
    life_percent: Annotated[int, Meta(ge=1, le=10_000)]
    odds: Annotated[int, Meta(ge=1, le=1000)]


class RoyaleContent(Struct, frozen=True, forbid_unknown_fields=True):
    max_rounds: Annotated[int, Meta(ge=1, le=1000)]
    obstacles: tuple[Obstacles, Obstacles]
    chests: tuple[Chests, Chests]
    default_level: Annotated[int, Meta(ge=MIN_LEVEL, le=MAX_LEVEL)]
    default_build: Keyword
    max_weapons: Annotated[int, Meta(ge=1, le=8)]
    max_chips: Annotated[int, Meta(ge=0, le=24)]
    chest_kinds: Annotated[dict[ChestKind, Chest], Meta(min_length=1)]
    prices: dict[BoughtStat, Price]
    items: Annotated[dict[Keyword, Item], Meta(max_length=500)]
    bulbs: Annotated[dict[Keyword, Bulb], Meta(max_length=100)]
    builds: Annotated[dict[Keyword, Build], Meta(min_length=1, max_length=100)]


def problems(content: RoyaleContent) -> Iterator[Problem]:
    yield from _backwards(("obstacles",), content.obstacles)
    yield from _backwards(("chests",), content.chests)
    if content.default_build not in content.builds:
        yield ("default_build",), unknown("build", content.default_build, content.builds)
    for name, item in content.items.items():
        for path, cause in _item_problems(content, item):
            yield ("items", name, *path), cause
    for name, bulb in content.bulbs.items():
        yield from _misnamed(content, ("bulbs", name, "chips"), "chip", bulb.chips)
        if min(bulb.stats.get("life", (0,))) < 1:
            yield ("bulbs", name, "stats"), "a bulb needs a life of 1 or more"
        if any(chip in content.items and content.items[chip].summons for chip in bulb.chips):
            yield ("bulbs", name, "chips"), "a bulb cannot summon"
    for name, build in content.builds.items():
        if name == CUSTOM_BUILD:
            yield ("builds", name), "that name is kept for players' own builds"
        yield from _misnamed(content, ("builds", name, "weapons"), "weapon", build.weapons)
        yield from _misnamed(content, ("builds", name, "chips"), "chip", build.chips)
        for stat in sorted(build.shares.keys() - content.prices.keys()):
            yield ("builds", name, "shares", stat), f"{stat} has no price"


def _item_problems(content: RoyaleContent, item: Item) -> Iterator[Problem]:
    yield from _backwards(("range",), item.range)
    if (item.area == "disc") != (item.radius > 0):
        yield ("radius",), "a disc needs a radius, and no other area takes one"
    if item.area == "laser" and item.range[0] < 1:
        yield ("range",), "a laser's range starts at 1 or more"
    lasting = [(each.type, each.stat, each.on) for each in item.effects if each.type in LASTING]
    if any(lasting.count(each) > 1 and each[0] != "poison" for each in lasting):
        yield ("effects",), "the same lasting effect is listed twice, and would replace itself"
    for index, effect in enumerate(item.effects):
        yield from _backwards(("effects", index, "value"), effect.value)
        moves_stat = effect.type in ("buff", "shackle")
        for key, given, needed in (
            ("value", effect.value != (0, 0), effect.type not in VALUELESS),
            ("turns", effect.turns > 0, effect.type in LASTING),
            ("stat", effect.stat is not None, moves_stat),
            ("scale", effect.scale is not None, moves_stat and effect.scale is not None),
            ("bulb", effect.bulb is not None, effect.type == "summon"),
        ):
            if given != needed:
                verb = "needs its" if needed else "takes no"
                yield ("effects", index, key), f"{effect.type} {verb} {key}"
        if effect.bulb and effect.bulb not in content.bulbs:
            yield ("effects", index, "bulb"), unknown("bulb", effect.bulb, content.bulbs)
        if effect.type == "summon" and len(item.effects) > 1:
            yield ("effects", index), "a summon must be its item's only effect"


def _backwards(path: Sequence[str | int], bounds: tuple[int, int]) -> Iterator[Problem]:
    if bounds[0] > bounds[1]:
        yield path, f"the least comes first: write [{bounds[1]}, {bounds[0]}]"


def _misnamed(
    content: RoyaleContent, path: Sequence[str], kind: str, names: Sequence[str]
) -> Iterator[Problem]:
    known = items_of_kind(content, kind)
    for index, name in enumerate(names):
        if name not in known:
            yield (*path, index), unknown(kind, name, known)
        elif name in names[:index]:
            yield (*path, index), f"{name} is listed twice"


def items_of_kind(content: RoyaleContent, kind: str) -> list[str]:
    return sorted(name for name, item in content.items.items() if item.kind == kind)
