"""The released databases open whole, and their live fights play on."""

import asyncio
import base64
import gzip
import json

import pytest

from tests.released.frozen import recorded, without_new_fields
from tests.rig.backend import KEYS, all_rows
from tests.rig.wire import eventually


@pytest.fixture(params=["sqlite", "postgres"])
def kind(request):
    return request.param


@pytest.fixture
def db(request, kind):
    return request.getfixturevalue(f"{kind}_db")


@pytest.fixture
def released(kind):
    return recorded(kind)


@pytest.fixture
async def server(serve, db):
    """It has the shipped content, so each fight must find its own in the database."""
    server = serve(db=db, turn_seconds=600, max_requests_per_second=1000, **KEYS)
    await eventually(lambda: server.get("/readyz")[0] == 200)
    return server


@pytest.fixture
async def clients(server, dial, released):
    return {who: await dial(server, token=token) for who, token in released["tokens"].items()}


def has_ended(fight):
    return fight["events"][-1]["type"] == "fight_ended"


async def test_players_lists_keys_and_events_are_as_they_were(server, dial, clients, released):
    for who, player in released["players"].items():
        welcome = clients[who].welcome
        live = sorted(seat["fight"] for seat in welcome["fights"] if not seat["ended"])
        assert {"player": welcome["player"], "name": welcome["name"], "live": live} == player
    stranger = await dial(server, silent=True)
    assert await stranger.refusal("hello", token=released["erased_token"]) == "unauthorized"

    for exchange in released["exchanges"]:
        reply = await clients[exchange["who"]].ask(exchange["type"], **exchange["fields"])
        assert without_new_fields(reply, exchange["reply"]) == exchange["reply"]

    viewer = await dial(server, spectate=True)
    for fight in released["fights"].values():
        head = (await viewer.ask("watch", fight=fight["fight"], after=0))["head"]
        await viewer.until(lambda id_=fight["fight"], head=head: len(viewer.events(id_)) >= head)
        assert viewer.events(fight["fight"]) == fight["events"]


def test_every_stored_fight_verifies(db, released, json_from):
    for label, fight in released["fights"].items():
        (report,) = json_from("replay", fight["fight"], "--db", db, "--verify")
        assert report["verdict"] == "verified", label


async def test_live_fights_play_on_to_their_ends(db, clients, released, json_from):
    ada, bo, backend = clients["ada"], clients["bo"], clients["backend"]
    live = {fight["fight"]: fight for fight in released["fights"].values() if not has_ended(fight)}
    assert len(live) == 5

    for fight, stored in live.items():
        for player in (ada, bo):
            await player.ask("watch", fight=fight, after=0)
        player, prompt = await eventually(lambda fight=fight: open_prompt(fight, ada, bo))
        assert (await player.answer(prompt))["type"] == "ack"
        for player in (ada, bo):
            await player.ask("autopilot", fight=fight, on=True)
        assert (await ada.ending(fight))["reason"] in ("won", "draw")
        assert ada.events(fight)[: len(stored["events"])] == stored["events"]
        (report,) = await asyncio.to_thread(json_from, "replay", fight, "--db", db, "--verify")
        assert report["verdict"] == "verified"

    # The duel had one order played, and another waiting.
    export = await ada.ask("export", fight=released["fights"]["live-duel"]["fight"])
    lines = map(json.loads, gzip.decompress(base64.b64decode(export["replay"])).splitlines())
    assert [line.get("command", {}).get("by") for line in lines].count("order") == 2

    cursor = replies(released, "results")[-1]["next"]
    results = await backend.ask("results", cursor=cursor)
    assert [row["fight"] for row in results["rows"]] == list(live)

    # The first leaderboard is the arena's, and its live fight was rated.
    before = replies(released, "leaderboard")[0]["rows"]
    after = await all_rows(ada, "leaderboard", mode="arena")
    assert {row["player"]: row["fights"] for row in after} == {
        row["player"]: row["fights"] + 1 for row in before
    }


def open_prompt(fight, *players):
    for player in players:
        if prompt := player.poll("prompt", fight=fight):
            return player, prompt
    return None


def replies(released, kind):
    return [exchange["reply"] for exchange in released["exchanges"] if exchange["type"] == kind]
