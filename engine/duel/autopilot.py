"""The autopilot treats a duel as a race, and plays the move that leaves it furthest ahead.

Its lead is how many rounds it can last under the foe's hardest attack, less how many the foe can
last under its own. It counts in hundredths of a round, so it chooses the same on every machine, and
blurs the figure for each kind of move, so that a player cannot be sure what is coming.
"""

from fracas.engine import Action, Data, Dice, Turn, floor_product
from fracas.engine.duel.catalog import STATS
from fracas.engine.duel.moves import attack_factors, heal_factors, modified_speed, perform
from fracas.engine.duel.view import after, facing, move_named

ROUND = 100
BLUR = ROUND * 3 // 2
# One fighter can raise what the other lowers for ever, so each round makes modifiers less tempting.
IMPATIENCE = ROUND // 6


def choose(turn: Turn, dice: Dice) -> Action:
    own, foe = facing(turn.view, turn.fighter)
    threat = _hardest_blow(foe, own)
    strikes_first = modified_speed(own) > modified_speed(foe)
    blur = {kind: dice.below(BLUR) for kind in ("attacked", "healed", "modified")}

    def merit(action: Action) -> tuple[bool, bool, int]:
        event = perform(move_named(own, action["move"]), own, foe)
        own_then, foe_then = facing(after(turn.view, event), turn.fighter)
        # A slower fighter must heal a round before the blow that would finish it.
        survives = own_then["life"] > threat * (1 if strikes_first else 2)
        lead = _lead(own_then, foe_then) + blur[event["type"]]
        if event["type"] == "modified":
            lead -= IMPATIENCE * (turn.view["round"] - 1)
        return not foe_then["life"], survives, lead

    return max(turn.legal, key=merit)


def _lead(own: Data, foe: Data) -> int:
    speed, rival_speed = modified_speed(own), modified_speed(foe)
    initiative = ((speed > rival_speed) - (speed < rival_speed)) * ROUND // 2
    return _endurance(own, foe) - _endurance(foe, own) + initiative


def _endurance(sheet: Data, foe: Data) -> int:
    """A heal costs a round, so it is worth only what it gives beyond one blow."""
    blow = max(1, _hardest_blow(foe, sheet))
    life: int = sheet["life"]
    for move in sheet["moves"]:
        if move["type"] == "heal":
            heal = min(floor_product(heal_factors(move, sheet)), sheet["vitality"])
            life += move["uses"] * max(0, heal - blow)
    return life * ROUND // blow


def _hardest_blow(caster: Data, target: Data) -> int:
    attacks = (move for move in caster["moves"] if move["type"] in STATS)
    return max(floor_product(attack_factors(move, caster, target)) for move in attacks)
