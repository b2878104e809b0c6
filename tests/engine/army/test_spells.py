"""Every spell and rule inside a real battle. The expected numbers follow from the manual."""

import pytest

from fracas.engine.commands import Forfeit
from tests.engine.army.army_rig import Scenario, army, casts, damage, walls

CATEGORY_I = [
    ("Priest", "smite"),
    ("Archmage", "blizzard"),
    ("Goblin sorcerer", "kamikaze"),
    ("Prophet", "chain_lightning"),
    ("Banshee", "howl"),
    ("Lich", "requiem"),
    ("Dryad", "silence"),
    ("Moon high priest", "starfall"),
]
# They act before any caster, and outweigh it so far that silence is certain.
SURE_SILENCE = ("Dryad", 300), ("Shaman", 200)


def silenced(ours):
    """A battle whose first platoon has lost 1800 hit points, and its voice."""
    battle = Scenario(ours, army(*SURE_SILENCE))
    assert battle.fight.view["order"][0][0] == "b"
    while "b1" not in battle.fight.prompts:
        battle.step("a2")
    battle.step("a1")
    assert battle["a1"]["silenced"]
    return battle


@pytest.mark.parametrize(
    ("count", "dealt"),
    [(5, 50), (19, 190), (20, 220), (29, 319), (30, 360), (59, 826), (60, 900), (900, 13500)],
)
def test_carnage_counts_whole_times_past_the_first(count, dealt):
    battle = Scenario(army(("pike", count)), army(("wall1", 10)))
    assert damage(battle.turn("a1")) == {"b1": dealt}


def test_carnage_follows_the_settings():
    armies = army(("pike", 50)), army(("wall1", 10))
    assert damage(Scenario(*armies, carnage_step_percent=5).turn("a1")) == {"b1": 600}
    assert damage(Scenario(*armies, carnage_max_percent=20).turn("a1")) == {"b1": 600}


def test_a_wounded_unit_still_counts():
    battle = Scenario(army(("scout", 15)), army(("pike", 10)))
    battle.turn("a1")
    assert (battle["b1"]["hp"], battle["b1"]["count"]) == (850, 9)
    assert damage(battle.turn("b1")) == {"a1": 90}


@pytest.mark.parametrize(
    ("caster", "spell", "dealt", "victims"),
    [
        ("Priest", "smite", 241, ["b4"]),
        ("Archmage", "blizzard", 3220, ["b4", "b1", "b3"]),
        ("Prophet", "chain_lightning", 1659, ["b4"]),
        ("Lich", "requiem", 1610, ["b4", "b1", "b3", "b5", "b6", "b7"]),
        ("Moon high priest", "starfall", 1771, ["b4", "b1", "b3", "b5", "b6"]),
    ],
)
def test_a_blast_takes_the_main_target_then_the_default_order(caster, spell, dealt, victims):
    first, *rest = walls(6, count=2)
    battle = Scenario(army((caster, 7, spell), magic=3), army(first, ("golem", 1), *rest))
    events = battle.turn("a1", "b4")
    [cast] = casts(events)
    assert list(damage(events).items()) == [(victim, dealt) for victim in victims]
    assert (cast["spell"], cast["category"], cast["m"]) == (spell, 1, "23/20")
    assert cast["carnage"] is None
    assert battle["b4"]["hp"] == max(0, 2000 - dealt)


def test_a_blast_passes_over_the_dead_and_gains_nothing_from_fewer_platoons():
    battle = Scenario(army(("Archmage", 5)), army(("wall1", 1), ("wall2", 99), ("wall3", 99)))
    battle.turn("a1")
    assert damage(battle.turn("a1", "b3")) == {"b3": 2000, "b2": 2000}


def test_kamikaze_has_carnage_and_kills_the_goblins():
    battle = Scenario(army(("Goblin sorcerer", 41), ("wall1", 1), magic=1), army(("wall1", 10)))
    events = battle.turn("a1")
    assert damage(events) == {"b1": 1399}
    assert casts(events)[0]["carnage"] == "13/10"
    assert {"type": "defeated", "fighter": "a1", "by": "a1"} in events
    assert battle["a1"]["count"] == 0


@pytest.mark.parametrize(("wall", "winner"), [(1, None), (2, 1)])
def test_a_kamikaze_by_the_last_platoon_draws_at_best(wall, winner):
    result = Scenario(army(("Goblin sorcerer", 30)), army(("wall1", wall))).finish()
    assert result["winner"] == winner
    assert result["report"]["losses"] == [{"Goblin sorcerer": 30}, {"wall1": 1}]


