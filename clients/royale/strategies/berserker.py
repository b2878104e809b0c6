"""Charges the nearest enemy and hits it as hard as it can. It never heals and never retreats."""

from fracas.clients.royale import Battle
from fracas.engine import Action, Turn


def choose(turn: Turn) -> Action:
    battle = Battle(turn)
    blows = []
    for foe in battle.enemies[:3]:
        for item in battle.ready_items():
            if start := battle.firing_cell(item, foe):
                forecast = battle.forecast(item, foe, start=start)
                harm = forecast.damage + 2 * forecast.poison
                if harm and not forecast.caster_dies:
                    blows.append((harm / battle.cost(item), item, foe))
    if blows:
        _, item, foe = max(blows, key=lambda blow: blow[0])
        return battle.use(item, foe) or battle.end_turn()
    return battle.move_towards(battle.enemies[0]) or battle.end_turn()
