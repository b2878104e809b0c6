"""Absence, fair pairing, names, rematches, emotes and seasons, as players meet them."""

import pytest

from fracas.server import serve
from tests.rig.backend import BACKEND_KEY, start, until_acted, walkover
from tests.rig.wire import pair_up


@pytest.fixture
async def server(serve_here):
    return await serve_here(backend_key=BACKEND_KEY)


@pytest.fixture
async def backend(server, dial):
    return await dial(server, token=BACKEND_KEY)


async def test_two_who_never_show_up_are_absent_and_keep_their_ratings(dial):
    async with serve(port=0, db=":memory:", modes="duel", pace_ms=0, turn_seconds=0.05) as server:
        fight, (ada, bo) = await pair_up(dial, server, "duel")
        assert (await ada.ending(fight))["absent"] == [0, 1]
        row = (await bo.ask("result", fight=fight))["row"]
        assert (row["absent"], row["rating_changes"], row["ratings"]) == (
            [0, 1],
            [0, 0],
            [1000, 1000],
        )


async def test_those_who_choose_the_autopilot_are_present_and_rated(server, dial):
    fight, players = await pair_up(dial, server)
    assert await players[0].refusal("result", fight=fight) == "illegal"
    for player in players:
        await player.ask("autopilot", fight=fight, on=True)
    assert (await players[0].ending(fight))["absent"] == []
    row = (await players[0].ask("result", fight=fight))["row"]
    assert row["rating_changes"][row["winner"]] == 105


async def test_two_who_face_each_other_are_paired_again_only_afterwards(server, dial):
    fight, (ada, bo) = await pair_up(dial, server)
    for player in ada, bo:
        assert "fight" not in await player.ask("queue", mode="arena", key="second")
    cy = await dial(server)
    await cy.ask("queue", mode="arena")
    assert (await cy.take("matched"))["fight"] == (await ada.take("matched"))["fight"]
    await ada.ask("queue", mode="arena", key="third")
    assert [lobby["waiting"] for lobby in (await cy.ask("lobbies"))["lobbies"]] == [1]
    assert bo.poll("matched") is None
    await bo.ask("forfeit", fight=fight)
    assert (await bo.take("matched"))["fight"] == (await ada.take("matched"))["fight"]


async def test_a_second_tap_names_the_first_fight_until_the_player_acts(server, dial, monkeypatch):
    monkeypatch.setattr("fracas.actors.matchmaking.matches.SECOND_TAP_SECONDS", 60)
    ada = await dial(server)
    await ada.ask("queue", mode="duel", versus="bots")
    fight = (await ada.take("matched"))["fight"]
    assert (await ada.ask("queue", mode="duel", versus="bots"))["fight"] == fight
    await ada.answer(await ada.take("prompt"))
    assert "fight" not in await ada.ask("queue", mode="duel", versus="bots")
    assert (await ada.take("matched"))["fight"] != fight


async def test_a_player_at_its_limit_can_repeat_a_request_but_start_nothing(dial):
    async with serve(port=0, db=":memory:", max_fights_per_player=1) as server:
        ada, host, guest, other = [await dial(server) for _ in range(4)]
        await ada.ask("queue", mode="duel", versus="bots", key="k")
        fight = (await ada.take("matched"))["fight"]
        assert (await ada.ask("queue", mode="duel", versus="bots", key="k"))["fight"] == fight
        code = (await host.ask("create", mode="duel"))["code"]
        for _ in range(2):
            assert (await guest.ask("join", code=code))["code"] == code
            await guest.until(lambda: any(each["type"] == "matched" for each in guest.received))
        code = (await other.ask("create", mode="duel"))["code"]
        assert await ada.refusal("queue", mode="duel", versus="bots") == "full"
        assert await ada.refusal("create", mode="duel") == "full"
        assert await ada.refusal("join", code=code) == "full"
        await ada.ask("forfeit", fight=fight)
        await ada.ask("join", code=code)
        assert await ada.refusal("rematch", fight=fight) == "full"


