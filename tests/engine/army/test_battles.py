"""What holds in any battle, and how the shipped armies fare."""

import sys
from collections import Counter
from fractions import Fraction
from itertools import product

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fracas.clients.terminal.narration import narrate
from fracas.engine import IllegalAction
from fracas.engine.army.catalog import MAX_COUNT, MAX_PLATOONS, Unit
from fracas.engine.offline import play_out
from tests.engine.army.army_rig import ARMY, SHIPPED, Scenario, army, new_fight

RICH = msgspec.structs.replace(SHIPPED, budget=10**15, max_rounds=12)
READY = [ready.name for ready in SHIPPED.armies]


def at_random(turn, dice):
    return dice.choice(turn.legal)


@st.composite
def armies(draw):
    units = draw(st.lists(st.sampled_from(RICH.units), min_size=1, max_size=8, unique=True))
    counts = st.integers(1, 300) | st.integers(1, MAX_COUNT)
    platoons = [(u.name, draw(counts), draw(st.sampled_from(u.spells or [None]))) for u in units]
    return army(*platoons, magic=draw(st.integers(0, 20)))


def fits_the_wire(value):
    if isinstance(value, dict | list):
        return all(map(fits_the_wire, value.values() if isinstance(value, dict) else value))
    return abs(value) < 2**53 if isinstance(value, int) else isinstance(value, str | None)


@settings(max_examples=80)
@given(armies(), armies(), st.text("abc", max_size=4))
def test_any_legal_play(ours, theirs, seed):
    fight = new_fight(ours, theirs, seed, RICH)

    def watchful(turn, dice):
        assert turn.view["fighters"] == fight.game.opening()["fighters"]
        assert turn.view["next"] == turn.fighter
        foes = [s for s in turn.view["fighters"] if s["side"] != fight.side_of(turn.fighter)]
        assert [action["target"] for action in turn.legal] == [s["id"] for s in foes if s["hp"]]
        chosen = ARMY.autopilot(RICH, turn, dice)
        assert chosen in turn.legal
        return dice.choice([chosen, *turn.legal])

    events = list(play_out(fight, {0: watchful, 1: watchful}))
    sheets, result = fight.view["fighters"], events[-1]
    assert fits_the_wire(events)
    assert all(0 <= s["hp"] <= s["max_hp"] and 0 <= Fraction(s["howl"]) <= 100 for s in sheets)
    fallen = [event["fighter"] for event in events if event["type"] == "defeated"]
    assert sorted(fallen) == sorted(sheet["id"] for sheet in sheets if not sheet["hp"])
    standing = {sheet["side"] for sheet in sheets if sheet["hp"]}
    assert result["winner"] == (min(standing) if len(standing) == 1 else None)
    assert len(standing) < 2 or fight.rounds == RICH.max_rounds
    for sheet in sheets:
        lost = result["report"]["losses"][sheet["side"]][sheet["name"]]
        assert lost == sheet["max_count"] - sheet["count"]
        assert not (sheet["magic_immune"] and (sheet["silenced"] or sheet["howl"] != "0"))
    assert list(narrate(events))[-1].plain.endswith(("wins!", "draw."))

    fight = new_fight(ours, theirs, seed, RICH)
    assert list(play_out(fight, {0: watchful, 1: watchful})) == events


def test_the_hardest_blow_fits_the_wire():
    fires = [Unit(f"fire{n}", 6, 0, 1, 0, 1, spells=("inner_fire",)) for n in range(2)]
    units = (*fires, Unit("ant", 1, 100_000, 10_000_000, 1000, 1))
    limits = {"carnage_step_percent": 100, "carnage_max_percent": 1000, "max_rounds": 1}
    for ours in ([("fire0", MAX_COUNT)], [("fire0", MAX_COUNT), ("fire1", MAX_COUNT)]):
        battle = Scenario(
            army(("ant", MAX_COUNT), *ours, magic=20), army(("ant", 1)), units=units, **limits
        )
        [blow] = [event for event in battle.turn("a1") if event["type"] == "attacked"]
        assert blow["hits"][0]["damage"] * MAX_PLATOONS < 2**53


@pytest.mark.parametrize("target", ["a1", "a2", "b1", "b9", 7])
def test_only_a_living_enemy_can_be_named(target):
    battle = Scenario(army(("scout", 500), ("wall1", 1)), army(("pike", 1), ("wall1", 99)))
    battle.turn("a1")
    view = battle.fight.view
    with pytest.raises(IllegalAction):
        battle.turn("a2", target)
    assert battle.fight.view["fighters"] == view["fighters"]


def test_a_battles_cost_does_not_grow_with_its_platoons():
    def calls(count):
        platoons = [(name, count) for name in ("wall1", "Sorcerer", "Priest", "Necromancer")]
        tally = Counter()
        fight = new_fight(army(*platoons), army(*platoons[::-1]))
        sys.setprofile(lambda frame, kind, arg: tally.update([kind]))
        try:
            events = [event for event, _ in zip(play_out(fight), range(60), strict=False)]
        finally:
            sys.setprofile(None)
        assert len(events) == 60
        return tally["call"]

    assert calls(MAX_COUNT) <= 1.1 * calls(1000)


def winner(ours, theirs, seed, strategies=None):
    *_, result = play_out(new_fight(ours, theirs, seed, SHIPPED), strategies)
    return result["winner"]


@pytest.mark.slow
def test_each_ready_army_wins_about_its_fair_share():
    wins, pairs = Counter(), [pair for pair in product(READY, READY) if pair[0] != pair[1]]
    for pair, seed in product(pairs, range(10)):
        if (side := winner(*pair, f"{pair}{seed}")) is not None:
            wins[pair[side]] += 1
    fair = 10 * len(pairs) / len(READY)
    print({name: wins[name] / fair for name in READY})
    assert all(0.8 <= wins[name] / fair <= 1.2 for name in READY), wins


def test_the_autopilot_clearly_beats_random_play():
    fights = list(product(READY, READY, (0, 1)))
    won = sum(winner(a, b, f"{a}{b}", {1 - side: at_random}) == side for a, b, side in fights)
    print(f"{won} of {len(fights)}")
    assert won >= 0.75 * len(fights)
