"""The shipped content, on fixed seeds. Run with `-s` for the figures; `FIGHTS` sets the sample."""

import os
from collections import Counter

from fracas.engine.arena.mode import ArenaMode
from fracas.engine.content import load_content
from fracas.engine.offline import bot_fight, fill_with_bots, play_out

ARENA = ArenaMode()
CONTENT = load_content(ARENA)
FIGHTS = int(os.environ.get("FIGHTS", "1000"))


def finished_fights(mirror, strategies=None):
    for seed in map(str, range(FIGHTS)):
        first, second = fill_with_bots(ARENA, CONTENT, seed)
        fight = bot_fight(ARENA, CONTENT, seed, (first, first if mirror else second))
        list(play_out(fight, strategies))
        yield fight


def test_the_starter_has_no_edge_in_mirror_fights():
    wins = sum(fight.result["winner"] == fight.view["starter"] for fight in finished_fights(True))
    print(f"the starter wins {wins / FIGHTS:.1%}")
    assert 0.45 <= wins / FIGHTS <= 0.55


def test_the_autopilot_beats_random_play():
    fights = finished_fights(True, {1: lambda turn, dice: dice.choice(turn.legal)})
    wins = sum(fight.result["winner"] == 0 for fight in fights)
    print(f"the autopilot wins {wins / FIGHTS:.1%}")
    assert wins / FIGHTS > 0.7


def test_every_hero_wins_about_its_fair_share():
    played, won = Counter(), Counter()
    for fight in finished_fights(False):
        for side, seat in enumerate(fight.setup.seats):
            played.update(seat.loadout["heroes"])
            if side == fight.result["winner"]:
                won.update(seat.loadout["heroes"])
    shares = {
        hero.name: round(2 * won[hero.name] / played[hero.name], 2) for hero in CONTENT.heroes
    }
    print(shares)
    assert len(shares) >= 12
    assert all(0.8 <= share <= 1.2 for share in shares.values()), shares
