"""Keeps away and mends itself while the others thin out, then fights with the rounds' power."""

from fracas.clients.royale import Battle
from fracas.engine import Action, Turn

LAST_RIVALS = 2
TOO_CLOSE = 9


def choose(turn: Turn) -> Action:
    battle = Battle(turn)
    me = battle.me
    rivals = [enemy for enemy in battle.enemies if enemy.kind == "leek"]
    if me.kind == "bulb" or len(rivals) <= LAST_RIVALS:
        return battle.autopilot()

    if flight := battle.move_away_from(battle.enemies):
        return flight
    for item in battle.ready_items():
        if battle.forecast(item, me).caster.life > me.life and (care := battle.use(item)):
            return care
    # It cannot get further away, so it attacks an enemy that is close.
    if battle.distance(battle.enemies[0]) <= TOO_CLOSE:
        action = battle.autopilot()
        if action["type"] != "move":
            return action
    return battle.end_turn()
