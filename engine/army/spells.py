"""The spells, as `army.toml` defines them. Each is of a kind, which says what its numbers mean."""

from collections.abc import Iterator
from fractions import Fraction
from math import floor
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

import msgspec
from msgspec import Meta, Struct

from fracas.engine import Original, spelled

CONTENT_FOLDER = Path(__file__).parent / "content"

Kind: TypeAlias = Literal[
    "blast", "howl", "silence", "heal", "inner_fire", "berserker", "roots", "necromancy"
]
Amount = Annotated[int, Meta(ge=0, le=1_000_000)]

# The numbers of the kinds that do not take a `percent`. The first is required.
_NUMBERS = {"blast": ("damage", "platoons", "bonus_per_thousand", "sacrifice"), "heal": ("heal",)}


class Spell(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    kind: Kind
    damage: Amount = 0
    platoons: Annotated[int, Meta(ge=1, le=1000)] | Literal["all"] = 1
    bonus_per_thousand: Annotated[int, Meta(ge=0, le=1000)] = 0
    sacrifice: bool = False
    heal: Amount = 0
    percent: Annotated[int, Meta(ge=0, le=1000)] = 0

    @property
    def category(self) -> int:
        """Category I is cast instead of attacking. Category II goes with a basic attack."""
        return 1 if self.kind in ("blast", "howl", "silence") else 2

    def dealt(self, n: int, m: Fraction, carnage: Fraction) -> int:
        """A blast's damage to each platoon."""
        factor = (m + self._bonus * n) * (carnage if self.sacrifice else 1)
        return floor(self.damage * n * factor)

    @property
    def formula(self) -> str:
        share = "" if self.percent == 100 else f"{self.percent}%·"
        match self.kind:
            case "blast":
                magic = f"(M + {spelled(self._bonus)}·n)" if self._bonus else "M"
                return f"{self.damage}·n·{magic}{'·carnage' if self.sacrifice else ''}"
            case "heal":
                return f"{self.heal}·n·M"
            case "inner_fire" | "berserker":
                return f"{self.percent}%·X·M"
            case "howl" | "roots":
                return f"min({self.percent}%·X·M, 100%)"
            case "silence":
                return f"min({share}X, 100%) on a damaged caster"
            case "necromancy":
                return f"min({share}n·M, deaths)"

    def problems(self) -> Iterator[str]:
        numbers = _NUMBERS.get(self.kind, ("percent",))
        given = msgspec.to_builtins(self)
        if numbers[0] not in given:
            yield f"a spell of the kind {self.kind!r} needs {numbers[0]!r} above 0"
        for name in given:
            if name not in ("kind", *numbers):
                yield f"{name!r} does nothing in this kind, which takes {', '.join(numbers)}"

    @property
    def _bonus(self) -> Fraction:
        """What each caster adds to M."""
        return Fraction(self.bonus_per_thousand, 1000)


SPELLS: Original[Spell] = Original.read(CONTENT_FOLDER, "spells", Spell)
