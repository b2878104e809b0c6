"""One blow: whom it hits, and how hard.

Live fights, the autopilot, `fracas calc` and the kata's calculator all come here.
"""

from collections.abc import Sequence
from typing import Literal, TypeAlias, TypeVar

from fracas.engine.arena.hero import Buff, Hero, HeroElement
from fracas.engine.dice import Dice
from fracas.engine.exact import Factors, floor_product

HeroT = TypeVar("HeroT", bound=Hero)
Stacking: TypeAlias = Literal["multiplicative", "additive"]

ATTACK, DEFENSE, HOLY, TURNCOAT = Buff
FIRE, WATER, EARTH = HeroElement
FEARS = {FIRE: WATER, WATER: EARTH, EARTH: FIRE}

DISADVANTAGE, NEUTRAL, ADVANTAGE = -1, 0, 1

FULL_DEFENSE = 7500
LETH_SCALE = 5000


def counts_as(hero: Hero) -> HeroElement:
    return FEARS[hero.element] if TURNCOAT in hero.buffs else hero.element


def affinity(attacker: Hero, defender: Hero) -> int:
    if HOLY in attacker.buffs or HOLY in defender.buffs:
        return NEUTRAL
    attacking, defending = counts_as(attacker), counts_as(defender)
    if attacking == defending:
        return NEUTRAL
    return ADVANTAGE if FEARS[defending] == attacking else DISADVANTAGE


def targets(attacker: Hero, defenders: Sequence[HeroT]) -> list[HeroT]:
    """The living defenders against whom the attacker's affinity is best."""
    best, found = DISADVANTAGE, []
    for defender in defenders:
        if defender.lp > 0:
            edge = affinity(attacker, defender)
            if edge > best:
                best, found = edge, [defender]
            elif edge == best:
                found.append(defender)
    return found


def factors_of(attacker: Hero, defender: Hero, critical: bool, stacking: Stacking) -> Factors:
    factors = {}
    guarded = DEFENSE in defender.buffs
    if critical:
        factors["critical"] = [LETH_SCALE * 3 // 2 + attacker.leth, LETH_SCALE]
    if ATTACK in attacker.buffs:
        factors["attack_buff"] = [5, 4]
    if HOLY in attacker.buffs:
        factors["holy_buff"] = [4, 5]
    elif guarded and stacking == "additive":
        left = FULL_DEFENSE * 3 // 4 - defender.defense
        factors["defense_and_buff"] = [max(0, left), FULL_DEFENSE]
        guarded = False
    elif defender.defense:
        factors["defense"] = [max(0, FULL_DEFENSE - defender.defense), FULL_DEFENSE]
    if guarded:
        factors["defense_buff"] = [3, 4]
    edge = affinity(attacker, defender)
    if edge == ADVANTAGE:
        factors["advantage"] = [6, 5]
    elif edge == DISADVANTAGE:
        factors["disadvantage"] = [4, 5]
    return factors


def strike(
    attacker: Hero, defenders: Sequence[HeroT], dice: Dice, stacking: Stacking
) -> tuple[HeroT, int, Factors]:
    """Hit one of the defenders, of whom one must be alive. Gives it, the damage and the factors."""
    exposed = targets(attacker, defenders)
    target = dice.choice(exposed) if len(exposed) > 1 else exposed[0]
    factors = factors_of(attacker, target, dice.chance(attacker.crtr, 100), stacking)
    damage = max(0, floor_product(factors, attacker.pow))
    target.lp = max(0, target.lp - damage)
    return target, damage, factors