async def test_names_must_show_and_be_ones_own_and_differ_within_a_fight(server, dial, backend):
    wire = await dial(server, silent=True)
    unseen = ["\U000e0080", "\ufff0", "\u2065 \u0301", "\uffff", "\u3164", "\U00013441"]
    borrowed = ["erased  PLAYER", "Erased p\u200dIayer.", "\u0415r\u0430sed\xa0player", "Boltbot 2"]
    for name in unseen + borrowed:
        assert await wire.refusal("hello", name=name) == "bad_message", name
    names = ["Ada", "ADA", "Ada (2)", "\u0410da\U000e0080", "Abbot", "\U0001fae8"]
    players = [await dial(server, name=name) for name in names]
    fight = await start(backend, "names", *players, mode="royale")
    sides = (await backend.ask("watch", fight=fight))["sides"]
    assert [side["name"] for side in sides[:6]] == [
        "Ada",
        "ADA (3)",
        "Ada (2)",
        f"{names[3]} (4)",
        *names[4:],
    ]


@pytest.mark.parametrize("rated", [False, True])
async def test_a_rematch_starts_once_when_all_have_asked(server, dial, backend, rated):
    ada, bo, cy = [await dial(server) for _ in range(3)]
    terms = {"mode": "duel", "clock": {"turn_seconds": 50}, "rated": rated, "private": True}
    first = await start(backend, "first", ada, bo, **terms)
    assert await ada.refusal("rematch", fight=first) == "illegal"
    await bo.ask("forfeit", fight=first)
    assert await cy.refusal("rematch", fight=first) == "not_yours"
    for request, waiting in ("rematch", [0]), ("leave", []):
        await ada.ask(request, fight=first)
        assert (await bo.take("rematch_asked"))["sides"] == waiting
    for player in bo, bo, ada:
        assert player.poll("matched", fight=first) or not player.poll("matched")
        assert (await player.ask("rematch", fight=first))["type"] == "ok"
    second = (await bo.take("matched"))["fight"]
    assert (await ada.ask("rematch", fight=first))["fight"] == second != first
    assert (await ada.take("prompt", fight=second))["ms_left"] > 30_000
    await bo.ask("forfeit", fight=second)
    row = (await bo.ask("result", fight=second))["row"]
    assert (row["rated"], row["private"]) == (rated, True)


async def test_a_rematch_with_bots_starts_at_once(server, dial, backend):
    ada = await dial(server)
    first = await start(backend, "first", ada)
    await ada.take("matched")
    await ada.ask("forfeit", fight=first)
    await ada.ask("rematch", fight=first)
    assert (await ada.take("matched"))["fight"] != first


async def test_emotes_reach_the_players_at_a_limited_rate_and_are_no_events(server, dial, backend):
    fight, (ada, bo) = await pair_up(dial, server)
    await ada.ask("forfeit", fight=fight)
    await bo.ending(fight)
    assert await (await dial(server)).refusal("emote", fight=fight, emote="gg") == "not_yours"
    assert await ada.refusal("emote", fight=fight, emote="<b>") == "bad_message"
    replies = [await ada.ask("emote", fight=fight, emote="gg") for _ in range(12)]
    assert [reply["type"] for reply in replies[:5]] == ["ok"] * 5
    assert "rate_limited" in {reply.get("code") for reply in replies}
    assert await bo.take("emote") == {"type": "emote", "fight": fight, "side": 0, "emote": "gg"}
    assert (await backend.ask("watch", fight=fight))["seq"] == len(bo.events(fight))


async def test_seasons_and_ones_own_rank(server, dial, backend):
    ada, bo, cy = [await dial(server) for _ in range(3)]
    await walkover(backend, "first", ada, bo, rated=True)
    assert await ada.refusal("new_season", key="spring") == "unauthorized"
    for _ in range(2):
        assert (await backend.ask("new_season", key="spring"))["type"] == "ok"
    fight = await start(backend, "second", bo, cy, rated=True)
    await until_acted(fight, bo, cy)
    await cy.ask("forfeit", fight=fight)

    async def board(**fields):
        page = await ada.ask("leaderboard", mode="arena", **fields)
        rows = [(row["rank"], row["player"], row["rating"]) for row in page["rows"]]
        return page["season"], page["seasons"], rows

    assert await board() == (2, 2, [(1, bo.player, 1105), (2, cy.player, 895)])
    assert await board(season=1, around=bo.player, limit=1) == (1, 2, [(2, bo.player, 895)])
    assert await board(established=True) == (2, 2, [])
    for missing in {"season": 3}, {"around": ada.player}:
        assert await ada.refusal("leaderboard", mode="arena", **missing) == "not_found"
