from decimal import Decimal
from fractions import Fraction
from math import floor, prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fracas.engine import FracasError, IllegalAction
from fracas.engine.duel.catalog import MAX_BASE, MAX_GROWTH, MAX_STRENGTH, Curve
from fracas.engine.duel.moves import perform
from tests.engine.duel.duel_rig import DUEL, MOVES, choose, duel, play_round

CASTER = {"level": 4, "vitality": 90, "life": 40, "power": 21, "speed": 14, "technique": 35}
TARGET = {"level": 9, "vitality": 50, "life": 5, "power": 8, "speed": 25, "technique": 6}


def calc(move, caster=None, target=None):
    case = {"caster": CASTER | (caster or {}), "target": TARGET | (target or {}), "move": move}
    return DUEL.calculate(None, case)


def kinds(events):
    return [(event["type"], event.get("fighter")) for event in events]


@pytest.mark.parametrize(("stat", "damage"), [("power", 35), ("speed", 17), ("technique", 14)])
def test_each_stat_meets_its_own_resistance(stat, damage):
    answer = calc({"type": stat, "strength": 10})
    assert (answer["damage"], answer["life"]) == (damage, 0)


AMOUNTS = st.integers(1, 5000)
MODIFIERS = st.decimals(Decimal("0.25"), 4, places=6)


@given(AMOUNTS, AMOUNTS, AMOUNTS, MODIFIERS, MODIFIERS)
def test_damage_is_the_exact_formula(strength, speed, power, own, resisting):
    answer = calc(
        {"type": "speed", "strength": strength},
        {"speed": speed, "modifiers": {"speed": own, "power": 3}},
        {"power": power, "modifiers": {"power": resisting, "speed": 3}},
    )
    exact = strength * speed * Fraction(own) / (power * Fraction(resisting))
    assert answer["damage"] == floor(exact)
    assert prod(Fraction(*factor) for factor in answer["factors"].values()) == exact


def test_floating_point_would_be_a_point_short():
    target = {"technique": 3, "modifiers": {"technique": Decimal("0.8")}}
    assert floor(4 * 21 / (3 * 0.8)) == 34
    assert calc({"type": "power", "strength": 4}, target=target)["damage"] == 35
    assert floor(0.29 * 100) == 28
    assert Curve(0, 0.29).at(100) == 29


def test_a_stat_is_rounded_down_and_at_least_1():
    assert [Curve(-3, 1.5).at(level) for level in (1, 3, 5)] == [1, 1, 4]


@pytest.mark.parametrize(("life", "heal"), [(40, 43), (80, 10), (90, 0)])
def test_a_heal_takes_the_highest_bare_stat_over_the_level(life, heal):
    caster = {"life": life, "modifiers": {"power": 4, "technique": Decimal("0.25")}}
    assert calc({"type": "heal", "strength": 5}, caster)["heal"] == heal


@pytest.mark.parametrize(
    ("kind", "held", "modifier"),
    [("raise", "3.5", [4, 1]), ("lower", "4", [16, 5]), ("lower", "0.3", [1, 4])],
)
def test_a_modifier_stops_on_its_limit_and_goes_on_from_there(kind, held, modifier):
    bearer = {"modifiers": {"speed": Decimal(held)}}
    assert calc({"type": kind, "stat": "speed"}, bearer, bearer)["modifier"] == modifier


def test_every_reachable_number_fits_in_53_bits():
    sheet = duel().view["fighters"][0]
    reached, frontier = set(), [(1, 1)]
    while frontier:
        reached.add(held := frontier.pop())
        bearer = sheet | {"modifiers": {"speed": list(held)}}
        steps = {tuple(perform(move, bearer, bearer)["modifier"]) for move in MOVES[2:]}
        frontier += steps - reached
    assert len(reached) == 39
    assert max(map(max, reached)) < 2**31
    assert MAX_STRENGTH * Curve(MAX_BASE, MAX_GROWTH).at(100) * 16 < 2**53


