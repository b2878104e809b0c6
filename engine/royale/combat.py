"""What effects do to entities. Live fights, `fracas calc` and scripts' forecasts all run this.

An amount is a rolled value times factors, each a whole percentage, so it is exact until the one
rounding that the rules name, and an event can show how it came about.
"""

from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from math import prod
from typing import Literal, TypeAlias, get_args

from msgspec import Struct
from msgspec.structs import replace

from fracas.engine import Data, Event, half_up
from fracas.engine.royale.catalog import ItemEffect, Protection
from fracas.engine.royale.entity import (
    EFFECT_MODIFIER_IRREDUCTIBLE,
    Effect,
    Entity,
    LastingType,
    kill_reward,
    plain,
    power_effect,
)

Value: TypeAlias = int | Fraction
Ratio: TypeAlias = tuple[Value, int]
Factors: TypeAlias = dict[str, int]
Victim: TypeAlias = tuple[Entity, int]
"""An entity in an item's area, and the percentage of each effect that reaches it."""

CRITICAL = 130
EROSION = 5
POISON_EROSION = 10
CRITICAL_EROSION = 10
# A buff may scale with the stat that it raises, and would then grow without end.
MAX_BUFF = 1_000_000

# Each of these effects raises the stat of its own name.
PROTECTIONS: dict[str, Protection] = {name: name for name in get_args(Protection)}

# The caster's stats that multiply each type of effect.
SCALED_BY: dict[str, tuple[str, ...]] = {
    "damage": ("strength", "power"),
    "life_damage": ("power",),
    "poison": ("magic", "power"),
    "nova": ("science", "power"),
    "heal": ("wisdom",),
    "relative_shield": ("resistance",),
    "absolute_shield": ("resistance",),
    "damage_return": ("agility",),
}


def falloff(distance: int) -> int:
    """The percentage of an effect that is felt this far from the aimed cell."""
    return max(0, 100 - 20 * distance)


def scaling(effect: ItemEffect) -> tuple[str, ...]:
    return (effect.scale,) if effect.scale else SCALED_BY.get(effect.type, ())


def product(value: Value, factors: Factors) -> Ratio:
    return value * prod(factors.values()), 100 ** len(factors)


def rounded(dividend: Value, divisor: int) -> int:
    """`half_up`, without the cost of making a `Fraction`."""
    return (2 * dividend + divisor) // (2 * divisor)


class Use(Struct, frozen=True):
    """One use of an item, once the dice have spoken: each effect with its rolled value."""

    caster: Entity
    item: str
    rolls: Sequence[tuple[ItemEffect, Value]]
    critical: bool


