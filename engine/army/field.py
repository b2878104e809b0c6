"""Two armies face to face, and what their blows and spells would do. Nothing here changes them."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import floor
from typing import NamedTuple

from fracas.engine.army.catalog import ArmyContent
from fracas.engine.army.platoon import Platoon, weight_of
from fracas.engine.army.spells import Kind, Spell


class Weighing(NamedTuple):
    """A casting platoon's weight, and the weight that it is set against."""

    weight: Fraction
    against: Fraction

    @property
    def x(self) -> Fraction:
        return self.weight / self.against if self.against else Fraction(1)


def magic_factor(magic_level: int) -> Fraction:
    """The M of the spells' formulas."""
    return 1 + Fraction(magic_level, 20)


class Field:
    def __init__(
        self, content: ArmyContent, platoons: Sequence[Platoon], magic_levels: Sequence[int]
    ) -> None:
        self.platoons = platoons
        self.m = [magic_factor(level) for level in magic_levels]
        self._content = content

    def living(self, side: int) -> list[Platoon]:
        """In the order of the army's list, which is its enemy's default order."""
        return [platoon for platoon in self.platoons if platoon.side == side and platoon.hp]

    def friends(self, platoon: Platoon) -> list[Platoon]:
        return [other for other in self.living(platoon.side) if other is not platoon]

    def foes(self, platoon: Platoon) -> list[Platoon]:
        return self.living(1 - platoon.side)

    def spell_of(self, caster: Platoon) -> Spell:
        assert caster.spell is not None
        return self._content.spells[caster.spell]

    def kind_of(self, platoon: Platoon) -> Kind | None:
        """The kind of its spell, if it has one."""
        return self.spell_of(platoon).kind if platoon.spell else None

    def can_cast(self, platoon: Platoon, kind: Kind) -> bool:
        return self.kind_of(platoon) == kind and not platoon.silenced

    def carnage(self, attacker: Platoon, target: Platoon) -> Fraction:
        times_past_the_first = max(0, attacker.count // target.count - 1)
        percent = times_past_the_first * self._content.carnage_step_percent
        return Fraction(100 + min(percent, self._content.carnage_max_percent), 100)

    def weigh(self, caster: Platoon, against: Sequence[Platoon]) -> Weighing:
        return Weighing(caster.weight, weight_of(against))

    def gain(self, caster: Platoon, weighing: Weighing) -> Fraction:
        """In percent."""
        return self.spell_of(caster).percent * weighing.x * self.m[caster.side]

    def loss(self, caster: Platoon, weighing: Weighing) -> Fraction:
        return min(self.gain(caster, weighing), Fraction(100))

    def healing(self, caster: Platoon) -> int:
        return floor(self.spell_of(caster).heal * caster.count * self.m[caster.side])

    def inner_fires(self, attacker: Platoon) -> Iterator[tuple[Platoon, Weighing]]:
        """Who strengthens this platoon's next blow, weighed as things stand."""
        for friend in self.friends(attacker):
            if self.can_cast(friend, "inner_fire"):
                yield friend, self.weigh(friend, self.friends(friend))

    def blow(self, attacker: Platoon, target: Platoon, inner_fire: Fraction) -> int:
        """A basic attack's damage. `inner_fire` is in percent."""
        strength = attacker.strength * (100 + inner_fire) * (100 - attacker.howl) / 10_000
        return floor(attacker.count * strength * self.carnage(attacker, target))

    def blast(self, caster: Platoon, target: Platoon) -> tuple[int, list[Platoon]]:
        """The damage that a blast deals to each platoon, and the platoons."""
        blast = self.spell_of(caster)
        damage = blast.dealt(caster.count, self.m[caster.side], self.carnage(caster, target))
        others = (foe for foe in self.foes(caster) if foe is not target and not foe.magic_immune)
        return damage, [target, *others][: None if blast.platoons == "all" else blast.platoons]

    def silence_chance(
        self, caster: Platoon, weighing: Weighing, target: Platoon, damage: int
    ) -> Fraction:
        chance = min(weighing.x * self.spell_of(caster).percent / 100, Fraction(1))
        return chance if target.spell and target.hp and damage else Fraction(0)


def hindrance(caster: Platoon, target: Platoon) -> str | None:
    """Why a category I caster makes a plain basic attack on this target, if it does."""
    return "silenced" if caster.silenced else "immune" if target.magic_immune else None