@pytest.mark.parametrize(("caster", "spell"), CATEGORY_I)
def test_casters_aimed_at_the_immune_fall_back_on_their_arms(caster, spell):
    battle = Scenario(army((caster, 30, spell)), army(("golem", 10), *walls(1)))
    events = battle.turn("a1")
    assert (damage(events), casts(events), events[0]["because"]) == ({"b1": 144}, [], "immune")
    assert battle["a1"]["count"] == 30


@pytest.mark.parametrize(("caster", "spell"), CATEGORY_I)
def test_a_silenced_caster_makes_a_basic_attack(caster, spell):
    battle = silenced(army((caster, 38, spell), *walls(1)))
    while "a1" not in battle.fight.prompts:
        battle.step("a2")
    events = battle.step()
    assert (damage(events), casts(events), events[0]["because"]) == ({"b1": 80}, [], "silenced")
    assert battle["a1"]["count"] == 20


def test_heal_follows_the_attack_and_goes_to_the_platoon_missing_most():
    ours = army(("pike", 100), ("wall1", 1), ("Priest", 15), magic=1)
    battle = Scenario(ours, army(("scout", 50), ("polymath", 20, "necromancy")))
    battle.turn("b1", "a1")
    battle.turn("b2", "a2")
    attacked, healed, _ = battle.turn("a3", "b2")
    assert damage([attacked]) == {"b2": 60}
    assert (healed["category"], healed["targets"], healed["heal"]) == (2, ["a1"], 157)
    assert (battle["a1"]["hp"], battle["a1"]["count"]) == (9657, 97)


def test_a_heal_stops_at_the_starting_pool_and_spares_units_from_the_losses():
    battle = Scenario(army(("Priest", 100)), army(("scout", 25)))
    result = battle.finish()
    [healed] = casts(battle.events)
    assert (healed["heal"], healed["restored"], battle["a1"]["hp"]) == (980, 250, 10_000)
    assert result["report"]["losses"] == [{"Priest": 0}, {"scout": 25}]


def test_the_dead_are_not_healed_and_an_immune_target_does_not_stop_a_heal():
    battle = Scenario(army(("pike", 1), ("Priest", 10)), army(("scout", 50), ("golem", 1)))
    [healed] = casts(battle.turn("a2", "b2"))
    assert (healed["targets"], healed["restored"], battle["a1"]["hp"]) == ([], 0, 0)


def test_inner_fire_strengthens_the_others_and_is_weighed_afresh():
    ours = army(("Sorcerer", 50), ("pike", 100), ("golem", 1), magic=2)
    battle = Scenario(ours, army(("wall1", 1000), ("Priest", 50, "smite")))
    first = battle.turn("a2")
    [fire] = casts(first)
    assert (fire["n"], fire["x"], fire["percent"]) == (35, "7/10", "77/5")
    assert damage(first) == {"b1": 1154}
    assert damage(battle.turn("a3")) == {"b1": 11}
    second = battle.turn("a2")
    assert (casts(second)[0]["x"], damage(second)) == ("2/5", {"b1": 1088})
    own = [e for e in battle.events if e["type"] == "attacked" and e["fighter"] == "a1"]
    assert {blow["inner_fire"] for blow in own} == {"0"}


def test_a_gain_does_not_stop_at_100_percent():
    battle = Scenario(army(("Sorcerer", 50), ("pike", 10)), army(*walls(1)))
    assert damage(battle.turn("a2")) == {"b1": 700}


@pytest.mark.parametrize("caster", ["Priest", "Sorcerer", "Necromancer"])
def test_silence_ends_heal_inner_fire_and_necromancy(caster):
    battle = silenced(army((caster, 90), ("pike", 1000)))
    since = len(battle.events)
    result = battle.finish()
    assert battle["a1"]["count"] > 0
    assert not casts(battle.events[since:], "heal") + casts(battle.events[since:], "inner_fire")
    assert result["report"]["raised"] == [0, 0]


def test_berserker_and_roots_multiply_and_round_half_up():
    ours = army(("Shaman", 125), ("pike", 100), ("golem", 1))
    battle = Scenario(ours, army(("Druid", 262), ("polymath", 1)))
    berserker, roots = casts(battle.events)
    assert (berserker["x"], berserker["percent"]) == ("5/2", "50")
    assert (roots["against"], roots["targets"]) == ("525", ["a1", "a2"])
    # 20 and 10 are × 1.5 × 0.7006; the immune golem's 7 × 1.5 is 10.5.
    assert [battle[each]["initiative"] for each in ("a1", "a2", "a3")] == [21, 11, 11]
    assert battle.fight.view["order"][:3] == ["b2", "a1", "b1"]
    battle.finish()
    assert len(casts(battle.events, "berserker") + casts(battle.events, "roots")) == 2


