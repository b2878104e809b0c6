import json

import pytest
from typer.testing import CliRunner

from fracas.cli.main import app
from fracas.engine import FracasError
from tests.engine.royale.royale_rig import CONTENT, ROYALE

CASTER = {"life": 300, "power": 50, "resistance": 100, "absolute_shield": 9}
TARGET = {"life": 200, "power": 7, "relative_shield": 50, "damage_return": 10}


def case(*effects):
    return {"caster": CASTER, "target": TARGET, "effects": list(effects)}


def answer(*effects):
    line = json.dumps({"mode": "royale"} | case(*effects))
    return json.loads(CliRunner().invoke(app, ["calc", "--json", "-"], input=line).stdout)


def test_an_answer_shows_life_and_power_but_no_stat_that_stayed_as_it_was():
    worked = answer({"type": "damage", "value": 40})
    assert worked["caster"] == {"life": 294, "max_life": 300, "power": 50}
    assert worked["target"] == {"life": 170, "max_life": 198, "power": 7}


def test_an_answer_shows_the_stat_that_an_effect_moved():
    worked = answer({"type": "absolute_shield", "value": 5.25, "on": "caster"})
    assert worked["caster"] == {"life": 300, "max_life": 300, "power": 50, "absolute_shield": 20}


def test_an_antidote_needs_no_value():
    assert answer({"type": "poison", "value": 10})["target"]["life"] == 185
    assert answer({"type": "poison", "value": 10}, {"type": "antidote"})["target"]["life"] == 200


@pytest.mark.parametrize("given", [{}, *({"value": bad} for bad in (None, "7", True, -1, 10**10))])
def test_an_effect_without_a_sound_value_is_refused(given):
    with pytest.raises(FracasError, match="damage needs a value: a number from 0 to"):
        ROYALE.calculate(CONTENT, case({"type": "damage"} | given))
