"""The SDK against a server that says exactly what each test needs, faults and races included."""

import asyncio
import base64
import itertools
import socket
import time

import pytest

from fracas.clients import Disconnected, LinkState, ServerError, StreamError, connect
from fracas.clients.sdk.link import LONGEST_BACKOFF_SECONDS, backoff
from fracas.engine import FracasError
from tests.clients.mock_server import ENDING, OPENING, mock_server

WAIT = {"do": "wait"}
NOISE = {"type": "noise"}


@pytest.fixture
async def mock():
    async with mock_server() as mock:
        yield mock


@pytest.fixture
async def client(mock):
    async with connect(mock.url) as client:
        yield client


@pytest.fixture
async def fight(mock, client):
    await mock.match()
    return await client.matched()


async def test_a_first_connection_that_fails_says_why():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(Disconnected, match="nothing listens there"):
            async with connect(f"ws://127.0.0.1:{unused.getsockname()[1]}/ws", connect_seconds=0.1):
                pass


@pytest.mark.parametrize("url", ["", "127.0.0.1:8765", "http://127.0.0.1/ws", "ws://127.0.0.1:x"])
async def test_a_bad_url_is_named(url):
    with pytest.raises(Disconnected, match="is not a URL like ws://"):
        async with connect(url):
            pass


async def test_unknown_types_fields_and_modes_are_no_obstacle(mock, fight):
    await mock.say("fireworks", fight=3)
    await mock.say("events", fight="f", seq=2, at_ms=5, events=[NOISE, ENDING], new=1)
    moments = [moment async for moment in fight.events()]
    assert [moment.event for moment in moments] == [OPENING, NOISE, ENDING]
    assert [moment.scene.seq for moment in moments] == [1, 2, 3]
    assert (fight.side, fight.scene.state, fight.result) == (1, OPENING["state"], ENDING)


@pytest.mark.parametrize("seq", [1, 3])
async def test_a_gap_or_a_repeat_is_an_error(mock, fight, seq):
    await mock.events(seq, ENDING)
    with pytest.raises(StreamError, match=f"event {seq} came after 1"):
        await fight.finished()


async def test_a_reader_that_falls_too_far_behind_is_told(mock, client, monkeypatch):
    monkeypatch.setattr("fracas.clients.sdk.fight.MAX_UNREAD_EVENTS", 3)
    await mock.match()
    fight = await client.matched()
    await mock.events(2, NOISE, NOISE, ENDING)
    assert await fight.finished() == ENDING
    with pytest.raises(StreamError, match="left unread"):
        await anext(fight.events())


async def test_a_side_is_out_once_its_summons_have_fallen_too(mock, fight):
    await mock.events(2, {"type": "summoned", "fighter": "c", "by": "b"})
    await mock.events(3, {"type": "defeated", "fighter": "b", "by": "a"})
    while fight.seq < 3:
        await fight.changed()
    assert not fight.out
    await mock.events(4, {"type": "defeated", "fighter": "c", "by": "a"})
    assert [prompt async for prompt in fight.prompts()] == []
    assert (fight.out, fight.result) == (True, None)


async def test_a_repeated_prompt_is_renewed_and_an_answered_one_stays_answered(mock, fight):
    prompts = fight.prompts()
    await mock.prompt(1, [WAIT, {"hit": "a"}])
    prompt = await anext(prompts)
    await mock.prompt(1, [WAIT])
    assert await anext(prompts) is prompt
    assert prompt.turn.legal == [WAIT]

    acting = asyncio.create_task(prompt.act(WAIT))
    await mock.answer("act", "ack", fight="f", prompt=1)
    assert await acting
    await mock.prompt(1, [WAIT])
    await mock.events(2, NOISE)
    await fight.changed()
    assert fight.open_prompts == []


