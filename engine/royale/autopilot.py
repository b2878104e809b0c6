"""The autopilot: greedy, and with no memory, so that it can take a turn over at any point.

It prices each ready item on each nearby entity in life points, and plays the best for its TP that
it can walk into range of. With nothing worth doing it backs away if it has attacked, and otherwise
closes in. Prices are rough and in floating point: they only rank choices.
"""

from functools import cached_property
from operator import itemgetter
from typing import TypeAlias

from fracas.engine import Action, Turn
from fracas.engine.royale.actions import END_TURN, equip, move, use_at, use_on
from fracas.engine.royale.board import NEIGHBOURS, Cell, disc, distance
from fracas.engine.royale.catalog import Item, ItemEffect, RoyaleContent
from fracas.engine.royale.combat import CRITICAL, falloff, scaling
from fracas.engine.royale.entity import CHEST_BONUS, Effect, Entity
from fracas.engine.royale.field import ROLLS, Field

# These bound the work of one decision, whatever the content.
FOES_WEIGHED = 5
PLANS_TRIED = 8
CELLS_TRIED = 85

THREAT_RANGE = 12
# The share of its life that an entity deals, or takes, in a turn of fighting.
TURN_OF_FIGHTING = 0.25
IMPORTANCE = {"leek": 1, "bulb": 0.7} | {
    kind: 0.5 + bonus / 100 for kind, bonus in CHEST_BONUS.items()
}

Amounts: TypeAlias = list[tuple[ItemEffect, float]]
"""Each of an item's effects, with what it would usually come to."""


def choose(content: RoyaleContent, turn: Turn) -> Action:
    if len(turn.legal) == 1:
        return END_TURN
    field = Field.of(turn.view, content.items)
    return Pilot(field, field.living[turn.fighter]).decide()


