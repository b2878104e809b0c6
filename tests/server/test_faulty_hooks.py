"""Whichever of a mode's hooks loops or exits, the server and its other fights go on."""

import asyncio
import inspect
import sys
import time
from contextlib import suppress

import jwt
import pytest
from msgspec import Struct
from structlog.testing import capture_logs
from typer.testing import CliRunner

from fracas.actors import watchdog
from fracas.cli.main import app
from fracas.engine import Game, Mode
from fracas.engine.registry import installed_modes, installed_versions
from fracas.server import serve
from tests.rig.faulty_mode import Faulty, FaultyGame
from tests.rig.wire import eventually, pair_up

KEY = "k" * 32
OFFLINE = {"autopilot_action", "content_problems", "traits", "roster", "calculate"}
HOOKS = [
    name
    for interface in (Mode, Game)
    for name, member in vars(interface).items()
    if inspect.isfunction(member) and not name.startswith("_") and name not in OFFLINE
]


class Options(Struct):
    pass


class RoundsGame(FaultyGame):
    def act(self, fighter, action):
        self.round_over = True
        return super().act(fighter, action)


class Rounds(Faulty):
    options_type = Options

    def start(self, content, loadouts, dice, rated, options):
        return RoundsGame("")

    def autopilot(self, content, turn, dice):
        return turn.legal[0]


def loop():
    while True:
        with suppress(Exception):
            sum(range(100))


@pytest.fixture(autouse=True)
def _installed(monkeypatch):
    monkeypatch.setitem(installed_modes(), "faulty", Rounds())
    monkeypatch.setitem(installed_versions(), ("faulty", 1), installed_modes()["faulty"])
    monkeypatch.setattr(watchdog, "TICK_SECONDS", 0.01)
    monkeypatch.setattr(watchdog, "MAX_CPU_SECONDS", 0.05)
    monkeypatch.setattr(watchdog, "MAX_WAIT_SECONDS", 600)


async def call_every_hook(player):
    await player.ask("create", mode="faulty")
    await player.ask("start")
    fight = (await player.take("matched"))["fight"]
    for _ in range(2):
        await player.answer(await player.take("prompt"))
    await player.ask("forfeit", fight=fight)


async def survives(dial, cause):
    """Play the faulty mode until the log gives the cause. The other fight must then be alone."""
    flags = {"modes": "arena,faulty", "pace_ms": 0, "jwt_key": KEY, "turn_seconds": 600}
    async with serve(port=0, db=":memory:", **flags) as server:
        fight, (bystander, _) = await pair_up(dial, server)
        claims = {"sub": "ann", "aud": "fracas", "exp": time.time() + 600, "owns": []}
        player = await dial(server, token=jwt.encode(claims, KEY))
        with capture_logs() as lines:
            playing = asyncio.create_task(call_every_hook(player))
            await eventually(lambda: any(cause in str(line.get("exc_info")) for line in lines))
            playing.cancel()
            if match := next((one for one in player.received if one["type"] == "matched"), None):
                await player.ask("forfeit", fight=match["fight"])
            metrics = server.runtime.metrics.registry
            await eventually(lambda: metrics.get_sample_value("fracas_fights") == 1)
        await bystander.ask("forfeit", fight=fight)
        assert (await bystander.ending(fight))["reason"] == "forfeit"
        return match and player.result(match["fight"])


@pytest.mark.parametrize(
    ("fault", "cause"), [(loop, "was over its time limit"), (sys.exit, "raised SystemExit")]
)
@pytest.mark.parametrize("hook", HOOKS)
async def test_the_log_names_the_mode_and_the_hook(monkeypatch, dial, hook, fault, cause):
    def broken(self, *arguments, **options):
        fault()

    broken.__code__ = broken.__code__.replace(co_name=hook)
    monkeypatch.setattr(Rounds if hasattr(Mode, hook) else RoundsGame, hook, broken)
    result = await survives(dial, f"`{hook}` of the mode faulty {cause}")
    if (hook, fault) == ("autopilot", loop):
        assert result["reason"] == "aborted"


@pytest.mark.parametrize(
    ("fault", "cause"), [(loop, "was over its time limit"), (sys.exit, "raised SystemExit")]
)
async def test_a_reload_is_refused_and_the_next_one_works(monkeypatch, dial, fault, cause):
    def content_problems(self, content):
        yield fault()

    async with serve(port=0, db=":memory:", modes="faulty", backend_key=KEY) as server:
        backend = await dial(server, token=KEY)
        with monkeypatch.context() as patch:
            patch.setattr(Rounds, "content_problems", content_problems)
            refusal = await backend.ask("reload")
        assert f"`content_problems` of the mode faulty {cause}" in refusal["message"]
        assert (await backend.ask("reload"))["type"] == "ok"


@pytest.mark.parametrize("wish", ["backtrack", pytest.param("sleep", marks=pytest.mark.slow)])
async def test_one_endless_call_into_c_is_interrupted_too(serve_faulty, dial, wish):
    server = serve_faulty(tracebacks=True, modes="faulty")
    player = await dial(server)
    assert await player.refusal("queue", mode="faulty", loadout=wish) == "internal"
    assert "`loadout` of the mode faulty was over its time limit" in server.log_file.read_text()
    assert server.stop() == 0


async def test_upgrade_check_lists_a_fight_in_which_the_new_rules_loop(dial, tmp_path, monkeypatch):
    db = str(tmp_path / "fights.db")
    async with serve(port=0, db=db, modes="faulty") as server:
        fight, _ = await pair_up(dial, server, "faulty")
    monkeypatch.setattr(RoundsGame, "begin", lambda self: loop())
    checked = await asyncio.to_thread(CliRunner().invoke, app, ["upgrade-check", "--db", db])
    assert (checked.exit_code, checked.stdout.split()[0]) == (1, fight)


async def test_rounds_that_never_stop_ending(monkeypatch, dial):
    def end_round(self):
        self.round_over = True
        return []

    monkeypatch.setattr(RoundsGame, "end_round", end_round)
    monkeypatch.setattr(watchdog, "MAX_CPU_SECONDS", 60)
    result = await survives(dial, "`end_round` of the mode faulty keeps setting `round_over`")
    assert result["reason"] == "aborted"
