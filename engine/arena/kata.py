"""The Arena kata's entry point, under the kata's own names."""

from typing import TypeVar, get_args
from uuid import uuid4

from fracas.engine import Dice, FracasError, unknown
from fracas.engine.arena.blow import Combatant, strike
from fracas.engine.arena.hero import Buff, Hero, HeroElement
from fracas.engine.arena.rules import Rules, Stacking

HeroT = TypeVar("HeroT", bound=Hero)


class NoLivingDefender(FracasError, ValueError):
    def __init__(self, message: str = "no defender is alive, so there is nobody to attack") -> None:
        super().__init__(message)


class ArenaDamageCalculator:
    """Strikes single blows. Without a `seed`, each calculator rolls differently."""

    def __init__(
        self, *, defense_stacking: Stacking = "multiplicative", seed: str | None = None
    ) -> None:
        if defense_stacking not in get_args(Stacking):
            raise FracasError(unknown("defense_stacking", defense_stacking, get_args(Stacking)))
        self._rules = Rules(defense_stacking=defense_stacking)
        self._dice = Dice(uuid4().hex if seed is None else seed)

    def computeDamage(self, attacker: Hero, defenders: list[HeroT]) -> list[HeroT]:
        """Lower one defender's `lp`, and return the same list. Raises `NoLivingDefender`."""
        if not any(defender.lp > 0 for defender in defenders):
            raise NoLivingDefender
        combatants = list(map(self._combatant, defenders))
        target, *_ = strike(self._combatant(attacker), combatants, self._dice)
        defenders[combatants.index(target)].lp = target.lp
        return defenders

    def _combatant(self, hero: Hero) -> Combatant:
        sheet = {stat: getattr(hero, stat) for stat in ("pow", "defense", "leth", "crtr", "lp")}
        sheet["element"] = HeroElement(hero.element).name.lower()
        sheet["buffs"] = [Buff(buff).name.lower() for buff in hero.buffs]
        return Combatant(self._rules, sheet)
