"""Clocks and presence, as clients of a real server meet them."""

import asyncio
import sqlite3
import time
from contextlib import closing

import pytest

from tests.rig.backend import BACKEND_KEY, KEYS
from tests.rig.wire import eventually, first_prompted, pair_up

DAY = 86_400
UPTIME = "SELECT uptime_ms FROM uptimes"


async def test_a_rooms_clock_is_shown_to_all_and_times_its_fight(here, dial):
    host, guest, viewer = await dial(here), await dial(here), await dial(here, spectate=True)
    clock = {"turn_seconds": DAY, "bank_seconds": 600}
    room = await host.ask("create", mode="arena", clock=clock)
    assert room["clock"] == (await guest.ask("join", code=room["code"]))["clock"] == clock
    player, prompt, other = await first_prompted([host, guest])
    assert DAY * 1000 < prompt["ms_left"] <= (DAY + 600) * 1000
    await viewer.ask("watch", fight=prompt["fight"])
    seen = (await viewer.take("clocks"))["clocks"]
    assert [one["fighter"] for one in seen["waiting"]] == [prompt["fighter"]]
    assert seen["banks_ms"] == [600_000, 600_000]
    await player.answer(prompt)
    _, following, _ = await first_prompted([player, other])
    seen = (await viewer.take("events"))["clocks"]
    assert [one["fighter"] for one in seen["waiting"]] == [following["fighter"]]


BAD_CLOCKS = [
    ({"turn_seconds": 4}, "turn_seconds"),
    ({"turn_seconds": 3 * DAY + 1}, "turn_seconds"),
    ({"turn_seconds": float("nan")}, "turn_seconds"),
    ({"turn_seconds": "soon"}, "turn_seconds"),
    ({"bank_seconds": 60}, "turn_seconds"),
    ({"turn_seconds": 5, "bank_seconds": -1}, "bank_seconds"),
    ({"turn_seconds": 5, "increment_seconds": float("inf")}, "increment_seconds"),
    ({"turn_seconds": 5, "bank": 60}, "bank"),
    (30, "clock"),
]


async def test_a_bad_clock_is_refused_by_its_field(here, dial):
    host = await dial(here)
    for clock, field in BAD_CLOCKS:
        refusal = await host.ask("create", mode="arena", clock=clock)
        assert refusal["code"] == "bad_message"
        assert field in refusal["message"]


async def test_slow_fights_and_quick_ones_each_have_their_own_limits(serve_here, dial):
    server = await serve_here(
        **KEYS, max_fights=2, max_fights_per_player=1, max_slow_fights_per_player=2
    )
    player, backend = await dial(server), await dial(server, token=BACKEND_KEY)
    slow = {"mode": "arena", "clock": {"turn_seconds": DAY}}
    await backend.ask("start_fight", key="a", players=[{"player": player.player}], **slow)
    await player.ask("create", **slow)
    await player.ask("start")
    await player.take("matched"), await player.take("matched")
    assert await player.refusal("create", **slow) == "full"
    await player.ask("queue", mode="arena", versus="bots")
    await player.take("matched")
    assert await player.refusal("queue", mode="arena", versus="bots") == "full"


async def test_players_see_a_rival_drop_and_return_and_spectators_do_not(here, dial):
    fight, (ann, bob) = await pair_up(dial, here)
    viewer = await dial(here, spectate=True)
    await viewer.ask("watch", fight=fight)
    bob.cut()
    gone = {"type": "presence", "fight": fight, "side": 1, "online": False}
    assert await ann.take("presence") == gone
    await ann.ask("watch", fight=fight)
    assert await ann.take("presence") == gone
    bob = await dial(here, token=bob.token)
    await bob.ask("watch", fight=fight)
    assert await ann.take("presence") == gone | {"online": True}
    await viewer.ask("ping")
    assert viewer.poll("presence") is bob.poll("presence") is None


@pytest.mark.slow
async def test_a_kill_charges_the_time_spent_and_not_the_downtime(serve, dial):
    server = serve(turn_seconds=600)
    began = time.monotonic()
    fight, players = await pair_up(dial, server)
    player, _, _ = await first_prompted(players)
    with closing(sqlite3.connect(server.db)) as database:
        ((first_ms,),) = await eventually(lambda: database.execute(UPTIME).fetchall())
        await eventually(lambda: database.execute(UPTIME).fetchone()[0] > first_ms + 1500)
    server.kill()
    most_spent_ms = (time.monotonic() - began) * 1000
    await asyncio.sleep(2)
    server.start()
    began = time.monotonic()
    player = await dial(server, token=player.token)
    await player.ask("watch", fight=fight)
    spent_ms = 600_000 - (await player.take("prompt"))["ms_left"]
    assert 1500 < spent_ms < most_spent_ms + (time.monotonic() - began) * 1000


@pytest.mark.slow
async def test_a_move_that_is_sent_while_the_server_is_paused_is_in_time(serve, dial):
    server = serve(turn_seconds=3)
    _, players = await pair_up(dial, server)
    player, prompt, _ = await first_prompted(players)
    server.pause()
    await asyncio.sleep(3.5)
    answered = asyncio.create_task(player.answer(prompt))
    server.resume()
    assert (await answered)["type"] == "ack"
