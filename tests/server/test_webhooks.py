"""Webhooks over real sockets. `tests/simulation/test_webhooks.py` has the long outages."""

import sqlite3
import time
from base64 import b64encode
from contextlib import closing
from datetime import datetime

import pytest
from standardwebhooks import Webhook

from fracas.engine import FracasError
from fracas.store import tournaments
from tests.rig.admin import call, with_api
from tests.rig.backend import BACKEND_KEY, KEYS, start, stored, walkover
from tests.rig.manual import examples
from tests.rig.receiver import SECRET
from tests.rig.wire import eventually, first_prompted


@pytest.fixture
async def db(postgres_if_wanted):
    return await postgres_if_wanted.new_database() if postgres_if_wanted else ":memory:"


async def test_a_result_and_its_voiding_are_told_as_their_rows(receiver, db, dial):
    newer = b64encode(bytes(range(24))).decode()
    flags = receiver.flags | {"webhook_secret": f"{SECRET}, {newer}\n"}
    async with with_api(db=db, **flags) as server:
        backend = await dial(server, token=BACKEND_KEY)
        players = [await dial(server, name=name) for name in ("Zoë 🗡", "Bo")]
        fight = await walkover(backend, "cup-3", *players, mode="duel", rated=True, private=True)
        (ended,) = await receiver.wait_for("fight.ended")
        assert [ended] == (await call(server, "results"))["rows"]
        assert (ended["fight"], ended["key"]) == (fight, "cup-3")
        assert ended["rating_changes"][0] > 0

        await call(server, "void", fight=fight)
        (voided,) = await receiver.wait_for("fight.voided")
        assert voided == (await call(server, "results"))["rows"][0]
        assert voided["voided"]

    headers, raw = receiver.attempts[0]
    body = Webhook(newer).verify(raw, dict(headers))
    assert body.keys() == {"type", "timestamp", "data"}
    assert round(datetime.fromisoformat(body["timestamp"]).timestamp() * 1000) == ended["ended_ms"]
    assert headers["content-type"] == "application/json"


async def test_the_manuals_receiver_pays_a_winner_once(receiver, dial):
    async with with_api(**receiver.flags) as server:
        backend, winner = await dial(server, token=BACKEND_KEY), await dial(server)
        await walkover(backend, "one", winner, await dial(server), mode="duel")
        await receiver.wait_for("fight.ended")
    exec(examples("docs/webhooks.md", "python")[0], names := {})
    with closing(sqlite3.connect(":memory:")) as bank:
        bank.executescript("CREATE TABLE seen (id UNIQUE); CREATE TABLE rewards (player, gold)")
        for headers, raw in receiver.attempts * 2:
            names["reward_winners"](SECRET, headers, raw, bank)
        assert bank.execute("SELECT * FROM rewards").fetchall() == [(winner.player, 100)]


def start_at_once():
    yield "UPDATE tournaments SET starts_at_ms = $1", (int(time.time() * 1000),)


async def test_a_tournaments_end_is_told_and_outlasts_retention(receiver, db, dial):
    async with with_api(db=db, **receiver.flags) as server:
        players = [await dial(server), await dial(server)]
        plan = {"key": "spring", "mode": "duel", "format": "knockout"}
        later = int(time.time() * 1000) + 3_600_000
        cup = (await call(server, "create_tournament", starts_at_ms=later, **plan))["tournament"]
        for player in players:
            assert (await player.ask("enter", tournament=cup))["type"] == "ok"
        receiver.status = 503
        store = server.gateway.services.node.store
        await store.write(start_at_once())
        await players[1].ask("forfeit", fight=(await players[1].take("matched"))["fight"])
        await eventually(lambda: any(b"tournament.ended" in raw for _, raw in receiver.attempts))
        assert await store.write(tournaments.forget_oldest(later, 10)) == 0
        receiver.status = 204
        (told,) = await receiver.wait_for("tournament.ended")
    assert (told["tournament"], told["key"], told["winner"]) == (cup, "spring", players[0].player)
    assert [row["player"] for row in told["standings"]] == [each.player for each in players]


async def test_a_turn_is_told_once_its_player_has_left(receiver, db, dial):
    async with with_api(db=db, modes="arena", **receiver.flags) as server:
        backend = await dial(server, token=BACKEND_KEY)
        players = [await dial(server), await dial(server)]
        fight = await start(backend, "long", *players, clock={"turn_seconds": 600})
        player, _, _ = await first_prompted(players, fight=fight)
        player.cut()
        (turn,) = await receiver.wait_for("turn.waiting")
    assert (turn["fight"], turn["key"], turn["player"]) == (fight, "long", player.player)
    assert turn["sides"][turn["side"]]["player"] == player.player
    assert 500 < turn["deadline_ms"] / 1000 - time.time() < 600


@pytest.mark.slow
async def test_a_killed_server_sends_the_same_id_and_logs_no_credential(receiver, serve, dial):
    url = receiver.url.replace("//", "//studio:hush-1@") + "/hush-2?token=hush-3"
    server = serve(**KEYS | receiver.flags | {"webhook_url": url, "log_level": "debug"})
    receiver.status = 307
    backend = await dial(server, token=BACKEND_KEY)
    fight = await walkover(backend, "one", await dial(server), await dial(server))
    (failure,) = await eventually(lambda: server.logged("webhook failed"))
    assert (failure["about"], failure["cause"]) == (fight, "status 307")
    await eventually(lambda: server.metric("fracas_webhook_backlog") == 1)
    assert server.metric("fracas_webhook_age_seconds") > 0
    server.kill()

    receiver.status = 204
    server.start()
    await receiver.wait_for("fight.ended")
    await eventually(lambda: not stored(server, "SELECT * FROM webhooks"))
    sent = {(h["webhook-id"], h["authorization"], raw) for h, raw in receiver.attempts}
    basic = "Basic " + b64encode(b"studio:hush-1").decode()
    assert [each[:2] for each in sent] == [(failure["id"], basic)]
    log = server.log_file.read_text()
    assert "hush" not in log
    assert SECRET.removeprefix("whsec_") not in log


async def test_a_failure_to_connect_is_logged_without_the_url(receiver, dial, caplog):
    url = receiver.url.replace("http://", "https://studio:hush@") + "?token=hush"
    async with with_api(**receiver.flags | {"webhook_url": url}) as server:
        backend = await dial(server, token=BACKEND_KEY)
        await walkover(backend, "one", await dial(server), await dial(server), mode="duel")
        await eventually(lambda: "webhook failed" in caplog.text)
    assert "SSL" in caplog.text
    assert "hush" not in caplog.text


@pytest.mark.parametrize(
    ("url", "secret", "complaint"),
    [
        ("http://127.0.0.1/hush", None, "needs a --webhook-secret"),
        ("http://127.0.0.1/hush", "hush, and not in base64 at all, however long", "in base64"),
        ("http://127.0.0.1/hush", "whsec_hush", "24 bytes or more"),
        ("127.0.0.1/hush", SECRET, "must be like https://"),
        ("http://studio:hush/@127.0.0.1/", SECRET, "percent-encoded"),
        ("http://[hush/", SECRET, "must be like https://"),
    ],
)
async def test_a_setting_that_cannot_work_is_refused_and_not_quoted(url, secret, complaint):
    with pytest.raises(FracasError, match=complaint) as refusal:
        async with with_api(webhook_url=url, webhook_secret=secret):
            pass
    assert "hush" not in str(refusal.value)
