"""One move for `fracas calc`, factor by factor."""

from decimal import Decimal
from fractions import Fraction
from math import prod
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from fracas.engine import Data, Event, FracasError, spelled
from fracas.engine.duel.catalog import MAX_STRENGTH, STATS, Level, MoveType, StatName
from fracas.engine.duel.moves import HIGHEST_MODIFIER, LOWEST_MODIFIER, STEPS, perform

MAX_STAT = 100_000_000
Stat = Annotated[int, Meta(ge=1, le=MAX_STAT)]

LABELS = {
    "strength": "strength",
    "stat": "caster's {stat}",
    "modifier": "caster's {stat} modifier",
    "resistance": "target's {resisted_by}, which resists {stat}",
    "resistance_modifier": "target's {resisted_by} modifier",
    "highest_stat": "caster's highest stat",
    "level": "caster's level",
}
DIVISORS = ("resistance", "resistance_modifier", "level")

Steps = list[tuple[str, str]]


class CaseFighter(Struct, forbid_unknown_fields=True):
    level: Level
    vitality: Stat
    life: Annotated[int, Meta(ge=0, le=MAX_STAT)]
    power: Stat
    speed: Stat
    technique: Stat
    modifiers: dict[StatName, object] = {}


class CaseMove(Struct, forbid_unknown_fields=True):
    type: MoveType
    strength: Annotated[int, Meta(ge=0, le=MAX_STRENGTH)] | None = None
    stat: StatName | None = None


class Case(Struct, forbid_unknown_fields=True):
    caster: CaseFighter
    target: CaseFighter
    move: CaseMove


def work_out(fields: Data) -> Data:
    case = msgspec.convert(fields, Case)
    needed = "stat" if case.move.type in STEPS else "strength"
    if getattr(case.move, needed) is None:
        raise FracasError(f"a {case.move.type} move needs `{needed}`")
    sheets = {"caster": _sheet("caster", case.caster), "target": _sheet("target", case.target)}
    move = msgspec.structs.asdict(case.move) | {"name": case.move.type, "uses": 1}
    event = perform(move, sheets["caster"], sheets["target"])

    whom = event.get("target", "caster")
    if event["type"] == "modified":
        answer = {"modifier": event["modifier"]}
        steps = _modifier_steps(event, sheets[whom])
    else:
        amount = "damage" if event["type"] == "attacked" else "heal"
        answer = {key: event[key] for key in (amount, "life", "factors")}
        limit = "" if amount == "damage" else ", up to vitality"
        steps = [
            *_factor_steps(event),
            (f"{amount}, rounded down{limit}", str(event[amount])),
            (f"{whom}'s life", f"{sheets[whom]['life']} → {event['life']}"),
        ]
    return answer | {"breakdown": [{"label": label, "value": value} for label, value in steps]}


def _sheet(role: str, fighter: CaseFighter) -> Data:
    modifiers = {}
    for stat in STATS:
        given = fighter.modifiers.get(stat, 1)
        if isinstance(given, bool) or not isinstance(given, int | Decimal):
            raise FracasError(f"the {role}'s {stat} modifier must be a number")
        if not LOWEST_MODIFIER <= Fraction(given) <= HIGHEST_MODIFIER:
            raise FracasError(f"the {role}'s {stat} modifier is {given}, outside 0.25 to 4")
        modifiers[stat] = list(given.as_integer_ratio())
    return msgspec.structs.asdict(fighter) | {"id": role, "modifiers": modifiers}


def _factor_steps(event: Event) -> Steps:
    ratios = {name: Fraction(*factor) for name, factor in event["factors"].items()}
    steps: Steps = []
    for name, ratio in ratios.items():
        value = f"/ {spelled(1 / ratio)}" if name in DIVISORS else f"× {spelled(ratio)}"
        steps.append((LABELS[name].format(**event), value if steps else spelled(ratio)))
    return [*steps, ("product", spelled(prod(ratios.values(), start=Fraction(1))))]


def _modifier_steps(event: Event, bearer: Data) -> Steps:
    before = bearer["modifiers"][event["stat"]]
    return [
        (f"{bearer['id']}'s {event['stat']} modifier", spelled(Fraction(*before))),
        ("step", f"× {spelled(Fraction(*event['factor']))}"),
        ("modifier, within 0.25 to 4", spelled(Fraction(*event["modifier"]))),
    ]
