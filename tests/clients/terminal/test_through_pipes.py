import asyncio
import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from fracas.clients.terminal.identity import claimed_guest_file, usual_guest
from fracas.engine import FracasError
from tests.rig.admin import call
from tests.rig.backend import KEYS
from tests.rig.server import FRACAS, fracas
from tests.rig.services import free_port

MANUAL = Path(__file__).parents[3] / "docs" / "terminal.md"


class Piped(subprocess.Popen):
    def __init__(self, url, *arguments):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        super().__init__([FRACAS, *arguments, "--url", url], text=True, **pipes)

    def says(self, pattern):
        for line in self.stdout:
            if found := re.search(pattern, line):
                return found
        pytest.fail(f"it never said {pattern!r}: {self.stderr.read()}")


@pytest.fixture
def piped():
    started = []

    def start(url, *arguments):
        started.append(Piped(url, *arguments))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


def output(server, *arguments, typed=""):
    done = fracas(*arguments, "--url", server.url, input=typed)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_piped_moves_wait_for_their_turns_and_the_autopilot_finishes(server):
    options = "--versus", "bots", "--name", "[red]Ada", "--loadout", "11 5 6"
    log = output(server, "play", "arena", *options, typed="\ufeff99\r\n2\r\n1")
    assert "\x1b" not in log
    assert "Arena: [red]Ada against" in log
    assert re.search(r"Your turn: .*Gravane, \d+ s left\n 1 Attack", log)
    assert log.count(" ! ") == log.count("'99' is not on the menu") == 1
    by_hand, _ = log.split("[red]Ada hands over to the autopilot.")
    assert "Gravane casts ATTACK on itself" in by_hand
    assert by_hand.count("Your turn") >= 2
    assert re.search(r"You (win!|lose\.)\nReplay", log)

    replay = output(server, "watch", re.search(r"fracas watch (\S+)", log)[1]).splitlines()
    assert replay[1:] == [line for line in log.splitlines() if line in replay]
    assert replay[-1].endswith("wins!")


def test_a_private_room_is_joined_by_its_code(server, piped):
    host = piped(server.url, "play", "arena", "--private", "--name", "Ada")
    code = host.says(r"Private room (\S+)")[1]
    guest = output(server, "play", "arena", "--join", code, "--name", "Bo", typed="forfeit\n")
    assert "You lose.\n" in guest
    host.says(r"^You win!$")
    assert host.wait() == 0
    assert output(server, "fights", "--finished") == "No finished fights.\n"
    assert re.search(r"arena +Bo +won", output(server, "history", "--name", "Ada"))


@pytest.mark.slow
def test_a_player_of_several_fights_chooses_which_to_return_to(server, piped):
    def play(*arguments, typed=""):
        terminal = piped(server.url, "play", *arguments, "--name", "Ada")
        print(typed, end="", file=terminal.stdin, flush=True)
        fight = terminal.says(r"^Fight (\w+)")[1]
        terminal.kill()
        terminal.wait()
        return fight

    slow = play("duel", "--private", "--clock", "86400", typed="start\n")
    quick = play("arena", "--versus", "bots", "--new")
    assert slow != quick
    assert [play("duel"), play("arena"), play("arena", "--fight", slow)] == [slow, quick, slow]


@pytest.mark.slow
def test_ratings_last_and_standings_are_paged(server, piped):
    for _ in range(2):
        winner = piped(server.url, "play", "arena", "--name", "[b]Ada")
        winner.says("In the queue")
        assert "Rating -" in output(server, "play", "arena", "--name", "Bo", typed="forfeit\n")
        winner.says(r"You win! Rating \+")
        winner.wait()

    top = output(server, "leaderboard", "arena", "--limit", "1")
    ada = re.search(r"\n1 +\[b\]Ada +\d+\? +2 +(\S+)\n", top)[1]
    cursor = shlex.split(re.search(r"Next page: (.*)", top)[1])
    rest = json.loads(output(server, "leaderboard", "arena", "--json", *cursor))
    assert [(row["rank"], row["name"]) for row in rest["rows"]] == [(2, "Bo")]
    assert rest["next"] is None
    history = output(server, "history", ada)
    assert len(re.findall(r"arena +Bo +won +\+\d+", history)) == 2
    assert max(map(len, history.splitlines())) <= 80


