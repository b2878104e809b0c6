"""The Arena kata's entry point, under the kata's own names."""

from typing import get_args
from uuid import uuid4

from fracas.engine.arena.blow import HeroT, Stacking, strike
from fracas.engine.arena.hero import Hero
from fracas.engine.dice import Dice
from fracas.engine.errors import FracasError, unknown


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
        self._stacking = defense_stacking
        self._dice = Dice(uuid4().hex if seed is None else seed)

    def computeDamage(self, attacker: Hero, defenders: list[HeroT]) -> list[HeroT]:
        """Lower one defender's `lp`, and return the same list. Raises `NoLivingDefender`."""
        if not any(defender.lp > 0 for defender in defenders):
            raise NoLivingDefender
        strike(attacker, defenders, self._dice, self._stacking)
        return defenders
