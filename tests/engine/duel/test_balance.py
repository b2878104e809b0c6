"""The shipped content, over seeded duels. With `-s`, these print the manual's figures."""

import os
from collections import defaultdict
from functools import cache
from itertools import combinations, cycle, islice, product
from statistics import mean, quantiles

import pytest

from fracas.engine.commands import Seat, Setup
from fracas.engine.content import load_content
from fracas.engine.duel.mode import DuelMode
from fracas.engine.fight import Fight
from fracas.engine.offline import bot_fight, play_out

DUEL = DuelMode()
CONTENT = load_content(DUEL)
CLASSES = [profile.name for profile in CONTENT.classes]
FIGHTS = int(os.environ.get("FIGHTS", "1200"))


def finished(fight, strategies=None):
    list(play_out(fight, strategies))
    return fight


def between(seed, *classes, level=50):
    seats = tuple(Seat(None, name, {"class": name, "level": level}) for name in classes)
    return Fight(DUEL, CONTENT, Setup("duel", 1, str(seed), seats))


@cache
def drawn_duels():
    return [finished(bot_fight(DUEL, CONTENT, str(seed))) for seed in range(FIGHTS)]


def fair_shares(fights):
    wins = defaultdict(list)
    for fight in fights:
        for sheet in fight.view["fighters"]:
            wins[sheet["name"]].append(fight.result["winner"] == sheet["side"])
    shares = {name: round(2 * mean(won), 2) for name, won in sorted(wins.items())}
    print("\nwins over fair share:", shares)
    return shares


def test_each_class_wins_its_share_of_drawn_duels():
    shares = fair_shares(drawn_duels())
    assert set(shares) == {each.name for each in CONTENT.classes + CONTENT.monsters}
    assert all(0.8 <= shares[name] <= 1.2 for name in CLASSES)


@pytest.mark.parametrize("levels", [[50], range(1, 101, 2)], ids=["rated", "every level"])
def test_each_class_wins_its_share_against_the_other_classes(levels):
    duels = product(combinations(CLASSES, 2), islice(cycle(levels), FIGHTS // 24))
    shares = fair_shares(
        finished(between(seed, *pair, level=level)) for seed, (pair, level) in enumerate(duels)
    )
    assert all(0.8 <= share <= 1.2 for share in shares.values())


def test_duels_last_4_to_20_rounds_at_every_level():
    rounds = defaultdict(list)
    for fight in drawn_duels():
        rounds[(fight.view["fighters"][0]["level"] - 1) // 10].append(fight.view["round"])
    every = [length for band in rounds.values() for length in band]
    within = mean(4 <= length <= 20 for length in every)
    print(f"\nrounds: {min(every)} to {max(every)}, {quantiles(every)}, {within:.1%} in 4 to 20")
    assert len(rounds) == 10
    assert all(mean(4 <= length <= 20 for length in band) >= 0.95 for band in rounds.values())


def test_the_autopilot_beats_random_play():
    wins = []
    for seed in range(FIGHTS // 6):
        name, careless = CLASSES[seed // 2 % len(CLASSES)], seed % 2
        fight = between(seed, name, name, level=1 + seed * 7 % 100)
        finished(fight, {careless: lambda turn, dice: dice.choice(turn.legal)})
        wins.append(fight.result["winner"] == 1 - careless)
    print(f"\nthe autopilot wins {mean(wins):.1%}")
    assert mean(wins) > 0.75
