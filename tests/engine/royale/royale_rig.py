"""Small royales, set up so that every number can be worked out by hand."""

import re
from unittest.mock import patch

import msgspec
import pytest

from fracas.clients.royale import Battle
from fracas.engine import Dice, IllegalAction
from fracas.engine.commands import Act, Seat, Setup, Start
from fracas.engine.content import load_content
from fracas.engine.fight import Fight
from fracas.engine.offline import bot_fight
from fracas.engine.royale.catalog import Bulb, Item
from fracas.engine.royale.entity import Entity, power_effect
from fracas.engine.royale.game import RoyaleGame
from fracas.engine.royale.mode import RoyaleMode

ROYALE = RoyaleMode()
CONTENT = load_content(ROYALE)
SHIPPED = (ROYALE.content_folder / "royale.toml").read_text("utf-8")


def effect(kind, value=0, **more):
    return {"type": kind, "value": [value, value], **more}


def chip(*effects, **more):
    fields = {"kind": "chip", "level": 1, "cost": 1, "range": [0, 34], "needs_sight": False}
    return msgspec.convert(fields | {"uses": 20, "effects": effects} | more, Item)


# The first three are as shipped, because the rules give their numbers.
ITEMS = {name: CONTENT.items[name] for name in ("pistol", "liberation", "punishment")} | {
    "hit": chip(effect("damage", 100)),
    "drain": chip(effect("life_damage", 10)),
    "venom": chip(effect("poison", 100, turns=2)),
    "nova": chip(effect("nova", 100)),
    "mend": chip(effect("heal", 100)),
    "wall": chip(effect("absolute_shield", 25, turns=2)),
    "veil": chip(effect("relative_shield", 25, turns=2)),
    "mirror": chip(effect("damage_return", 25, turns=2)),
    "rage": chip(effect("buff", 50, turns=2, stat="strength", scale="science")),
    "sap": chip(effect("shackle", 50, turns=2, stat="strength")),
    "glue": chip(effect("shackle", 5, turns=1, stat="mp")),
    "cure": chip(effect("antidote")),
    "bomb": chip(effect("damage", 100), area="disc", radius=5),
    "beam": chip(effect("damage", 100), area="laser", range=[2, 6], needs_sight=True),
    "plant": chip(effect("summon", bulb="pip"), range=[1, 3]),
}
PIP = Bulb({"life": (50, 350), "tp": (4, 4), "mp": (2, 2)}, ("hit", "venom"))


class LoadedDice(Dice):
    """Leeks play in the order of their sides, and each draw is at `roll`, from 0 to 1."""

    roll = 0.5

    def below(self, bound):
        return min(int(self.roll * bound), bound - 1)

    def shuffled(self, items):
        return list(items)


def entity(fighter, kind, life=1000, power=0, **more):
    fields = {"max_life": life, "effects": (power_effect(power),)} | more
    return Entity(id=fighter, kind=kind, life=life, power=power, **fields)


class Scenario:
    """A started fight. Each leek is its changes to one with 1000 life and every item.

    Unless they are placed, l1 stands on (0, 0), l2 on (1, 0), and so on.
    """

    def __init__(self, *leeks, chests=(), obstacles=(), items=None, max_rounds=64):
        items = ITEMS | (items or {})
        content = msgspec.structs.replace(
            CONTENT, items=items, bulbs={"pip": PIP}, max_rounds=max_rounds
        )
        chips = tuple(name for name, item in items.items() if item.kind == "chip")
        usual = {"tp": 10, "mp": 3, "weapon": "pistol", "weapons": ("pistol",), "chips": chips}
        entities = [
            entity(f"l{side + 1}", "leek", **usual | {"side": side, "cell": (side, 0)} | changes)
            for side, changes in enumerate(leeks)
        ] + [entity(f"c{number}", **chest) for number, chest in enumerate(chests, 1)]
        self.dice = LoadedDice("")
        with patch("fracas.engine.royale.game.starting_board", return_value=(obstacles, entities)):
            game = RoyaleGame(content, leeks, self.dice)
        seats = tuple(Seat(None, f"Player {side + 1}", {}) for side in range(len(leeks)))
        with patch.object(ROYALE, "start", return_value=game):
            self.fight = Fight(ROYALE, content, Setup("royale", 1, "seed", seats))
        self.events = self.fight.play(Start())

    def __getitem__(self, fighter):
        """An entity as viewers see it."""
        return self.battle.entity(fighter)

    @property
    def active(self):
        return self.fight.view["next"] or "l1"

    @property
    def turn(self):
        return self.fight.turn(self.active)

    @property
    def battle(self):
        return Battle(self.turn)

    def act(self, action):
        events = self.fight.play(
            Act(self.fight.prompts[self.active], self.active, action, "player")
        )
        self.events += events
        return events

    def use(self, item, target):
        return self.act(use(item, target))

    def end(self, turns=1):
        return [event for _ in range(turns) for event in self.act({"type": "end_turn"})]

    def refuses(self, action, reason):
        view = self.fight.view
        with pytest.raises(IllegalAction, match=reason):
            self.act(action)
        assert self.fight.view is view


def use(item, target):
    aim = {"target": target} if isinstance(target, str) else {"cell": list(target)}
    return {"type": "use", "item": item, **aim}


def move(*cell):
    return {"type": "move", "cell": list(cell)}


def told(events, kind, *fields):
    """These fields of each event of a kind."""
    return [tuple(event[field] for field in fields) for event in events if event["type"] == kind]


def truce(folder):
    """Content for a fight of five rounds, in which bots carry nothing and so nobody dies."""
    unarmed = re.sub(r"^(weapons|chips) = \[[^]]*]", r"\1 = []", SHIPPED, flags=re.MULTILINE)
    (folder / "royale.toml").write_text(unarmed.replace("rounds = 64", "rounds = 5"), "utf-8")
    return folder


def shipped_fight(seed, level, build=None):
    """Twenty leeks of one level in ready builds, not yet started."""
    loadout = ROYALE.loadout(CONTENT, build, level)
    return bot_fight(ROYALE, CONTENT, seed, [Seat(None, "Ada", loadout, bot=True)])
