import json
import re
import shlex
from pathlib import Path

from typer.testing import CliRunner

from fracas.cli.main import app
from fracas.engine.arena.mode import ArenaMode
from fracas.engine.content import load_content

MANUAL = (Path(__file__).parents[3] / "docs/arena.md").read_text(encoding="utf-8")
EXAMPLES = dict(re.findall(r"```(\w+)\n(.*?)```", MANUAL, re.DOTALL))
ARENA = ArenaMode()


def test_the_simulation_runs_on_the_example_heroes(tmp_path):
    (tmp_path / "heroes.csv").write_text(EXAMPLES["csv"])
    command = shlex.split(EXAMPLES["console"])[1:]
    assert (
        "Rill" in CliRunner().invoke(app, [*command, "--json", "--content", str(tmp_path)]).stdout
    )


def test_the_loadout_is_valid():
    wish = json.loads(EXAMPLES["json"])
    assert ARENA.loadout(load_content(ARENA), wish, None) == wish


def test_the_defaults_are_those_shipped():
    rows = re.findall(
        r'^\| `(\w+)` \| `?(\d+|"\w+")`? \|', MANUAL.partition("### Elem")[0], re.MULTILINE
    )
    content = load_content(ARENA)
    names = set(content.__struct_fields__) - {"heroes", "elements", "buffs"}
    settings = {name: getattr(content, name) for name in names}
    assert {name: json.loads(value) for name, value in rows} == settings


def test_calc_prints_what_is_shown():
    output = CliRunner().invoke(app, ["calc", "-"], input=EXAMPLES["jsonl"]).stdout
    assert output.strip() == EXAMPLES["text"].strip()


def test_the_kata_example():
    names = {}
    exec(EXAMPLES["python"], names)
    assert names["defenders"][0].lp == 364
