import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from fracas.cli.main import app
from fracas.engine import FracasError
from tests.check_cases import FRACAS

BLOW = {
    "mode": "arena",
    "attacker": {"element": "water", "pow": 1000, "lp": 1},
    "defenders": [{"element": "fire", "pow": 1, "defense": 1500, "lp": 900, "buffs": ["defense"]}],
}
LINE = json.dumps(BLOW | {"expect": {"lp": [180]}, "why": "1000 × 0.8 × 0.75 × 1.2"})


def fracas(*arguments, given=None):
    return CliRunner().invoke(app, arguments, input=given, catch_exceptions=False).stdout


def lives(output):
    return [json.loads(line)["lp"] for line in output.splitlines()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_calc_reads_files_as_people_save_them(tmp_path, encoding, newline):
    saved = newline.join(["", LINE, " ", LINE.replace("1000", "1000.0")]).encode(encoding)
    (tmp_path / "cases").write_bytes(saved)
    assert lives(fracas("calc", "--json", str(tmp_path / "cases"))) == [[180], [180]]
    assert lives(fracas("calc", "--json", "-", given=saved)) == [[180], [180]]


def test_calc_takes_its_stacking_from_the_case_or_else_the_content(tmp_path):
    (tmp_path / "arena.toml").write_text('defense_stacking = "additive"')
    given = LINE + "\n" + json.dumps(BLOW | {"defense_stacking": "multiplicative"})
    output = fracas("calc", "--json", "--content", str(tmp_path), "-", given=given)
    assert lives(output) == [[240], [180]]


def test_calc_says_what_it_left_to_the_dice():
    case = BLOW | {"attacker": BLOW["attacker"] | {"crtr": 50}, "defenders": BLOW["defenders"] * 2}
    output = fracas("calc", "-", given=json.dumps(case))
    assert "drawn among 2" in output
    assert "critical, drawn at 50%" in output


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "not one JSON object"),
        ("[]", 'with a "mode"'),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        (LINE.replace("arena", "arnea"), "did you mean 'arena'"),
        (LINE.replace('"defense": ', '"defence": '), "unknown field `defence`"),
        (LINE.replace("water", "steam"), "attacker.element: unknown element 'steam'"),
        (LINE.replace("water", r"\ud800"), r"unknown element '\\ud800'"),
        (LINE.replace("1500", "-1"), ">= 0.*defense"),
        (LINE.replace("1500", "1500.5"), "Expected `int`.*defense"),
        (LINE.replace("1500", "NaN"), "NaN is not a number"),
        (LINE.replace("1500", "1e999999999"), "over 40 digits"),
        (LINE.replace("900", "0"), "no defender is alive"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(line, cause):
    with pytest.raises(FracasError, match=f"^standard input, line 3: .*{cause}"):
        fracas("calc", "-", given=f"{LINE}\n\n{line}\n")


def test_calc_with_nothing_to_read(tmp_path):
    with pytest.raises(FracasError, match="No such file"):
        fracas("calc", str(tmp_path / "missing"))
    with pytest.raises(FracasError, match="holds no case"):
        fracas("calc", "-", given="\n")


@pytest.mark.parametrize(("lp", "status"), [("180", 0), ("181", 1)])
def test_the_case_checker_fails_on_a_difference(tmp_path, lp, status):
    (tmp_path / "arena.jsonl").write_text(LINE.replace("180", lp))
    (tmp_path / "chess.jsonl").write_text('{"mode": "chess"}')
    script = Path(__file__).parents[1] / "check_cases.py"
    run = subprocess.run([sys.executable, script, tmp_path], capture_output=True, text=True)
    assert run.returncode == status
    assert f"1 cases, {status} wrong" in run.stdout
    assert "chess is not installed" in run.stdout


def test_simulate_depends_on_its_seed_alone():
    command = ["simulate", "arena", "--json", "--seed"]
    [output] = {
        subprocess.check_output([FRACAS, *command, "7"], env=os.environ | {"PYTHONHASHSEED": salt})
        for salt in ("1", "2", "3")
    }
    events = [json.loads(line) for line in output.splitlines()]
    assert (events[0]["type"], events[-1]["seed"]) == ("fight_started", "7")
    assert fracas(*command, "7") == output.decode() != fracas(*command, "8")


def test_simulate_tells_the_fight_and_the_seed_that_repeats_it():
    log = fracas("simulate", "arena")
    assert "is defeated" in log
    assert fracas("simulate", "arena", "--seed", log.split()[-1]) == log
