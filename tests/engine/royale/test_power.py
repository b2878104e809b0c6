"""How power is won."""

import pytest

from fracas.clients.royale import EFFECT_MODIFIER_IRREDUCTIBLE
from fracas.engine.commands import Forfeit
from tests.engine.royale.royale_rig import Scenario, told


def gains(events):
    return told(events, "power_gained", "fighter", "amount", "power", "reason")


def rewards(events):
    return [gain[:2] for gain in gains(events) if gain[3] == "kill"]


def test_each_round_pays_living_leeks_and_bulbs_but_not_chests():
    chest = {"kind": "wood_chest", "cell": (9, 0)}
    scenario = Scenario({}, {"life": 1}, {"power": 10**6}, chests=[chest])
    scenario.use("plant", (0, 1))
    scenario.use("hit", "l2")
    events = scenario.end(3)
    tick = events[events.index({"type": "round_ended", "round": 1}) :]
    assert gains(events) == gains(tick)
    assert gains(tick) == [
        ("l1", 2, 12, "round"),
        ("l3", 2, 10**6 + 2, "round"),
        ("b1", 2, 2, "round"),
    ]


def test_power_is_one_endless_irreducible_effect_from_item_0():
    scenario = Scenario({}, {})
    assert scenario["l1"].power == 0
    scenario.end(6)
    (power,) = scenario["l1"].effects
    assert (power.item, power.value, power.until) == (0, 6, None)
    assert power.modifiers == EFFECT_MODIFIER_IRREDUCTIBLE == 16


def test_a_leek_pays_ten_and_half_its_power_rounded_down():
    events = Scenario({"power": 4}, {"life": 1, "power": 31}, {}).use("hit", "l2")
    assert told(events, "defeated", "fighter", "by") == [("l2", "l1")]
    assert gains(events) == [("l1", 25, 29, "kill")]


@pytest.mark.parametrize(
    ("kind", "reward"), [("wood_chest", 20), ("iron_chest", 60), ("diamond_chest", 110)]
)
def test_a_chest_pays_its_bonus_in_the_same_event(kind, reward):
    scenario = Scenario({}, {}, chests=[{"kind": kind, "cell": (5, 5), "life": 100}])
    assert rewards(scenario.use("hit", "c1")) == [("l1", reward)]


def test_a_bulb_pays_two_and_half_its_power():
    scenario = Scenario({}, {})
    scenario.use("plant", (0, 1))
    scenario.end(8)
    assert rewards(scenario.use("hit", "b1")) == [("l2", 4)]


def test_a_kill_pays_in_time_for_the_next_victim_of_the_same_blow():
    scenario = Scenario({"cell": (-9, 0)}, {"life": 1, "power": 80}, {})
    assert told(scenario.use("bomb", "l2"), "hurt", "amount") == [(1,), (120,)]


def test_a_bulbs_kill_pays_the_bulb():
    scenario = Scenario({}, {"life": 1}, {})
    scenario.use("plant", (0, 1))
    scenario.end()
    assert rewards(scenario.use("hit", "l2")) == [("b1", 10)]


def test_poison_pays_the_poisoner():
    scenario = Scenario({}, {}, {"life": 100})
    scenario.use("venom", "l3")
    assert rewards(scenario.end(2)) == [("l1", 10)]


@pytest.mark.parametrize(("life", "paid"), [(1000, [("l2", 10)]), (1, [("l1", 10)])])
def test_a_kill_by_damage_return_rewards_its_bearer_if_it_lives(life, paid):
    scenario = Scenario({"life": 5}, {"life": life, "damage_return": 50}, {}, {})
    events = scenario.use("hit", "l2")
    assert told(events, "defeated", "fighter", "by")[-1] == ("l1", "l2")
    assert rewards(events) == paid


def test_killing_yourself_or_forfeiting_pays_nobody():
    scenario = Scenario({"life": 1}, {}, {}, {})
    events = scenario.use("hit", "l1") + scenario.fight.play(Forfeit(2))
    assert told(events, "defeated", "fighter", "by") == [("l1", "l1"), ("l3", None)]
    assert gains(events) == []


def test_a_dead_leeks_bulbs_fall_for_no_reward():
    scenario = Scenario({"life": 1}, {}, {})
    scenario.use("plant", (0, 1))
    scenario.end(2)
    events = scenario.use("hit", "l1")
    assert told(events, "defeated", "fighter", "by") == [("l1", "l2"), ("b1", None)]
    assert rewards(events) == [("l2", 10)]
