"""The autopilot casts its skill where it most widens its side's lead in expected damage.

Sides alternate however many heroes each has left, so a fight is a race to drain the other side's
life. For each possible bearer, the autopilot adds up the blows to be struck while the buff lasts,
with it and without. It counts in integers, so it chooses the same on every machine.
"""

from collections import Counter
from itertools import cycle

from fracas.engine.arena.blow import Stacking, factors_of, targets
from fracas.engine.arena.catalog import TEAM_SIZE, ArenaContent
from fracas.engine.arena.hero import BUFFS, Hero
from fracas.engine.arena.view import PLACE_OF, hero_of
from fracas.engine.exact import floor_product
from fracas.engine.mode import Action, Turn


def choose(content: ArenaContent, turn: Turn) -> Action:
    best, *skills = turn.legal
    if not skills:
        return best
    sheets, place = turn.view["fighters"], PLACE_OF[turn.fighter]
    heroes = [hero_of(sheet) for sheet in sheets]
    caster, buff = heroes[place], BUFFS[sheets[place]["skill"]]
    teams = heroes[:TEAM_SIZE], heroes[TEAM_SIZE:]
    friends, foes = ([hero for hero in team if hero.lp] for team in teams)
    if caster in foes:
        friends, foes = foes, friends

    def lead(hero: Hero) -> int:
        if hero in friends:
            return _expected_damage(hero, foes, content.defense_stacking)
        return -_expected_damage(hero, friends, content.defense_stacking)

    unbuffed = {hero: lead(hero) for hero in friends + foes}
    best_gain = 0
    for skill in skills:
        bearer = heroes[PLACE_OF[skill["target"]]]
        if buff in bearer.buffs:
            continue
        blows = _blows_until(bearer, content.buff_turns, caster, friends, foes)
        concerned = [bearer, *(foes if bearer in friends else friends)]
        bearer.buffs.append(buff)
        gain = sum(blows[hero] * (lead(hero) - unbuffed[hero]) for hero in concerned)
        bearer.buffs.pop()
        if gain > best_gain:
            best, best_gain = skill, gain
    return best


def _expected_damage(attacker: Hero, defenders: list[Hero], stacking: Stacking) -> int:
    """In hundredths of a life point. Damage beyond a defender's life is worth nothing."""
    exposed = targets(attacker, defenders)
    total = 0
    for defender in exposed:
        factors = factors_of(attacker, defender, True, stacking)
        total += attacker.crtr * min(defender.lp, floor_product(factors, attacker.pow))
        del factors["critical"]
        total += (100 - attacker.crtr) * min(defender.lp, floor_product(factors, attacker.pow))
    return total // len(exposed)


def _blows_until(
    bearer: Hero, turns: int, caster: Hero, friends: list[Hero], foes: list[Hero]
) -> Counter[Hero]:
    """How often each hero attacks until the bearer has had `turns` turns.

    The foes are taken to be as far through their rotation as the caster's side is.
    """
    start = friends.index(caster)
    ours, theirs = cycle(friends[start:] + friends[:start]), cycle(foes[start:] + foes[:start])
    blows: Counter[Hero] = Counter()
    lines = cycle((ours, theirs))
    while blows[bearer] < turns:
        blows[next(next(lines))] += 1
    return blows
