"""The kata's hero. Other code depends on these fields: add to them, but never change one."""

from enum import IntEnum


class HeroElement(IntEnum):
    FIRE = 1
    WATER = 2
    EARTH = 3


class Buff(IntEnum):
    ATTACK = 1
    DEFENSE = 2
    HOLY = 3
    TURNCOAT = 4


class Hero:
    def __init__(
        self, element: HeroElement, power: int, defense: int, leth: int, crtr: int, lp: int
    ) -> None:
        self.element = element
        self.pow = power
        self.defense = defense
        self.leth = leth
        self.crtr = crtr
        self.lp = lp
        self.buffs: list[Buff] = []
