"""Queues and private rooms, over sockets."""

import asyncio
import sqlite3
from collections import Counter
from contextlib import closing, suppress

import pytest
from websockets.exceptions import ConnectionClosed

from fracas.engine.registry import installed_modes
from tests.rig.backend import KEYS, all_rows, signed, stored
from tests.rig.services import rows
from tests.rig.wire import pair_up


async def crowd(dial, server, size):
    wires = []
    while len(wires) < size:
        wires += await asyncio.gather(*(dial(server) for _ in range(min(50, size - len(wires)))))
    return wires


async def waiting(wire):
    lobbies = (await wire.ask("lobbies"))["lobbies"]
    return [member["player"] for lobby in lobbies for member in lobby["players"]]


@pytest.mark.slow
async def test_600_players_at_once_make_exactly_300_fights(serve, dial):
    server = serve(heartbeat_seconds=120, turn_seconds=600)
    players = await crowd(dial, server, 600)
    await asyncio.gather(*(player.ask("queue", mode="arena") for player in players))
    matches = [await player.take("matched") for player in players]
    assert len({(match["fight"], match["side"]) for match in matches}) == 600
    assert Counter(Counter(match["fight"] for match in matches).values()) == {2: 300}
    listed = await all_rows(players[0], "fights", limit=70)
    assert sorted(row["fight"] for row in listed) == sorted({match["fight"] for match in matches})
    assert stored(server, "SELECT COUNT(*) FROM fights") == [(300,)]
    assert await waiting(players[0]) == []


async def test_a_player_has_one_ticket_however_it_asks(server, dial):
    ada = await dial(server)
    await asyncio.gather(*(ada.ask("queue", mode="arena", key=f"k{n}") for n in range(20)))

    async def ask_from_another_socket():
        wire = await dial(server, silent=True)
        with suppress(ConnectionClosed):
            await wire.send({"type": "hello", "token": ada.token})
            await wire.send({"type": "queue", "mode": "arena"})
        with suppress(ConnectionError):
            await wire.take("queued")

    await asyncio.gather(*(ask_from_another_socket() for _ in range(20)))
    assert await ada.closed() == 4003
    ada = await dial(server, token=ada.token)
    assert ada.welcome["ticket"]["mode"] == "arena"
    assert await waiting(ada) == [ada.player]

    bo, cy = await dial(server), await dial(server)
    await bo.ask("queue", mode="arena")
    await cy.ask("queue", mode="arena")
    assert (await ada.take("matched"))["fight"] == (await bo.take("matched"))["fight"]
    assert await waiting(ada) == [cy.player]
    cy.cut()
    while await waiting(ada):
        await asyncio.sleep(0.05)
    assert stored(server, "SELECT COUNT(*) FROM fights") == [(1,)]


async def test_a_repeated_key_changes_nothing_after_the_match_or_a_restart(server, dial):
    ada, bo = await dial(server), await dial(server)
    for key in ("old", "new", "old"):
        await ada.ask("queue", mode="arena", key=key)
    await bo.ask("queue", mode="arena")
    fight = (await ada.take("matched"))["fight"]
    for key in ("old", "new"):
        assert (await ada.ask("queue", mode="arena", key=key))["fight"] == fight
    await ada.ask("forfeit", fight=fight)
    server.kill()
    ada = await dial(server.start(), token=ada.token)
    assert (await ada.ask("queue", mode="arena", key="new", versus="bots"))["fight"] == fight
    assert await waiting(ada) == []
    assert stored(server, "SELECT COUNT(*) FROM fights") == [(1,)]


@pytest.mark.parametrize("entry", ["queue", "create"])
async def test_a_key_whose_fight_opens_late_gets_no_second(serve, dial, postgres_if_wanted, entry):
    """As when a matchmaker's node goes while its last match is on the way to the disk."""
    postgres = postgres_if_wanted
    server = serve(db=await postgres.new_database(), lease_seconds=20) if postgres else serve()
    ada, bo, cy = await crowd(dial, server, 3)
    await ada.ask("queue", mode="arena", versus="bots")
    first = (await ada.take("matched"))["fight"]
    place = await ada.ask(entry, mode="arena", key="late")
    landing = "UPDATE seats SET queue_key = 'late'"
    if postgres:
        await rows(server.db, landing)
    else:
        stored(server, landing)

    if entry == "create":
        await bo.ask("join", code=place["code"])
        assert "make a new room" in (await bo.take("error"))["message"]
    await bo.ask("queue", mode="arena")
    await cy.ask("queue", mode="arena")
    second = (await bo.take("matched"))["fight"]
    assert (await cy.take("matched"))["fight"] == second
    assert {row["fight"] for row in await all_rows(ada, "fights")} == {first, second}
    assert await waiting(ada) == []


async def test_leaving_as_the_match_forms_gets_a_definite_answer(server, dial):
    told = {}
    for round_ in range(30):
        ada, bo = await dial(server), await dial(server)
        await ada.ask("queue", mode="arena")
        await bo.send({"type": "queue", "mode": "arena"})
        await asyncio.sleep(round_ % 3 / 1000)
        for player in (ada, bo):
            told[player.player] = (await player.ask("leave")).get("fight")
        assert told[ada.player] == told[bo.player]
    seated = dict(stored(server, "SELECT player, fight FROM seats"))
    assert seated == {player: fight for player, fight in told.items() if fight}

    # The disk is held, so that the match is certainly forming when the `leave` comes.
    ada, bo = await dial(server), await dial(server)
    with closing(sqlite3.connect(server.db, isolation_level=None)) as disk:
        disk.execute("BEGIN IMMEDIATE")
        await ada.ask("queue", mode="arena")
        await bo.ask("queue", mode="arena")
        await ada.send({"type": "leave"})
        await waiting(bo)
        assert not ada.poll("ok")
    assert (await ada.take("ok"))["fight"] == (await bo.take("matched"))["fight"]