async def test_passing_refusals_are_retried_and_others_raised(mock, fight):
    await mock.prompt(1, [WAIT])
    prompt = await anext(fight.prompts())
    acting = asyncio.create_task(prompt.act({"do": "cheat"}))
    await mock.answer("act", "error", code="unavailable", message="disk")
    start = time.monotonic()
    await mock.answer("act", "error", code="rate_limited", message="slow", retry_ms=700)
    await mock.answer("act", "error", code="illegal", message="no\x1b[2J")
    assert time.monotonic() - start > 0.7
    with pytest.raises(ServerError) as refusal:
        await acting
    assert refusal.value.code == "illegal"
    assert "\x1b" not in str(refusal.value)
    assert prompt.open

    acting = asyncio.create_task(prompt.act(WAIT))
    await mock.answer("act", "error", code="stale", message="late")
    assert await acting is False


async def test_an_unanswered_request_fails_when_patience_runs_out(mock):
    async with connect(mock.url, patience=0.1) as client:
        with pytest.raises(Disconnected, match="no answer"):
            await client.modes()


async def test_what_cannot_be_encoded_is_refused_before_it_is_sent(client):
    with pytest.raises(FracasError, match="only what JSON can hold"):
        await client.queue("arena", object())


@pytest.mark.parametrize("code", [1008, 1009, 4003, 4004])
async def test_final_close_codes_are_final(mock, client, fight, code):
    await mock.socket.close(code)
    for call in fight.finished, client.modes, client.matched, lambda: client.queue("arena"):
        with pytest.raises(Disconnected) as closed:
            await call()
        assert closed.value.close_code == code
    assert (client.link, len(mock.hellos)) == (LinkState.CLOSED, 1)


@pytest.mark.parametrize("code", [1012, 1013, 4001, 4002])
async def test_other_close_codes_lead_to_a_resume(mock, client, fight, code):
    await mock.socket.close(code)
    watch = await mock.answer("watch", "ok", head=2)
    await mock.events(2, ENDING)
    assert await fight.finished() == ENDING
    assert (watch["after"], mock.hellos[1]["token"]) == (1, "t")


async def test_a_ticket_is_renewed_with_its_key_until_it_leads_to_a_fight(
    mock, client, monkeypatch
):
    monkeypatch.setattr("fracas.clients.sdk.client.REQUEUE_SECONDS", 0.01)
    playing = asyncio.create_task(client.play("arena"))
    first = await mock.answer("queue", "queued", mode="arena", tier="open")
    second = await mock.answer("queue", "queued", mode="arena", tier="open", fight="f")
    assert first["key"] == second["key"]

    # `matched` was on its way too, so the first event comes under both subscriptions.
    watch = await mock.received.get()
    await mock.match()
    await mock.say("ok", re=watch["id"], head=2)
    await mock.events(1, OPENING, ENDING)
    assert [moment.event async for moment in (await playing).events()] == [OPENING, ENDING]


async def test_a_room_whose_fight_cannot_start_is_reported(mock, client):
    creating = asyncio.create_task(client.create_room("arena"))
    await mock.answer("create", "room", code="ABC", mode="arena", players=[], seats=2)
    await creating
    await mock.say("error", code="unavailable", message="the fight could not start")
    with pytest.raises(ServerError, match="could not start"):
        await client.matched()


async def test_a_message_of_several_megabytes(mock, client):
    replay = bytes(range(256)) * 20_000
    exporting = asyncio.create_task(client.export("f"))
    await mock.answer("export", "export", fight="f", replay=base64.b64encode(replay).decode())
    assert await exporting == replay


def test_backoff_grows_to_a_limit_and_differs_between_clients():
    pauses = list(itertools.islice(backoff(), 20))
    assert pauses[:5] == sorted(pauses[:5])
    assert LONGEST_BACKOFF_SECONDS / 2 <= pauses[-1] <= LONGEST_BACKOFF_SECONDS
    assert pauses != list(itertools.islice(backoff(), 20))
