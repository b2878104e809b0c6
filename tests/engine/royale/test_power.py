"""How power is won."""

import pytest

from fracas.clients.royale import EFFECT_MODIFIER_IRREDUCTIBLE
from fracas.engine.commands import Forfeit
from tests.engine.royale.royale_rig import Stage, told


def gains(events):
    return told(events, "power_gained", "fighter", "amount", "power", "reason")


def rewards(events):
    return [gain[:2] for gain in gains(events) if gain[3] == "kill"]


def test_each_round_pays_living_leeks_and_bulbs_but_not_chests():
    chest = {"kind": "wood_chest", "cell": (9, 0)}
    stage = Stage({}, {"life": 1}, {"power": 10**6}, chests=[chest])
    stage.use("plant", (0, 1))
    stage.use("hit", "l2")
    events = stage.end(3)
    tick = events[events.index({"type": "round_ended", "round": 1}) :]
    assert gains(events) == gains(tick)
    assert gains(tick) == [
        ("l1", 2, 12, "round"),
        ("l3", 2, 10**6 + 2, "round"),
        ("b1", 2, 2, "round"),
    ]


def test_power_is_one_endless_irreducible_effect_from_item_0():
    stage = Stage({}, {})
    assert stage["l1"].power == 0
    stage.end(6)
    (power,) = stage["l1"].effects
    assert (power.item, power.value, power.until) == (0, 6, None)
    assert power.modifiers == EFFECT_MODIFIER_IRREDUCTIBLE == 16


def test_a_leek_pays_ten_and_half_its_power_rounded_down():
    events = Stage({"power": 4}, {"life": 1, "power": 31}, {}).use("hit", "l2")
    assert told(events, "defeated", "fighter", "by") == [("l2", "l1")]
    assert gains(events) == [("l1", 25, 29, "kill")]


@pytest.mark.parametrize(
    ("kind", "reward"), [("wood_chest", 20), ("iron_chest", 60), ("diamond_chest", 110)]
)
def test_a_chest_pays_its_bonus_in_the_same_event(kind, reward):
    stage = Stage({}, {}, chests=[{"kind": kind, "cell": (5, 5), "life": 100}])
    assert rewards(stage.use("hit", "c1")) == [("l1", reward)]


def test_a_bulb_pays_two_and_half_its_power():
    stage = Stage({}, {})
    stage.use("plant", (0, 1))
    stage.end(8)
    assert rewards(stage.use("hit", "b1")) == [("l2", 4)]


def test_a_kill_pays_in_time_for_the_next_victim_of_the_same_blow():
    stage = Stage({"cell": (-9, 0)}, {"life": 1, "power": 80}, {})
    assert told(stage.use("bomb", "l2"), "hurt", "amount") == [(1,), (120,)]


def test_a_bulbs_kill_pays_the_bulb():
    stage = Stage({}, {"life": 1}, {})
    stage.use("plant", (0, 1))
    stage.end()
    assert rewards(stage.use("hit", "l2")) == [("b1", 10)]


def test_poison_pays_the_poisoner():
    stage = Stage({}, {}, {"life": 100})
    stage.use("venom", "l3")
    assert rewards(stage.end(2)) == [("l1", 10)]


@pytest.mark.parametrize(("life", "paid"), [(1000, [("l2", 10)]), (1, [("l1", 10)])])
def test_a_kill_by_damage_return_rewards_its_bearer_if_it_lives(life, paid):
    stage = Stage({"life": 5}, {"life": life, "damage_return": 50}, {}, {})
    events = stage.use("hit", "l2")
    assert told(events, "defeated", "fighter", "by")[-1] == ("l1", "l2")
    assert rewards(events) == paid


def test_killing_yourself_or_forfeiting_pays_nobody():
    stage = Stage({"life": 1}, {}, {}, {})
    events = stage.use("hit", "l1") + stage.fight.play(Forfeit(2))
    assert told(events, "defeated", "fighter", "by") == [("l1", "l1"), ("l3", None)]
    assert gains(events) == []


def test_a_dead_leeks_bulbs_fall_for_no_reward():
    stage = Stage({"life": 1}, {}, {})
    stage.use("plant", (0, 1))
    stage.end(2)
    events = stage.use("hit", "l1")
    assert told(events, "defeated", "fighter", "by") == [("l1", "l2"), ("b1", None)]
    assert rewards(events) == [("l2", 10)]
