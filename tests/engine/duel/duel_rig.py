"""Small duels whose every number can be worked out by hand."""

import msgspec

from fracas.engine.commands import Act, Seat, Setup, Start
from fracas.engine.duel.catalog import DuelContent
from fracas.engine.duel.mode import DuelMode
from fracas.engine.fight import Fight

DUEL = DuelMode()
MOVES = [
    {"name": "hit", "type": "power", "strength": 10},
    {"name": "mend", "type": "heal", "strength": 3, "uses": 2},
    {"name": "hurry", "type": "raise", "stat": "speed"},
    {"name": "trip", "type": "lower", "stat": "speed"},
]


def profile(name, moves=MOVES, **bases):
    bases = {"vitality": 100, "power": 30, "speed": 20, "technique": 12} | bases
    curves = {stat: {"base": base, "growth": 0} for stat, base in bases.items()}
    return {"name": name, "moves": moves, **curves}


def duel(a=None, b=None, seed="seed", max_rounds=100):
    """A started duel at level 2, between two classes with these changes."""
    classes = [profile("a", **a or {}), profile("b", **b or {})]
    fields = {"classes": classes, "monsters": [profile("m")], "rated_level": 9}
    content = msgspec.convert(fields | {"max_rounds": max_rounds}, DuelContent)
    seats = tuple(Seat(name, name, {"class": name, "level": 2}) for name in "ab")
    fight = Fight(DUEL, content, Setup("duel", 1, seed, seats))
    fight.play(Start())
    return fight


def choose(fight, fighter, move):
    return fight.play(
        Act(fight.prompts[fighter], fighter, {"type": "move", "move": move}, "player")
    )


def play_round(fight, a, b):
    return choose(fight, "a", a) + choose(fight, "b", b)