async def test_ratings_keep_players_apart_and_newcomers_match_at_once(serve, dial):
    server = serve(**KEYS)
    with closing(sqlite3.connect(server.db)) as database, database:
        for player, rating in [("low", 0), ("near", 320), ("high", 90_000)]:
            row = (player, 25 + (rating - 1000) / 40, rating)
            database.execute("INSERT INTO ratings VALUES (?, 'arena', ?, 1, ?, 50, 0)", row)
    high, low, near, new = [
        await dial(server, token=signed(name)) for name in ("high", "low", "near", "new")
    ]
    for player in (high, low, near):
        await player.ask("queue", mode="arena")
    assert (await low.take("matched"))["fight"] == (await near.take("matched"))["fight"]
    assert await waiting(new) == ["high"]
    await new.ask("queue", mode="arena")
    assert await waiting(new) == []
    assert (await new.take("matched"))["fight"] == (await high.take("matched"))["fight"]


async def test_bots_fill_a_fight_after_the_wait_and_it_is_unrated(serve_here, dial):
    server = await serve_here(bot_fill_seconds=0.2, pace_ms=60_000)
    for name, mode in installed_modes().items():
        ada = await dial(server)
        await ada.ask("queue", mode=name)
        await ada.take("matched")
        (row,) = (await ada.ask("fights", mode=name))["rows"]
        assert [side["bot"] for side in row["sides"]] == [False] + [True] * (mode.min_players - 1)
        assert not row["rated"]


@pytest.mark.parametrize("mode", installed_modes().values(), ids=installed_modes())
async def test_of_50_who_join_the_last_seat_one_is_seated(serve_here, dial, mode):
    server = await serve_here(pace_ms=60_000)
    host, *others = await crowd(dial, server, mode.max_players - 1 + 50)
    early, late = others[:-50], others[-50:]
    code = (await host.ask("create", mode=mode.name))["code"]
    for player in early:
        await player.ask("join", code=code)
    assert await waiting(host) == []
    replies = await asyncio.gather(*(player.ask("join", code=code) for player in late))
    assert Counter(reply.get("code") for reply in replies) == {code: 1, "full": 49}
    (lucky,) = (player for player, reply in zip(late, replies, strict=True) if "seats" in reply)
    fight = (await lucky.take("matched"))["fight"]
    assert (await lucky.ask("join", code=code))["type"] == "room"
    assert (await host.ask("fights"))["rows"] == []

    for player in (lucky, *early):
        await player.ask("forfeit", fight=fight)
    result = await host.ending(fight)
    assert (result["winner"], result["rated"]) == (0, False)
    assert [row["fight"] for row in (await host.ask("history"))["rows"]] == [fight]
    assert (await lucky.ask("history", player=host.player))["rows"] == []
    assert (await host.ask("fights", finished=True))["rows"] == []
    assert (await host.ask("leaderboard", mode=mode.name))["rows"] == []


async def test_a_room_keeps_a_dropped_hosts_seat_for_a_while(server, dial):
    host = await dial(server)
    room = await host.ask("create", mode="arena", key="k")
    assert (await host.ask("create", mode="arena", key="k"))["code"] == room["code"]
    host.cut()
    host = await dial(server, token=host.token)
    code = host.welcome["room"]["code"]
    assert code == room["code"]
    typed = f" {code[:3].lower()}-{code[3:]} "
    assert len((await host.ask("join", code=typed))["players"]) == 1
    await host.ask("start")
    await host.take("matched")

    server.kill()
    server.start(room_grace_seconds=0)
    host, guest = await dial(server), await dial(server)
    code = (await host.ask("create", mode="arena"))["code"]
    host.cut()
    while server.metric("fracas_tickets"):
        await asyncio.sleep(0.05)
    assert await guest.refusal("join", code=code) == "not_found"
    assert await guest.refusal("start") == "not_found"


async def test_codes_cannot_be_guessed_fast_even_by_many_guests_at_once(serve_here, dial):
    server = await serve_here(exempt_loopback=False)
    host, *guessers = await crowd(dial, server, 41)
    code = (await host.ask("create", mode="arena"))["code"]
    codes = await asyncio.gather(*(wire.refusal("join", code="000000") for wire in guessers))
    assert Counter(codes) == {"not_found": 10, "rate_limited": 30}
    reply = await (await dial(server)).ask("join", code=code)
    assert reply["code"] == "rate_limited"
    assert 0 < reply["retry_ms"] <= 60_000


async def test_a_player_can_be_in_only_so_many_fights(serve_here, dial):
    server = await serve_here(max_fights_per_player=1)
    fight, (ada, _) = await pair_up(dial, server)
    assert await ada.refusal("queue", mode="arena") == "full"
    await ada.ask("forfeit", fight=fight)
    assert (await ada.ask("queue", mode="arena"))["type"] == "queued"


async def test_a_match_that_is_still_forming_counts_as_one_of_those_fights(serve, dial):
    server = serve(max_fights_per_player=2, pace_ms=60_000)
    ada = await dial(server)
    await ada.ask("queue", mode="arena", versus="bots")
    await ada.take("matched")
    with closing(sqlite3.connect(server.db)) as slow_disk:
        slow_disk.execute("BEGIN IMMEDIATE")
        await ada.ask("queue", mode="arena", versus="bots", key="second")
        one_too_many = asyncio.create_task(ada.refusal("queue", mode="arena", versus="bots"))
        await asyncio.sleep(0.2)
    assert await one_too_many == "full"
