"""`fracas transfer`, from a SQLite file that a real server has used."""

import asyncio
import json
import shlex
import sqlite3
import time
from contextlib import closing

import pytest

from fracas.store import packs
from fracas.store.sqlite import commit_all, prepare
from tests.rig.backend import BACKEND_KEY, KEYS, start, stored, walkover
from tests.rig.manual import examples
from tests.rig.server import fracas
from tests.rig.services import rows
from tests.rig.wire import eventually


def refusal_of(*arguments):
    ran = fracas("transfer", *arguments)
    assert (ran.returncode, ran.stdout, ran.stderr.count("\n")) == (1, "", 1), ran.stderr
    return ran.stderr


async def start_tournament(backend, players):
    plan = {"key": "cup", "mode": "duel", "format": "knockout", "clock": {"turn_seconds": 600}}
    cup = await backend.ask("create_tournament", starts_at_ms=int(time.time() + 4) * 1000, **plan)
    for player in players:
        assert (await player.ask("enter", tournament=cup["tournament"]))["type"] == "ok"
    await players[0].take("matched")


@pytest.mark.slow
async def test_everything_moves_and_live_fights_go_on(serve, dial, cluster, receiver):
    receiver.status = 503
    server = serve(**KEYS | receiver.flags)
    backend = await dial(server, token=BACKEND_KEY)
    players = [await dial(server, name=name) for name in ("Zoë 🗡", 'a\\N,"b"')]
    finished = await walkover(backend, "over", *players, rated=True)
    live = await start(backend, "live", *players, private=True)
    code = (await players[0].ask("create", mode="duel"))["code"]
    await backend.ask("new_season", key="spring", mode="duel")
    await start_tournament(backend, [await dial(server), await dial(server)])
    await eventually(lambda: receiver.attempts)
    assert "in use by another Fracas server" in refusal_of(server.db, cluster.db)
    server.stop()
    with closing(prepare(str(server.db))) as database:
        commit_all(database, [packs.advance(0, 0)])

    [command] = [text for text in examples("docs/cluster.md", "sh") if "transfer" in text]
    _, verb, _, _ = shlex.split(command)
    counts = json.loads(fracas(verb, server.db, cluster.db, "--json").stdout)
    tables = stored(server, "SELECT name FROM sqlite_master WHERE type = 'table'")
    assert counts.keys() == {name for (name,) in tables}
    for table, count in counts.items():
        copied = await rows(cluster.db, f"TABLE {table}")
        assert set(copied) == set(stored(server, f"SELECT * FROM {table}"))
        assert len(copied) == count > 0, table
    assert "already holds players or fights" in refusal_of(server.db, cluster.db)

    receiver.status = 204
    nodes = await cluster.grow(2, lease_seconds=20, **KEYS | receiver.flags)
    players = [await dial(n, token=p.token) for n, p in zip(nodes, players, strict=True)]
    assert players[0].welcome["room"]["code"] == code
    for player in players:
        await player.ask("watch", fight=live, after=0)
    await asyncio.gather(*(player.play_out(live) for player in players))
    results = await (await dial(nodes[0], token=BACKEND_KEY)).ask("results")
    assert [row["fight"] for row in results["rows"]] == [finished, live]
    told = await receiver.wait_for("fight.ended", 2)
    assert {data["fight"] for data in told} == {finished, live}
    for fight in finished, live:
        assert fracas("replay", fight, "--db", cluster.db, "--verify").stdout.startswith("verified")
    assert "is in use by a Fracas server" in refusal_of(server.db, cluster.db)


async def test_a_transfer_that_fails_leaves_the_target_empty(server, postgres, tmp_path):
    db = await postgres.new_database()
    server.stop()
    with closing(sqlite3.connect(server.db)) as source, source:
        source.execute("INSERT INTO counters VALUES ('damaged', 'not a number')")
    assert "cannot copy" in refusal_of(server.db, db)
    assert await rows(db, "SELECT to_regclass('players')") == [(None,)]
    assert "there is no database at" in refusal_of(tmp_path / "missing.db", db)
    assert "the SQLite file first" in refusal_of(db, server.db)
