"""Composing an army: units and magic levels, bought from one budget."""

from collections.abc import Iterable, Sequence

import msgspec
from msgspec import Struct

from fracas.engine.army.catalog import MAX_COUNT, ArmyContent, Levies, Levy, Name, ReadyArmy, Unit
from fracas.engine.errors import BadLoadout
from fracas.engine.mode import Data
from fracas.engine.names import folded, named


class Wish(Struct, forbid_unknown_fields=True):
    """What a client asks for. A ready `army` supplies whatever else is left out."""

    army: Name | None = None
    magic_level: int | None = None
    platoons: Levies | None = None


def muster(content: ArmyContent, asked: object) -> Data:
    """The checked loadout. Raises `BadLoadout` with the reason."""
    try:
        wish = msgspec.convert({"army": asked} if isinstance(asked, str | None) else asked, Wish)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BadLoadout(
            "a loadout is a ready army's name, or {magic_level, platoons: [{unit, count, spell}]}: "
            + str(error)[:200]
        ) from error
    if wish.army is not None:
        ready = named("army", wish.army, content.armies)
    elif wish.platoons is None:
        ready = content.armies[0]
    else:
        ready = ReadyArmy("", 0, ())
    magic_level = ready.magic_level if wish.magic_level is None else wish.magic_level
    platoons = enlist(content, ready.platoons if wish.platoons is None else wish.platoons)
    check_purchase(content, magic_level, platoons)
    # A ready army's name is kept only for that very army, since balance reports go by it.
    unchanged = (magic_level, platoons) == (ready.magic_level, enlist(content, ready.platoons))
    return {
        "army": ready.name if unchanged else None,
        "magic_level": magic_level,
        "platoons": [msgspec.structs.asdict(levy) for levy in platoons],
    }


def enlist(content: ArmyContent, levies: Iterable[Levy]) -> list[Levy]:
    """The platoons under the catalogue's own names, each caster with its spell selected."""
    platoons: dict[str, Levy] = {}
    for levy in levies:
        unit = named("unit", levy.unit, content.units)
        if unit.name in platoons:
            raise BadLoadout(f"{unit.name} is listed twice: an army has one platoon of each unit")
        if not 1 <= levy.count <= MAX_COUNT:
            raise BadLoadout(f"the count of {unit.name} must be from 1 to {MAX_COUNT} units")
        platoons[unit.name] = Levy(unit.name, levy.count, _selected(unit, levy.spell))
    return list(platoons.values())


def check_purchase(content: ArmyContent, magic_level: int, platoons: Sequence[Levy]) -> None:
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


def cost_of(content: ArmyContent, magic_level: int, platoons: Iterable[Levy]) -> int:
    units = sum(levy.count * named("unit", levy.unit, content.units).price for levy in platoons)
    return units + magic_level * content.magic_level_price


def _selected(unit: Unit, spell: str | None) -> str | None:
    if spell is None:
        return unit.spells[0] if unit.spells else None
    if folded(spell) not in unit.spells:
        known = f"only {' and '.join(unit.spells)}" if unit.spells else "no spell"
        raise BadLoadout(f"{unit.name} cannot cast {spell!r}: it knows {known}")
    return folded(spell)
