"""An operator's requests on one process: inspect, abort, void, ban, rename and drain."""

import asyncio
import logging
import time

import pytest

from fracas.actors import messages
from tests.rig.admin import call, fetch, with_api
from tests.rig.backend import BACKEND_KEY, signed, start, walkover
from tests.rig.wire import first_prompted


@pytest.fixture
async def api():
    async with with_api(modes="arena") as server:
        yield server


@pytest.fixture
async def backend(api, dial):
    return await dial(api, token=BACKEND_KEY)


async def inspected(server, fight, condition):
    async with asyncio.timeout(60):
        while not condition(found := await call(server, "inspect", fight=fight)):
            await asyncio.sleep(0.02)
    return found


async def test_a_fight_is_inspected_and_aborted(api, backend, dial):
    players = [await dial(api), await dial(api)]
    fight = await start(backend, "k", *players, rated=True)
    player, prompt, other = await first_prompted(players)
    other.cut()
    online = [one is player for one in players]
    found = await inspected(api, fight, lambda it: [p["online"] for p in it["players"]] == online)
    assert (found["state"], found["node"]) == ("live", backend.welcome["node"])
    [waiting] = found["waiting"]
    assert (waiting["fighter"], waiting["side"]) == (prompt["fighter"], players.index(player))
    assert 0 < waiting["ms_left"] <= 30_000
    assert await player.refusal("abort", fight=fight) == "unauthorized"
    assert (await call(api, "void", 409, fight=fight))["code"] == "illegal"

    await asyncio.gather(*(call(api, "abort", fight=fight) for _ in range(3)))
    ending = await player.ending(fight)
    assert (ending["reason"], ending["rated"]) == ("aborted", False)
    assert api.runtime.metrics.registry.get_sample_value("fracas_fights_lost_total") == 0
    assert (await call(api, "leaderboard", mode="arena"))["rows"] == []
    found = await call(api, "inspect", fight=fight)
    assert (found["state"], found["waiting"]) == ("ended", [])
    for request in ("inspect", "abort", "void"):
        await call(api, request, 404, fight="nowhere")


async def test_a_parked_fight_is_inspected_and_aborted(tmp_path, dial, monkeypatch):
    options = {"db": tmp_path / "fracas.db", "modes": "arena"}
    async with with_api(**options) as server:
        ada = await dial(server)
        fight = await start(await dial(server, token=BACKEND_KEY), "k", ada)
    monkeypatch.setattr("fracas.actors.fight.recovery.Fight", None)
    async with with_api(**options) as server:
        found = await call(server, "inspect", fight=fight)
        assert (found["state"], found["players"][0]["online"]) == ("parked", False)
        await (await dial(server, token=ada.token)).ask("watch", fight=fight, after=0)
        await inspected(server, fight, lambda it: it["players"][0]["online"])
        await call(server, "abort", fight=fight)
        [row] = (await call(server, "results"))["rows"]
        assert (row["reason"], row["parked"]) == ("aborted", False)


async def test_void_takes_one_result_back_once(api, backend, dial, caplog):
    caplog.set_level(logging.INFO)
    ada, bo = await dial(api), await dial(api)
    await walkover(backend, "fair", ada, bo, rated=True)
    before = (await call(api, "leaderboard", mode="arena"))["rows"]
    fight = await walkover(backend, "foul", bo, ada, rated=True)
    row = (await call(api, "results"))["rows"][1]
    assert (row["key"], row["rating_changes"][0] > 0) == ("foul", True)
    assert (await call(api, "abort", 409, fight=fight))["code"] == "stale"

    await asyncio.gather(*(call(api, "void", fight=fight) for _ in range(3)))
    assert (await call(api, "leaderboard", mode="arena"))["rows"] == before
    assert caplog.text.count(f"'{bo.player}': {row['rating_changes'][0]}") == 1
    results, history = (await call(api, "results"))["rows"], (await ada.ask("history"))["rows"]
    assert [row["voided"] for row in results + history] == [False, True, True, False]
    assert "foul" not in repr([history, await ada.ask("result", fight=fight)])


async def test_a_used_key_with_other_players_is_a_conflict(api):
    def final(status, *ids, mode="arena"):
        players = [{"player": each, "name": each} for each in ids]
        return call(api, "start_fight", status, key="final", mode=mode, players=players)

    assert await final(200, "ada", "bo") == await final(200, "ada", "bo")
    for refused in (final(409, "ada", "cy"), final(409, "ada"), final(409, "ada", "bo", mode="x")):
        assert (await refused)["code"] == "conflict"


