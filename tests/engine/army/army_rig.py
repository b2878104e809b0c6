"""Battles between test units, whose round numbers keep the sums easy to follow."""

import msgspec

from fracas.engine import fighter_in
from fracas.engine.army.catalog import Unit
from fracas.engine.army.mode import ArmyMode
from fracas.engine.commands import Act, Seat, Setup, Start
from fracas.engine.content import load_content
from fracas.engine.fight import Fight

ARMY = ArmyMode()
SHIPPED = load_content(ARMY)

UNITS = [
    *(Unit(f"wall{n}", 3, 0, 1000, 6 - n, 1) for n in range(1, 7)),
    Unit("pike", 2, 10, 100, 10, 1),
    Unit("scout", 1, 10, 10, 50, 1),
    Unit("golem", 7, 10, 100_000, 7, 1, magic_immune=True),
    *(
        Unit(unit.name, unit.level, 4, 100, 20, 1, spells=unit.spells)
        for unit in SHIPPED.units
        if unit.spells
    ),
    Unit("polymath", 4, 4, 100, 30, 1, spells=("howl", "inner_fire", "roots", "necromancy")),
]
CONTENT = msgspec.structs.replace(SHIPPED, units=tuple(UNITS), budget=10**12)


def army(*platoons, magic=0):
    """Each platoon is `(unit, count)` or `(unit, count, spell)`."""
    levies = [dict(zip(("unit", "count", "spell"), each, strict=False)) for each in platoons]
    return {"magic_level": magic, "platoons": levies}


def walls(platoons, count=1000):
    """Platoons that do no harm, and act last."""
    return [(f"wall{n}", count) for n in range(1, platoons + 1)]


def new_fight(ours, theirs, seed="1", content=CONTENT):
    seats = (Seat(None, "Side", ARMY.loadout(content, wish, None)) for wish in (ours, theirs))
    return Fight(ARMY, content, Setup("army", ARMY.rules_version, seed, tuple(seats)))


class Scenario:
    def __init__(self, ours, theirs, seed="1", **settings):
        self.fight = new_fight(ours, theirs, seed, msgspec.structs.replace(CONTENT, **settings))
        self.events = self.fight.play(Start())

    def __getitem__(self, fighter):
        return fighter_in(self.fight.view, fighter)

    def step(self, target=None):
        """Play whoever is next, and give the events."""
        [(fighter, prompt)] = self.fight.prompts.items()
        default = self.fight.turn(fighter).legal[0]
        action = {"type": "attack", "target": target} if target else default
        events = self.fight.play(Act(prompt, fighter, action, "player"))
        self.events += events
        return events

    def turn(self, fighter, target=None):
        """Let the others take the default until this platoon's turn, then play that."""
        while fighter not in self.fight.prompts:
            self.step()
        return self.step(target)

    def finish(self):
        while not self.fight.result:
            self.step()
        return self.fight.result


def casts(events, spell=None):
    return [e for e in events if e["type"] == "spell_cast" and spell in (None, e["spell"])]


def damage(events):
    return {hit["target"]: hit["damage"] for event in events for hit in event.get("hits", ())}
