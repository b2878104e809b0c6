"""One use of an item for `fracas calc`, step by step."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from fracas.engine import Data, Event, FracasError, spelled
from fracas.engine.royale.catalog import VALUELESS, Harm, ItemEffect, Protection, Stat
from fracas.engine.royale.combat import Combat, Use, falloff, product
from fracas.engine.royale.entity import Entity, Kind, power_effect

LIMIT = 10**9

Signed = Annotated[int, Meta(ge=-LIMIT, le=LIMIT)]
Unsigned = Annotated[int, Meta(ge=0, le=LIMIT)]
Life = Annotated[int, Meta(ge=1, le=LIMIT)]

SHOWN = ("life", "max_life", "power")


class CaseEntity(Struct, forbid_unknown_fields=True):
    life: Life
    max_life: Life | None = None
    kind: Kind = "leek"
    power: Unsigned = 0
    strength: Signed = 0
    agility: Signed = 0
    wisdom: Signed = 0
    resistance: Signed = 0
    magic: Signed = 0
    science: Signed = 0
    relative_shield: Signed = 0
    absolute_shield: Signed = 0
    damage_return: Signed = 0


class CaseEffect(Struct, forbid_unknown_fields=True):
    type: Literal[Harm, Protection, "heal", "buff", "shackle", "antidote", "liberation"]
    value: object = None
    on: Literal["target", "caster"] = "target"
    stat: Stat | None = None


class Case(Struct, forbid_unknown_fields=True):
    caster: CaseEntity
    target: CaseEntity
    effects: Annotated[list[CaseEffect], Meta(min_length=1, max_length=100)]
    critical: bool = False
    distance: Unsigned = 0


def work_out(fields: Data) -> Data:
    case = msgspec.convert(fields, Case)
    caster, target = _entity("caster", case.caster), _entity("target", case.target)
    combat = Combat((caster, target), round_number=1)
    use = Use(caster, "item", [_rolled(effect) for effect in case.effects], case.critical)
    combat.use(use, [(target, falloff(case.distance))])
    combat.take_poison(target)
    combat.take_poison(caster)
    steps = [step for event in combat.events for step in _steps(event)]
    return {
        "caster": _shown(caster),
        "target": _shown(target),
        "breakdown": [{"label": label, "value": value} for label, value in steps],
    }


def _entity(role: str, given: CaseEntity) -> Entity:
    max_life = given.max_life or given.life
    if given.life > max_life:
        raise FracasError(f"the {role}'s life, {given.life}, is over its max_life, {max_life}")
    fields: Data = msgspec.structs.asdict(given) | {"max_life": max_life}
    return Entity(id=role, effects=(power_effect(given.power),), **fields)


def _rolled(effect: CaseEffect) -> tuple[ItemEffect, Fraction]:
    value = 0 if effect.value is None and effect.type in VALUELESS else effect.value
    if isinstance(value, bool) or not isinstance(value, int | Decimal) or not 0 <= value <= LIMIT:
        raise FracasError(f"{effect.type} needs a value: a number from 0 to {LIMIT}")
    if (effect.stat is not None) != (effect.type in ("buff", "shackle")):
        raise FracasError("a buff or a shackle needs a stat, and no other effect takes one")
    return ItemEffect(effect.type, turns=1, on=effect.on, stat=effect.stat), Fraction(value)


def _shown(entity: Entity) -> Data:
    if not entity.life:
        return {"life": 0}
    stats = (*SHOWN, *(effect.stat for effect in entity.effects if effect.stat))
    return {stat: getattr(entity, stat) for stat in stats}


def _steps(event: Event) -> Iterator[tuple[str, str]]:
    who = event["fighter"]
    if "factors" in event:
        what = event["cause"] if "cause" in event else event["effect"]["type"]
        yield f"{what} on the {who}", spelled(Fraction(event["value"]))
        for name, percent in event["factors"].items():
            yield f"  {name}", f"× {spelled(Fraction(percent, 100))}"
        yield "  product", spelled(Fraction(*product(event["value"], event["factors"])))
        if "blocked" in event:
            yield "  absolute_shield", f"− {event['blocked']}"
    match event["type"]:
        case "hurt" | "healed":
            verb = "loses" if event["type"] == "hurt" else "regains"
            left = f"{event['amount']}, leaving {event['life']}/{event['max_life']}"
            yield f"the {who} {verb} ({event['cause']})", left
        case "effect_gained":
            yield f"the {who} bears {event['effect']['type']}", str(event["effect"]["value"])
        case "effect_cut":
            yield f"an effect on the {who} is cut to", str(event["value"])
        case "defeated":
            yield f"the {who} dies", f"killed by the {event['by']}"
        case "power_gained":
            yield f"the {who} gains power", f"{event['amount']}, making {event['power']}"
