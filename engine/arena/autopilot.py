"""The autopilot casts its skill where it most widens its side's lead in expected damage.

Sides alternate however many heroes each has left, so a fight is a race to drain the other side's
life. For each possible bearer, the autopilot adds up the blows to be struck while the buff lasts,
with it and without. It counts in integers, so it chooses the same on every machine.
"""

from collections import Counter
from itertools import cycle

from fracas.engine import Action, Turn, floor_product
from fracas.engine.arena.blow import Combatant, factors_of, targets
from fracas.engine.arena.catalog import TEAM_SIZE, ArenaContent
from fracas.engine.arena.view import PLACE_OF


def choose(content: ArenaContent, turn: Turn) -> Action:
    best, *skills = turn.legal
    if not skills:
        return best
    sheets, place = turn.view["fighters"], PLACE_OF[turn.fighter]
    heroes = [Combatant(content, sheet) for sheet in sheets]
    caster, buff = heroes[place], sheets[place]["skill"]
    teams = heroes[:TEAM_SIZE], heroes[TEAM_SIZE:]
    friends, foes = ([hero for hero in team if hero.lp] for team in teams)
    if caster in foes:
        friends, foes = foes, friends

    def lead(hero: Combatant) -> int:
        if hero in friends:
            return _worth_of_turn(hero, foes)
        return -_worth_of_turn(hero, friends)

    unbuffed = {hero: lead(hero) for hero in friends + foes}
    best_gain = 0
    for skill in skills:
        bearer = heroes[PLACE_OF[skill["target"]]]
        if buff in bearer.buffs:
            continue
        blows = _blows_until(bearer, content.buff_turns, caster, friends, foes)
        concerned = [bearer, *(foes if bearer in friends else friends)]
        bearer.set_buffs([*bearer.buffs, buff])
        gain = sum(blows[hero] * (lead(hero) - unbuffed[hero]) for hero in concerned)
        bearer.set_buffs(bearer.buffs[:-1])
        if gain > best_gain:
            best, best_gain = skill, gain
    return best


def _worth_of_turn(attacker: Combatant, defenders: list[Combatant]) -> int:
    """The life that it can expect to take and to gain, in hundredths of a point.

    Damage beyond a defender's life is worth nothing, as is healing beyond the attacker's wounds.
    """
    exposed = targets(attacker, defenders)
    total, wounds = 0, 100 * (attacker.max_lp - attacker.lp)
    for defender in exposed:
        factors = factors_of(attacker, defender, True)
        lost = attacker.crtr * min(defender.lp, floor_product(factors, attacker.pow))
        del factors["critical"]
        lost += (100 - attacker.crtr) * min(defender.lp, floor_product(factors, attacker.pow))
        gained = lost * (attacker.steals_percent - defender.returns_percent) // 100
        total += lost + min(gained + 100 * attacker.lp_per_turn, wounds)
    return total // len(exposed)


def _blows_until(
    bearer: Combatant,
    turns: int,
    caster: Combatant,
    friends: list[Combatant],
    foes: list[Combatant],
) -> Counter[Combatant]:
    """How often each hero attacks until the bearer has had `turns` turns.

    The foes are taken to be as far through their rotation as the caster's side is.
    """
    start = friends.index(caster)
    ours, theirs = cycle(friends[start:] + friends[:start]), cycle(foes[start:] + foes[:start])
    blows: Counter[Combatant] = Counter()
    lines = cycle((ours, theirs))
    while blows[bearer] < turns:
        blows[next(next(lines))] += 1
    return blows
