"""What items do."""

import pytest

from tests.engine.royale.royale_rig import Scenario, chip, effect, told

GIFTED = dict.fromkeys(("strength", "magic", "science", "wisdom", "resistance"), 100)
HURT = {"life": 500, "max_life": 2000}


def lives(entity):
    return entity.life, entity.max_life


@pytest.mark.parametrize(
    ("item", "stat", "plain", "with_stats", "with_power_too"),
    [
        ("hit", "life", 400, 300, 200),
        ("drain", "life", 400, 400, 350),
        ("venom", "life", 400, 300, 200),
        ("nova", "max_life", 1900, 1800, 1700),
        ("mend", "life", 600, 700, 700),
        ("wall", "absolute_shield", 25, 50, 50),
        ("veil", "relative_shield", 25, 50, 50),
        ("mirror", "damage_return", 25, 50, 50),
        ("rage", "strength", 50, 100, 100),
        ("sap", "strength", -50, -50, -50),
    ],
)
def test_power_scales_the_four_harms_and_nothing_else(
    item, stat, plain, with_stats, with_power_too
):
    def result(**caster):
        scenario = Scenario(caster, HURT)
        scenario.dice.roll = 1
        scenario.use(item, "l2")
        scenario.end()
        return getattr(scenario["l2"], stat)

    assert result() == result(**dict.fromkeys(GIFTED, -40), agility=-40) == plain
    assert result(**GIFTED, agility=100) == with_stats
    assert result(**GIFTED, agility=100, power=50) == with_power_too


@pytest.mark.parametrize(
    ("roll", "agility", "value", "critical", "damage"),
    [(0, 0, 15, False, 15), (1, 999, 20, False, 20), (0.25, 250, 16, False, 16),
     (0.25, 251, 16, True, 21), (1, 1000, 20, True, 26)],
)  # fmt: skip
def test_one_draw_decides_a_critical_and_one_the_value(roll, agility, value, critical, damage):
    scenario = Scenario({"agility": agility}, {})
    scenario.dice.roll = roll
    events = scenario.use("pistol", "l2")
    assert told(events, "used", "critical") == [(critical,)]
    assert told(events, "hurt", "value", "amount") == [(value, damage)]


def test_an_amount_is_exact_and_rounded_half_up_once():
    # In floating point 50 × 1.15 is just under 57.5, and Python rounds 52.5 to 52.
    for strength, damage in ((15, 58), (5, 53)):
        scenario = Scenario({"strength": strength}, {}, items={"jab": chip(effect("damage", 50))})
        assert told(scenario.use("jab", "l2"), "hurt", "amount") == [(damage,)]


def test_a_blow_is_shielded_then_steals_life_then_is_returned_through_any_shield():
    shields = {"relative_shield": 25, "absolute_shield": 30, "damage_return": 10}
    scenario = Scenario({"strength": 100, "wisdom": 250, **HURT, **shields}, shields)
    blow, theft, recoil = scenario.use("hit", "l2")[1:]
    assert (blow["amount"], blow["blocked"]) == (120, 30)
    assert blow["factors"] == {"strength": 200, "relative_shield": 75}
    assert (theft["cause"], theft["amount"]) == ("life_steal", 30)
    assert (recoil["cause"], recoil["amount"], recoil["by"]) == ("damage_return", 20, "l2")
    assert (lives(scenario["l1"]), lives(scenario["l2"])) == ((510, 1999), (880, 994))


@pytest.mark.parametrize("shield", [{"absolute_shield": 101}, {"relative_shield": 130}])
def test_a_shield_never_heals_and_poison_ignores_it(shield):
    scenario = Scenario({}, HURT | shield)
    scenario.use("hit", "l2")
    assert scenario["l2"].life == 500
    scenario.use("venom", "l2")
    scenario.end()
    assert scenario["l2"].life == 400


def test_life_is_stolen_only_by_damage_dealt_to_another_and_up_to_the_maximum():
    scenario = Scenario({"wisdom": 500, "damage_return": 50, **HURT}, {"life": 90}, {})
    scenario.use("drain", "l2")
    assert scenario["l1"].life == 500
    scenario.use("hit", "l2")
    assert scenario["l1"].life == 520
    scenario.use("hit", "l1")
    assert scenario["l1"].life == 520 - 110
    nearly_whole = Scenario({"wisdom": 500, "life": 990, "max_life": 1000}, {})
    nearly_whole.use("hit", "l2")
    assert nearly_whole["l1"].life == 1000


def test_a_victim_that_has_just_died_still_returns_the_whole_blow():
    scenario = Scenario({}, {"life": 1, "damage_return": 40}, {})
    kinds = [event["type"] for event in scenario.use("hit", "l2")]
    assert kinds == ["used", "hurt", "defeated", "power_gained", "hurt"]
    assert scenario["l1"].life == 960


