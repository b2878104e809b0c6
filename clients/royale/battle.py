"""A royale as a script sees it. Every answer comes from the rules that the server runs."""

from collections.abc import Sequence
from typing import TypeAlias

import msgspec
from msgspec import Struct

from fracas.engine import Action, Turn, fighter_in
from fracas.engine.errors import unknown
from fracas.engine.royale import actions
from fracas.engine.royale.autopilot import Pilot
from fracas.engine.royale.board import NEIGHBOURS, Cell, disc, distance, in_sight
from fracas.engine.royale.catalog import Item
from fracas.engine.royale.entity import Effect, Entity, kill_reward
from fracas.engine.royale.field import ROLLS, Field

Place: TypeAlias = Entity | Sequence[int]
"""An entity, or a cell."""


class Forecast(Struct, frozen=True):
    """What one use of an item would do at once. Poison is only promised: it comes later."""

    damage: int
    """The life that enemies and chests would lose."""
    poison: int
    """The poison that they would take at the start of each turn, on top of what they bear."""
    kills: list[Entity]
    """Whoever would die, as they are now, the caster aside."""
    caster: Entity
    """The caster afterwards, with its life and power."""
    after: dict[str, Entity]
    """Every entity that is now alive, afterwards, by id."""

    @property
    def caster_dies(self) -> bool:
        return not self.caster.life