def test_a_lone_shaman_has_an_x_of_one_and_roots_stop_at_100_percent():
    battle = Scenario(army(("Shaman", 9), magic=10), army(*walls(1)))
    assert battle["a1"]["initiative"] == 26
    battle = Scenario(army(("Druid", 900)), army(("scout", 4)))
    assert (casts(battle.events)[0]["percent"], battle["b1"]["initiative"]) == ("100", 0)


def test_ties_are_drawn_once():
    starters = set()
    for seed in map(str, range(12)):
        battle = Scenario(army(("wall1", 1)), army(("wall1", 1)), seed, max_rounds=3)
        battle.finish()
        turns = [event["fighter"] for event in battle.events if event["type"] == "turn_began"]
        assert turns == turns[:2] * 3
        starters.add(turns[0])
    assert starters == {"a1", "b1"}


def test_howl_weighs_its_target_before_the_blow_and_the_strongest_holds():
    battle = Scenario(army(("Banshee", 50), magic=4), army(("pike", 200), *walls(1)))
    events = battle.turn("a1")
    assert (damage(events), casts(events)[0]["x"], battle["b1"]["howl"]) == (
        {"b1": 200},
        "3/2",
        "36",
    )
    assert damage(battle.turn("b1")) == {"a1": 1520}  # 198 × 10 × 0.64 × 1.2
    [weaker] = casts(battle.turn("a1"))
    assert (weaker["percent"], weaker["howl"], battle["b1"]["howl"]) == ("280/11", "36", "36")


def test_howl_and_inner_fire_multiply():
    battle = Scenario(army(("pike", 60), ("Sorcerer", 10)), army(("polymath", 10), ("wall1", 1000)))
    assert damage(battle.turn("a1", "b2")) == {"b2": 576}  # 600 × 1.2 × 0.8


def test_silence_lands_with_chance_x():
    landed = 0
    for seed in map(str, range(200)):
        ours = army(*walls(1), ("Dryad", 30), magic=9)
        battle = Scenario(ours, army(("Sorcerer", 40)), seed)
        [cast] = casts(battle.turn("a2"))
        assert (cast["percent"], cast["silenced"]) == ("25", battle["b1"]["silenced"])
        landed += cast["silenced"]
    assert 30 <= landed <= 70


def test_silence_needs_a_damaged_caster():
    battle = Scenario(army(("Dryad", 300)), army(("wall1", 5)))
    events = battle.turn("a1")
    assert (damage(events), casts(events)[0]["percent"]) == ({"b1": 1800}, "0")
    battle = Scenario(army(("Dryad", 30)), army(("polymath", 100)))
    events = battle.turn("a1")
    assert (battle["a1"]["howl"], damage(events)) == ("100", {"b1": 0})
    assert casts(events)[0]["percent"] == "0"


@pytest.mark.parametrize(("scouts", "raised"), [(30, 33), (500, 115)])
def test_necromancy_feeds_on_both_sides_up_to_survivors_times_m(scouts, raised):
    ours = army(("pike", 3), ("wall1", 900), ("Necromancer", 100), magic=3)
    battle = Scenario(ours, army(("scout", scouts)))
    report = battle.finish()["report"]
    assert report["losses"] == [
        {"pike": 3, "wall1": 900 - battle["a2"]["count"], "Necromancer": 0},
        {"scout": scouts},
    ]
    assert report["raised"] == [raised, 0]


def test_two_platoons_of_an_army_raise_each_death_once():
    ours = army(("wall1", 9), ("Necromancer", 20), ("polymath", 20, "necromancy"))
    assert Scenario(ours, army(("scout", 30))).finish()["report"]["raised"] == [30, 0]


def test_a_forfeit_has_its_report():
    battle = Scenario(army(("Necromancer", 50)), army(("wall1", 5), ("pike", 90)))
    battle.turn("a1", "b2")
    result = battle.fight.play(Forfeit(1))[-1]
    assert (result["reason"], result["winner"]) == ("forfeit", 0)
    losses = [{"Necromancer": 0}, {"wall1": 0, "pike": 2}]
    assert result["report"] == {"losses": losses, "raised": [2, 0]}


def test_fifty_rounds_are_a_draw():
    battle = Scenario(army(*walls(1)), army(*walls(2)))
    assert (battle.finish()["reason"], battle.fight.rounds) == ("draw", 50)
    assert battle.fight.view["round"] == 50
