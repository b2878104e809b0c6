"""The examples in the SDK's page, and `fracas bot`."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.rig.manual import examples
from tests.rig.server import fracas

PAGE = (Path(__file__).parents[2] / "docs/python-sdk.md").read_text()
BOT, SCRIPT = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
[README_BOT] = examples("README.md", "python")
COMMAND = re.findall(r"```console\nfracas (.*?)\n```", PAGE)[0]

CLUMSY = """\
from pathlib import Path

def choose(turn):
    diary = Path(__file__).with_suffix(".txt")
    with diary.open("a") as file:
        file.write("x")
    match len(diary.read_text()):
        case 1:
            raise ValueError("oops")
        case 2:
            while True: pass
        case 3:
            return {"type": "cheat"}
    return turn.legal[-1]
"""


@pytest.mark.parametrize(
    ("bot", "most_lines"), [(BOT, 15), (README_BOT, 10)], ids=["python-sdk", "readme"]
)
def test_the_bot(server, bot, most_lines):
    assert len([line for line in bot.splitlines() if line]) <= most_lines
    source = bot.replace("ws://127.0.0.1:8765/ws", server.url)
    output = subprocess.check_output([sys.executable, "-c", source], text=True, timeout=120)
    assert output in ("won\n", "did not win\n")


def test_the_command(server):
    run = fracas(*shlex.split(COMMAND), "--url", server.url)
    assert run.returncode == 0, run.stderr
    assert re.fullmatch(r"(\S+ (won|lost|drew)\n){3}", run.stdout)


def test_the_script(server, tmp_path):
    (tmp_path / "mine.py").write_text(SCRIPT)
    run = fracas(
        "bot", "arena", "--versus=bots", "--script", tmp_path / "mine.py", "--url", server.url
    )
    assert run.returncode == 0, run.stderr
    assert "loses its turn" not in run.stderr


def test_a_clumsy_script_loses_only_the_turns_that_it_fumbles(server, tmp_path):
    (tmp_path / "clumsy.py").write_text(CLUMSY)
    options = "--script", tmp_path / "clumsy.py", "--script-seconds=2", "--url", server.url
    run = fracas("bot", "arena", "--versus=bots", *options)
    assert run.returncode == 0, run.stderr
    raised, hung, cheated = run.stderr.split("loses its turn")[1:]
    assert "ValueError: oops" in raised
    assert "while True: pass" in hung
    assert "(illegal)" in cheated


def test_mistakes_get_one_line(server):
    for arguments, why in [
        (["arenna"], "did you mean 'arena'"),
        (["arena", "--loadout", "{"], "--loadout is not JSON"),
        (["arena", "--loadout", '["Nobody"]', "--strategy", "random"], "bad_loadout"),
        (["arena", "--script", "missing.py"], "there is no script"),
    ]:
        run = fracas("bot", *arguments, "--url", server.url)
        assert (run.returncode, run.stdout, run.stderr.count("\n")) == (1, "", 1)
        assert why in run.stderr
