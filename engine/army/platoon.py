"""A platoon's units pool their hit points, so no work here grows with their number."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from fracas.engine import Data
from fracas.engine.army.spells import Spell

CASTER_WEIGHTS = {2: 1, 4: 3, 6: 7}
WEIGHTS = dict(enumerate(map(Fraction, ("0.25", "0.5", "1", "2.5", "5", "15", "100", "1000")), 1))


@dataclass(slots=True, eq=False)
class Platoon:
    id: str
    side: int
    name: str
    level: int
    strength: int
    unit_hp: int
    initiative: int
    magic_immune: bool
    spell: str | None
    max_count: int
    hp: int
    silenced: bool = False
    howl: Fraction = Fraction(0)
    """The strength lost to the strongest howl, in percent."""

    @property
    def count(self) -> int:
        return -(-self.hp // self.unit_hp)

    @property
    def wounds(self) -> int:
        return self.max_count * self.unit_hp - self.hp

    @property
    def weight(self) -> Fraction:
        if self.spell and self.level in CASTER_WEIGHTS:
            return Fraction(self.count * CASTER_WEIGHTS[self.level])
        return self.count * WEIGHTS[self.level]

    def sheet(self, spells: Mapping[str, Spell]) -> Data:
        return {field: getattr(self, field) for field in self.__slots__} | {
            "kind": "platoon",
            "category": spells[self.spell].category if self.spell else None,
            "count": self.count,
            "max_hp": self.max_count * self.unit_hp,
            "howl": str(self.howl),
        }

    @classmethod
    def from_sheet(cls, sheet: Data) -> Self:
        platoon = cls(*(sheet[field] for field in cls.__slots__))
        platoon.howl = Fraction(sheet["howl"])
        return platoon


def weight_of(platoons: Iterable[Platoon]) -> Fraction:
    return sum((platoon.weight for platoon in platoons), Fraction(0))
