"""The examples in the players' page, and the backend's Python."""

import json
import re
import shlex
import sqlite3
from contextlib import closing

import pytest

from fracas.clients import ServerError, connect
from tests.rig.backend import BACKEND_KEY, KEYS, SECRET
from tests.rig.manual import examples
from tests.rig.server import fracas

PAGE = "docs/players.md"


@pytest.fixture
def example():
    names = {}
    exec("".join(examples(PAGE, "python") + examples("docs/backend.md", "python")), names)
    return names


async def test_a_final_is_started_once_and_rewarded_once(serve, example):
    server = serve(**KEYS)
    token = example["token_for"](SECRET, "u-17", "Ada", ["Cindrel"])
    async with connect(server.url, token=token) as ada, connect(server.url) as bo:
        assert ada.welcome.name == "Ada"
        with pytest.raises(ServerError, match="you do not own Maruna, Orrock"):
            await ada.queue("arena", ["Cindrel", "Maruna", "Orrock"])
        final = server.url, BACKEND_KEY, "u-17", bo.welcome.player
        assert await example["start_final"](*final) == await example["start_final"](*final)
        fight = await bo.matched()
        await fight.forfeit()
        await fight.finished()

    with closing(sqlite3.connect(":memory:")) as bank:
        bank.executescript(
            "CREATE TABLE rewards (player, gold); CREATE TABLE progress AS SELECT NULL AS cursor"
        )
        for _ in range(2):
            await example["reward_winners"](server.url, BACKEND_KEY, bank)
            assert bank.execute("SELECT * FROM rewards").fetchall() == [("u-17", 100)]


async def test_the_commands(serve, example, monkeypatch, tmp_path):
    server = serve(**KEYS)
    monkeypatch.setenv("FRACAS_URL", server.url)
    monkeypatch.setenv("FRACAS_BACKEND_KEY", BACKEND_KEY)
    async with connect(server.url, token=example["token_for"](SECRET, "u-17", "Ada", [])):
        pass

    def run(line):
        _, *arguments = shlex.split(line.replace("ws://127.0.0.1:8765/ws", server.url))
        done = fracas(*arguments, cwd=tmp_path)
        assert (done.returncode, done.stderr) == (0, ""), line
        return done.stdout

    standings, replays = (block.splitlines() for block in examples(PAGE, "console"))
    commands = {
        line.split()[2]: line for line in examples("docs/backend.md", "console")[0].splitlines()
    }
    start, results, erase = commands["start"], commands["results"], commands["erase"]
    fight = run(start).strip()
    run(erase)
    [row] = json.loads(run(results))["rows"]
    assert (row["fight"], row["winner"]) == (fight, 0)
    leaderboard, history = map(run, standings)
    assert re.search(r"1 +Ada +1\d\d\d\? +1 +u-17\n$", leaderboard)
    assert re.search(rf"duel +Erased player +won +\+\d+ +{fight}", history)
    _, verdict, story = (run(line.replace("FIGHT", fight)) for line in replays)
    assert verdict.startswith("verified")
    assert "Ada against Erased player" in story
