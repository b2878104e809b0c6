"""The studio's backend: starting fights, reading results, erasing players."""

import asyncio

import pytest

from fracas.engine.registry import installed_modes
from tests.rig.backend import BACKEND_KEY, KEYS, signed, start, stored, tables_holding, walkover
from tests.rig.server import fracas
from tests.rig.wire import eventually

ADA_AND_BO = [{"player": "ada", "name": "Ada"}, {"player": "bo", "name": "Bo"}]


async def test_only_the_backend_may_and_its_mistakes_start_nothing(serve, dial):
    server = serve(**KEYS)
    fields = {"key": "k", "mode": "arena", "players": ADA_AND_BO, "player": "ada"}
    for hello in ({}, {"spectate": True}, {"token": signed("cy", backend=True)}):
        wire = await dial(server, **hello)
        for kind in ("start_fight", "results", "erase"):
            assert await wire.refusal(kind, **fields) == "unauthorized"
    backend = await dial(server, token=BACKEND_KEY)
    ada, bo = ADA_AND_BO
    for players, code, cause in [
        ([ada, ada], "bad_message", "only one seat"),
        ([ada, bo, {"player": "cy"}], "bad_message", "seats 2"),
        ([ada, {"player": "dee"}], "not_found", "never signed in"),
        ([ada, bo | {"loadout": ["Nobody"]}], "bad_loadout", "bo: "),
        ([ada, bo | {"name": "B\x07"}], "bad_message", "U+0007"),
    ]:
        reply = await backend.ask("start_fight", **fields | {"players": players})
        assert (reply["code"], cause in reply["message"]) == (code, True), reply
    assert not tables_holding(server, "'ada'")
    assert await backend.refusal("results", cursor="1") == "stale"


async def test_a_retry_starts_no_second_fight(serve, dial):
    server = serve(**KEYS)
    backends = [await dial(server, token=BACKEND_KEY) for _ in range(10)]
    ada = await dial(server, token=signed("ada", owns=[]))
    catalog = (await ada.ask("catalog", mode="arena"))["catalog"]
    team = [hero["name"] for hero in catalog["heroes"][-3:]]
    players = [{"player": "ada", "loadout": team}, ADA_AND_BO[1]]
    fields = {"key": "final", "mode": "arena", "players": players, "rated": True}
    replies = await asyncio.gather(*(each.ask("start_fight", **fields) for each in backends))
    (fight,) = {reply["fight"] for reply in replies}
    sheets = (await ada.take("events"))["events"][0]["state"]["fighters"]
    assert [sheet["name"] for sheet in sheets if sheet["side"] == 0] == team

    server.kill()
    backend = await dial(server.start(), token=BACKEND_KEY)
    assert (await backend.ask("start_fight", **fields))["fight"] == fight
    await backend.ask("erase", player="ada")
    assert (await backend.ask("start_fight", **fields))["fight"] == fight
    assert stored(server, "SELECT COUNT(*) FROM fights") == [(1,)]
    assert not tables_holding(server, "'ada'")
    rows = (await backend.ask("leaderboard", mode="arena"))["rows"]
    assert [row["name"] for row in rows] == ["Bo"]


async def test_a_player_who_is_given_a_fight_leaves_the_queue(serve_here, dial):
    server = await serve_here(**KEYS)
    ada, backend = await dial(server), await dial(server, token=BACKEND_KEY)
    await ada.ask("queue", mode="arena")
    await start(backend, "k", ada)
    assert (await ada.ask("lobbies"))["lobbies"] == []


