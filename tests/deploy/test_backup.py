"""The manual's backup of a server under load, and its restore over a crashed one's files."""

import asyncio
import os
import re
import subprocess

from fracas.store import players as accounts
from fracas.store.databases import open_store
from tests.rig.manual import ROOT, examples
from tests.rig.needs import program
from tests.rig.services import rows
from tests.rig.wire import first_prompted, pair_up

BACK_UP, RESTORE, DUMP_AND_RESTORE = examples("docs/operations.md", "sh")


async def test_a_restored_backup_carries_its_fights_on(serve, dial):
    program("sqlite3")
    server = serve(demo=True, pace_ms=20)
    fight, players = await pair_up(dial, server)
    player, prompt, other = await first_prompted(players)
    await player.answer(prompt)
    await other.take("prompt")
    backed_up = other.events(fight)
    subprocess.run(["sh", "-ec", BACK_UP], cwd=server.db.parent, check=True)
    await player.ask("forfeit", fight=fight)
    await other.ending(fight)
    server.kill()

    subprocess.run(["sh", "-ec", RESTORE], cwd=server.db.parent, check=True)
    for private in (server.db, server.db.with_name("backup.db")):
        assert private.stat().st_mode & 0o077 == 0
    server.start(demo=False)
    too_far = len(other.events(fight))
    players = [await dial(server, token=one.token) for one in players]
    assert await players[0].refusal("watch", fight=fight, after=too_far) == "bad_message"
    for one in players:
        assert (await one.ask("watch", fight=fight, after=0))["head"] == len(backed_up)
    result, _ = await asyncio.gather(*(one.play_out(fight) for one in players))
    assert result["reason"] == "won"
    assert players[0].events(fight)[: len(backed_up)] == backed_up
    assert not server.logged("fight parked")


async def test_the_manuals_way_to_name_a_schema_suits_its_dump(postgres, tmp_path):
    program("pg_dump")
    [schema] = re.findall(r"`(\?\S+)NAME`", (ROOT / "docs/cluster.md").read_text("utf-8"))
    live, empty = (postgres.url.removesuffix("postgres") + name for name in ("dumped", "empty"))
    for url in (live, empty):
        await rows(postgres.url, f"CREATE DATABASE {url.rpartition('/')[2]}")
    await rows(live, "CREATE SCHEMA game")
    urls = {"FRACAS_DB": f"{live}{schema}game", "EMPTY_DB": f"{empty}{schema}game"}
    async with open_store(urls["FRACAS_DB"]) as store:
        await store.write(accounts.save(accounts.Player("ann", "Ann")))
    subprocess.run(["sh", "-ec", DUMP_AND_RESTORE], cwd=tmp_path, env=os.environ | urls, check=True)
    assert await rows(empty, "SELECT name FROM game.players") == [("Ann",)]
