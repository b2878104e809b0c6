"""One blow: whom it hits, how hard, and what its buffs then do to the attacker.

Live fights, the autopilot, `fracas calc` and the kata's calculator all come here.
"""

from collections.abc import Iterable, Iterator, Sequence
from math import gcd
from typing import TypeVar

from fracas.engine import Data, Dice, Factors, floor_product
from fracas.engine.arena.rules import Rules

DISADVANTAGE, NEUTRAL, ADVANTAGE = -1, 0, 1

FULL_DEFENSE = 7500
LETH_SCALE = 5000
# The largest integer that every client reads exactly.
MAX_DAMAGE = 2**53 - 1


class Combatant:
    """A hero's stats, and what its buffs add up to under some rules."""

    def __init__(self, rules: Rules, sheet: Data) -> None:
        self.rules = rules
        self.element: str = sheet["element"]
        self.pow: int = sheet["pow"]
        self.defense: int = sheet["defense"]
        self.leth: int = sheet["leth"]
        self.crtr: int = sheet["crtr"]
        self.lp: int = sheet["lp"]
        self.max_lp: int = sheet.get("max_lp") or self.lp
        self.set_buffs(sheet["buffs"])

    def set_buffs(self, names: Iterable[str]) -> None:
        self.buffs = list(dict.fromkeys(names))
        self.counts_as = self.element
        self.neutral = self.ignores_defense = False
        self.returns_percent = self.steals_percent = self.lp_per_turn = 0
        self.dealt: Factors = {}
        self.taken: Factors = {}
        for name in sorted(self.buffs):
            buff = self.rules.buffs[name]
            if buff.dealt_percent != 100:
                self.dealt[f"{name}_buff"] = _ratio(buff.dealt_percent)
            if buff.taken_percent != 100:
                suffix = "buff" if buff.dealt_percent == 100 else "taken"
                self.taken[f"{name}_{suffix}"] = _ratio(buff.taken_percent)
            if buff.turncoat:
                self.counts_as = self.rules.feared_by(self.element)
            self.neutral |= buff.neutral
            self.ignores_defense |= buff.ignores_defense
            self.returns_percent += buff.returns_percent
            self.steals_percent += buff.steals_percent
            self.lp_per_turn += buff.lp_per_turn


CombatantT = TypeVar("CombatantT", bound=Combatant)


def _ratio(percent: int) -> list[int]:
    common = gcd(percent, 100)
    return [percent // common, 100 // common]


def affinity(attacker: Combatant, defender: Combatant) -> int:
    if attacker.neutral or defender.neutral:
        return NEUTRAL
    beats = attacker.rules.elements
    if defender.counts_as in beats[attacker.counts_as]:
        return ADVANTAGE
    return DISADVANTAGE if attacker.counts_as in beats[defender.counts_as] else NEUTRAL


def targets(attacker: Combatant, defenders: Sequence[CombatantT]) -> list[CombatantT]:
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


def factors_of(attacker: Combatant, defender: Combatant, critical: bool) -> Factors:
    rules, taken = attacker.rules, defender.taken
    factors = {"critical": [LETH_SCALE * 3 // 2 + attacker.leth, LETH_SCALE]} if critical else {}
    factors |= attacker.dealt
    if not attacker.ignores_defense:
        if "defense_buff" in taken and rules.defense_stacking == "additive":
            taken = taken.copy()
            numerator, denominator = taken.pop("defense_buff")
            left = FULL_DEFENSE * numerator // denominator - defender.defense
            factors["defense_and_buff"] = [max(0, left), FULL_DEFENSE]
        elif defender.defense:
            factors["defense"] = [max(0, FULL_DEFENSE - defender.defense), FULL_DEFENSE]
    factors |= taken
    edge = affinity(attacker, defender)
    if edge == ADVANTAGE:
        factors["advantage"] = _ratio(rules.advantage_percent)
    elif edge == DISADVANTAGE:
        factors["disadvantage"] = _ratio(rules.disadvantage_percent)
    return factors


def strike(
    attacker: Combatant, defenders: Sequence[CombatantT], dice: Dice
) -> tuple[CombatantT, int, int, Factors]:
    """Hit one of the defenders, of whom one must be alive.

    Gives it, the damage, the life that it lost, and the factors.
    """
    exposed = targets(attacker, defenders)
    target = dice.choice(exposed) if len(exposed) > 1 else exposed[0]
    factors = factors_of(attacker, target, dice.chance(attacker.crtr, 100))
    damage = max(0, min(floor_product(factors, attacker.pow), MAX_DAMAGE))
    lost = min(damage, target.lp)
    target.lp -= lost
    return target, damage, lost, factors


def after_blow(
    attacker: Combatant, target: Combatant, lost: int, fight_goes_on: bool = True
) -> Iterator[tuple[str, int]]:
    """Change the attacker's life as the buffs say, and give each cause with its change."""
    for cause, amount in (
        ("steals", lost * attacker.steals_percent // 100),
        ("returns", -(lost * target.returns_percent // 100)),
        ("per_turn", attacker.lp_per_turn if fight_goes_on else 0),
    ):
        if attacker.lp and (
            change := max(-attacker.lp, min(amount, attacker.max_lp - attacker.lp))
        ):
            attacker.lp += change
            yield cause, change
