"""Fights that wait for their rules, and rooms and tickets that outlive what they began with."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from fracas.clients import ServerError, connect
from fracas.server import serve
from tests.rig.backend import BACKEND_KEY, KEYS, tables_holding
from tests.rig.wire import eventually, first_prompted, pair_up


@pytest.fixture
def restarted(tmp_path):
    return lambda **flags: serve(port=0, db=tmp_path / "fights.db", **KEYS, **flags)


async def test_a_parked_fight_tells_its_players_and_stops_their_clocks(restarted, dial):
    async with restarted() as server:
        fight, players = await pair_up(dial, server)
        player, prompt, other = await first_prompted(players)
    async with restarted(modes="duel", turn_seconds=0.01) as server:
        back = await dial(server, token=player.token)
        await back.ask("watch", fight=fight, after=0)
        assert (await back.take("parked"))["parked"] is True
        assert "parked" in (await back.answer(prompt))["message"]
        assert [row["parked"] for row in (await back.ask("fights"))["rows"]] == [True]
        async with connect(server.url, token=other.token) as client:
            assert client.welcome.fights[0].parked
            followed = await client.watch(fight)
            await eventually(lambda: followed.parked)
        await asyncio.sleep(0.1)
    async with restarted() as server:
        back = await dial(server, token=player.token)
        await back.ask("watch", fight=fight, after=0)
        assert (await back.take("prompt"))["prompt"] == prompt["prompt"]
        assert [row["parked"] for row in (await back.ask("fights"))["rows"]] == [False]
        assert (await back.answer(prompt))["type"] == "ack"


async def test_without_its_mode_a_fight_is_watched_from_its_opening(restarted, dial):
    async with restarted() as server:
        fight, players = await pair_up(dial, server)
        player, prompt, _ = await first_prompted(players)
        await player.answer(prompt)
        await player.take("events", seq=prompt["seq"] + 1)
        opening, *later = player.events(fight)
    async with restarted(modes="duel") as server:
        back = await dial(server, token=player.token)
        snapshot = await back.ask("watch", fight=fight)
        assert (snapshot["seq"], snapshot["state"]) == (1, opening["state"])
        await back.take("parked", parked=True)
        assert back.events(fight) == later
        resumed = await back.ask("watch", fight=fight, after=1, mark=snapshot["mark"])
        assert resumed["type"] == "ok"


async def test_the_wait_for_rules_counts_from_the_first_parking(restarted, dial, tmp_path):
    async with restarted() as server:
        fight, (player, other) = await pair_up(dial, server)
    async with restarted(modes="duel") as server:
        await eventually(lambda: server.runtime.metrics.registry.get_sample_value("fracas_parked"))
        backend = await dial(server, token=BACKEND_KEY)
        assert (await backend.ask("erase", player=other.player))["type"] == "ok"
    with closing(sqlite3.connect(tmp_path / "fights.db")) as database, database:
        database.execute("UPDATE fights SET parked_ms = parked_ms - 15 * 60000")
    async with restarted(modes="duel") as server:
        back = await dial(server, token=player.token)
        await back.ask("watch", fight=fight, after=0)
        assert (await back.ending(fight))["reason"] == "aborted"
        assert server.runtime.metrics.registry.get_sample_value("fracas_fights_lost_total") == 1


async def test_a_room_survives_a_kill_and_is_forgotten_once_it_is_a_fight(serve, dial):
    server = serve(**KEYS)
    host, erased = await dial(server), await dial(server)
    code = (await host.ask("create", mode="duel", level=7))["code"]
    await erased.ask("create", mode="duel")
    await (await dial(server, token=BACKEND_KEY)).ask("erase", player=erased.player)
    assert tables_holding(server, erased.player) == set()
    server.kill()
    host = await dial(server.start(), token=host.token)
    assert host.welcome["room"]["code"] == code
    await (await dial(server)).ask("join", code=code)
    fight = (await host.take("matched"))["fight"]
    state = (await host.ask("watch", fight=fight))["state"]
    assert state["fighters"][0]["level"] == 7
    assert tables_holding(server, code) == set()


@pytest.mark.parametrize("waits_in", ["queue", "create"])
async def test_a_reload_checks_the_loadouts_of_those_who_wait(restarted, dial, tmp_path, waits_in):
    def write(*heroes):
        rows = [f"{name},fire,100,10,50,0,{life},attack" for name, life in heroes]
        table = ["name,element,pow,def,leth,crtr,lp,skill", *rows]
        (folder / "heroes.csv").write_text("\n".join(table))

    async def enter(player, heroes, code=None):
        request = {"code": code} if code else {"mode": "arena"}
        reply = await player.ask("join" if code else waits_in, loadout=heroes, **request)
        assert reply["type"] != "error", reply
        return reply.get("code")

    (folder := tmp_path / "content").mkdir()
    write(("A", 100), ("B", 100), ("C", 100), ("Gone", 100))
    async with restarted(content=folder, modes="arena") as server:
        ann, bob, cy = [await dial(server) for _ in range(3)]
        backend = await dial(server, token=BACKEND_KEY)
        assert await ann.refusal("reload") == "unauthorized"
        code = await enter(ann, {"heroes": ["A", "B", "Gone"]})
        write(("A", 200), ("B", 200), ("C", 200))
        await backend.ask("reload")
        await enter(bob, {"heroes": ["A", "B", "C"]}, code)
        assert "Gone" in (await ann.take("error", code="bad_loadout"))["message"]
        write(("A", 300), ("B", 300), ("C", 300))
        await backend.ask("reload")
        await enter(cy, {"heroes": ["A", "B", "C"]}, code)
        snapshot = await bob.ask("watch", fight=(await bob.take("matched"))["fight"])
        assert min(sheet["lp"] for sheet in snapshot["state"]["fighters"]) == 300


async def test_bad_content_is_refused_with_its_whole_report(restarted, tmp_path):
    (folder := tmp_path / "content").mkdir()
    (folder / "arena.toml").write_text("max_turns = 9")
    async with (
        restarted(content=folder) as server,
        connect(server.url, token=BACKEND_KEY) as client,
    ):
        (folder / "arena.toml").write_text("max_turns = 8")
        (folder / "duel.toml").write_text("".join(f"setting{n} = 1\n" for n in range(10)))
        with pytest.raises(ServerError, match="setting9") as refusal:
            await client.reload()
        assert refusal.value.code == "bad_content"
        assert (await client.catalog("arena"))["max_turns"] == 9
