import json
from hashlib import sha256
from math import prod
from pathlib import Path

import pytest
from msgspec.structs import replace

from fracas.engine import BadLoadout, Dice, IllegalAction, fighter_in
from fracas.engine.arena.mode import ArenaMode
from fracas.engine.commands import Act, Forfeit, Seat, Start
from fracas.engine.content import load_content
from fracas.engine.offline import bot_fight, play_out

ARENA = ArenaMode()
CONTENT = load_content(ARENA, Path(__file__).with_name("fixed_content"))
ATTACK = {"type": "attack"}
STATS = ("element", "pow", "defense", "leth", "crtr", "lp", "buffs")


def tireless(**settings):
    """Content in which nobody falls."""
    heroes = tuple(replace(hero, lp=10**6) for hero in CONTENT.heroes)
    return replace(CONTENT, heroes=heroes, **settings)


def started(content=CONTENT):
    """Flame, Wave and Stone, who start, against Saint, Wall and Spy."""
    names = [hero.name for hero in content.heroes]
    seats = [Seat("p", "P", {"heroes": team}) for team in (names[:3], names[3:])]
    fights = (bot_fight(ARENA, content, str(seed), seats) for seed in range(50))
    fight = next(fight for fight in fights if fight.view["starter"] == 0)
    fight.play(Start())
    return fight


def act(fight, action=ATTACK):
    [(fighter, prompt)] = fight.prompts.items()
    return fight.play(Act(prompt, fighter, action, "player"))


def skill(target):
    return {"type": "skill", "target": target}


def test_the_second_side_has_more_life():
    lives = [(sheet["lp"], sheet["max_lp"]) for sheet in started().view["fighters"]]
    assert lives == [(lp, lp) for lp in (900, 1000, 950, 880, 935, 990)]


def test_a_plain_turn_is_one_event_and_a_round_is_a_turn_each():
    fight = started(tireless())
    events = [event for _ in range(7) for event in act(fight)]
    told = [event.get("fighter", event["type"]) for event in events]
    assert told == ["a1", "b1", "a2", "b2", "a3", "b3", "round_ended", "a1"]
    assert (fight.view["round"], fight.view["turn"], fight.view["next"]) == (2, 8, "b1")


@pytest.mark.parametrize("bearer", ["a1", "a2", "b1"])
def test_a_buff_lasts_two_of_its_bearers_turns(bearer):
    fight = started(tireless())
    events = act(fight, skill(bearer)) + [event for _ in range(17) for event in act(fight)]
    own = [event for event in events if event.get("fighter") == bearer]
    boosted = ["attack_buff" in event["factors"] for event in own if event["type"] == "attacked"]
    assert boosted == [True, True, False]
    assert [event["buff"] for event in own if event["type"] == "buff_ended"] == ["attack"]


@pytest.mark.parametrize("cooldown", [0, 1, 3])
def test_a_caster_sits_out_its_cooldown(cooldown):
    fight = started(tireless(skill_cooldown=cooldown))
    act(fight, skill("a1"))
    for left in range(cooldown, -1, -1):
        while "a1" not in fight.prompts:
            act(fight)
        assert fighter_in(fight.view, "a1")["cooldown"] == left
        assert len(fight.turn("a1").legal) == (1 if left else 7)
        act(fight)


def test_casting_again_renews_a_buff():
    fight = started(tireless(skill_cooldown=0))
    for action in [skill("a2"), *[ATTACK] * 5, skill("a2")]:
        act(fight, action)
    sheet = fighter_in(fight.view, "a2")
    assert (sheet["buffs"], sheet["buff_turns"]) == (["attack"], {"attack": 2})


def test_a_permanent_buff_outlasts_the_same_skill():
    fight = started(tireless())
    assert act(fight, skill("b2"))[0]["turns"] is None
    for _ in range(18):
        act(fight)
    assert fighter_in(fight.view, "b2")["buffs"] == ["defense", "attack"]


def test_turncoat_leaves_the_element_field_alone():
    fight = started()
    act(fight)
    act(fight, skill("a2"))
    sheet = fighter_in(fight.view, "a2")
    assert (sheet["element"], sheet["counts_as"]) == ("water", "earth")


@pytest.mark.parametrize("action", [None, {}, skill("z9"), ATTACK | {"target": "b1"}, "attack"])
def test_an_illegal_action_changes_nothing(action):
    fight = started()
    with pytest.raises(IllegalAction):
        act(fight, action)
    assert act(fight) == act(started())


def test_the_turn_limit_is_a_draw():
    events = list(play_out(bot_fight(ARENA, tireless(), "long")))
    assert sum(event["type"] == "attacked" for event in events) == 300
    assert (events[-1]["reason"], events[-1]["winner"]) == ("draw", None)