class Pilot:
    def __init__(self, field: Field, me: Entity) -> None:
        self._field = field
        self._me = me
        (x, y), side = me.cell, me.side
        others = [
            (abs(a - x) + abs(b - y), entity)
            for (a, b), entity in field.occupants.items()
            if entity.side != side
        ]
        others.sort(key=itemgetter(0))
        self._is_last_foe = len(others) <= 1
        self._nearest = others[:FOES_WEIGHED]
        self._threats = [
            foe for away, foe in self._nearest if away <= THREAT_RANGE and foe.side is not None
        ]

    def decide(self) -> Action:
        plans = self._plans()
        plans.sort(key=itemgetter(0), reverse=True)
        for _, name, target in plans[:PLANS_TRIED]:
            if action := self._first_step(name, target):
                return action
        if not self._me.mp_left:
            return END_TURN
        attacked = any(self._field.items[name].is_hostile for name in self._me.uses)
        cell = self._refuge() if attacked else self._advance()
        return END_TURN if cell == self._me.cell else move(cell)

    @cached_property
    def _reach(self) -> list[Cell]:
        return list(self._field.reach(self._me))[:CELLS_TRIED]

    def _plans(self) -> list[tuple[float, str, Entity]]:
        field, me, plans = self._field, self._me, []
        tp_left, mp_left = me.tp_left, me.mp_left
        for name in (*me.weapons, *me.chips):
            item = field.items[name]
            if item.cost > tp_left:
                continue
            furthest = item.range[1] + mp_left
            targets = self._nearest if item.is_hostile else self._friends(item)
            if not targets or targets[0][0] > furthest or field.why_unready(me, name):
                continue
            amounts, cost = self._amounts(item, 1), field.cost(me, name)
            for away, target in targets:
                if away <= furthest and (worth := self._worth(name, item, amounts, target)) > 0:
                    plans.append((worth / cost, name, target))
        return plans

    def _friends(self, item: Item) -> list[tuple[int, Entity]]:
        """Nearest first, each with its distance."""
        me = self._me
        friends = [(0, me)] if item.range[0] == 0 or item.summons else []
        if me.owner:
            owner = self._field.living[me.owner]
            friends.append((distance(me.cell, owner.cell), owner))
        return friends

    def _first_step(self, name: str, target: Entity) -> Action | None:
        """Walk into range, take the weapon, use it: whichever is next, if the plan can be done."""
        field, me, item = self._field, self._me, self._field.items[name]
        if item.summons:
            cells = disc(me.cell, item.range[1])[:CELLS_TRIED]
            cells.sort(key=lambda cell: distance(cell, self._nearest[0][1].cell))
            free = (cell for cell in cells if not field.why_off_target(me, item, me.cell, cell))
            return next((use_at(name, cell) for cell in free), None)
        if self._can_fire(item, me.cell, target):
            unready = item.kind == "weapon" and name != me.weapon
            return equip(name) if unready else use_on(name, target)
        (nearest, furthest), (x, y) = item.range, target.cell
        for cell in self._reach:
            if nearest <= abs(cell[0] - x) + abs(cell[1] - y) <= furthest and self._can_fire(
                item, cell, target
            ):
                return move(cell)
        return None

    def _can_fire(self, item: Item, start: Cell, target: Entity) -> bool:
        field, me = self._field, self._me
        if field.why_off_target(me, item, start, target.cell):
            return False
        if item.area == "point" or not item.is_hostile:
            return True
        if item.area == "disc":
            return distance(start, target.cell) > item.radius
        victims = field.victims(item, start, target.cell)
        return not any(victim.side == me.side and victim is not me for victim, _ in victims)

    def _amounts(self, item: Item, share: float) -> Amounts:
        amounts = []
        for effect in item.effects:
            amount = share * (effect.value[0] + effect.value[1]) / 2
            for stat in scaling(effect):
                amount *= 1 + self._me.stat(stat) / 100
            amounts.append((effect, amount))
        return amounts

    def _worth(self, name: str, item: Item, amounts: Amounts, target: Entity) -> float:
        me = self._me
        if item.harms_caster:
            return self._sacrifice_worth(name, target)
        worth = 0.0
        for effect, amount in amounts:
            worth += self._effect_worth(
                name, effect, amount, me if effect.on == "caster" else target
            )
        if item.area == "disc":
            (x, y), radius = target.cell, item.radius
            for (a, b), other in self._field.occupants.items():
                if 0 < (away := abs(a - x) + abs(b - y)) <= radius and other is not me:
                    felt = self._amounts(item, falloff(away) / 100)
                    splash = sum(self._effect_worth(name, *each, other) for each in felt)
                    worth += splash if (other.side == me.side) != item.is_hostile else -splash
        return worth

    def _sacrifice_worth(self, name: str, target: Entity) -> float:
        """An item that harms its caster is played out by the rules, at its worst."""
        field, me = self._field, self._me
        share = field.items[name].effects[0].value[1] / 100
        if target.life > me.life * share * (1 + me.power / 100):
            return 0
        start = next((cell for cell in NEIGHBOURS[target.cell] if cell in self._reach), me.cell)
        for critical in (me.agility > 0, False):
            after = field.simulate_use(me, name, start, target.cell, ROLLS - 1, critical)
            if not after[me.id].life:
                return 0
        prize = 0 if after[target.id].life else target.max_life * IMPORTANCE[target.kind] / 2
        return target.life - after[target.id].life + prize - (me.life - after[me.id].life)

    def _effect_worth(self, name: str, effect: ItemEffect, amount: float, target: Entity) -> float:
        me = self._me
        match effect.type:
            case "damage":
                return self._blow_worth(target, amount)
            case "life_damage":
                return self._blow_worth(target, amount * me.life / 100)
            case "poison":
                doomed = target.life - self._poison_ahead(target)
                return (
                    0 if target.side is None else _harm(target, min(amount * effect.turns, doomed))
                )
            case "nova":
                return min(amount, target.max_life - target.life) / 4
            case "heal":
                missing = target.max_life - target.life
                return min(amount, missing) if missing > amount / 2 or not self._threats else 0
            case "antidote":
                return self._poison_ahead(target)
            case "liberation":
                boons = (e for e in target.effects[1:] if e.type not in ("poison", "shackle"))
                kept = sum(_stat_worth(target, e.stat, e.value) * self._left(e) for e in boons)
                return (kept - self._poison_ahead(target)) * amount / 100
            case "summon":
                return me.max_life * TURN_OF_FIGHTING
        if not self._threats or target.side is None or any(e.item == name for e in target.effects):
            return 0
        return _stat_worth(target, effect.stat or effect.type, amount) * effect.turns

    def _blow_worth(self, target: Entity, raw: float) -> float:
        returned = raw * target.damage_return / 100
        if returned * CRITICAL / 100 >= self._me.life and not self._is_last_foe:
            return 0
        dealt = raw * (1 - target.relative_shield / 100) - target.absolute_shield
        return _harm(target, dealt if dealt < target.life else target.life) - returned / 2

    def _poison_ahead(self, entity: Entity) -> float:
        return sum([e.value * self._left(e) for e in entity.effects if e.type == "poison"])

    def _left(self, effect: Effect) -> float:
        """About how many more turns an effect will last."""
        return max(0.5, (effect.until or 0) - self._field.round)

    def _refuge(self) -> Cell:
        threats = [foe.cell for foe in self._threats[:3]]
        if not threats:
            return self._me.cell
        return max(self._reach, key=lambda cell: min([distance(cell, foe) for foe in threats]))

    def _advance(self) -> Cell:
        me = self._me
        goals = {cell for _, foe in self._nearest for cell in NEIGHBOURS[foe.cell]}
        path = self._field.path(me.cell, goals)
        return path[: me.mp_left][-1] if path else me.cell


def _harm(target: Entity, amount: float) -> float:
    """Harm counts for more the nearer it comes to a kill, which pays power."""
    return 0 if amount <= 0 else amount * IMPORTANCE[target.kind] * (1 + amount / target.life)


def _stat_worth(bearer: Entity, stat: str | None, amount: float) -> float:
    """What so many points of a stat are worth to their bearer, each turn."""
    turn = bearer.max_life * TURN_OF_FIGHTING
    match stat:
        case "absolute_shield":
            return 2 * amount
        case "relative_shield" | "damage_return":
            return turn * amount / 100
        case "tp":
            return turn * amount / max(1, bearer.tp)
        case "mp":
            return turn * amount / 12
        case None:
            return 0
    return turn * amount / (100 + bearer.stat(stat))
