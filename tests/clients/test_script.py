import pytest

from fracas.clients.bots.script import Script, ScriptFailed
from fracas.engine import FracasError, Turn

MOODY = """\
import os, re, sys
turns = 0

def choose(turn):
    global turns
    turns += 1
    print("thinking")
    if turn.fighter == "raise":
        return 1 / 0
    if turn.fighter == "spin":
        while True: pass
    if turn.fighter == "regex":
        re.match("(a+)+$", "a" * 99 + "b")
    if turn.fighter == "exit":
        sys.exit()
    if turn.fighter == "die":
        os._exit(1)
    if turn.fighter == "forget":
        return
    return {"turns": turns}
"""


def turn(fighter):
    return Turn(fighter, {"fighters": []}, [{"do": "wait"}])


@pytest.fixture
def script(tmp_path):
    (tmp_path / "moody.py").write_text(MOODY)
    with Script(tmp_path / "moody.py") as script:
        yield script


def test_a_mistake_is_explained_and_globals_survive_it(script):
    for mood, why in {
        "raise": r"(?s)raised ZeroDivisionError.*line 9, in choose\s+return 1 / 0",
        "exit": "raised SystemExit",
        "forget": "returned None, not an action",
    }.items():
        with pytest.raises(ScriptFailed, match=why):
            script.choose(turn(mood), 60)
    assert script.choose(turn("calm"), 60) == {"turns": 4}


@pytest.mark.parametrize(
    ("mood", "seconds", "why"),
    [("spin", 0.3, "took over 0.3 s"), ("regex", 0.3, "took over"), ("die", 60, "own process")],
)
def test_a_hang_or_a_death_costs_one_turn(script, mood, seconds, why):
    with pytest.raises(ScriptFailed, match=why):
        script.choose(turn(mood), seconds)
    assert script.choose(turn("calm"), 60) == {"turns": 1}


def test_what_a_script_prints_stays_out_of_standard_output(tmp_path, capfd):
    (tmp_path / "moody.py").write_text(MOODY, encoding="utf-8-sig", newline="\r\n")
    with Script(tmp_path / "moody.py") as script:
        script.choose(turn("calm"), 60)
    assert capfd.readouterr() == ("", "thinking\n")


@pytest.mark.parametrize(
    ("source", "why"),
    [
        (None, "there is no script"),
        ("x = 1\ndef choose(:", "bot.py, line 2: "),
        ("\nimport nowhere", "bot.py, line 2: ModuleNotFoundError"),
        ("async def choose(turn): pass", "with no async or yield"),
        ("x = 1".encode("utf-16-le").decode(), "not UTF-8"),
        ("def pick(turn): pass", r"defines no function choose\(turn\)"),
    ],
)
def test_a_script_that_cannot_be_loaded(tmp_path, source, why):
    if source:
        (tmp_path / "bot.py").write_text(source)
    with pytest.raises(FracasError, match=why), Script(tmp_path / "bot.py"):
        pass
