"""Turns what a person types at a menu, or gives as `--loadout`, into a shipped mode's loadout.

Each function takes the mode's catalogue, and raises `FracasError` if it cannot read the text.
"""

import re

import msgspec

from fracas.engine import Data, FracasError
from fracas.engine.arena.catalog import TEAM_SIZE
from fracas.engine.army.catalog import MAX_COUNT, ArmyContent, PlatoonSpec, Unit
from fracas.engine.army.loadout import checked_loadout, cost_of
from fracas.engine.errors import unknown
from fracas.engine.names import folded, named

MAGIC_LEVEL = re.compile(r"magic(?:[ _]level)?\s*(\d{1,9})")
PLATOON = re.compile(r"(max|\d{1,12})\s+(?:[x×]\s+)?(\D.*)")


def arena(catalog: Data, typed: str) -> object:
    # A name may hold spaces, if commas set the picks apart.
    picks = [pick.strip() for pick in typed.split(",") if pick.strip()]
    if len(picks) != TEAM_SIZE:
        picks = typed.replace(",", " ").split()
    team = [_pick("hero", _names(catalog["heroes"]), pick) for pick in picks]
    if len(team) != TEAM_SIZE or len(set(team)) != TEAM_SIZE:
        raise FracasError(f"a team is {TEAM_SIZE} different heroes")
    return {"heroes": team}


def royale(catalog: Data, typed: str) -> object:
    return {"build": _pick("build", sorted(catalog["builds"]), typed.strip().casefold())}


def duel(catalog: Data, typed: str) -> object:
    picked, _, monster = (part.strip() for part in typed.partition(","))
    if not monster and picked[:1].isdecimal():
        picked, _, monster = picked.partition(" ")
    loadout = {"class": _pick("class", _names(catalog["classes"]), picked)}
    if monster:
        loadout["monster"] = _pick("monster", _names(catalog["monsters"]), monster.strip())
    return loadout


def army(catalog: Data, typed: str) -> object:
    content, typed = msgspec.convert(catalog, ArmyContent), typed.strip().casefold()
    if typed.isdecimal():
        return checked_loadout(content, content.armies[menu_index(typed, len(content.armies))].name)
    is_a_list = "," in typed or MAGIC_LEVEL.fullmatch(typed) or PLATOON.fullmatch(typed)
    if not is_a_list or any(folded(army.name) == folded(typed) for army in content.armies):
        return checked_loadout(content, named("army", typed, content.armies).name)
    return checked_loadout(content, _composed(content, typed))


def menu_index(typed: str, size: int) -> int:
    """Where a number typed at a menu, which counts from 1, points in its list."""
    if typed.isdecimal() and len(typed) < 10 and 1 <= int(typed) <= size:
        return int(typed) - 1
    raise FracasError(f"{typed[:20]!r} is not on the menu: type a number from 1 to {size}")


def _pick(what: str, names: list[str], typed: str) -> str:
    if typed.isdecimal():
        return names[menu_index(typed, len(names))]
    for name in names:
        if name.casefold() == typed.casefold():
            return name
    raise FracasError(unknown(what, typed, names))


def _names(rows: list[Data]) -> list[str]:
    return [row["name"] for row in rows]


def _composed(content: ArmyContent, typed: str) -> Data:
    """`magic 6, 900 priest smite, max archmage` as a loadout, not yet checked."""
    magic_level = 0
    specs: list[PlatoonSpec] = []
    open_ended = []
    for part in filter(None, map(str.strip, typed.split(","))):
        if magic := MAGIC_LEVEL.fullmatch(part):
            magic_level = int(magic[1])
            continue
        if not (platoon := PLATOON.fullmatch(part)):
            raise FracasError(f"cannot read {part[:30]!r}: write 'magic 6' or '900 priest smite'")
        unit, spell = _unit_and_spell(content, platoon[2])
        if platoon[1] == "max":
            open_ended.append((len(specs), unit))
        specs.append(PlatoonSpec(unit.name, 0 if platoon[1] == "max" else int(platoon[1]), spell))
    left = content.budget - cost_of(content, magic_level, specs)
    for place, unit in open_ended:
        count = max(1, min(MAX_COUNT, left // len(open_ended) // unit.price))
        specs[place] = msgspec.structs.replace(specs[place], count=count)
    return {"magic_level": magic_level, "platoons": msgspec.to_builtins(specs)}


def _unit_and_spell(content: ArmyContent, typed: str) -> tuple[Unit, str | None]:
    words, units = typed.split(), {folded(unit.name): unit for unit in content.units}
    for length in range(len(words), 0, -1):
        name = folded(" ".join(words[:length]))
        if unit := units.get(name) or units.get(name.removesuffix("s")):
            return unit, " ".join(words[length:]) or None
    return named("unit", typed, content.units), None
