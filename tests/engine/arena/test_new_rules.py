"""Elements and buffs that a designer adds."""

import json

import msgspec
import pytest

from fracas.engine import FracasError
from fracas.engine.arena.mode import ArenaMode
from fracas.engine.content import load_content
from fracas.engine.offline import bot_fight, play_out
from tests.engine.content.samples import problems_in
from tests.rig.manual import examples
from tests.rig.new_rules import write_new_rules

ARENA = ArenaMode()


@pytest.fixture
def content(tmp_path):
    return load_content(ARENA, write_new_rules(tmp_path))


def blow(content, attacker, defender):
    plain = {"element": "water", "pow": 100, "lp": 500}
    return ARENA.calculate(content, {"attacker": plain | attacker, "defenders": [plain | defender]})


@pytest.mark.parametrize(
    ("attacker", "defender", "damage", "attacker_lp"),
    [
        ({"element": "air"}, {"element": "earth"}, 130, 500),
        ({"element": "earth"}, {"element": "air"}, 80, 500),
        ({"element": "air"}, {}, 100, 500),
        ({"element": "earth", "buffs": ["turncoat"]}, {}, 80, 500),
        ({"element": "air", "buffs": ["turncoat"]}, {"element": "earth"}, 130, 500),
        ({"buffs": ["rage", "attack"]}, {}, 187, 500),
        ({"buffs": ["rage"]}, {"buffs": ["rage"]}, 165, 500),
        ({"buffs": ["leech"]}, {}, 100, 550),
        ({"buffs": ["leech"], "max_lp": 510}, {}, 100, 510),
        ({"buffs": ["leech"]}, {"lp": 10}, 100, 505),
        ({}, {"buffs": ["thorn_mail"]}, 100, 440),
        ({"lp": 20}, {"buffs": ["thorn_mail"]}, 100, 0),
        ({"buffs": ["venom"]}, {}, 100, 350),
    ],
)
def test_a_blow(content, attacker, defender, damage, attacker_lp):
    answer = blow(content, attacker, defender)
    assert (answer["damage"], answer["attacker_lp"]) == (damage, attacker_lp)


def test_calc_names_a_new_buff_and_refuses_an_unknown_one(content):
    assert "attacker has RAGE" in json.dumps(blow(content, {"buffs": ["rage"]}, {}))
    with pytest.raises(FracasError, match="did you mean 'rage'"):
        blow(content, {"buffs": ["rag"]}, {})


def test_the_autopilot_casts_each_buff_on_the_right_side_and_views_follow(content):
    helps, causes, killers = {}, set(), set()
    for seed in range(40):
        fight = bot_fight(ARENA, content, str(seed))
        for event in play_out(fight):
            if event["type"] == "skill_cast":
                on_a_friend = event["fighter"][0] == event["target"][0]
                helps.setdefault(event["buff"], set()).add(on_a_friend)
            elif event["type"] == "lp_changed":
                causes.add(event["cause"])
                killers |= set() if event["lp"] else {event["cause"]}
        standing = {sheet["side"] for sheet in fight.view["fighters"] if sheet["lp"]}
        assert standing == {event["winner"]} - {None}
    assert helps["venom"] == {False}
    assert helps["leech"] == helps["thorn_mail"] == {True}
    assert True in helps["rage"]
    assert (causes, killers) == ({"steals", "returns", "per_turn"}, {"returns", "per_turn"})


def test_the_manuals_entries_add_to_the_shipped_ones_or_replace_them(tmp_path):
    (tmp_path / "arena.toml").write_text(examples("docs/arena.md", "toml")[0])
    content = load_content(ARENA, tmp_path)
    assert content.elements["fire"] == ("earth", "air")
    assert set(content.buffs) == {"attack", "defense", "holy", "turncoat", "rage"}
    assert str(content.buffs["rage"]) == "deals 50% more, loses 20 LP a turn"


def test_the_shipped_catalogue_has_no_field_that_a_released_client_would_refuse():
    assert not {"elements", "buffs"} & set(msgspec.to_builtins(load_content(ARENA)))


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ('["earth"]', '["erth"]', "elements > air: unknown element 'erth': did you mean 'earth'?"),
        ('["earth"]', '["air"]', "elements > air: an element cannot beat itself"),
        ("dealt_percent", "delt_percent", "buffs > rage: unknown setting 'delt_percent'"),
    ],
)
def test_a_mistake_is_not_also_blamed_on_the_heroes_that_name_it(tmp_path, old, new, problem):
    file = write_new_rules(tmp_path) / "arena.toml"
    file.write_text(file.read_text().replace(old, new))
    (told,) = problems_in(tmp_path)
    assert problem in told