def test_a_token_that_the_server_has_forgotten_makes_a_new_guest(server, config):
    with claimed_guest_file(config, server.url, None) as guest_file:
        guest_file.save("gone", "forgotten")
    assert "You lose." in output(server, "play", "arena", "--private", typed="start\nforfeit\n")
    assert usual_guest(config, server.url, None).token != "forgotten"
    (file,) = config.glob("guests/*.json")
    assert file.stat().st_mode & 0o777 == 0o600


def test_watch_waits_for_the_server_then_follows_fight_after_fight(serve, piped):
    port = free_port()
    watcher = piped(f"ws://127.0.0.1:{port}/ws", "watch", "--mode", "arena")
    serve(port=port, demo=True, pace_ms=20)
    first = watcher.says(r"^Fight (\S+)")[1]
    watcher.says("wins!|is a draw")
    assert watcher.says(r"^Fight (\S+)")[1] != first
    watcher.stdout.close()
    assert watcher.stderr.read() == ""


def test_mistakes_get_one_line(server):
    for arguments, cause in [
        (["play", "arna"], "did you mean 'arena'"),
        (["play", "arena", "--loadout", '["Nobody", 1, 2]'], "unknown hero"),
        (["play", "arena", "--private", "--join", "X"], "choose one of"),
        (["watch", "nothing"], "not_found"),
        (["watch", "--mode", "arna"], "did you mean 'arena'"),
        (["history", "--name", "Nobody"], "you have not played"),
    ]:
        done = fracas(*arguments, "--url", server.url, input="")
        assert done.returncode != 0
        assert cause in done.stderr
        assert done.stderr.count("\n") == 1


def test_the_manuals_examples_run(server, monkeypatch):
    monkeypatch.setenv("FRACAS_URL", server.url)
    monkeypatch.setenv("PATH", str(Path(FRACAS).parent), prepend=os.pathsep)
    examples = "".join(re.findall(r"```sh\n(.*?)```", MANUAL.read_text(), re.S)).splitlines()
    assert examples
    for example in examples:
        done = subprocess.run(example, shell=True, input="", capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, ""), example


def test_an_identity_is_kept_for_each_server_and_name_and_held_while_in_use(config):
    with claimed_guest_file(config, "ws://a", None) as first:
        first.save("p1", "t1")
        with claimed_guest_file(config, "ws://a", None) as second:
            assert second.guest() is None
    with claimed_guest_file(config, "ws://a", None) as again:
        assert again.guest().token == "t1"
    assert usual_guest(config, "ws://b", None) is None
    assert usual_guest(config, "ws://a", "Ada") is None


@pytest.mark.parametrize("damage", [b"", b"{", b"[]", b'{"token": "\xff"}'])
def test_a_damaged_identity_is_no_identity(config, damage):
    with claimed_guest_file(config, "ws://a", None) as guest_file:
        guest_file.save("p", "t")
        next(config.glob("guests/*.json")).write_bytes(damage)
        assert guest_file.guest() is None


def test_a_config_folder_that_cannot_be_used_is_named(config):
    config.write_text("a file in the way")
    with pytest.raises(FracasError, match="--config"), claimed_guest_file(config, "ws://a", None):
        pass


async def test_a_banned_player_is_told_and_does_not_become_a_new_guest(serve, piped):
    server = serve(admin_port=0, **KEYS)
    playing = piped(server.url, "play", "duel", "--name", "Ada")
    async with asyncio.timeout(60):
        while not (lobbies := (await call(server, "lobbies"))["lobbies"]):
            await asyncio.sleep(0.05)
    await call(server, "ban", player=lobbies[0]["players"][0]["player"], reason="No \x1b[2J bots")
    assert playing.wait(60) == 1
    again = fracas("play", "duel", "--name", "Ada", "--url", server.url, input="")
    for complaint in (playing.stderr.read(), again.stderr):
        assert "banned for good: No  [2J bots" in complaint
