"""Composing an army: units and magic levels, bought from one budget."""

from collections.abc import Iterable, Sequence

import msgspec
from msgspec import Struct

from fracas.engine import BadLoadout, Data, Dice, folded, named
from fracas.engine.army.catalog import (
    MAX_COUNT,
    ArmyContent,
    Name,
    PlatoonSpec,
    PlatoonSpecs,
    ReadyArmy,
    Unit,
)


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


def bot_army(content: ArmyContent, dice: Dice) -> Data:
    """A ready army. If some unit or spell is in none of them, one army in two makes room for it."""
    ready = dice.choice(content.armies)
    newcomers = _newcomers(content)
    if not newcomers or dice.chance(1, 2):
        return checked_loadout(content, ready.name)
    unit, spell = dice.choice(newcomers)
    platoons = resolve_platoons(content, ready.platoons)
    names = [spec.unit for spec in platoons]
    place = names.index(unit.name) if unit.name in names else dice.below(len(platoons))
    del platoons[place]
    magic_level = min(
        ready.magic_level, (content.budget - unit.price) // (content.magic_level_price or 1)
    )
    while (funds := content.budget - cost_of(content, magic_level, platoons)) < unit.price:
        platoons.pop()
    platoons.insert(place, PlatoonSpec(unit.name, min(funds // unit.price, MAX_COUNT), spell))
    return checked_loadout(
        content, msgspec.to_builtins(_Request(None, magic_level, tuple(platoons)))
    )


def _newcomers(content: ArmyContent) -> list[tuple[Unit, str | None]]:
    """Each unit that the budget can buy, with each of its spells, if no ready army has the pair."""
    units = {folded(unit.name): unit for unit in content.units}
    listed = {
        (unit := units[folded(spec.unit)], _selected(unit, spec.spell))
        for army in content.armies
        for spec in army.platoons
    }
    return [
        (unit, spell)
        for unit in content.units
        for spell in unit.spells or (None,)
        if unit.price <= content.budget and (unit, spell) not in listed
    ]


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