class Battle:
    """The fight at one prompt. Make a new one each time: the turn's view is kept current for it.

    `enemies` (other players' leeks and bulbs), `allies` and `chests` are alive, and nearest first.
    """

    def __init__(self, turn: Turn) -> None:
        if "obstacles" not in turn.view:
            raise ValueError("Battle reads only a royale, and this fight is of another mode")
        self._view = turn.view
        self.items = msgspec.convert(turn.view["items"], dict[str, Item])
        self._field = Field.of(turn.view, self.items)
        self.round = self._field.round
        self.obstacles = self._field.obstacles
        # A prompt that has just timed out may outlive its fighter.
        self.me = self._field.living.get(turn.fighter) or self.entity(turn.fighter)
        others = [each for each in self._field.living.values() if each is not self.me]
        others.sort(key=self.distance)
        self.enemies = [each for each in others if each.side not in (None, self.me.side)]
        self.allies = [each for each in others if each.side == self.me.side]
        self.chests = [each for each in others if each.side is None]

    def entity(self, fighter: str) -> Entity:
        """Any entity by its id, alive or dead. Raises `KeyError`."""
        return msgspec.convert(fighter_in(self._view, fighter), Entity)

    def entity_at(self, cell: Sequence[int]) -> Entity | None:
        return self._field.occupants.get(_cell(cell))

    def get_power(self, entity: Entity | str | None = None) -> int:
        """The power of an entity, given as it is or by id, or else my own."""
        return (self.entity(entity) if isinstance(entity, str) else entity or self.me).power

    def reward(self, victim: Entity) -> int:
        """The power that killing it would pay now."""
        return kill_reward(victim)

    def turns_left(self, effect: Effect) -> int | None:
        """How many more times its caster starts a turn, up to the one that ends it."""
        if effect.until is None or effect.by is None:
            return None
        return effect.until - self.round + (self._rank(effect.by) > self._rank(self.me.id))

    def distance(self, place: Place, other: Place | None = None) -> int:
        """In steps, were nothing in the way, from me or from `other`."""
        return distance(_cell(place), self._start(other))

    def line_of_sight(self, place: Place, start: Place | None = None) -> bool:
        """From where I stand, or from `start` had I left my cell."""
        return in_sight(self._start(start), _cell(place), self._field.blocked - {self.me.cell})

    def reachable(self) -> list[Cell]:
        """The cells that I can stand on this turn, nearest first, beginning with my own."""
        return list(self._field.reach(self.me))

    def path(self, place: Place) -> list[Cell] | None:
        """My shortest walk to a cell, or next to it if it is taken. None if there is no way."""
        cell = _cell(place)
        taken = cell in self._field.blocked and cell != self.me.cell
        return self._field.path(self.me.cell, NEIGHBOURS[cell] if taken else (cell,))

    def ready_items(self) -> list[str]:
        """My items that are off cooldown, with a use left and the TP for it, equipping included."""
        carried = (*self.me.weapons, *self.me.chips)
        return [name for name in carried if not self._field.why_unready(self.me, name)]

    def cost(self, item: str) -> int:
        """The TP for my next use of it, equipping included."""
        self._item(item)
        return self._field.cost(self.me, item)

    def cells_to_use(self, item: str, target: Place) -> list[Cell]:
        """Every free cell, and my own, from which the item can be aimed at a target."""
        field, me, spec, aim = self._field, self.me, self._item(item), _cell(target)
        free = (c for c in disc(aim, spec.range[1]) if c == me.cell or c not in field.blocked)
        cells = [cell for cell in free if not field.why_off_target(me, spec, cell, aim)]
        return sorted(cells, key=self.distance)

    def forecast(
        self,
        item: str,
        target: Place,
        *,
        start: Place | None = None,
        roll: float = 0.5,
        critical: bool = False,
    ) -> Forecast:
        """Play an item out by the real rules, on copies, whatever its cost, range and sight.

        I use it from my cell, or from `start`. `roll` goes from 0, the least value, to 1.
        """
        self._item(item)
        if not 0 <= roll <= 1:
            raise ValueError(f"a roll is from 0 to 1, not {roll}")
        before, me = self._field.living, self.me
        drawn = min(int(roll * ROLLS), ROLLS - 1)
        after = self._field.simulate_use(
            me, item, self._start(start), _cell(target), drawn, critical
        )
        theirs = [(each, after[each.id]) for each in before.values() if each.side != me.side]
        return Forecast(
            damage=sum(max(0, old.life - new.life) for old, new in theirs),
            poison=sum(max(0, _poison(new) - _poison(old)) for old, new in theirs if new.life),
            kills=[each for each in before.values() if each is not me and not after[each.id].life],
            caster=after[me.id],
            after=after,
        )

    # Each of the rest gives the next action towards its aim, or None if there is none to take.
    # So they chain with `or`, up to `end_turn`.

    def use(self, item: str, target: Place | None = None) -> Action | None:
        """Walk into range, take the weapon in hand, and use it: on myself, without a target.

        A summon without a target goes to the nearest free cell.
        """
        if item not in self.ready_items():
            return None
        field, me, spec = self._field, self.me, self.items[item]
        if target is None and spec.summons:
            cells = disc(me.cell, spec.range[1])
            target = next((c for c in cells if not field.why_off_target(me, spec, me.cell, c)), me)
        aim = self._start(target)
        if not field.why_off_target(me, spec, me.cell, aim):
            in_hand = spec.kind == "chip" or item == me.weapon
            return actions.use_at(item, aim) if in_hand else actions.equip(item)
        start = None if aim == me.cell else self.firing_cell(item, aim)
        return actions.move(start) if start else None

    def firing_cell(self, item: str, target: Place) -> Cell | None:
        """Where `use` would have me stand: the nearest reachable cell that will do."""
        spec, aim, why_not = self._item(item), _cell(target), self._field.why_off_target
        return next((c for c in self.reachable() if not why_not(self.me, spec, c, aim)), None)

    def move_towards(self, place: Place) -> Action | None:
        """As far along the shortest path as my MP go."""
        steps = (self.path(place) or [])[: self.me.mp_left]
        return actions.move(steps[-1]) if steps else None

    def move_away_from(self, places: Sequence[Place]) -> Action | None:
        """To the reachable cell that is furthest from the nearest of them."""
        cells = [_cell(place) for place in places]
        best = max(
            self.reachable(), key=lambda at: min((distance(at, c) for c in cells), default=0)
        )
        return None if best == self.me.cell else actions.move(best)

    def autopilot(self) -> Action:
        """What the server's own bots would do."""
        return Pilot(self._field, self.me).decide()

    def end_turn(self) -> Action:
        return dict(actions.END_TURN)

    def _start(self, place: Place | None) -> Cell:
        return self.me.cell if place is None else _cell(place)

    def _item(self, name: str) -> Item:
        if name not in self.items:
            raise ValueError(
                f"nobody in this fight carries it: {unknown('item', name, self.items)}"
            )
        return self.items[name]

    def _rank(self, fighter: str) -> tuple[int, int]:
        """Its place in a round: a leek, then its bulbs from the youngest."""
        sheets = self._view["fighters"]
        sheet = fighter_in(self._view, fighter)
        leek = self._view["order"].index(sheet["owner"] or fighter)
        return leek, len(sheets) - sheets.index(sheet) if sheet["owner"] else 0


def _cell(place: Place) -> Cell:
    if isinstance(place, Entity):
        return place.cell
    x, y = place
    return x, y


def _poison(entity: Entity) -> int:
    return sum(effect.value for effect in entity.effects if effect.type == "poison")
