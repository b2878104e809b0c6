"""Lives for power: it steals kills, opens chests, and stalks whoever pays most for least work."""

from fracas.clients.royale import Battle, Entity
from fracas.engine import Action, Turn


def choose(turn: Turn) -> Action:
    battle = Battle(turn)

    def appeal(prey: Entity) -> float:
        walk = 1 + battle.distance(prey) ** 2 / 50
        return battle.reward(prey) / prey.life / walk

    menu = sorted(battle.enemies + battle.chests, key=appeal, reverse=True)[:5]
    for prey in menu:
        if strike := best_strike(battle, prey):
            return strike
    if battle.me.tp_used:
        return battle.move_away_from(battle.enemies[:3]) or battle.end_turn()
    return battle.move_towards(menu[0]) or battle.end_turn()


def best_strike(battle: Battle, prey: Entity) -> Action | None:
    """A sure kill if there is one, or else the most harm for the TP."""
    strikes = []
    for item in battle.ready_items():
        if start := battle.firing_cell(item, prey):
            forecast = battle.forecast(item, prey, start=start, roll=0)
            # Chests take no turn, so poison never reaches them.
            harm = forecast.damage + (0 if prey.side is None else 2 * forecast.poison)
            if harm and forecast.caster.life > battle.me.life / 2:
                strikes.append((prey in forecast.kills, harm / battle.cost(item), item))
    return battle.use(max(strikes)[2], prey) if strikes else None
