"""What a player is promised about its seat and its clock, whatever the game."""

import asyncio
import time

import pytest

from fracas.engine.registry import find_mode, installed_modes
from tests.rig.server import Server
from tests.rig.wire import eventually

pytestmark = pytest.mark.parametrize("mode", list(installed_modes()))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(
        tmp_path_factory.mktemp("every-mode"), turn_seconds=600, lobby_seconds=0
    ).start()
    yield server
    server.kill()
    assert "Traceback" not in server.log_file.read_text()


@pytest.fixture
async def table(server, dial, mode):
    """A fight with no bots: its first prompt, whoever has that, and the other players."""
    players = [await dial(server) for _ in range(find_mode(mode).min_players)]
    for player in players:
        await player.ask("queue", mode=mode)
    for player in players:
        await player.take("events")

    def prompted():
        return next(((prompt, p) for p in players if (prompt := p.poll("prompt"))), None)

    prompt, player = await eventually(prompted)
    return prompt, player, [other for other in players if other is not player]


def act_on(prompt):
    return {"fight": prompt["fight"], "prompt": prompt["prompt"], "action": prompt["legal"][0]}


async def test_a_new_connection_replaces_a_frozen_one(server, dial, table):
    prompt, old, _ = table
    old.socket.transport.pause_reading()
    new = await dial(server, token=old.token)
    await new.ask("watch", fight=prompt["fight"], after=prompt["seq"])
    again = await new.take("prompt")
    await old.send({"type": "act", **act_on(prompt)})
    await old.send({"type": "forfeit", "fight": prompt["fight"]})
    old.socket.transport.resume_reading()
    assert await old.closed() == 4003

    assert (await new.answer(again, -1))["type"] == "ack"
    assert not any(event["type"] == "forfeited" for event in new.events(prompt["fight"]))


async def test_no_reconnection_drop_or_forfeit_moves_a_deadline(server, dial, table):
    prompt, player, others = table
    fight, heard_at = prompt["fight"], time.monotonic()
    await asyncio.sleep(0.2)

    async def assert_the_clock_has_run():
        nonlocal heard_at
        left_at = time.monotonic()
        passed_ms = (left_at - heard_at) * 1000
        back = await dial(server, token=player.token)
        await back.ask("watch", fight=fight)
        again = await back.take("prompt")
        heard_at += time.monotonic() - left_at  # With nobody connected, the clock stands.
        assert again["prompt"] == prompt["prompt"]
        assert 0 < again["ms_left"] <= prompt["ms_left"] - passed_ms + 5

    await assert_the_clock_has_run()
    others[0].cut()
    await assert_the_clock_has_run()
    returned = await dial(server, token=others[0].token)
    await returned.ask("watch", fight=fight, after=0)
    await assert_the_clock_has_run()
    if len(others) > 1:  # Between two, a forfeit ends the fight.
        assert (await returned.ask("forfeit", fight=fight))["type"] == "ok"
        await assert_the_clock_has_run()


async def test_a_refused_action_changes_nothing(server, dial, table):
    prompt, player, (other, *_) = table
    stranger, spectator = await dial(server), await dial(server, spectate=True)
    act, entries = act_on(prompt), server.metric("fracas_entries_total")
    order = {"fight": act["fight"], "fighter": prompt["fighter"], "action": act["action"]}

    for impostor in (other, stranger):
        assert await impostor.refusal("act", **act) == "not_yours"
        assert await impostor.refusal("order", **order, after=prompt["seq"]) == "not_yours"
    assert await stranger.refusal("forfeit", fight=act["fight"]) == "not_yours"
    assert await stranger.refusal("autopilot", fight=act["fight"], on=True) == "not_yours"
    assert await spectator.refusal("act", **act) == "unauthorized"
    mistyped = (act["action"] | {key: [[]]} for key in act["action"])
    for action in ({"type": "win"}, 7, {}, *mistyped):
        assert await player.refusal("act", **act | {"action": action}) == "illegal"
    assert await player.refusal("act", **act | {"prompt": 99}) == "stale"
    assert await player.refusal("act", **act | {"prompt": "one"}) == "bad_message"
    assert await player.refusal("act", **act | {"fight": "nowhere"}) == "not_found"
    assert server.metric("fracas_entries_total") == entries
    assert (await player.ask("act", **act))["type"] == "ack"


async def test_nothing_gives_a_live_seed_away(server, table):
    prompt, player, others = table
    fight = prompt["fight"]
    await player.answer(prompt)
    assert await player.refusal("export", fight=fight) == "illegal"
    assert await player.refusal("results") == "unauthorized"
    for request in ("watch", "catalog", "fights", "history"):
        await player.ask(request, fight=fight)
    before = repr(player.received) + server.get("/metrics")[1] + server.log_file.read_text()
    for other in others:
        await other.ask("forfeit", fight=fight)
    assert (await player.ending(fight))["seed"] not in before
