import json
import re
import shlex

import pytest
from typer.testing import CliRunner

from fracas.cli.main import app
from fracas.engine import BadLoadout, Dice, FracasError
from fracas.engine.content import load_content
from tests.engine.duel.duel_rig import DUEL
from tests.rig.manual import ROOT, examples

PAGE = "docs/duel.md"
CONTENT = load_content(DUEL)
(SQUIRE,) = examples(PAGE, "toml")


def test_the_manuals_simulation_runs_on_its_class(tmp_path):
    (tmp_path / "duel.toml").write_text(SQUIRE)
    command = shlex.split(examples(PAGE, "console")[0])[1:]
    assert (
        "Squire uses Swing"
        in CliRunner().invoke(app, [*command, "--content", str(tmp_path)]).stdout
    )


def test_calc_prints_what_the_manual_shows():
    output = CliRunner().invoke(app, ["calc", "-"], input=examples(PAGE, "jsonl")[0]).stdout
    assert output.strip() == examples(PAGE, "text")[0].strip()


def test_the_manuals_defaults_and_loadout_are_those_shipped():
    rows = re.findall(r"^\| `(\w+)` \| (\d+) \|", (ROOT / PAGE).read_text("utf-8"), re.MULTILINE)
    assert [int(value) for _, value in rows] == [CONTENT.rated_level, CONTENT.max_rounds]
    assert (len(CONTENT.classes), len(CONTENT.monsters)) == (4, 6)
    wish = json.loads(examples(PAGE, "json")[0])
    assert DUEL.loadout(CONTENT, wish, None) == wish


@pytest.mark.parametrize(
    ("sound", "spoiled", "cause"),
    [
        (", uses = 2", "", "'Bandage' is a heal move, which needs `uses`"),
        ("strength = 30", 'strength = 30, stat = "speed"', "takes no `stat`"),
        ('"power", strength = 30', '"raise", stat = "power"', "has no attack"),
        ('"Trip"', '"swing"', "another move of 'Squire' is already named"),
        ('"Squire"', '"dire wolf"', "another class or monster is already named"),
        ('"Squire"', r'"Squ\u001bire"', "unprintable"),
        ("growth = 5.5", "growth = nan", "growth"),
        ('{ name = "Trip", type = "lower", stat = "speed" },', "", "moves"),
    ],
)
def test_bad_content_is_refused_by_file_and_cause(tmp_path, sound, spoiled, cause):
    (tmp_path / "duel.toml").write_text(SQUIRE.replace(sound, spoiled))
    with pytest.raises(FracasError, match=rf"(?s)duel\.toml.*{cause}"):
        load_content(DUEL, tmp_path)


def test_a_loadout_has_defaults_and_cannot_override_the_requests_level():
    assert DUEL.loadout(CONTENT, None, None) == {"class": "Brawler", "level": 50}
    assert DUEL.loadout(CONTENT, " monk", 1) == {"class": "Monk", "level": 1}
    assert DUEL.loadout(CONTENT, {"level": 100}, 7)["level"] == 7


@pytest.mark.parametrize(
    ("wish", "level", "cause"),
    [
        ({"class": "Fenser"}, None, "did you mean 'Fencer'"),
        ({"class": "Bog Troll"}, None, "unknown class"),
        ({"monster": "Monk"}, None, "unknown monster"),
        ({"power": 999}, None, "unknown loadout field 'power'"),
        ({"monster": "Bog Troll", "sparring": True}, None, "cannot name a monster"),
        ({"level": True}, None, "from 1 to 100"),
        (None, 0, "from 1 to 100"),
        (None, 101, "from 1 to 100"),
    ],
)
def test_a_bad_loadout_is_refused_by_cause(wish, level, cause):
    with pytest.raises(BadLoadout, match=cause):
        DUEL.loadout(CONTENT, wish, level)


def test_a_bot_fields_what_its_rival_asks_for_and_only_the_class_must_be_owned():
    def bot_against(**wish):
        return DUEL.bot_loadout(CONTENT, Dice("seed"), DUEL.loadout(CONTENT, wish, 7))

    assert DUEL.traits(CONTENT, bot_against(monster="dire wolf")) == {"monster": ["Dire Wolf"]}
    assert list(DUEL.traits(CONTENT, bot_against())) == ["monster"]
    assert list(DUEL.traits(CONTENT, bot_against(sparring=True))) == ["class"]
    assert bot_against()["level"] == 7
    hunter = DUEL.loadout(CONTENT, {"class": "Monk", "monster": "Dire Wolf"}, None)
    assert DUEL.fielded(CONTENT, hunter) == ["Monk"]
    assert DUEL.traits(CONTENT, hunter) == {"class": ["Monk"]}
