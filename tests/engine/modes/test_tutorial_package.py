"""The manual's tutorial, installed with pip beside an untouched Fracas and played over sockets."""

import asyncio
import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

import fracas.engine
from fracas.engine import Game, Mode
from fracas.engine.conformance import Nonconformance, check_mode
from tests.rig.manual import ROOT, examples
from tests.rig.server import fracas as run
from tests.rig.wire import eventually, first_prompted, pair_up

PAGE = "docs/modes.md"
EXAMPLE = ROOT / "examples/scuffle"
(INSTALL, TEST, SIMULATE), (PLAY, BOT, SWARM) = (
    [shlex.split(line) for line in block.splitlines()] for block in examples(PAGE, "console")
)


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    """A folder with the tutorial's files, and the environment in which they are installed."""
    folder = tmp_path_factory.mktemp("plugin")
    shutil.copytree(EXAMPLE, folder / "scuffle")
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--target", "site"]
    subprocess.run([sys.executable, "-m", *INSTALL, *offline], cwd=folder, check=True)
    return folder, {"PYTHONPATH": str(folder / "site"), "FRACAS_CONFIG": str(folder / "config")}


@pytest.fixture
def serve_scuffle(serve, plugin):
    return lambda **options: serve(env=plugin[1], **options)


@pytest.fixture
def output(plugin):
    def of(*command, typed=""):
        done = run(*command[1:], env=os.environ | plugin[1], input=typed)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return of


def test_the_page_shows_the_package_as_it_is():
    game, test = examples(PAGE, "python")
    assert game == (EXAMPLE / "scuffle.py").read_text()
    assert test == (EXAMPLE / "test_scuffle.py").read_text()
    assert examples(PAGE, "toml") == [project := (EXAMPLE / "pyproject.toml").read_text()]
    assert (game + test + project).count("\n") < 100


def test_the_reference_covers_the_interface():
    reference = (ROOT / PAGE).read_text(encoding="utf-8").partition("## Reference")[2]
    members = {name for kind in (Mode, Game) for name in [*vars(kind), *kind.__annotations__]}
    public = {name for name in members if not name.startswith("_")} | set(fracas.engine.__all__)
    assert public - set(re.findall(r"`(\w+)", reference)) == set()


def test_the_failure_shown_is_real():
    names = {}
    exec(
        examples(PAGE, "python")[0].replace('"life": life}', '"life": life, "all": self.life}'),
        names,
    )
    with pytest.raises(Nonconformance) as failure:
        check_mode(names["Scuffle"]())
    assert str(failure.value).split() == examples(PAGE, "text")[0].split()


def test_its_own_test_passes(plugin):
    folder, env = plugin
    subprocess.run([sys.executable, "-m", *TEST], cwd=folder, env=os.environ | env, check=True)


def test_it_simulates_with_the_studios_settings(output, tmp_path):
    assert re.search(r"hit: by brawler\d.* wins!", output(*SIMULATE), re.DOTALL)
    (tmp_path / "scuffle.toml").write_text("life = 20")
    first = json.loads(output(*SIMULATE, "--json", "--content", tmp_path).splitlines()[0])
    assert [sheet["life"] for sheet in first["state"]["fighters"]] == [20] * 4


def test_the_terminal_bots_and_the_swarm_play_it(serve_scuffle, output):
    url = "--url", serve_scuffle().url
    log = output(*PLAY, *url, typed="1\n")
    assert "1 jab target brawler1" in log
    assert "hit: by brawler0, target brawler1, damage 2" in log
    assert re.search(r"You (win!|lose\.)", log)
    assert re.search("won|lost", output(*BOT, *url))
    assert json.loads(output(*SWARM, *url, "--json"))["turns"] > 0


async def test_a_room_of_four_survives_a_crash_and_replays(serve_scuffle, dial, output):
    server = serve_scuffle()
    players = [await dial(server) for _ in range(4)]
    room = await players[0].ask("create", mode="scuffle")
    for player in players[1:]:
        await player.ask("join", code=room["code"])
    (fight,) = {(await player.take("matched"))["fight"] for player in players}
    prompted = await eventually(
        lambda: next((p for p in players if any(m["type"] == "prompt" for m in p.received)), None)
    )
    assert (await prompted.answer(await prompted.take("prompt")))["type"] == "ack"
    await prompted.until(lambda: len(prompted.events(fight)) == 2)

    server.kill()
    server.start()
    spectator = await dial(server, spectate=True)
    snapshot = await spectator.ask("watch", fight=fight)
    assert sorted(sheet["life"] for sheet in snapshot["state"]["fighters"]) == [10, 12, 12, 12]
    players = [await dial(server, token=player.token) for player in players]
    for player in players:
        await player.ask("watch", fight=fight, after=2)
    result, *_ = await asyncio.gather(*(player.play_out(fight) for player in players))
    assert (result["reason"], result["rated"]) == ("won", False)
    await spectator.ending(fight)
    assert spectator.events(fight) == players[0].events(fight)
    server.stop()
    assert "erified" in output("fracas", "replay", fight, "--db", server.db, "--verify")


async def test_a_lobby_counts_down_and_the_clock_plays_for_them(serve_scuffle, dial):
    server = serve_scuffle(lobby_seconds=0.2, turn_seconds=0.1)
    fight, players = await pair_up(dial, server, "scuffle")
    late, prompt, _ = await first_prompted(players)
    await late.take("prompt_closed", prompt=prompt["prompt"])
    result = await late.ending(fight)
    assert (result["reason"], result["rated"]) == ("won", True)
    assert any(message["type"] == "lobby" for message in late.received)