@pytest.mark.parametrize(
    ("move", "caster", "cause"),
    [
        ({"type": "power"}, {}, "needs `strength`"),
        ({"type": "raise"}, {}, "needs `stat`"),
        ({"type": "heal", "strength": 1}, {"modifiers": {"speed": 0}}, "outside 0.25 to 4"),
        ({"type": "heal", "strength": 1}, {"modifiers": {"speed": "2"}}, "must be a number"),
    ],
)
def test_a_bad_case_is_refused_by_cause(move, caster, cause):
    with pytest.raises(FracasError, match=cause):
        calc(move, caster)


def test_the_first_choice_shows_nothing_and_leaves_the_other_prompt_open():
    fight = duel()
    view, prompts = fight.view, dict(fight.prompts)
    assert set(prompts) == {"a", "b"}
    assert choose(fight, "b", "mend") == []
    assert (fight.view, fight.prompts) == (view, {"a": prompts["a"]})


@given(st.lists(st.tuples(*[st.sampled_from(["hit", "hurry", "trip"])] * 2), max_size=3))
def test_who_answers_first_makes_no_difference(rounds):
    one, other = duel(), duel()
    for a, b in rounds:
        events = choose(other, "b", b) + choose(other, "a", a)
        assert repr(play_round(one, a, b)) == repr(events)


def test_the_faster_acts_first_and_a_change_of_speed_counts_next_round():
    fight = duel(b={"speed": 24})
    assert play_round(fight, "hurry", "hit")[0]["order"] == ["b", "a"]
    assert play_round(fight, "hit", "trip")[0]["order"] == ["a", "b"]
    assert play_round(fight, "hit", "hit")[0]["order"] == ["b", "a"]


def test_a_tie_in_modified_speed_is_drawn():
    firsts = []
    for seed in range(100):
        fight = duel(b={"speed": 25}, seed=str(seed))
        assert not play_round(fight, "hurry", "hit")[0]["tied"]
        revealed = play_round(fight, "hit", "hit")[0]
        assert revealed["tied"]
        firsts.append(revealed["order"][0])
    assert 35 < firsts.count("a") < 65


def test_a_modifier_bears_on_the_slower_move_of_the_same_round():
    moves = [*MOVES[:3], {"name": "guard", "type": "raise", "stat": "technique"}]
    events = play_round(duel(a={"speed": 21, "moves": moves}), "guard", "hit")
    assert events[2]["damage"] == 20
    assert events[2]["factors"]["resistance_modifier"] == [4, 5]


def test_a_defeated_fighter_does_not_act():
    fight = duel(a={"vitality": 25}, b={"vitality": 25, "speed": 21})
    events = play_round(fight, "hit", "hit")
    assert kinds(events[1:]) == [("attacked", "b"), ("defeated", "a"), ("fight_ended", None)]
    assert (events[2]["by"], fight.result["winner"]) == ("b", 1)
    assert [sheet["life"] for sheet in fight.view["fighters"]] == [0, 25]


def test_heals_run_out():
    fight = duel(a={"speed": 21})
    heals = [play_round(fight, "mend", "hit")[1] for _ in range(2)]
    assert [(event["heal"], event["uses"]) for event in heals] == [(0, 1), (25, 0)]
    assert [action["move"] for action in fight.turn("a").legal] == ["hit", "hurry", "trip"]
    assert len(fight.turn("b").legal) == 4
    with pytest.raises(IllegalAction):
        choose(fight, "a", "mend")


def test_the_hundredth_round_ends_in_a_draw():
    fight = duel()
    for _ in range(100):
        events = play_round(fight, "hurry", "hurry")
    assert events[-2] == {"type": "round_ended", "round": 100}
    assert (fight.result["reason"], fight.view["round"]) == ("draw", 100)
    assert fight.view["fighters"][0]["modifiers"] == {
        "power": [1, 1],
        "speed": [4, 1],
        "technique": [1, 1],
    }
