"""The autopilot names the target that takes the most off the enemy's damage in a round.

Hit points taken from a platoon remove their share of its threat, and a howl or a silence some of
the rest. It counts in exact numbers, so it chooses the same on every machine.
"""

from fractions import Fraction

from fracas.engine import Action, Turn
from fracas.engine.army.catalog import ArmyContent
from fracas.engine.army.field import Field, hindrance
from fracas.engine.army.platoon import Platoon


def choose(content: ArmyContent, turn: Turn) -> Action:
    if len(turn.legal) == 1:
        return turn.legal[0]
    platoons = {sheet["id"]: Platoon.from_sheet(sheet) for sheet in turn.view["fighters"]}
    magic_levels = [army["magic_level"] for army in turn.view["armies"]]
    field = Field(content, list(platoons.values()), magic_levels)
    actor = platoons[turn.fighter]
    inner_fire = sum((field.gain(*fire) for fire in field.inner_fires(actor)), Fraction(0))
    threats = {foe: _threat(field, foe) for foe in field.foes(actor)}

    def removed(victim: Platoon, damage: int) -> int:
        return sum(threats[victim]) * min(damage, victim.hp) // victim.hp

    def worth(action: Action) -> Fraction | int:
        target = platoons[action["target"]]
        kind = None if hindrance(actor, target) else field.kind_of(actor)
        if kind == "blast":
            damage, victims = field.blast(actor, target)
            return sum(removed(victim, damage) for victim in victims)
        damage = field.blow(actor, target, inner_fire)
        by_arms, by_magic = threats[target]
        curse = Fraction(0)
        if kind == "howl":
            loss = field.loss(actor, field.weigh(actor, [target]))
            curse = by_arms * (max(loss, target.howl) - target.howl) / 100
        elif kind == "silence":
            weighing = field.weigh(actor, [target])
            curse = by_magic * field.silence_chance(actor, weighing, target, damage)
        return removed(target, damage) + curse * max(0, target.hp - damage) / target.hp

    return max(turn.legal, key=worth)


def _threat(field: Field, platoon: Platoon) -> tuple[int, int]:
    """Roughly what a platoon does in a round by arms, and what its spell adds to that."""
    by_arms = platoon.count * platoon.strength * (100 - platoon.howl) // 100
    exposed = [foe for foe in field.foes(platoon) if not foe.magic_immune]
    if platoon.silenced:
        return by_arms, 0
    kind = field.kind_of(platoon)
    if kind == "blast" and exposed:
        damage, victims = field.blast(platoon, exposed[0])
        return 0, damage * len(victims)
    if kind == "heal":
        return by_arms, field.healing(platoon)
    if kind == "inner_fire":
        friends = field.friends(platoon)
        arms = sum(friend.count * friend.strength for friend in friends)
        return by_arms, arms * field.gain(platoon, field.weigh(platoon, friends)) // 100
    return by_arms, 0
