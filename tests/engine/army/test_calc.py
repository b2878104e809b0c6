import json
from decimal import Decimal

import pytest
from typer.testing import CliRunner

from fracas.cli.main import app
from tests.engine.army.army_rig import ARMY, SHIPPED


def platoon(count, level, **more):
    return {"count": count, "level": level, **more}


def calc(spell, level, **fields):
    case = {"spell": spell, "caster": platoon(12, level, strength=5), "magic_level": 3}
    return ARMY.calculate(SHIPPED, case | fields)


DRAGON = platoon(2, 7, magic_immune=True)
HOST = [platoon(4, 4, caster=True), DRAGON, *[platoon(40, 3)] * 5]
ALLIES = [platoon(18, 2), platoon(3, 6, caster=True)]
BLOW = [72, 0, 0, 0, 0, 0, 0]
NOTHING = {"percent": 0, "heal": 0, "raised": 0}

# Each spell's caster's level, and what 12 of them do to HOST at magic level 3.
SPELLS = {
    "heal": (2, {"damage": BLOW, "heal": 138}),
    "smite": (2, {"damage": [414, 0, 0, 0, 0, 0, 0]}),
    "inner_fire": (4, {"damage": BLOW, "percent": Decimal("27.6")}),
    "blizzard": (6, {"damage": [5520, 0, 5520, 5520, 0, 0, 0]}),
    "kamikaze": (2, {"damage": [414, 0, 0, 0, 0, 0, 0]}),
    "berserker": (4, {"damage": BLOW, "percent": Decimal("27.6")}),
    "chain_lightning": (6, {"damage": [2904, 0, 0, 0, 0, 0, 0]}),
    "necromancy": (2, {"damage": BLOW, "raised": 13}),
    "howl": (4, {"damage": BLOW, "percent": 69}),
    "requiem": (6, {"damage": [2760, 0, 2760, 2760, 2760, 2760, 2760]}),
    "silence": (2, {"damage": BLOW, "percent": 100}),
    "roots": (4, {"damage": BLOW, "percent": pytest.approx(Decimal(828) / 412)}),
    "starfall": (6, {"damage": [3036, 0, 3036, 3036, 3036, 3036, 0]}),
}


def results(answer):
    return {key: answer[key] for key in ("damage", *NOTHING)}


@pytest.mark.parametrize("spell", SHIPPED.spells)
def test_every_spell_as_it_is_silenced_and_facing_immunity(spell):
    level, expected = SPELLS[spell]
    scene = {"allies": ALLIES, "enemies": HOST, "deaths": 99}
    answer = calc(spell, level, **scene)
    assert results(answer) == NOTHING | expected

    kept = expected if spell in ("berserker", "roots") else {"damage": BLOW}
    assert results(calc(spell, level, **scene, silenced=True)) == NOTHING | kept

    dragon_first = scene | {"enemies": [DRAGON, HOST[0], *HOST[2:]]}
    kept = expected if answer["category"] == 2 else {}
    assert results(calc(spell, level, **dragon_first)) == NOTHING | kept | {
        "damage": [90, *BLOW[1:]]
    }


@pytest.mark.parametrize(
    ("level", "weight"), list(enumerate(["0.25", "0.5", "1", "2.5", "5", "15", "100", "1000"], 1))
)
def test_an_ordinary_units_weight(level, weight):
    assert calc("inner_fire", 4, allies=[platoon(36, level)])["percent"] == pytest.approx(
        23 / Decimal(weight)
    )


@pytest.mark.parametrize("spell", ["inner_fire", "berserker", "roots"])
def test_x_is_one_against_nothing(spell):
    assert calc(spell, 4)["percent"] == 23
    assert calc(spell, 4, allies=[platoon(0, 3)], enemies=[platoon(0, 3)])["percent"] == 23


def test_silence_does_nothing_to_an_ordinary_unit():
    assert calc("silence", 2, enemies=[platoon(4, 4)])["percent"] == 0


def test_no_survivor_raises_nobody():
    assert calc("necromancy", 2, caster=platoon(0, 2), deaths=9, enemies=HOST)["raised"] == 0


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"spell": "blizard"}, "did you mean 'blizzard'"),
        ({"enemies": []}, "needs a main target"),
        ({"caster": platoon(0, 2)}, "needs a living caster"),
        ({"caster": platoon(1, 9)}, "caster.level"),
        ({"magic_level": 21}, "magic_level"),
        ({"magic_level": 1.5}, "magic_level"),
        ({"enemy": []}, "unknown field `enemy`"),
    ],
)
def test_a_bad_case_is_told_why(fields, cause):
    case = {"mode": "army", "spell": "smite", "caster": platoon(1, 2), "enemies": HOST} | fields
    run = CliRunner().invoke(app, ["calc", "-"], input=json.dumps(case))
    assert run.exit_code
    assert cause in str(run.exception)
