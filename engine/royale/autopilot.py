"""The autopilot: greedy, and with no memory, so that it can take a turn over at any point.

It prices each ready item on each nearby entity in life points, and plays the best for its TP that
it can walk into range of. With nothing worth doing it backs away if it has attacked, and otherwise
closes in. Prices are rough and in floating point: they only rank choices.
"""

from collections.abc import Iterator
from functools import cached_property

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
HOSTILE = frozenset({"damage", "life_damage", "poison", "nova", "shackle", "liberation"})


def choose(content: RoyaleContent, turn: Turn) -> Action:
    if len(turn.legal) == 1:
        return END_TURN
    field = Field.of(turn.view, content.items)
    return Pilot(field, field.living[turn.fighter]).decide()


class Pilot:
    def __init__(self, field: Field, me: Entity) -> None:
        self._field = field
        self._me = me
        self._others = [entity for entity in field.living.values() if entity.side != me.side]
        self._others.sort(key=lambda entity: distance(me.cell, entity.cell))
        self._foes = self._others[:FOES_WEIGHED]
        self._threats = [
            foe
            for foe in self._foes
            if foe.side is not None and distance(me.cell, foe.cell) <= THREAT_RANGE
        ]

    def decide(self) -> Action:
        plans = sorted(self._plans(), key=lambda plan: -plan[0])
        for _, name, target in plans[:PLANS_TRIED]:
            if action := self._first_step(name, target):
                return action
        if not self._me.mp_left:
            return END_TURN
        attacked = any(_is_hostile(self._field.items[name]) for name in self._me.uses)
        cell = self._refuge() if attacked else self._advance()
        return END_TURN if cell == self._me.cell else move(cell)

    @cached_property
    def _reach(self) -> list[Cell]:
        return list(self._field.reach(self._me))[:CELLS_TRIED]

    def _plans(self) -> Iterator[tuple[float, str, Entity]]:
        field, me = self._field, self._me
        for name in (*me.weapons, *me.chips):
            item = field.items[name]
            if item.cost > me.tp_left or field.why_unready(me, name):
                continue
            furthest = item.range[1] + me.mp_left
            for target in self._foes if _is_hostile(item) else self._friends(item):
                if distance(me.cell, target.cell) > furthest:
                    continue
                if (worth := self._worth(name, item, target)) > 0:
                    yield worth / field.cost(me, name), name, target

    def _friends(self, item: Item) -> list[Entity]:
        me = self._me
        friends = [me] if item.range[0] == 0 or item.summons else []
        return [*friends, self._field.living[me.owner]] if me.owner else friends

    def _first_step(self, name: str, target: Entity) -> Action | None:
        """Walk into range, take the weapon, use it: whichever is next, if the plan can be done."""
        field, me, item = self._field, self._me, self._field.items[name]
        if item.summons:
            cells = disc(me.cell, item.range[1])[:CELLS_TRIED]
            cells.sort(key=lambda cell: distance(cell, self._foes[0].cell))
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
        if item.area == "point" or not _is_hostile(item):
            return True
        if item.area == "disc":
            return distance(start, target.cell) > item.radius
        victims = field.victims(item, start, target.cell)
        return not any(victim.side == me.side and victim is not me for victim, _ in victims)

    def _worth(self, name: str, item: Item, target: Entity) -> float:
        me = self._me
        if any(effect.on == "caster" and effect.type in HOSTILE for effect in item.effects):
            return self._sacrifice_worth(name, target)
        worth = 0.0
        for effect in item.effects:
            worth += self._effect_worth(name, effect, me if effect.on == "caster" else target, 1)
        if item.area == "disc":
            for other in self._field.living.values():
                away = distance(other.cell, target.cell)
                if 0 < away <= item.radius and other is not me:
                    share = falloff(away) / 100
                    splash = sum(self._effect_worth(name, e, other, share) for e in item.effects)
                    worth += splash if (other.side == me.side) != _is_hostile(item) else -splash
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
        prize = 0 if after[target.id].life else target.max_life * _importance(target) / 2
        return target.life - after[target.id].life + prize - (me.life - after[me.id].life)

    def _effect_worth(self, name: str, effect: ItemEffect, target: Entity, share: float) -> float:
        me = self._me
        amount = share * (effect.value[0] + effect.value[1]) / 2
        for stat in scaling(effect):
            amount *= 1 + me.stat(stat) / 100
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
        if returned * CRITICAL / 100 >= self._me.life and len(self._others) > 1:
            return 0
        dealt = raw * (1 - target.relative_shield / 100) - target.absolute_shield
        return _harm(target, min(dealt, target.life)) - returned / 2

    def _poison_ahead(self, entity: Entity) -> float:
        return sum(e.value * self._left(e) for e in entity.effects if e.type == "poison")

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
        goals = {cell for foe in self._foes for cell in NEIGHBOURS[foe.cell]}
        path = self._field.path(me.cell, goals)
        return path[: me.mp_left][-1] if path else me.cell


def _is_hostile(item: Item) -> bool:
    return item.effects[0].type in HOSTILE


def _importance(target: Entity) -> float:
    return 0.7 if target.kind == "bulb" else 0.5 + CHEST_BONUS.get(target.kind, 50) / 100


def _harm(target: Entity, amount: float) -> float:
    """Harm counts for more the nearer it comes to a kill, which pays power."""
    return 0 if amount <= 0 else amount * _importance(target) * (1 + amount / target.life)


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
