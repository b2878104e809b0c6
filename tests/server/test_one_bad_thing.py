"""One guest, one order or one damaged row costs the other players nothing."""

import secrets
import sqlite3
from contextlib import closing

import pytest

from fracas.server import serve
from tests.rig.wire import eventually, first_prompted, pair_up

KEY = "k" * 32


async def versus_bots(player, mode):
    queued = await player.ask("queue", mode=mode, versus="bots", key=secrets.token_hex())
    assert queued["type"] == "queued"
    return (await player.take("matched"))["fight"]


async def test_a_guest_leaves_four_fights_running_and_can_always_queue_again(dial):
    async with serve(port=0, db=":memory:", modes="royale", pace_ms=600_000) as server:
        guest = await dial(server)
        kept, left = await versus_bots(guest, "royale"), []
        for _ in range(6):
            left.append(await versus_bots(guest, "royale"))
            await guest.ask("forfeit", fight=left[-1])
        live = {row["fight"] for row in (await guest.ask("fights"))["rows"]}
        assert live == {kept, *left[-3:]}
        assert (await guest.ending(left[0]))["reason"] == "aborted"
        assert server.runtime.metrics.registry.get_sample_value("fracas_fights_lost_total") == 0


@pytest.mark.parametrize("action", ["junk", [{}], {"type": "x" * 1024}], ids=lambda a: str(a)[:9])
async def test_an_order_is_a_small_map(dial, action):
    async with serve(port=0, db=":memory:", modes="arena") as server:
        fight, players = await pair_up(dial, server)
        player, prompt, _ = await first_prompted(players)
        order = {"fighter": prompt["fighter"], "action": action, "after": prompt["seq"]}
        assert await player.refusal("order", fight=fight, **order) == "bad_message"


async def test_a_damaged_fight_is_set_aside_and_its_player_plays_on(dial, tmp_path, caplog):
    flags = {"db": tmp_path / "f.db", "modes": "duel", "backend_key": KEY}
    async with serve(port=0, max_fights_per_player=2, **flags) as server:
        ann = await dial(server)
        damaged, sound = [await versus_bots(ann, "duel") for _ in range(2)]
    with closing(sqlite3.connect(flags["db"])) as db, db:
        db.execute("UPDATE fights SET setup = substr(setup, 1, 50) WHERE id = ?", (damaged,))
    async with serve(port=0, max_fights_per_player=2, **flags) as server:
        await eventually(lambda: f"fight {damaged} is damaged" in caplog.text)
        ann, backend = await dial(server, token=ann.token), await dial(server, token=KEY)
        assert [own["fight"] for own in ann.welcome["fights"]] == [sound]
        assert await ann.refusal("watch", fight=damaged) == "not_found"
        await ann.ask("watch", fight=sound)
        assert (await ann.answer(await ann.take("prompt")))["type"] == "ack"
        await versus_bots(ann, "duel")
        assert (await backend.ask("erase", player=ann.player))["type"] == "ok"
