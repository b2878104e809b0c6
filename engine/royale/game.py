"""One fight: whose turn it is, what its actions do, and when it is over.

In a round every living leek has a turn, in an order drawn once, and its bulbs follow it. So each
entity starts exactly one turn a round, and cooldowns and lasting effects need no counting down:
they name the round in which they end.
"""

from collections import deque
from collections.abc import Sequence

from fracas.engine import Action, Data, Dice, Event, Game, Outcome, View
from fracas.engine.royale import actions
from fracas.engine.royale.autopilot import Pilot
from fracas.engine.royale.board import RADIUS, Cell, retrace
from fracas.engine.royale.catalog import RoyaleContent
from fracas.engine.royale.combat import Combat
from fracas.engine.royale.entity import ROUND_POWER, Entity, plain
from fracas.engine.royale.field import EQUIP_COST, ROLLS, Field, rolled
from fracas.engine.royale.spawn import bulb, starting_board


class RoyaleGame(Game):
    def __init__(self, content: RoyaleContent, loadouts: Sequence[Data], dice: Dice) -> None:
        self._content = content
        self._dice = dice
        obstacles, self.entities = starting_board(content, loadouts, dice)
        self._obstacles = frozenset(obstacles)
        self._leeks = self.entities[: len(loadouts)]
        self._order = dice.shuffled(self._leeks)
        self._round = 1
        self._yet_to_play = deque(self._order)
        self._active = self._order[0]
        self._has_acted = False
        self._bulbs = 0
        self._fallen: list[Entity] = []
        self._field = self._survey()

    def opening(self) -> View:
        items = self._content.items
        carried = {name for leek in self._leeks for name in (*leek.weapons, *leek.chips)}
        for name in list(carried):
            if summoned := items[name].summons:
                carried.update(self._content.bulbs[summoned].chips)
        return {
            "fighters": [plain(entity) for entity in self.entities],
            "radius": RADIUS,
            "obstacles": [list(cell) for cell in sorted(self._obstacles)],
            "items": {name: plain(items[name]) for name in sorted(carried)},
            "order": [leek.id for leek in self._order],
            "next": None,
            "round": 1,
            "max_rounds": self._content.max_rounds,
        }

    def begin(self) -> list[Event]:
        combat = self._combat()
        self._pass_turn(combat)
        return combat.events

    def waiting(self) -> Sequence[str]:
        return (self._active.id,)

    def mid_turn(self, fighter: str) -> bool:
        return self._has_acted

    def legal(self, fighter: str) -> list[Action]:
        return actions.listed(self._field, self._active)

    def validate(self, fighter: str, action: object) -> Action:
        return actions.checked(self._field, self._active, action)

    def autopilot_action(self, fighter: str) -> Action:
        return Pilot(self._field, self._active).decide()

    def act(self, fighter: str, action: Action) -> list[Event]:
        combat = self._combat()
        self._has_acted = True
        match action["type"]:
            case "move":
                combat.events.append(self._move(tuple(action["cell"])))
            case "equip":
                combat.events.append(self._equip(action["weapon"]))
            case "use":
                self._use(combat, action["item"], tuple(action["cell"]))
        return self._carry_on(combat, turn_over=action["type"] == "end_turn")

    def forfeit(self, side: int) -> list[Event]:
        combat = self._combat()
        combat.defeat(self._leeks[side], None)
        return self._carry_on(combat, turn_over=False)

    def end_round(self) -> list[Event]:
        last = self._round == self._content.max_rounds
        self._round += not last
        self._field = self._survey()
        combat = self._combat()
        for entity in self.entities:
            if entity.life and entity.side is not None:
                combat.gain_power(entity, ROUND_POWER, "round")
        if last:
            self._conclude()
            return combat.events
        for leek in self._order:
            self._yet_to_play.append(leek)
            self._yet_to_play.extend(e for e in reversed(self.entities) if e.owner == leek.id)
        return self._carry_on(combat, turn_over=True)

    def _move(self, cell: Cell) -> Event:
        mover = self._active
        path = retrace(self._field.reach(mover), cell)
        mover.cell = cell
        mover.mp_used += len(path)
        self._field = self._survey()
        return {
            "type": "moved",
            "fighter": mover.id,
            "path": [list(step) for step in path],
            "cell": list(cell),
            "mp_used": mover.mp_used,
        }

    def _equip(self, weapon: str) -> Event:
        leek = self._active
        leek.weapon = weapon
        leek.tp_used += EQUIP_COST
        return {"type": "equipped", "fighter": leek.id, "weapon": weapon, "tp_used": leek.tp_used}

    def _use(self, combat: Combat, name: str, aim: Cell) -> None:
        caster, item, field = self._active, self._content.items[name], self._field
        critical = self._dice.chance(caster.stat("agility"), 1000)
        use = rolled(caster, name, item, self._dice.below(ROLLS), critical)
        caster.tp_used += item.cost
        caster.uses = caster.uses | {name: caster.uses.get(name, 0) + 1}
        used: Event = {
            "type": "used",
            "fighter": caster.id,
            "item": name,
            "at": list(aim),
            "critical": critical,
            "tp_used": caster.tp_used,
            "uses": caster.uses,
        }
        if item.cooldown:
            used["ready"] = caster.ready = caster.ready | {name: self._round + item.cooldown}
        if item.area != "point":
            used["cells"] = [list(cell) for cell in field.area(item, caster.cell, aim)]
        combat.events.append(used)
        if item.summons:
            combat.events.append(self._summon(item.summons, aim))
        else:
            combat.use(use, field.victims(item, caster.cell, aim))

    def _summon(self, name: str, cell: Cell) -> Event:
        self._bulbs += 1
        summoned = bulb(self._content, name, self._bulbs, self._active, cell)
        self.entities.append(summoned)
        self._yet_to_play.appendleft(summoned)
        self._field = self._survey()
        return {
            "type": "summoned",
            "fighter": summoned.id,
            "by": summoned.owner,
            "kind": summoned.kind,
            "sheet": plain(summoned),
        }

    def _carry_on(self, combat: Combat, turn_over: bool) -> list[Event]:
        self._count_the_fallen(combat.events)
        if turn_over or not self._active.life:
            self._pass_turn(combat)
        return combat.events

    def _pass_turn(self, combat: Combat) -> None:
        """Start turns until an entity survives its poison, or the round or the fight ends."""
        self._has_acted = False
        while self._yet_to_play and not self.outcome:
            entity = self._active = self._yet_to_play.popleft()
            if not entity.life:
                continue
            entity.tp_used = entity.mp_used = 0
            entity.uses = {}
            told = len(combat.events)
            combat.events.append({"type": "turn_started", "fighter": entity.id})
            combat.take_poison(entity)
            if entity.life:
                combat.wear_off(entity)
                return
            self._count_the_fallen(combat.events[told:])
        self.round_over = not self.outcome

    def _count_the_fallen(self, events: list[Event]) -> None:
        """Note the leeks that one action or one poisoning has killed, and see if that ends it."""
        dead = [event["fighter"] for event in events if event["type"] == "defeated"]
        if not dead:
            return
        self._field = self._survey()
        fallen = [leek for id_ in dead for leek in self._leeks if leek.id == id_]
        standing = len(self._leeks) - len(self._fallen) - len(fallen)
        # If an action leaves nobody alive, those that it killed share first place.
        if standing:
            self._fallen += fallen
        if standing <= 1:
            self._conclude()

    def _conclude(self) -> None:
        sides = len(self._leeks)
        places = {leek.id: sides - rank for rank, leek in enumerate(self._fallen)}
        self.outcome = Outcome(tuple(places.get(leek.id, 1) for leek in self._leeks))

    def _combat(self) -> Combat:
        return Combat(self.entities, self._round)

    def _survey(self) -> Field:
        return Field(self._obstacles, self._content.items, self.entities, self._round)
