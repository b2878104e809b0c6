"""One blow for `fracas calc`, factor by factor."""

from fractions import Fraction
from math import prod
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from fracas.engine.arena.blow import (
    ADVANTAGE,
    DISADVANTAGE,
    NEUTRAL,
    Stacking,
    affinity,
    strike,
    targets,
)
from fracas.engine.arena.catalog import ArenaContent, Buffs, Percent, Stat
from fracas.engine.arena.hero import ElementName
from fracas.engine.arena.kata import NoLivingDefender
from fracas.engine.arena.view import buff_state, hero_of
from fracas.engine.dice import Dice
from fracas.engine.exact import spelled
from fracas.engine.mode import Data

AFFINITIES = {ADVANTAGE: "advantage", NEUTRAL: "neutral", DISADVANTAGE: "disadvantage"}
LABELS = {
    "critical": "critical: 1.5 + {leth}/5000",
    "attack_buff": "attacker has ATTACK",
    "holy_buff": "attacker has HOLY, and ignores defense",
    "defense": "defense: 1 − {defense}/7500, at least 0",
    "defense_and_buff": "defense and DEFENSE: 1 − {defense}/7500 − 0.25, at least 0",
    "defense_buff": "defender has DEFENSE",
    "advantage": "advantage: {attacking} beats {defending}",
    "disadvantage": "disadvantage: {attacking} fears {defending}",
}


class CaseHero(Struct, forbid_unknown_fields=True):
    element: ElementName
    pow: Stat
    lp: Stat
    defense: Stat = 0
    leth: Stat = 0
    crtr: Percent = 0
    buffs: Buffs = ()


class Case(Struct, forbid_unknown_fields=True):
    attacker: CaseHero
    defenders: Annotated[list[CaseHero], Meta(max_length=1000)]
    defense_stacking: Stacking | None = None
    seed: str = ""


def work_out(content: ArenaContent, fields: Data) -> Data:
    case = msgspec.convert(fields, Case)
    attacker, *defenders = (
        hero_of(msgspec.structs.asdict(hero)) for hero in (case.attacker, *case.defenders)
    )
    exposed = targets(attacker, defenders)
    if not exposed:
        raise NoLivingDefender
    stacking = case.defense_stacking or content.defense_stacking
    target, damage, factors = strike(attacker, defenders, Dice(case.seed), stacking)

    index = defenders.index(target)
    chosen = f"defender {index + 1}, {AFFINITIES[affinity(attacker, target)]}"
    steps = [("target", chosen + (f", drawn among {len(exposed)}" if len(exposed) > 1 else ""))]
    if 0 < attacker.crtr < 100:
        roll = "yes" if "critical" in factors else "no"
        steps.append((f"critical, drawn at {attacker.crtr}%", roll))
    steps.append(("pow", str(attacker.pow)))
    terms = {
        "leth": attacker.leth,
        "defense": target.defense,
        "attacking": buff_state(attacker)["counts_as"],
        "defending": buff_state(target)["counts_as"],
    }
    ratios = {name: Fraction(*factor) for name, factor in factors.items()}
    steps += [(LABELS[name].format(**terms), f"× {spelled(ratios[name])}") for name in ratios]
    steps += [
        ("product", spelled(prod(ratios.values(), start=Fraction(attacker.pow)))),
        ("damage, rounded down", str(damage)),
        ("target's lp", f"{case.defenders[index].lp} → {target.lp}"),
    ]
    return {
        "lp": [defender.lp for defender in defenders],
        "target": index,
        "damage": damage,
        "factors": factors,
        "breakdown": [{"label": label, "value": value} for label, value in steps],
    }
