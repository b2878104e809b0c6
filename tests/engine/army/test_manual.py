import json
import re
import shlex

from typer.testing import CliRunner

from fracas.cli.main import app
from tests.engine.army.army_rig import ARMY, SHIPPED
from tests.rig.manual import ROOT, examples

PAGE = "docs/army.md"


def test_the_loadouts_are_valid_and_the_case_gives_what_it_expects():
    *wishes, case = examples(PAGE, "json")
    for wish in wishes:
        assert ARMY.loadout(SHIPPED, json.loads(wish), None)["platoons"]
    answer = json.loads(CliRunner().invoke(app, ["calc", "--json", "-"], input=case).stdout)
    assert json.loads(case)["expect"].items() <= answer.items()


def test_the_report_is_that_of_the_simulation():
    command = shlex.split(examples(PAGE, "sh")[0].splitlines()[-1], comments=True)
    report = CliRunner().invoke(app, command[1:]).stdout.splitlines()
    [excerpt] = examples(PAGE, "text")
    assert set(excerpt.splitlines()) <= set(report)


def test_the_table_of_spells_is_that_of_the_catalogue():
    text = (ROOT / PAGE).read_text(encoding="utf-8")
    assert re.findall(r"^\| ([\w ]+) \((\d)\) \| `(\w+)` \| (I+) \|", text, re.MULTILINE) == [
        (unit.name, str(unit.level), spell, "I" * SHIPPED.spells[spell].category)
        for unit in SHIPPED.units
        for spell in unit.spells
    ]