async def test_the_results_cursor_misses_and_repeats_nothing_across_a_kill(serve, dial):
    server = serve(**KEYS, turn_seconds=0.01, max_requests_per_second=10_000)
    backend = await dial(server, token=BACKEND_KEY)
    started, read, cursor = [], [], None
    for goal in (4, 12, 24):
        while len(started) < min(goal + 6, 24):
            fields = {"key": str(len(started)), "private": len(started) % 2 == 0}
            reply = await backend.ask("start_fight", mode="arena", players=ADA_AND_BO, **fields)
            started.append(reply["fight"])
        while len(read) < goal:
            page = await backend.ask("results", cursor=cursor, limit=2)
            read += [row["fight"] for row in page["rows"]]
            cursor = page["next"]
            await asyncio.sleep(0 if page["rows"] else 0.02)
        server.kill()
        backend = await dial(server.start(), token=BACKEND_KEY)
    assert sorted(read) == sorted(started)
    page = await backend.ask("results", cursor=cursor)
    assert (page["rows"], page["next"]) == ([], cursor)


async def test_erasure_leaves_nothing_of_a_player(serve, dial):
    server = serve(**KEYS, max_requests_per_second=10_000)
    backend, bo = await dial(server, token=BACKEND_KEY), await dial(server)
    ada = await dial(server, name="Ada Forgotten")
    fights = [await walkover(backend, str(n), ada, bo, rated=n == 0) for n in range(55)]
    await ada.ask("queue", mode="arena", key="ada's own key")
    await bo.ask("queue", mode="arena")
    await eventually(lambda: tables_holding(server, "ada's own key"))
    code = (await ada.ask("create", mode="arena"))["code"]
    assert tables_holding(server, ada.player) == {
        "players",
        "fights",
        "entries",
        "seats",
        "ratings",
        "paid_forfeits",
        "rooms",
    }

    for _ in range(2):
        assert (await backend.ask("erase", player=ada.player))["type"] == "ok"
    for trace in (ada.player, "Forgotten", "ada's own key"):
        assert not tables_holding(server, trace)
    assert await ada.closed() == 4004
    assert (
        await (await dial(server, silent=True)).refusal("hello", token=ada.token) == "unauthorized"
    )
    assert await bo.refusal("join", code=code) == "not_found"
    rows = (await bo.ask("history", limit=100))["rows"]
    assert len(rows) == len(fights) + 1
    assert (rows[0]["reason"], rows[0]["winner"]) == ("forfeit", rows[0]["side"])
    assert fracas("replay", rows[0]["fight"], "--db", server.db, "--verify").returncode == 0


@pytest.mark.parametrize("mode", [m for m in installed_modes().values() if m.max_players > 2])
async def test_a_fight_goes_on_without_an_erased_player(serve, dial, mode):
    server = serve(**KEYS)
    backend = await dial(server, token=BACKEND_KEY)
    ada, *others = [await dial(server) for _ in range(mode.min_players)]
    fight = await start(backend, "k", ada, *others, mode=mode.name, rated=True)
    await backend.ask("erase", player=ada.player)
    server.kill()
    server.start()
    for other in others[1:]:
        await (await dial(server, token=other.token)).ask("forfeit", fight=fight)
    assert not tables_holding(server, ada.player)
    board = (await (await dial(server)).ask("leaderboard", mode=mode.name))["rows"]
    assert [row["player"] for row in board] == [o.player for o in (others[0], *others[:0:-1])]
    assert fracas("replay", fight, "--db", server.db, "--verify").returncode == 0


def test_a_mistake_in_a_backend_command_gets_one_line(serve, monkeypatch):
    server = serve(**KEYS)
    monkeypatch.setenv("FRACAS_URL", server.url)
    monkeypatch.setenv("FRACAS_BACKEND_KEY", BACKEND_KEY)
    for arguments, cause in [
        (["start", "arena", '{"player": "bo", "lodout": []}'], "did you mean 'loadout'"),
        (["start", "arena", '{"player": 1}'], "is not a player"),
        (["results", "--backend-key", "wrong"], "unauthorized"),
    ]:
        run = fracas("backend", *arguments)
        assert (run.returncode, run.stdout, run.stderr.count("\n")) == (1, "", 1)
        assert cause in run.stderr
