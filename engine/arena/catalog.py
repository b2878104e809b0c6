"""The arena's content: `arena.toml` and `heroes.csv`."""

from typing import Annotated

from msgspec import Meta, Struct

from fracas.engine import Column
from fracas.engine.arena.rules import Rules

TEAM_SIZE = 3

MAX_STAT = 1_000_000_000

Stat = Annotated[int, Meta(ge=0, le=MAX_STAT)]
Percent = Annotated[int, Meta(ge=0, le=100)]
Buffs = Annotated[tuple[str, ...], Meta(max_length=16)]


class CatalogHero(Struct, frozen=True, forbid_unknown_fields=True):
    name: Annotated[str, Meta(min_length=1, max_length=40), Column(aliases=["nom"], unique=True)]
    element: Annotated[
        str, Column(keys_of="elements", words={"feu": "fire", "eau": "water", "terre": "earth"})
    ]
    pow: Annotated[Stat, Column(aliases=["power"], hints=["atk", "attack", "damage", "strength"])]
    defense: Annotated[Stat, Column(aliases=["def"], hints=["armor"])]
    leth: Stat
    crtr: Annotated[Percent, Column(percent=True, hints=["crit", "critical"])]
    lp: Annotated[int, Meta(ge=1, le=MAX_STAT), Column(hints=["hp", "health", "life", "pv"])]
    buffs: Annotated[Buffs, Column(keys_of="buffs")]
    skill: Annotated[str, Column(keys_of="buffs")]


class ArenaContent(Rules, frozen=True):
    heroes: Annotated[tuple[CatalogHero, ...], Meta(max_length=1000)]
    buff_turns: Annotated[int, Meta(ge=1, le=100)]
    skill_cooldown: Annotated[int, Meta(ge=0, le=100)]
    max_turns: Annotated[int, Meta(ge=1, le=10_000)]
    second_side_lp_percent: Percent