async def test_of_two_rival_requests_with_one_key_only_one_succeeds(api):
    bodies = [
        {"key": "k", "mode": "arena", "players": [{"player": each, "name": each}]} for each in "ab"
    ]
    replies = await asyncio.gather(*(fetch(api, "/api/start_fight", json=one) for one in bodies))
    assert sorted(reply.status for reply in replies) == [200, 409]


@pytest.mark.parametrize(
    "hello", [{"name": "Ada"}, {"token": signed("ada", name="Ada", exp=2**32)}]
)
async def test_a_ban_and_a_new_name_hold_through_a_restart(tmp_path, dial, hello):
    options = {"db": tmp_path / "fracas.db", "modes": "arena"}
    async with with_api(**options) as server:
        ada, bo = await dial(server, **hello), await dial(server)
        await call(server, "rename", player=ada.player, name="Player 17")
        for each in (ada, bo):
            await each.ask("queue", mode="arena")
        fight = (await bo.take("matched"))["fight"]
        assert "Player 17" in repr((await bo.take("events"))["events"][0]["sides"])
        await call(server, "ban", player=ada.player, seconds=3600, reason="Trading wins")
        told = await ada.take("error", code="banned")
        assert await ada.closed() == 4004
        assert (await bo.ending(fight))["reason"] == "forfeit"
    until = time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(told["until_ms"] / 1000))
    assert told["message"] == f"you are banned until {until} UTC: Trading wins"
    assert 3400 < told["until_ms"] / 1000 - time.time() <= 3600

    again = {"token": ada.token, "name": "Ada"}
    final = {"key": "k", "mode": "arena", "players": [{"player": ada.player, "name": "Ada"}]}
    async with with_api(**options) as server:
        assert (await (await dial(server, silent=True)).ask("hello", **again)) == told | {"re": 1}
        await call(server, "start_fight", 403, **final)
        for _ in range(2):
            await call(server, "unban", player=ada.player)
        ada = await dial(server, **again)
        await call(server, "start_fight", **final)
        side = (await ada.take("events"))["events"][0]["sides"][0]
        assert ada.welcome["name"] == side["name"] == "Player 17"


async def test_a_ban_runs_out_and_may_come_before_the_first_sign_in(api, dial):
    await call(api, "ban", player="ada")
    refusal = await (await dial(api, silent=True)).ask("hello", token=signed("ada"))
    assert refusal["message"] == "you are banned for good"
    await call(api, "ban", player="ada", seconds=0.0001)
    assert (await dial(api, token=signed("ada", name="Ada"))).welcome["name"] == "Ada"
    await call(api, "ban", 404, player="guest-0")
    await call(api, "ban", 400, player="ada", seconds=0)
    await call(api, "rename", 400, player="ada", name="A\x1b[2J")


async def test_a_ban_during_a_sign_in_keeps_the_player_out(api, dial, monkeypatch):
    bus = api.gateway.services.node.bus
    notify, ask, arrivals = bus.notify, bus.ask_matchmaker, asyncio.Queue()

    def hold_arrival(request, reply):
        held = isinstance(request, messages.Arrive)
        return arrivals.put_nowait(reply) if held else ask(request, reply)

    monkeypatch.setattr(bus, "ask_matchmaker", hold_arrival)
    ada = await dial(api, silent=True)
    await ada.send({"type": "hello", "token": signed("ada")})
    reply = await arrivals.get()
    monkeypatch.setattr(bus, "notify", lambda player, notice: None)
    await call(api, "ban", player="ada")
    monkeypatch.setattr(bus, "notify", notify)
    reply(messages.DONE)
    assert (await ada.closed(), [one["type"] for one in ada.received]) == (4004, ["error"])


async def test_a_lone_node_that_is_drained_serves_on_unready(api, backend, dial):
    ada = await dial(api)
    fight = await start(backend, "k", ada)
    await call(api, "drain", 404, node="there")
    assert (await fetch(api, "/readyz", "GET")).status == 200
    await call(api, "drain")
    assert (await fetch(api, "/readyz", "GET")).status == 503
    assert (await ada.answer(await ada.take("prompt", fight=fight)))["type"] == "ack"
