"""Loadouts, the catalogue, and the examples of the manual."""

import json
import shlex
from typing import get_args

import pytest
from typer.testing import CliRunner

from fracas.cli.main import app
from fracas.engine import BadLoadout, FracasError
from fracas.engine.content import load_content
from fracas.engine.royale.catalog import EffectType
from fracas.engine.royale.loadout import capital, price_of
from tests.engine.royale.royale_rig import (
    CONTENT,
    ROYALE,
    SHIPPED,
    Scenario,
    chip,
    effect,
    shipped_fight,
)
from tests.rig.manual import examples

PAGE = "docs/royale.md"
LOADOUTS, CASE, BLOW = examples(PAGE, "json")
(LANCE,) = examples(PAGE, "toml")


def with_item(folder, item):
    (folder / "royale.toml").write_text(f"{SHIPPED}\n{item}", "utf-8")
    return load_content(ROYALE, folder)


@pytest.mark.parametrize(
    ("level", "life", "purse"), [(20, 157, 145), (99, 394, 540), (100, 397, 590), (301, 1000, 1685)]
)
def test_a_leeks_base_and_capital(level, life, purse):
    leek = shipped_fight("base", level, {"stats": {}}).view["fighters"][0]
    assert (leek["life"], leek["tp"], leek["mp"], leek["strength"]) == (life, 10, 3, 0)
    assert capital(level) == purse
    ROYALE.loadout(CONTENT, {"stats": {"life": 4 * purse}}, level)
    with pytest.raises(BadLoadout, match=f"cost {purse + 1} capital: level {level} has {purse}"):
        ROYALE.loadout(CONTENT, {"stats": {"life": 4 * purse + 1}}, level)


@pytest.mark.parametrize("build", CONTENT.builds)
def test_a_ready_build_suits_any_level(build):
    for level in range(20, 302):
        loadout = ROYALE.loadout(CONTENT, build, level)
        assert ROYALE.loadout(CONTENT, loadout, None) == loadout
        spent = sum(price_of(n, CONTENT.prices[stat]) for stat, n in loadout["stats"].items())
        assert (spent, bool(loadout["weapons"])) == (capital(level), True)


@pytest.mark.parametrize(
    ("wish", "cause"),
    [
        ({"build": "snipper"}, "did you mean 'sniper'"),
        ({"stats": {"power": 5}}, "unknown stat 'power'"),
        ({"stats": {"life": -400, "strength": 300}}, "0 to 8000 life, not -400"),
        ({"weapons": ["sunbeam"]}, "needs level 299, and the leek is level 50"),
        ({"weapons": ["spark"]}, "unknown weapon"),
        ({"weapons": ["pistol", "blowpipe", "scattergun"]}, "2 weapons at most"),
        ({"chips": ["spark", "spark"]}, "listed twice"),
        ({"level": 301}, "given twice"),
        ({"levle": 50}, "unknown field `levle`"),
    ],
)
def test_a_bad_loadout_is_refused_by_cause(wish, cause):
    with pytest.raises(BadLoadout, match=cause):
        ROYALE.loadout(CONTENT, wish, 50)


def test_the_catalogue_covers_every_effect_and_area():
    items = CONTENT.items.values()
    kinds = [item.kind for item in items]
    assert (kinds.count("weapon") >= 8, kinds.count("chip") >= 16) == (True, True)
    assert len(CONTENT.bulbs) >= 2
    assert {each.type for item in items for each in item.effects} == set(get_args(EffectType))
    assert {item.area for item in items} == {"point", "disc", "laser"}


def test_the_numbers_that_the_rules_give():
    pistol, laser, punishment = (CONTENT.items[n] for n in ("pistol", "sunbeam", "punishment"))
    assert (pistol.level, pistol.cost, pistol.range) == (1, 3, (1, 7))
    assert (laser.level, laser.cost, laser.area) == (299, 8, "laser")
    assert (pistol.effects[0].value, laser.effects[0].value) == ((15, 20), (90, 100))
    assert (punishment.range, CONTENT.max_rounds) == ((1, 1), 64)


def test_the_manuals_new_weapon_needs_no_code(tmp_path):
    lance = with_item(tmp_path, LANCE).items["frost_lance"]
    scenario = Scenario(
        {"weapon": "lance", "weapons": ("lance",), "chips": ()}, {}, {}, items={"lance": lance}
    )
    scenario.act(scenario.battle.autopilot())
    assert [(scenario[leek].life, scenario[leek].mp) for leek in ("l2", "l3")] == [(967, 2)] * 2


@pytest.mark.parametrize(
    ("sound", "spoiled", "cause"),
    [
        ("[30, 36]", "[36, 30]", r"write \[30, 36\]"),
        (", turns = 1", "", "shackle needs its turns"),
        ('"damage",', '"damage", turns = 2,', "damage takes no turns"),
        ('"laser"', '"disc"', "a disc needs a radius"),
        ("[1, 5]", "[0, 5]", "range starts at 1"),
        ("cost = 5", "cost = 0", "cost"),
        ('"damage", value = [30, 36]', '"summon", bulb = "sprot"', "did you mean 'sprout'"),
    ],
)
def test_a_bad_item_is_refused_by_file_and_cause(tmp_path, sound, spoiled, cause):
    with pytest.raises(FracasError, match=rf"(?s)royale\.toml.*{cause}"):
        with_item(tmp_path, LANCE.replace(sound, spoiled))


def test_the_manuals_loadouts_are_accepted():
    wishes = [json.loads(line) for line in LOADOUTS.splitlines()]
    assert [ROYALE.loadout(CONTENT, wish, None)["build"] for wish in wishes] == ["sniper", "custom"]


def test_the_manuals_case_and_simulation():
    worked = json.loads(CliRunner().invoke(app, ["calc", "--json", "-"], input=CASE).stdout)
    assert json.loads(CASE)["expect"].items() <= worked.items()
    command = shlex.split(examples(PAGE, "sh")[0].splitlines()[0])[1:]
    assert "wins!" in CliRunner().invoke(app, command).stdout


def test_the_manuals_blow():
    victim = {"life": 357, "max_life": 400, "relative_shield": 20, "absolute_shield": 5}
    caster = {"agility": 1000, "strength": 150, "power": 12}
    scenario = Scenario({}, caster, *[{}] * 4, victim, items={"jab": chip(effect("damage", 18))})
    scenario.end()
    assert scenario.use("jab", "l7")[1] == json.loads(BLOW)
