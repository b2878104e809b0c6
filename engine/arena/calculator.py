"""One blow for `fracas calc`, factor by factor."""

from fractions import Fraction
from math import prod
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from fracas.engine import Data, Dice, FracasError, spelled, unknown
from fracas.engine.arena.blow import (
    ADVANTAGE,
    DISADVANTAGE,
    NEUTRAL,
    Combatant,
    affinity,
    after_blow,
    strike,
    targets,
)
from fracas.engine.arena.catalog import MAX_STAT, ArenaContent, Buffs, Percent, Stat
from fracas.engine.arena.kata import NoLivingDefender
from fracas.engine.arena.rules import Rules, Stacking

AFFINITIES = {ADVANTAGE: "advantage", NEUTRAL: "neutral", DISADVANTAGE: "disadvantage"}
LABELS = {
    "critical": "critical: 1.5 + {leth}/5000",
    "defense": "defense: 1 − {defense}/7500, at least 0",
    "defense_and_buff": "defense and DEFENSE: 1 − {defense}/7500 − {guard}, at least 0",
    "advantage": "advantage: {attacking} beats {defending}",
    "disadvantage": "disadvantage: {attacking} fears {defending}",
}
CAUSES = {"steals": "stolen", "returns": "returned", "per_turn": "at the end of the turn"}


class CaseHero(Struct, forbid_unknown_fields=True):
    element: str
    pow: Stat
    lp: Stat
    defense: Stat = 0
    leth: Stat = 0
    crtr: Percent = 0
    buffs: Buffs = ()
    max_lp: Stat = MAX_STAT


class Case(Struct, forbid_unknown_fields=True):
    attacker: CaseHero
    defenders: Annotated[list[CaseHero], Meta(max_length=1000)]
    defense_stacking: Stacking | None = None
    seed: str = ""


def work_out(content: ArenaContent, fields: Data) -> Data:
    case = msgspec.convert(fields, Case)
    stacking = case.defense_stacking or content.defense_stacking
    rules = msgspec.structs.replace(content, defense_stacking=stacking)
    attacker = _combatant(rules, case.attacker, "attacker")
    defenders = [_combatant(rules, one, f"defenders[{n}]") for n, one in enumerate(case.defenders)]
    exposed = targets(attacker, defenders)
    if not exposed:
        raise NoLivingDefender
    target, damage, lost, factors = strike(attacker, defenders, Dice(case.seed))

    index = defenders.index(target)
    chosen = f"defender {index + 1}, {AFFINITIES[affinity(attacker, target)]}"
    steps = [("target", chosen + (f", drawn among {len(exposed)}" if len(exposed) > 1 else ""))]
    if 0 < attacker.crtr < 100:
        roll = "yes" if "critical" in factors else "no"
        steps.append((f"critical, drawn at {attacker.crtr}%", roll))
    steps.append(("pow", str(attacker.pow)))
    labels = _labels(attacker, target)
    ratios = {name: Fraction(*factor) for name, factor in factors.items()}
    steps += [(labels[name], f"× {spelled(ratios[name])}") for name in ratios]
    steps += [
        ("product", spelled(prod(ratios.values(), start=Fraction(attacker.pow)))),
        ("damage, rounded down", str(damage)),
        ("target's lp", f"{case.defenders[index].lp} → {target.lp}"),
    ]
    for cause, change in after_blow(attacker, target, lost):
        steps.append((f"attacker's lp, {CAUSES[cause]}", f"{attacker.lp - change} → {attacker.lp}"))
    return {
        "lp": [defender.lp for defender in defenders],
        "attacker_lp": attacker.lp,
        "target": index,
        "damage": damage,
        "factors": factors,
        "breakdown": [{"label": label, "value": value} for label, value in steps],
    }


def _combatant(rules: Rules, hero: CaseHero, path: str) -> Combatant:
    if hero.element not in rules.elements:
        raise FracasError(f"{path}.element: {unknown('element', hero.element, rules.elements)}")
    for buff in hero.buffs:
        if buff not in rules.buffs:
            raise FracasError(f"{path}.buffs: {unknown('buff', buff, rules.buffs)}")
    if hero.lp > hero.max_lp:
        raise FracasError(f"{path}: an lp of {hero.lp} is over the max_lp of {hero.max_lp}")
    return Combatant(rules, msgspec.structs.asdict(hero))


def _labels(attacker: Combatant, target: Combatant) -> dict[str, str]:
    buffs = attacker.rules.buffs
    terms = {
        "leth": attacker.leth,
        "defense": target.defense,
        "guard": spelled(Fraction(100 - buffs["defense"].taken_percent, 100)),
        "attacking": attacker.counts_as,
        "defending": target.counts_as,
    }
    labels = {name: label.format(**terms) for name, label in LABELS.items()}
    for role, factors in ("attacker", attacker.dealt), ("defender", target.taken):
        for factor in factors:
            buff = factor.rpartition("_")[0]
            pierces = role == "attacker" and buffs[buff].ignores_defense
            labels[factor] = f"{role} has {buff.upper()}{', and ignores defense' * pierces}"
    return labels
