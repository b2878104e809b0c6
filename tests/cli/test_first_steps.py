"""What a newcomer types first, and the slips that they make."""

import json
import os
import re
from importlib.metadata import version

import pytest

from tests.rig.manual import ROOT
from tests.rig.server import fracas

TEAM = ["Solenne", "Nerith", "Gravane"]


def test_the_version():
    assert fracas("--version").stdout == f"fracas {version('fracas')}\n"


@pytest.mark.parametrize("line", ["", "-h", "content", "content check -h"])
def test_help_comes_when_it_is_wanted(line):
    done = fracas(*line.split())
    assert (done.returncode, "Example: fracas" in done.stdout) == (0, True)


@pytest.mark.parametrize("loadout", [" ".join(TEAM), ", ".join(TEAM).lower(), json.dumps(TEAM)])
def test_simulate_reads_a_loadout_as_play_does(loadout):
    events = fracas("simulate", "arena", "--json", "--loadout", loadout).stdout.splitlines()
    assert [hero["name"] for hero in json.loads(events[0])["state"]["fighters"][:3]] == TEAM


@pytest.mark.slow
def test_bots_and_swarms_do_too(server):
    options = "--url", server.url, "--versus=bots", "--loadout", " ".join(TEAM)
    fight, _ = fracas("bot", "arena", *options).stdout.split()
    events = fracas("replay", fight, "--url", server.url, "--json").stdout.splitlines()
    assert [hero["name"] for hero in json.loads(events[0])["state"]["fighters"][:3]] == TEAM
    assert fracas("swarm", "--bots=1", "--seconds=4", *options).returncode == 0


def test_an_address_without_its_path(server):
    assert "ends in /ws" in fracas("fights", "--url", server.url.removesuffix("/ws")).stderr


def test_a_replay_with_nowhere_to_look(tmp_path):
    assert "--db, or a server's --url" in fracas("replay", "abc", cwd=tmp_path).stderr


@pytest.mark.parametrize(
    ("left_out", "cause"),
    [
        ("    title = .*", "must declare its title"),
        ("    content_type = .*", "must declare its content_type"),
        (r"(?<=\(Mode\)):", r"SyntaxError: expected ':' \(scuffle.py, line \d+\)"),
    ],
)
def test_a_mode_that_is_badly_declared(tmp_path, left_out, cause):
    source = (ROOT / "examples/scuffle/scuffle.py").read_text()
    (tmp_path / "scuffle.py").write_text(re.sub(left_out, "", source))
    (package := tmp_path / "scuffle-1.0.dist-info").mkdir()
    (package / "METADATA").write_text("Name: scuffle\nVersion: 1.0\n")
    (package / "entry_points.txt").write_text("[fracas.modes]\nscuffle = scuffle:Scuffle\n")
    done = fracas("simulate", "scuffle", env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert re.fullmatch(f"fracas: .*{cause}\n", done.stderr)