def test_a_kill_on_the_last_turn_still_wins():
    fight = bot_fight(ARENA, CONTENT, "close")
    events = list(play_out(fight))
    just_enough = replace(CONTENT, max_turns=fight.view["turn"])
    assert list(play_out(bot_fight(ARENA, just_enough, "close")))[-1] == events[-1]
    assert events[-1]["reason"] == "won"


def test_a_forfeit_ends_the_fight():
    fight = started()
    assert fight.play(Forfeit(0))[-1]["winner"] == 1
    assert fight.view["next"] is None


@pytest.mark.parametrize("stacking", ["multiplicative", "additive"])
def test_the_view_predicts_every_turn_of_random_fights(stacking):
    content = replace(CONTENT, defense_stacking=stacking)
    for seed in range(40):
        fight, dice = bot_fight(ARENA, content, str(seed)), Dice(f"choices {seed}")
        fight.play(Start())
        last_to_play = {0: "", 1: ""}
        while fight.result is None:
            view, frozen = fight.view, json.dumps(fight.view)
            hero = fighter_in(view, view["next"])
            living = [sheet for sheet in view["fighters"] if sheet["lp"]]
            line = [sheet["id"] for sheet in living if sheet["side"] == hero["side"]]
            assert hero["id"] == min(line, key=lambda each: each <= last_to_play[hero["side"]])
            last_to_play[hero["side"]] = hero["id"]
            skills = [] if hero["cooldown"] else [skill(sheet["id"]) for sheet in living]
            assert fight.turn(hero["id"]).legal == [ATTACK, *skills]

            events = act(fight, dice.choice([ATTACK, *skills]))
            assert json.dumps(fight.view) != json.dumps(view) == frozen
            assert json.loads(json.dumps(events)) == events
            for event in events:
                if event["type"] == "attacked":
                    check_blow(content, view, event)
                view = ARENA.apply(view, event)
        assert {s["side"] for s in fight.view["fighters"] if s["lp"]} == {fight.result["winner"]}


def check_blow(content, view, blow):
    """The calculator, given the sheets that a viewer holds, agrees with the live fight."""
    attacker, target = (
        {stat: fighter_in(view, blow[role])[stat] for stat in STATS}
        for role in ("fighter", "target")
    )
    attacker["crtr"] = 100 if "critical" in blow["factors"] else 0
    answer = ARENA.calculate(content, {"attacker": attacker, "defenders": [target]})
    assert (answer["lp"], answer["factors"]) == ([blow["lp"]], blow["factors"])
    above, below = (prod(factor[part] for factor in blow["factors"].values()) for part in (0, 1))
    assert blow["damage"] == attacker["pow"] * above // below


def test_seeded_fights_never_drift():
    """If this fails after a change to the rules, raise `rules_version`."""
    events = [list(play_out(bot_fight(ARENA, CONTENT, f"pinned {n}"))) for n in range(20)]
    for started, *_, ended in events:
        del started["sides"]  # Bots' names are no part of the rules.
        for added_by_fracas in ("winners", "absent", "forfeited", "acted"):
            ended.pop(added_by_fracas, None)
    digest = sha256(json.dumps(events).encode()).hexdigest()[:16]
    assert (ARENA.rules_version, digest) == (1, "e96dae43b3c5f55f")


@pytest.mark.parametrize(
    "wish", [None, {}, ["Flame", "Wave", "Stone"], {"heroes": ["flame", " WAVE", "Stone"]}]
)
def test_loadouts_are_names(wish):
    loadout = ARENA.loadout(CONTENT, wish, None)
    assert loadout == {"heroes": ["Flame", "Wave", "Stone"]}
    assert list(ARENA.fielded(CONTENT, loadout)) == loadout["heroes"]
    assert ARENA.traits(CONTENT, loadout)["element"] == ["fire", "water", "earth"]


@pytest.mark.parametrize(
    ("wish", "reason"),
    [
        ({"heroes": ["Flame", "Wave", "Stone"], "pow": 9999}, "not 'pow'"),
        ([{"name": "Flame", "pow": 9999}, "Wave", "Stone"], "stats come from the catalogue"),
        (["Flame", "flame", "Stone"], "Flame is picked twice"),
        (["Flam", "Wave", "Stone"], "did you mean 'Flame'"),
        (["Flame", "Wave"], "list of 3"),
        ([], "list of 3"),
        ("abc", "list of 3"),
        (0, "list of 3"),
    ],
)
def test_bad_loadouts(wish, reason):
    with pytest.raises(BadLoadout, match=reason):
        ARENA.loadout(CONTENT, wish, None)
