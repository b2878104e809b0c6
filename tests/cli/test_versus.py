"""`fracas versus` and `fracas simulate`, as a bot's author runs them."""

import json
import shlex

import pytest
from typer.testing import CliRunner

from fracas.cli.main import app
from fracas.engine import FracasError
from tests.rig.server import fracas

# It plays by chance and by a global, and fails once in each fight.
FICKLE = """
import random
turns = 0

def choose(turn):
    global turns
    turns += 1
    print("thinking")
    assert turns != 2, "\\x1b[2Jsecond turn"
    return random.choice(turn.legal)
"""


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def lines(output):
    return [json.loads(line) for line in output.splitlines()]


@pytest.mark.slow
def test_a_report_names_errors_and_fights_that_simulate_repeats(tmp_path):
    (tmp_path / "my bot.py").write_text(FICKLE)
    command = "versus", "arena", "my bot.py", "autopilot", "--fights=19", "--json"
    done = fracas(*command, "--workers=2", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    report = json.loads(done.stdout)
    fickle, autopilot = report["scripts"]
    assert (report["fights"], fickle["errors"], autopilot["errors"]) == (20, 20, 0)
    assert fickle["win_interval"][0] <= fickle["win_rate"] < autopilot["win_rate"]
    assert "second turn" in fickle["first_error"]
    assert 0 < fickle["slowest_ms"] <= 5000
    alone = json.loads(fracas(*command, "--workers=1", cwd=tmp_path).stdout)["scripts"][0]
    assert alone | {"slowest_ms": 0} == fickle | {"slowest_ms": 0}

    again = fracas(*shlex.split(fickle["lost"]["command"])[1:], cwd=tmp_path)
    assert "my bot finishes 2nd of 2.\n" in again.stdout
    assert "autopilot wins!" in again.stdout
    assert "\x1b" not in again.stderr
    assert (again.returncode, again.stderr.splitlines()[-1]) == (
        1,
        "fracas: my bot.py lost 1 turn to errors",
    )


def test_swapping_seats_makes_equals_exactly_even():
    report = json.loads(run("versus", "duel", "autopilot", "autopilot", "--fights=30", "--json"))
    assert [(row["name"], row["win_rate"]) for row in report["scripts"]] == [
        ("autopilot 1", 0.5),
        ("autopilot 2", 0.5),
    ]


def test_among_bots_it_tells_who_came_ahead():
    table = run("versus", "royale", "random", "autopilot", "--fights=2", "--level=30")
    assert "ahead" in table.splitlines()[4]
    assert "--script random --script autopilot --level=30" in table


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("versus arena random", "two scripts or more"),
        ("versus arena random missing.py", "there is no script 'missing.py'"),
        ("versus arena random random random", "arena has only 2"),
        ("simulate arena --script a.py --script b.py --script c.py", "arena has only 2"),
        ("simulate arena --fighter nobody", "unknown fighter 'nobody'"),
        ("simulate arena --export nowhere/a.replay", "cannot write"),
        ("bot arena --script a.py --script b.py", "one script"),
    ],
)
def test_a_mistake_is_named(command, cause):
    with pytest.raises(FracasError, match=cause):
        run(*command.split())


@pytest.mark.parametrize("mode", ["arena", "army", "duel", "royale"])
def test_an_exported_fight_is_shown_and_verified(mode, tmp_path):
    file = tmp_path / "fight.replay"
    played = run("simulate", mode, "--seed=3", "--strategy=random", "--json", "--export", file)
    assert lines(run("replay", file, "--json")) == lines(played)
    assert run("replay", file, "--verify").startswith("verified")


def test_a_narrowed_log_keeps_what_a_fighter_does_and_suffers():
    command = "simulate", "royale", "--seed=1", "--strategy=autopilot"
    whole, narrow = run(*command).splitlines(), run(*command, "--fighter=Autopilot").splitlines()
    assert {line for line in whole if "autopilot (A)" in line and " uses " not in line} < {*narrow}
    assert any(" on autopilot (A)" in line for line in narrow)
    assert len(narrow) < len(whole) / 5
    remaining = iter(whole)
    assert all(line in remaining for line in narrow)
    events = lines(run(*command, "--fighter=l1", "--json"))
    assert {event["fighter"] for event in events if event["type"] == "moved"} == {"l1"}
