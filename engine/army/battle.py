"""Blows and spells, played on the field. Live fights and `fracas calc` both run these.

Each event holds every number that went into it. Fractions travel as text, such as `"21/20"`, since
their terms can outgrow the integers of the wire.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import floor

from fracas.engine import Data, Dice, Event, half_up
from fracas.engine.army.field import Field, Weighing, hindrance
from fracas.engine.army.platoon import Platoon


class Battle(Field):
    def set_initiative(self) -> list[Event]:
        """Apply berserker and roots, once and for all."""
        events = []
        gains = dict.fromkeys(self.platoons, Fraction(0))
        losses = gains.copy()
        for caster in self.platoons:
            if self.kind_of(caster) == "berserker":
                weighing = self.weigh(caster, self.friends(caster))
                percent, tally = self.gain(caster, weighing), gains
                targets = self.living(caster.side)
            elif self.kind_of(caster) == "roots":
                weighing = self.weigh(caster, self.foes(caster))
                percent, tally = self.loss(caster, weighing), losses
                targets = [foe for foe in self.foes(caster) if not foe.magic_immune]
            else:
                continue
            for target in targets:
                tally[target] += percent
            events.append(self._cast(caster, targets, weighing, percent=str(percent)))
        for platoon in self.platoons:
            loss = min(losses[platoon], Fraction(100))
            factor = (100 + gains[platoon]) * (100 - loss) / 10_000
            platoon.initiative = half_up(platoon.initiative * factor)
        return events

    def take_turn(self, platoon: Platoon, target: Platoon, dice: Dice) -> list[Event]:
        kind = self.kind_of(platoon)
        if kind is None or self.spell_of(platoon).category == 2:
            return self._attack(platoon, target) + self.heal(platoon)
        if because := hindrance(platoon, target):
            return self._attack(platoon, target, because)
        if kind == "blast":
            return [self._blast(platoon, target)]
        weighing = self.weigh(platoon, [target])  # As it stands before the blow.
        events = self._attack(platoon, target)
        if kind == "howl":
            return [*events, self._howl(platoon, target, weighing)]
        chance = self.silence_chance(platoon, weighing, target, events[-1]["hits"][0]["damage"])
        return [*events, self._silence(platoon, target, weighing, chance, dice)]

    def cast_inner_fire(self, attacker: Platoon) -> list[Event]:
        """The inner fire behind a platoon's next blow."""
        return [
            self._cast(caster, [attacker], weighing, percent=str(self.gain(caster, weighing)))
            for caster, weighing in self.inner_fires(attacker)
        ]

    def heal(self, caster: Platoon) -> list[Event]:
        if not self.can_cast(caster, "heal"):
            return []
        heal = self.healing(caster)
        patient = max(self.living(caster.side), key=lambda friend: friend.wounds)
        restored = min(heal, patient.wounds)
        event = self._cast(caster, [patient] if restored else [], heal=heal, restored=restored)
        patient.hp += restored
        return [event | {"hp": patient.hp, "count": patient.count} if restored else event]

    def raise_dead(self, side: int, deaths: int) -> list[Event]:
        events = []
        for caster in self.living(side):
            if self.can_cast(caster, "necromancy"):
                most = caster.count * self.m[side] * self.spell_of(caster).percent / 100
                raised = min(deaths, floor(most))
                events.append(self._cast(caster, [], deaths=deaths, raised=raised))
                deaths -= raised
        return events

    def _cast(
        self,
        caster: Platoon,
        targets: Sequence[Platoon],
        weighing: Weighing | None = None,
        **outcome: object,
    ) -> Event:
        event = {
            "type": "spell_cast",
            "fighter": caster.id,
            "spell": caster.spell,
            "category": self.spell_of(caster).category,
            "n": caster.count,
            "m": str(self.m[caster.side]),
            "x": None,
            "carnage": None,
            "targets": [target.id for target in targets],
        }
        if weighing:
            weight, against = map(str, weighing)
            event |= {"x": str(weighing.x), "weight": weight, "against": against}
        return event | outcome

    def _attack(
        self, attacker: Platoon, target: Platoon, because: str | None = None
    ) -> list[Event]:
        events = self.cast_inner_fire(attacker)
        inner_fire = sum((Fraction(event["percent"]) for event in events), Fraction(0))
        damage = self.blow(attacker, target, inner_fire)
        attacked: Event = {
            "type": "attacked",
            "fighter": attacker.id,
            "n": attacker.count,
            "strength": attacker.strength,
            "inner_fire": str(inner_fire),
            "howl": str(attacker.howl),
            "carnage": str(self.carnage(attacker, target)),
            "because": because,
        }
        return [*events, attacked | {"hits": [_hit(target, damage)]}]

    def _blast(self, caster: Platoon, target: Platoon) -> Event:
        damage, victims = self.blast(caster, target)
        event = self._cast(caster, victims)
        if self.spell_of(caster).sacrifice:
            event["carnage"] = str(self.carnage(caster, target))
            caster.hp = 0
        return event | {"hits": [_hit(victim, damage) for victim in victims]}

    def _howl(self, caster: Platoon, target: Platoon, weighing: Weighing) -> Event:
        percent = self.loss(caster, weighing)
        target.howl = max(target.howl, percent)
        return self._cast(caster, [target], weighing, percent=str(percent), howl=str(target.howl))

    def _silence(
        self, caster: Platoon, target: Platoon, weighing: Weighing, chance: Fraction, dice: Dice
    ) -> Event:
        landed = dice.chance(chance.numerator, chance.denominator)
        target.silenced |= landed
        return self._cast(caster, [target], weighing, percent=str(100 * chance), silenced=landed)


def _hit(victim: Platoon, damage: int) -> Data:
    before = victim.count
    victim.hp = max(0, victim.hp - damage)
    return {
        "target": victim.id,
        "damage": damage,
        "killed": before - victim.count,
        "hp": victim.hp,
        "count": victim.count,
    }
