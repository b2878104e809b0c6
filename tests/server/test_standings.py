"""Ratings, the leaderboard and history."""

import sqlite3
from contextlib import closing

from hypothesis import given, settings
from hypothesis import strategies as st
from openskill.models import PlackettLuce

from bench.players_report import lists, plans
from fracas.store import sqlite
from fracas.store.skill import Result, Skill, skills_after
from tests.rig.backend import BACKEND_KEY, KEYS, all_rows, signed, stored, until_acted, walkover
from tests.rig.wire import pair_up


async def test_a_forfeit_counts_and_is_rated_in_the_results_transaction(server, dial):
    fight, (ada, bo) = await pair_up(dial, server)
    await until_acted(fight, ada, bo)
    with closing(sqlite3.connect(server.db)) as database:
        database.execute(
            "CREATE TRIGGER broken BEFORE INSERT ON ratings BEGIN SELECT RAISE(FAIL, 'no'); END"
        )
        assert await bo.refusal("forfeit", fight=fight) == "unavailable"
        assert stored(server, "SELECT result FROM fights") == [(None,)]
        database.execute("DROP TRIGGER broken")
    await ada.ending(fight)
    server.kill()
    viewer = await dial(server.start(), spectate=True)

    model = PlackettLuce()
    (winner,), _ = model.rate([[model.rating()], [model.rating()]])
    gain = round(40 * (winner.mu - 25))
    rows = (await viewer.ask("leaderboard", mode="arena"))["rows"]
    assert [(row["player"], row["rating"], row["fights"]) for row in rows] == [
        (ada.player, 1000 + gain, 1),
        (bo.player, 1000 - gain, 1),
    ]
    (row,) = (await viewer.ask("history", player=bo.player))["rows"]
    assert (row["reason"], row["side"], row["rating_change"]) == ("forfeit", 1, -gain)


@settings(max_examples=30)
@given(st.lists(st.integers(1, 20), min_size=2, max_size=20))
def test_among_equals_a_better_place_earns_more_and_a_shared_one_the_same(scores):
    places = [1 + sum(other < score for other in scores) for score in scores]
    after = skills_after([Skill()] * len(places), Result(places), 1, ())
    skills = [round(each.mu, 9) for each in after]
    for place, skill in zip(places, skills, strict=True):
        for other_place, other_skill in zip(places, skills, strict=True):
            assert (place < other_place) == (skill > other_skill)


async def test_pages_hold_every_row_once_even_with_ties(serve_here, dial):
    server = await serve_here(**KEYS)
    backend = await dial(server, token=BACKEND_KEY)
    players = [await dial(server, token=signed(f"é:{n}")) for n in range(12)]
    fights = [
        await walkover(backend, f"rated {n}", *players[n : n + 2], rated=True)
        for n in range(0, 12, 2)
    ]
    own = fights[:1]
    for n in range(6):
        own.append(await walkover(backend, f"friendly {n}", *players[:2], private=n % 2 == 1))

    board = await all_rows(backend, "leaderboard", mode="arena", limit=4)
    assert [row["rank"] for row in board] == [1] * 6 + [7] * 6
    assert {row["player"] for row in board[:6]} == {player.player for player in players[::2]}
    assert len({row["player"] for row in board}) == 12
    assert len({row["rating"] for row in board}) == 2

    async def newest_last(wire, kind, **fields):
        return [row["fight"] for row in await all_rows(wire, kind, limit=2, **fields)][::-1]

    assert await newest_last(players[0], "history") == own
    assert await newest_last(players[5], "history", player="é:0") == own[:1] + own[1::2]
    assert await newest_last(players[5], "fights", finished=True) == fights + own[1::2]
    for kind in ("leaderboard", "history", "fights", "results"):
        for cursor in ("x", "x:x:y", "9" * 100, "\u0661"):
            fields = {"mode": "arena", "player": "é:0", "finished": True, "cursor": cursor}
            assert await backend.refusal(kind, **fields) == "bad_message"


def test_no_list_scans_or_sorts():
    with closing(sqlite.prepare(":memory:")) as database:
        found = {name: plans(database, query()) for name, query in lists(1000, 100).items()}
    for name, steps in found.items():
        assert {step.split()[0] for step in steps} - {"CORRELATED"} == {"SEARCH"}, name
    assert "ratings_ranked" in found["leaderboard"][0]
    assert "seats_by_player (player=? AND finish_no<?)" in found["history"][0]
    assert "fights_listed" in found["fights, finished"][0]
    assert "fights_live" in found["fights, live"][0]
    assert "fights_finished" in found["results"][0]
