"""A call gets exactly one reply, whatever the link does. These tests run on a virtual clock."""

import asyncio

import pytest

from fracas.actors.messages import DONE, UNAVAILABLE, Remind, Repeated
from fracas.net.bus import rpc
from fracas.store.records import pack

pytestmark = pytest.mark.looptime


@pytest.fixture
def call(runtime, link):
    """Makes a call, and returns the list that its replies go to."""

    def make(**options):
        replies = []
        calls = rpc.Rpc(runtime, link, "inbox")
        calls.call(lambda call: call.send("fight", Remind()), replies.append, **options)
        return replies

    return make


async def test_a_lost_request_is_sent_again_and_the_first_verdict_is_the_reply(call, link):
    replies = call()
    await asyncio.sleep(rpc.RESEND_SECONDS * 1.5)
    first, second = link.sent
    assert first == second
    link.deliver(first.reply_to, pack(DONE))
    link.deliver(second.reply_to, pack(Repeated()))
    await asyncio.sleep(rpc.TIMEOUT_SECONDS)
    assert (replies, len(link.sent)) == ([DONE], 2)


async def test_unavailable_is_retried_soon_and_is_the_reply_only_at_the_timeout(call, link):
    replies = call()
    link.deliver(link.sent[0].reply_to, pack(UNAVAILABLE))
    await asyncio.sleep(0.2)
    assert (replies, len(link.sent)) == ([], 2)
    await asyncio.sleep(rpc.TIMEOUT_SECONDS)
    assert replies == [UNAVAILABLE]


async def test_a_call_without_retries_is_sent_once(call, link):
    replies = call(retry=False)
    await asyncio.sleep(rpc.TIMEOUT_SECONDS + 1)
    assert (replies, len(link.sent)) == ([UNAVAILABLE], 1)


async def test_the_fallback_answers_when_nobody_subscribes(call, link):
    replies = call(fallback=lambda call: call.receive(Repeated()))
    assert replies == []
    link.deliver(link.sent[0].reply_to, b"")
    assert replies == [Repeated()]


async def test_a_verdict_from_a_newer_release_ends_the_call(call, link):
    replies = call()
    link.deliver(link.sent[0].reply_to, pack({"type": "Postponed"}))
    assert replies == [UNAVAILABLE]


async def test_a_call_over_the_limit_is_refused_at_once(call, link, monkeypatch):
    monkeypatch.setattr(rpc, "MAX_CALLS", 0)
    assert (call(), link.sent) == ([UNAVAILABLE], [])
