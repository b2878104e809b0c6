"""The army mode's content: `army.toml` and `units.csv`."""

from typing import Annotated

from msgspec import Meta, Struct

from fracas.engine import Column, Keyword
from fracas.engine.army.spells import SPELLS, Spell

# With this and every stat at its bound, the hardest blow still fits in 53 bits.
MAX_COUNT = 10_000_000
MAX_PLATOONS = 32

Name = Annotated[str, Meta(min_length=1, max_length=40)]
Level = Annotated[int, Meta(ge=1, le=8)]
MagicLevel = Annotated[int, Meta(ge=0, le=20)]


class Unit(Struct, frozen=True, forbid_unknown_fields=True):
    """A unit that knows a spell is a caster."""

    name: Annotated[Name, Column(aliases=["nom"], unique=True)]
    level: Annotated[Level, Column(hints=["tier"])]
    strength: Annotated[
        int, Meta(ge=0, le=100_000), Column(hints=["atk", "attack", "damage", "pow"])
    ]
    hit_points: Annotated[
        int, Meta(ge=1, le=10_000_000), Column(aliases=["hp"], hints=["health", "life", "lp", "pv"])
    ]
    initiative: Annotated[int, Meta(ge=0, le=1000), Column(hints=["init", "speed"])]
    price: Annotated[int, Meta(ge=1, le=10**9), Column(hints=["cost"])]
    magic_immune: bool = False
    spells: Annotated[tuple[str, ...], Meta(max_length=13), Column(keys_of="spells")] = ()


class PlatoonSpec(Struct, frozen=True, forbid_unknown_fields=True):
    """A platoon in a loadout. With no `spell`, a caster takes the first that it knows."""

    unit: Name
    count: int
    spell: Name | None = None


PlatoonSpecs = Annotated[tuple[PlatoonSpec, ...], Meta(max_length=MAX_PLATOONS)]


class ReadyArmy(Struct, frozen=True, forbid_unknown_fields=True):
    name: Name
    magic_level: MagicLevel
    platoons: PlatoonSpecs


class ArmyContent(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    units: Annotated[tuple[Unit, ...], Meta(min_length=1, max_length=1000)]
    armies: Annotated[tuple[ReadyArmy, ...], Meta(min_length=1, max_length=100)]
    budget: Annotated[int, Meta(ge=1, le=10**15)]
    magic_level_price: Annotated[int, Meta(ge=0, le=10**12)]
    max_magic_level: MagicLevel
    max_platoons: Annotated[int, Meta(ge=1, le=MAX_PLATOONS)]
    carnage_step_percent: Annotated[int, Meta(ge=0, le=100)]
    carnage_max_percent: Annotated[int, Meta(ge=0, le=1000)]
    max_rounds: Annotated[int, Meta(ge=1, le=1000)]
    spells: Annotated[dict[Keyword, Spell], Meta(max_length=100)] = SPELLS

    def __post_init__(self) -> None:
        SPELLS.replace_if_equal(self, "spells")
