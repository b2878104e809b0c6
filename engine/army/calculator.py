"""One spell for `fracas calc`: the case is set up as a battle, and its events are read back."""

from decimal import Context, Decimal
from fractions import Fraction
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from fracas.engine import Data, Dice, Event, FracasError, unknown
from fracas.engine.army.battle import Battle
from fracas.engine.army.catalog import ArmyContent, Level, MagicLevel
from fracas.engine.army.formulas import formula, shown, terms
from fracas.engine.army.platoon import Platoon
from fracas.engine.army.spells import Spell

Amount = Annotated[int, Meta(ge=0, le=10**12)]

# A case gives no hit points, so its units get more than any blow can take.
UNDYING = 10**40
# Any spell makes a platoon a caster. This one is a blast, so it does nothing outside its own turn.
UNNAMED_SPELL = "?"
PERCENT_DIGITS = Context(prec=50)
HINDRANCES = {"silenced": "the caster is silenced", "immune": "the main target is immune to magic"}


class CasePlatoon(Struct, forbid_unknown_fields=True):
    count: Amount
    level: Level
    strength: Amount = 1
    caster: bool = False
    magic_immune: bool = False


CasePlatoons = Annotated[tuple[CasePlatoon, ...], Meta(max_length=1000)]


class Case(Struct, forbid_unknown_fields=True):
    spell: str
    caster: CasePlatoon
    magic_level: MagicLevel = 0
    allies: CasePlatoons = ()
    enemies: CasePlatoons = ()
    silenced: bool = False
    deaths: Amount = 0


def work_out(content: ArmyContent, fields: Data) -> Data:
    if isinstance(name := fields.get("spell"), str) and name not in content.spells:
        raise FracasError(unknown("spell", name, content.spells))
    case = msgspec.convert(fields, Case)
    spell = content.spells[case.spell]
    caster = _platoon("caster", 0, case.caster)
    caster.spell, caster.silenced = case.spell, case.silenced
    allies = [_platoon(f"ally {n}", 0, each) for n, each in enumerate(case.allies, 1)]
    enemies = [_platoon(f"enemy {n}", 1, each) for n, each in enumerate(case.enemies, 1)]
    spells = content.spells | {UNNAMED_SPELL: Spell("blast")}
    content = msgspec.structs.replace(content, spells=spells)
    events = _play(Battle(content, [caster, *allies, *enemies], (case.magic_level, 0)), case)

    damage = {hit["target"]: hit["damage"] for event in events for hit in event.get("hits", ())}
    cast = next((event for event in events if event["type"] == "spell_cast"), {})
    steps = [("spell", f"{case.spell}, category {'I' * spell.category}")]
    if case.silenced:
        lasts = spell.kind in ("berserker", "roots")
        steps.append(
            ("silenced", "too late: it applies before any silence" if lasts else "no spell")
        )
    for event in events:
        steps += _steps(content, event)
    return {
        "category": spell.category,
        "damage": [damage.get(enemy.id, 0) for enemy in enemies],
        "percent": _decimal(Fraction(cast.get("percent", 0))),
        "heal": cast.get("heal", 0),
        "raised": cast.get("raised", 0),
        "breakdown": [{"label": label, "value": value} for label, value in steps],
    }


def _platoon(name: str, side: int, listed: CasePlatoon) -> Platoon:
    return Platoon(
        id=name,
        side=side,
        name=name,
        level=listed.level,
        strength=listed.strength,
        unit_hp=UNDYING,
        initiative=0,
        magic_immune=listed.magic_immune,
        spell=UNNAMED_SPELL if listed.caster else None,
        max_count=listed.count,
        hp=listed.count * UNDYING,
    )


def _play(battle: Battle, case: Case) -> list[Event]:
    """All that the caster does in a battle of one turn."""
    caster = battle.platoons[0]
    foes, spell = battle.foes(caster), battle.spell_of(caster)
    if not (caster.hp or spell.kind == "necromancy"):
        raise FracasError(f"{case.spell} needs a living caster, and its count is 0")
    if not foes and spell.category == 1:
        raise FracasError(f'{case.spell} needs a main target: list one under "enemies"')
    # Inner fire shows in a friend's blow, and the case may list no friend. This one weighs nothing.
    events = battle.set_initiative() + battle.cast_inner_fire(
        _platoon("friend", 0, CasePlatoon(0, 1))
    )
    if foes and caster.hp:
        events += battle.take_turn(caster, foes[0], Dice(""))
    else:
        events += battle.heal(caster)
    return events + battle.raise_dead(caster.side, case.deaths)


def _steps(content: ArmyContent, event: Event) -> list[tuple[str, str]]:
    steps = [(event.get("spell", "basic attack"), formula(event, content.spells))]
    if because := event.get("because"):
        steps.append(("  because", HINDRANCES[because]))
    steps += [(f"  {name}", value) for name, value in terms(event).items()]
    for hit in event.get("hits", ()):
        steps.append((f"  damage to {hit['target']}, rounded down", str(hit["damage"])))
    if "percent" in event:
        steps.append(("  percent", f"{shown(event['percent'])}%"))
    steps += [(f"  {key}", str(event[key])) for key in ("heal", "deaths", "raised") if key in event]
    return steps


def _decimal(number: Fraction) -> Decimal:
    return PERCENT_DIGITS.divide(number.numerator, number.denominator)
