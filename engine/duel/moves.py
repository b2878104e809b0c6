"""What one move does, as the event that reports it.

Live fights, the autopilot and `fracas calc` all come here, with two sheets that are left unchanged.
A modifier is `[numerator, denominator]`.
"""

from fractions import Fraction

from fracas.engine import Data, Event, Factors, floor_product
from fracas.engine.duel.catalog import STATS

RESISTED_BY = {"power": "technique", "speed": "power", "technique": "speed"}
STEPS = {"raise": Fraction(5, 4), "lower": Fraction(4, 5)}
# A modifier is always 1, 4 or 1/4 times at most twelve steps, so its terms stay under 2**31.
LOWEST_MODIFIER, HIGHEST_MODIFIER = Fraction(1, 4), Fraction(4)


def perform(move: Data, caster: Data, foe: Data) -> Event:
    if move["type"] == "heal":
        effect = _heal(move, caster)
    elif move["type"] in STEPS:
        effect = _modify(move, caster if move["type"] == "raise" else foe)
    else:
        effect = _attack(move, caster, foe)
    return effect | {"fighter": caster["id"], "move": move["name"]}


def modified_speed(sheet: Data) -> Fraction:
    numerator, denominator = sheet["modifiers"]["speed"]
    return Fraction(sheet["speed"] * numerator, denominator)


def attack_factors(move: Data, caster: Data, target: Data) -> Factors:
    stat, resisting = move["type"], RESISTED_BY[move["type"]]
    return {
        "strength": [move["strength"], 1],
        "stat": [caster[stat], 1],
        "modifier": caster["modifiers"][stat],
        "resistance": [1, target[resisting]],
        "resistance_modifier": target["modifiers"][resisting][::-1],
    }


def heal_factors(move: Data, caster: Data) -> Factors:
    return {
        "strength": [move["strength"], 1],
        "highest_stat": [max(caster[stat] for stat in STATS), 1],
        "level": [1, caster["level"]],
    }


def _attack(move: Data, caster: Data, target: Data) -> Event:
    factors = attack_factors(move, caster, target)
    damage = floor_product(factors)
    return {
        "type": "attacked",
        "target": target["id"],
        "stat": move["type"],
        "resisted_by": RESISTED_BY[move["type"]],
        "damage": damage,
        "life": max(0, target["life"] - damage),
        "factors": factors,
    }


def _heal(move: Data, caster: Data) -> Event:
    factors = heal_factors(move, caster)
    heal = min(floor_product(factors), max(0, caster["vitality"] - caster["life"]))
    return {
        "type": "healed",
        "heal": heal,
        "life": caster["life"] + heal,
        "uses": move["uses"] - 1,
        "factors": factors,
    }


def _modify(move: Data, target: Data) -> Event:
    step = STEPS[move["type"]]
    unbounded = Fraction(*target["modifiers"][move["stat"]]) * step
    modifier = min(max(unbounded, LOWEST_MODIFIER), HIGHEST_MODIFIER)
    return {
        "type": "modified",
        "target": target["id"],
        "stat": move["stat"],
        "factor": list(step.as_integer_ratio()),
        "modifier": list(modifier.as_integer_ratio()),
        "clamped": modifier != unbounded,
    }
