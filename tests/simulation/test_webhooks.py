"""Webhooks on virtual time: in the storms, and in stories that would take too long otherwise."""

import asyncio
from itertools import pairwise

import pytest

from fracas.actors import jobs
from fracas.engine.clock import Clock
from fracas.net.webhooks import sender
from fracas.net.wire import requests
from fracas.store import webhooks
from tests.simulation.story import story
from tests.simulation.webhooks import simulate_webhooks


def test_none_is_lost_in_a_storm():
    studios = [simulate_webhooks(seed) for seed in range(5)]
    assert sum(len(studio.told("fight.voided")) for studio in studios) > 2
    assert any(len(times) > 1 for studio in studios for times in studio.attempts.values())


@pytest.mark.slow
def test_none_is_lost_in_a_failover(postgres):
    studio = simulate_webhooks(1, postgres)
    assert any(len(nodes) > 1 for nodes in studio.senders.values())


def test_the_storm_catches_a_sender_that_does_not_try_again(monkeypatch):
    record = webhooks.record_attempts
    monkeypatch.setattr(
        webhooks, "record_attempts", lambda attempts: record([(one, None) for one, _ in attempts])
    )
    monkeypatch.setattr("tests.simulation.world.PATIENCE_SECONDS", 300)
    with pytest.raises(AssertionError, match="a webhook was lost"):
        list(map(simulate_webhooks, range(50)))


@pytest.mark.slow
@story
async def test_a_receiver_that_is_down_for_an_hour_gets_everything(world, studio):
    studio.mood = lambda _: "down" if world.now() < 3600 else "well"
    async with world.server(retention_days=0):
        fights = [await world.finish() for _ in range(3)]
        await world.ask(requests.Void(fights[0]))
        await asyncio.sleep(1800)
    async with world.server(retention_days=0):
        await asyncio.sleep(1790)
        assert world.rows("fights") == 3
        assert world.metric("fracas_webhook_backlog") == 4
        assert world.metric("fracas_webhook_age_seconds") == pytest.approx(3590, abs=5)
        await asyncio.sleep(380)
        assert world.metric("fracas_webhook_backlog") == 0
        assert world.metric("fracas_webhook_age_seconds") == 0
        assert world.rows("fights") == 0
    assert sorted(data["fight"] for data in studio.told("fight.ended")) == sorted(fights)
    assert [data["fight"] for data in studio.told("fight.voided")] == fights[:1]
    for times in studio.attempts.values():
        pauses = [later - earlier for earlier, later in pairwise(times)]
        assert pauses == pytest.approx([min(2**n, 300) for n in range(len(pauses))], abs=1)


@story
async def test_one_that_hangs_holds_up_neither_fights_nor_other_webhooks(world, studio):
    jobs.POLL_SECONDS = sender.POLL_SECONDS  # The simulation lengthens it, and puts it back.
    async with world.server():
        stuck = await world.finish()
        studio.mood = lambda body: "hung" if body["data"]["fight"] == stuck else "well"
        await asyncio.sleep(2)
        began = world.now()
        other = await world.start()
        assert world.now() - began < 0.1
        await world.ask(requests.Abort(other))
        await asyncio.sleep(2)
        assert [data["fight"] for data in studio.told("fight.ended")] == [other]
        studio.mood = lambda _: "well"
        await asyncio.sleep(sender.ANSWER_SECONDS)
        assert len(studio.taken) == 2


@story
async def test_a_backlog_is_tried_slowly_and_then_sent_quickly(world, studio):
    async with world.server():
        pass
    async with world.server(webhook_url=None):
        for _ in range(200):
            await world.finish()
    studio.mood = lambda _: "down"
    async with world.server():
        await asyncio.sleep(10)
        assert sum(map(len, studio.attempts.values())) < 700
        studio.mood = lambda _: "well"
        await asyncio.sleep(10)
        assert len(studio.taken) == 200


@story
async def test_only_what_happens_once_they_are_on_is_owed_and_not_for_ever(world, studio):
    async with world.server(webhook_url=None):
        await world.ask(requests.Void(await world.finish()))
        await world.start(Clock(600))
        await asyncio.sleep(10)
    assert world.rows("webhooks") == 0
    studio.mood = lambda _: "down"
    async with world.server():
        await world.finish()
        await asyncio.sleep(10)
    assert sorted(world.database.execute("SELECT type FROM webhooks")) == [
        ("fight.ended",),
        ("turn.waiting",),
    ]
    async with world.server(webhook_url=None, retention_days=100 / 86_400):
        await world.finish()
        await asyncio.sleep(70)
        assert world.rows("webhooks") == 2
        await asyncio.sleep(60)
        assert (world.rows("webhooks"), world.rows("fights")) == (0, 1)


@story
async def test_a_turn_is_told_once_and_only_if_it_is_long_and_its_player_is_offline(world, studio):
    async with world.server():
        await world.start(Clock(59))
        attended, blinked = await world.start(Clock(60)), await world.start(Clock(60))
        for fight in attended, blinked:
            world.attend(fight, "ann", "bob")
        await asyncio.sleep(5)
        world.attend(blinked)
        await asyncio.sleep(0.9)
        world.attend(blinked, "ann", "bob")
        await asyncio.sleep(5)
        assert not studio.attempts
        for fight in attended, blinked:
            await world.ask(requests.Abort(fight))
        fight = await world.start(Clock(60))
    for _ in range(2):
        async with world.server():
            await asyncio.sleep(10)
    (first,) = studio.told("turn.waiting")
    assert first["fight"] == fight
    (told,) = (webhook for webhook, body in studio.taken.items() if body["data"] is first)
    assert len(studio.attempts[told]) == 1

    async with world.server():
        world.attend(fight, first["player"])
        await asyncio.sleep(200)
    players = [data["player"] for data in studio.told("turn.waiting")]
    assert players.count(first["player"]) == 1 < len(players)


@story
async def test_an_erased_player_is_in_no_later_webhook(world, studio):
    studio.mood = lambda _: "down"
    async with world.server():
        await world.start(Clock(600))
        await asyncio.sleep(10)
        assert world.rows("webhooks") == 1
        for player in "ann", "bob":
            await world.ask(requests.Erase(player))
        studio.mood = lambda _: "well"
        await asyncio.sleep(20)
    assert world.rows("webhooks") == 0
    (body,) = studio.taken.values()
    assert [side["player"] for side in body["data"]["sides"]] == [None, None]
