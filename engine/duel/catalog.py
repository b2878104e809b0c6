"""The duel's content: `duel.toml`."""

from collections.abc import Iterator
from fractions import Fraction
from math import floor
from typing import Annotated, Literal, TypeAlias, get_args

from msgspec import Meta, Struct

from fracas.engine import Problem, name_problems

StatName: TypeAlias = Literal["power", "speed", "technique"]
MoveType: TypeAlias = Literal["power", "speed", "technique", "heal", "raise", "lower"]
STATS: tuple[StatName, ...] = get_args(StatName)

MAX_LEVEL = 100
MOVES_PER_FIGHTER = 4
# With everything at these bounds, the hardest blow still fits in 53 bits.
MAX_STRENGTH = MAX_BASE = 1_000_000
MAX_GROWTH = 10_000

Level = Annotated[int, Meta(ge=1, le=MAX_LEVEL)]
Name = Annotated[str, Meta(min_length=1, max_length=40)]


class Curve(Struct, frozen=True, forbid_unknown_fields=True):
    base: Annotated[float, Meta(ge=-MAX_BASE, le=MAX_BASE)]
    growth: Annotated[float, Meta(ge=-MAX_GROWTH, le=MAX_GROWTH)]

    def at(self, level: int) -> int:
        # Through their text, so that 0.29 is 29/100 and not the float just under it.
        return max(1, floor(Fraction(str(self.base)) + Fraction(str(self.growth)) * level))


class Move(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    name: Name
    type: MoveType
    strength: Annotated[int, Meta(ge=1, le=MAX_STRENGTH)] | None = None
    uses: Annotated[int, Meta(ge=1, le=100)] | None = None
    stat: StatName | None = None


MOVE_FIELDS: dict[MoveType, tuple[str, ...]] = {
    **dict.fromkeys(STATS, ("strength",)),
    "heal": ("strength", "uses"),
    "raise": ("stat",),
    "lower": ("stat",),
}


class Profile(Struct, frozen=True, forbid_unknown_fields=True):
    """A class or a monster."""

    name: Name
    vitality: Curve
    power: Curve
    speed: Curve
    technique: Curve
    moves: Annotated[
        tuple[Move, ...], Meta(min_length=MOVES_PER_FIGHTER, max_length=MOVES_PER_FIGHTER)
    ]
    about: Annotated[str, Meta(max_length=200)] = ""


Profiles = Annotated[tuple[Profile, ...], Meta(min_length=1, max_length=1000)]


class DuelContent(Struct, frozen=True, forbid_unknown_fields=True):
    classes: Profiles
    monsters: Profiles
    rated_level: Level
    max_rounds: Annotated[int, Meta(ge=1, le=10_000)]


def problems_in(content: DuelContent) -> Iterator[Problem]:
    taken: set[str] = set()
    for table, profiles in (("classes", content.classes), ("monsters", content.monsters)):
        for row, profile in enumerate(profiles):
            for cause in name_problems("class or monster", profile.name, taken):
                yield (table, row, "name"), cause
            for path, cause in _move_problems(profile):
                yield (table, row, "moves", *path), cause


def _move_problems(profile: Profile) -> Iterator[Problem]:
    if not any(move.type in STATS for move in profile.moves):
        yield (), f"{profile.name!r} has no attack, so it could never win"
    taken: set[str] = set()
    for slot, move in enumerate(profile.moves):
        for cause in name_problems(f"move of {profile.name!r}", move.name, taken):
            yield (slot, "name"), cause
        for field in ("strength", "uses", "stat"):
            needed = field in MOVE_FIELDS[move.type]
            if needed == (getattr(move, field) is None):
                verb = "needs" if needed else "takes no"
                yield (slot, field), f"{move.name!r} is a {move.type} move, which {verb} `{field}`"
