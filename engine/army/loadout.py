"""Composing an army: units and magic levels, bought from one budget."""

from collections.abc import Iterable, Sequence

import msgspec
from msgspec import Struct

from fracas.engine.army.catalog import (
    MAX_COUNT,
    ArmyContent,
    Name,
    PlatoonSpec,
    PlatoonSpecs,
    ReadyArmy,
    Unit,
)
from fracas.engine.errors import BadLoadout
from fracas.engine.mode import Data
from fracas.engine.names import folded, named


class _Request(Struct, forbid_unknown_fields=True):
    """What a client asks for. A ready `army` supplies whatever else is left out."""

    army: Name | None = None
    magic_level: int | None = None
    platoons: PlatoonSpecs | None = None


def checked_loadout(content: ArmyContent, asked: object) -> Data:
    """The checked loadout. Raises `BadLoadout` with the reason."""
    try:
        request = msgspec.convert(
            {"army": asked} if isinstance(asked, str | None) else asked, _Request
        )
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BadLoadout(
            "a loadout is a ready army's name, or {magic_level, platoons: [{unit, count, spell}]}: "
            + str(error)[:200]
        ) from error
    if request.army is not None:
        ready = named("army", request.army, content.armies)
    elif request.platoons is None:
        ready = content.armies[0]
    else:
        ready = ReadyArmy("", 0, ())
    magic_level = ready.magic_level if request.magic_level is None else request.magic_level
    platoons = resolve_platoons(
        content, ready.platoons if request.platoons is None else request.platoons
    )
    check_purchase(content, magic_level, platoons)
    # A ready army's name is kept only for that very army, since balance reports go by it.
    unchanged = (magic_level, platoons) == (
        ready.magic_level,
        resolve_platoons(content, ready.platoons),
    )
    return {
        "army": ready.name if unchanged else None,
        "magic_level": magic_level,
        "platoons": [msgspec.structs.asdict(spec) for spec in platoons],
    }


def resolve_platoons(content: ArmyContent, specs: Iterable[PlatoonSpec]) -> list[PlatoonSpec]:
    """The platoons under the catalogue's own names, each caster with its spell selected."""
    platoons: dict[str, PlatoonSpec] = {}
    for spec in specs:
        unit = named("unit", spec.unit, content.units)
        if unit.name in platoons:
            raise BadLoadout(f"{unit.name} is listed twice: an army has one platoon of each unit")
        if not 1 <= spec.count <= MAX_COUNT:
            raise BadLoadout(f"the count of {unit.name} must be from 1 to {MAX_COUNT} units")
        platoons[unit.name] = PlatoonSpec(unit.name, spec.count, _selected(unit, spec.spell))
    return list(platoons.values())


def check_purchase(content: ArmyContent, magic_level: int, platoons: Sequence[PlatoonSpec]) -> None:
    if not 1 <= len(platoons) <= content.max_platoons:
        raise BadLoadout(f"an army has 1 to {content.max_platoons} platoons, not {len(platoons)}")
    if not 0 <= magic_level <= content.max_magic_level:
        raise BadLoadout(f"the magic level runs from 0 to {content.max_magic_level}")
    cost = cost_of(content, magic_level, platoons)
    if cost > content.budget:
        raise BadLoadout(
            f"this army costs {cost}, which is {cost - content.budget} "
            f"over the budget of {content.budget}"
        )


def cost_of(content: ArmyContent, magic_level: int, platoons: Iterable[PlatoonSpec]) -> int:
    units = sum(spec.count * named("unit", spec.unit, content.units).price for spec in platoons)
    return units + magic_level * content.magic_level_price


def _selected(unit: Unit, spell: str | None) -> str | None:
    if spell is None:
        return unit.spells[0] if unit.spells else None
    if folded(spell) not in unit.spells:
        known = f"only {' and '.join(unit.spells)}" if unit.spells else "no spell"
        raise BadLoadout(f"{unit.name} cannot cast {spell!r}: it knows {known}")
    return folded(spell)