class Combat:
    """Changes `entities` in place, and tells of each change in `events`."""

    def __init__(self, entities: Collection[Entity], round_number: int) -> None:
        self._entities = entities
        self._round = round_number
        self.events: list[Event] = []

    def use(self, use: Use, victims: Sequence[Victim]) -> None:
        for effect, value in use.rolls:
            for victim, area in [(use.caster, 100)] if effect.on == "caster" else victims:
                if not use.caster.life:
                    return
                if victim.life:
                    self._apply(use, effect, value, victim, _factors(use, effect, area))

    def take_poison(self, victim: Entity) -> None:
        for poison in victim.effects:
            if poison.type == "poison" and victim.life:
                poisoner = next(each for each in self._entities if each.id == poison.by)
                erosion = POISON_EROSION + CRITICAL_EROSION * poison.critical
                self._hurt(victim, poisoner, "poison", poison.value, erosion, {})

    def wear_off(self, caster: Entity) -> None:
        """End the effects that it cast and whose time is up: all of them, if it is dead."""
        for bearer in self._entities:
            if bearer.life:
                for effect in bearer.effects:
                    if effect.by == caster.id and (effect.until == self._round or not caster.life):
                        self._end(bearer, effect)

    def gain_power(self, entity: Entity, amount: int, reason: Literal["round", "kill"]) -> None:
        entity.power += amount
        entity.effects = (power_effect(entity.power), *entity.effects[1:])
        self._tell("power_gained", entity, amount=amount, power=entity.power, reason=reason)

    def defeat(self, victim: Entity, killer: Entity | None) -> None:
        victim.life = 0
        self._tell("defeated", victim, by=killer.id if killer else None)
        if killer and killer.life:
            self.gain_power(killer, kill_reward(victim), "kill")
        for bulb in self._entities:
            if bulb.owner == victim.id and bulb.life:
                self.defeat(bulb, None)
        self.wear_off(victim)

    def _apply(
        self, use: Use, effect: ItemEffect, value: Value, victim: Entity, factors: Factors
    ) -> None:
        raw = product(value, factors)
        working: Data = {"value": value, "factors": factors}
        match effect.type:
            case "damage" | "life_damage":
                self._strike(use, effect.type, victim, raw, working)
            case "nova":
                lost = min(rounded(*raw), victim.max_life - victim.life)
                victim.max_life -= lost
                self._tell_life("hurt", victim, use.caster, "nova", lost, working)
            case "heal":
                self._heal(victim, use.caster, "heal", rounded(*raw), working)
            case "antidote":
                self._end_all(victim, (each for each in victim.effects if each.type == "poison"))
            case "liberation":
                self._liberate(victim, max(Fraction(0), 1 - Fraction(*raw) / 100))
            case "summon":
                pass  # It needs a board, so the game sees to it.
            case lasting:
                self._afflict(use, effect, lasting, victim, rounded(*raw), working)

    def _strike(self, use: Use, cause: str, victim: Entity, raw: Ratio, working: Data) -> None:
        caster, (blow, divisor) = use.caster, raw
        erosion = EROSION + CRITICAL_EROSION * use.critical
        returned = 0 if victim is caster else rounded(blow * victim.damage_return, divisor * 100)
        if victim.relative_shield:
            working["factors"]["relative_shield"] = 100 - victim.relative_shield
        if victim.absolute_shield:
            working["blocked"] = victim.absolute_shield
        shielded = rounded(blow * (100 - victim.relative_shield), divisor * 100)
        amount = max(0, shielded - victim.absolute_shield)
        dealt = self._hurt(victim, caster, cause, amount, erosion, working)
        # A bulb that has killed its owner has died with it.
        if cause == "damage" and victim is not caster and caster.life:
            stolen = rounded(dealt * caster.stat("wisdom"), 1000)
            if stolen and caster.life < caster.max_life:
                self._heal(caster, caster, "life_steal", stolen, {})
        if returned > 0 and caster.life:
            self._hurt(caster, victim, "damage_return", returned, erosion, {})

    def _hurt(
        self, victim: Entity, by: Entity, cause: str, amount: int, erosion: int, working: Data
    ) -> int:
        lost = min(amount, victim.life)
        victim.life -= lost
        victim.max_life = max(1, victim.max_life - rounded(lost * erosion, 100))
        self._tell_life("hurt", victim, by, cause, lost, working)
        if not victim.life:
            self.defeat(victim, by)
        return lost

    def _heal(self, patient: Entity, by: Entity, cause: str, amount: int, working: Data) -> None:
        gained = min(amount, patient.max_life - patient.life)
        patient.life += gained
        self._tell_life("healed", patient, by, cause, gained, working)

    def _afflict(
        self,
        use: Use,
        source: ItemEffect,
        kind: LastingType,
        bearer: Entity,
        amount: int,
        working: Data,
    ) -> None:
        if not amount:
            return
        effect = Effect(
            id=bearer.effects[-1].id + 1,
            item=use.item,
            by=use.caster.id,
            type=kind,
            stat=source.stat or PROTECTIONS.get(kind),
            value=min(amount, MAX_BUFF) if source.stat else amount,
            until=self._round + source.turns,
            critical=use.critical,
        )
        if kind != "poison":
            same = (effect.item, effect.type, effect.stat)
            self._end_all(bearer, (e for e in bearer.effects if (e.item, e.type, e.stat) == same))
        bearer.effects = (*bearer.effects, effect)
        changed = _shift(bearer, effect, effect.shift)
        self._tell("effect_gained", bearer, effect=plain(effect), **changed, **working)

    def _liberate(self, bearer: Entity, kept: Fraction) -> None:
        for effect in bearer.effects:
            if effect.modifiers & EFFECT_MODIFIER_IRREDUCTIBLE:
                continue
            cut = replace(effect, value=half_up(effect.value * kept))
            if not cut.value:
                self._end(bearer, effect)
                continue
            bearer.effects = tuple(cut if each is effect else each for each in bearer.effects)
            changed = _shift(bearer, effect, cut.shift - effect.shift)
            self._tell("effect_cut", bearer, effect_id=cut.id, value=cut.value, **changed)

    def _end_all(self, bearer: Entity, effects: Iterable[Effect]) -> None:
        for effect in list(effects):
            self._end(bearer, effect)

    def _end(self, bearer: Entity, effect: Effect) -> None:
        bearer.effects = tuple(each for each in bearer.effects if each is not effect)
        changed = _shift(bearer, effect, -effect.shift)
        self._tell("effect_ended", bearer, effect_id=effect.id, **changed)

    def _tell_life(
        self, what: str, entity: Entity, by: Entity, cause: str, amount: int, working: Data
    ) -> None:
        after = {"life": entity.life, "max_life": entity.max_life}
        self._tell(what, entity, by=by.id, cause=cause, amount=amount, **after, **working)

    def _tell(self, what: str, entity: Entity, /, **details: object) -> None:
        self.events.append({"type": what, "fighter": entity.id, **details})


def _factors(use: Use, effect: ItemEffect, area: int) -> Factors:
    """Read afresh for each victim. Those of 100% are left out."""
    caster = use.caster
    factors = {"critical": CRITICAL if use.critical else 100, "area": area}
    if effect.type == "life_damage":
        factors["life"] = caster.life
    for stat in scaling(effect):
        factors[stat] = 100 + caster.stat(stat)
    return {name: percent for name, percent in factors.items() if percent != 100}


def _shift(bearer: Entity, effect: Effect, by: int) -> Data:
    """Move the stat that an effect bears on, and give its new value for the event."""
    if effect.stat is None:
        return {}
    value = getattr(bearer, effect.stat) + by
    setattr(bearer, effect.stat, value)
    return {effect.stat: value}