@pytest.mark.parametrize(
    ("item", "agility", "target", "caster"),
    [
        ("hit", 0, (900, 995), (900, 995)),
        ("hit", 1000, (870, 980), (870, 980)),
        ("venom", 0, (900, 990), (1000, 1000)),
        ("venom", 1000, (870, 974), (1000, 1000)),
    ],
)
def test_a_loss_erodes_maximum_life(item, agility, target, caster):
    scenario = Scenario({"agility": agility}, {"damage_return": 100})
    scenario.use(item, "l2")
    scenario.end()
    assert (lives(scenario["l2"]), lives(scenario["l1"])) == (target, caster)


def test_nova_stops_at_current_life_and_a_heal_at_the_maximum():
    for item, after in (("nova", (970, 970)), ("mend", (1000, 1000))):
        scenario = Scenario({}, {"life": 970, "max_life": 1000})
        scenario.use(item, "l2")
        assert lives(scenario["l2"]) == after


def test_poisons_stack_are_fixed_when_cast_and_strike_once_a_turn():
    scenario = Scenario({}, {})
    scenario.use("venom", "l2")
    scenario.use("venom", "l2")
    assert scenario["l2"].life == 1000
    by_round = [told(scenario.end(2), "hurt", "amount") for _ in range(3)]
    assert by_round == [[(100,), (100,)], [(100,), (100,)], []]


def test_an_antidote_ends_every_poison_and_nothing_else():
    scenario = Scenario({}, {})
    for item in ("venom", "sap", "venom", "cure"):
        scenario.use(item, "l2")
    assert [each.type for each in scenario["l2"].effects] == ["power", "shackle"]


def test_using_an_item_again_renews_its_effect_whoever_cast_it():
    fence = chip(effect("absolute_shield", 7, turns=2))
    scenario = Scenario({"resistance": 100}, {}, items={"fence": fence})
    scenario.use("wall", "l1")
    scenario.end()
    scenario.use("fence", "l1")
    assert scenario["l1"].absolute_shield == 57
    scenario.use("wall", "l1")
    assert scenario["l1"].absolute_shield == 32


def test_an_effect_counts_down_at_the_start_of_its_casters_turn():
    scenario = Scenario({}, {}, {})
    scenario.end()
    scenario.use("wall", "l1")
    scenario.end(5)
    assert (scenario.active, scenario["l1"].absolute_shield) == ("l1", 25)
    scenario.end()
    assert (scenario.active, scenario["l1"].absolute_shield) == ("l2", 0)


def test_effects_vanish_when_their_caster_dies():
    scenario = Scenario({"life": 100}, {}, {})
    scenario.use("sap", "l2")
    scenario.use("venom", "l3")
    scenario.use("hit", "l1")
    assert [len(scenario[leek].effects) for leek in ("l2", "l3")] == [1, 1]
    assert scenario["l2"].strength == 0


def test_a_shackle_takes_points_away_for_the_turn():
    scenario = Scenario({}, {})
    scenario.use("glue", "l2")
    scenario.end()
    assert (scenario["l2"].mp, scenario.battle.reachable()) == (-2, [(1, 0)])


def test_effects_run_in_order_and_skip_the_dead():
    combo = chip(
        effect("buff", 100, turns=1, stat="strength", on="caster"),
        effect("damage", 100),
        effect("heal", 100),
    )
    scenario = Scenario({}, {"life": 200}, {}, items={"combo": combo})
    events = scenario.use("combo", "l2")
    assert (told(events, "hurt", "amount"), told(events, "healed")) == ([(200,)], [])


def test_a_dead_caster_drops_the_rest():
    scenario = Scenario({"life": 10, "cell": (-9, 0)}, {"damage_return": 50}, {}, {})
    scenario.use("bomb", "l2")
    assert [scenario[leek].life for leek in ("l1", "l2", "l3")] == [0, 900, 1000]


@pytest.mark.parametrize(("agility", "left"), [(0, [60, 15, 30]), (1000, [48, 12, 24])])
def test_liberation_cuts_every_effect_but_power_and_keeps_durations(agility, left):
    scenario = Scenario({"power": 77}, {"agility": agility})
    scenario.use("venom", "l1")
    scenario.use("wall", "l1")
    scenario.use("sap", "l1")
    scenario.end()
    before = scenario["l1"].effects
    scenario.use("liberation", "l1")
    freed = scenario["l1"]
    poison = round(177 * left[0] / 100)
    assert [each.value for each in freed.effects] == [77, poison, *left[1:]]
    assert [each.until for each in freed.effects] == [each.until for each in before]
    assert (freed.power, freed.absolute_shield, -freed.strength) == (77, *left[1:])
    scenario.end(3)
    assert (scenario["l1"].absolute_shield, scenario["l1"].strength) == (0, 0)


@pytest.mark.parametrize(
    ("victim", "life_left"),
    [
        ({}, 250),
        ({"life": 250}, 175),
        ({"life": 250, "power": 46}, 2),
        ({"life": 1, "power": 48}, 0),
    ],
)
def test_punishments_second_hit_uses_the_power_won_by_its_first(victim, life_left):
    scenario = Scenario({}, victim, {})
    used, *events = scenario.use("punishment", "l2")
    assert told(events, "hurt", "fighter", "value") == [("l2", 25), ("l1", 75)]
    assert (scenario["l1"].life, used["tp_used"], used["ready"]) == (
        life_left,
        5,
        {"punishment": 4},
    )
