"""What a client remembers from before a restore is noticed, whenever the client comes back."""

import asyncio
import sqlite3
from contextlib import AsyncExitStack, closing

import pytest

from fracas.clients import Entrant, ServerError, connect
from fracas.server import serve
from tests.released.frozen import recorded, unzipped
from tests.rig.backend import BACKEND_KEY
from tests.rig.proxy import Proxy
from tests.rig.services import free_port


def back_up(db):
    with closing(sqlite3.connect(db)) as source:
        source.execute("VACUUM INTO ?", [f"{db}.backup"])
    return f"{db}.backup"


def serving(db, **settings):
    return serve(**{"port": 0} | settings, db=str(db), backend_key=BACKEND_KEY, turn_seconds=600)


async def finish_fights(server, count):
    """Returns the cursor after them."""
    async with connect(server.url) as player, connect(server.url, token=BACKEND_KEY) as backend:
        for _ in range(count):
            await backend.start_fight("duel", [Entrant(player.welcome.player)])
            await (await player.matched()).forfeit()
        return (await backend.results(limit=100)).next


async def rows_after(server, cursor):
    async with connect(server.url, token=BACKEND_KEY) as backend:
        try:
            return len((await backend.results(cursor=cursor)).rows)
        except ServerError as error:
            return error.code


async def test_a_cursor_from_after_the_backup_stays_stale(tmp_path):
    async with serving(tmp_path / "db") as server:
        kept = await finish_fights(server, 1)
        backup = back_up(tmp_path / "db")
        lost = await finish_fights(server, 2)
    async with serving(backup) as server:
        for since in range(5):
            assert await rows_after(server, lost) == "stale"
            assert await rows_after(server, kept) == since
            await finish_fights(server, 1)


async def test_a_released_cursor_works_unless_it_is_from_after_the_backup(tmp_path):
    (tmp_path / "db").write_bytes(unzipped("sqlite.db"))
    exchanges = recorded("sqlite")["exchanges"]
    kept = [one["reply"]["next"] for one in exchanges if one["type"] == "results"][-1]
    async with serving(tmp_path / "db") as server:
        await finish_fights(server, 3)
        assert await rows_after(server, kept) >= 3
        assert await rows_after(server, str(int(kept) + 1)) == "stale"


async def play(fight, actions):
    async for prompt in fight.prompts():
        await prompt.act(prompt.legal[0])
        if not (actions := actions - 1):
            return


async def reach(viewer, seq):
    while viewer.seq < seq:
        await viewer.changed()


@pytest.mark.parametrize("from_start", [True, False])
async def test_a_watch_resumes_only_onto_the_events_that_it_left(tmp_path, from_start):
    db, port = tmp_path / "db", free_port()
    async with (
        asyncio.timeout(60),
        Proxy(port) as early_link,
        Proxy(port) as late_link,
        AsyncExitStack() as viewers,
    ):

        async def watch_until_cut(link):
            client = await viewers.enter_async_context(connect(link.url, spectate=True))
            viewer = await client.watch(fight.id, from_start=from_start)
            await reach(viewer, fight.seq)
            link.cut()
            return viewer

        async with serving(db, port=port, pace_ms=0) as server, connect(server.url) as player:
            fight = await player.play("arena", versus="bots")
            early = await watch_until_cut(early_link)
            backup = back_up(db)
            await play(fight, 2)
            late = await watch_until_cut(late_link)
        async with (
            serving(backup, port=port, pace_ms=0) as server,
            connect(server.url, token=player.welcome.token) as player,
        ):
            fight = await player.watch(fight.id)
            await fight.autopilot(True)
            await fight.finished()
            assert fight.seq > late.seq
            early_link.restore()
            late_link.restore()
            assert await early.finished() == fight.result
            with pytest.raises(ServerError, match="was a backup restored"):
                await late.finished()
