"""News between nodes, and what makes up for a loss. These tests run on a virtual clock."""

import asyncio
from types import SimpleNamespace

import pytest

from fracas.actors.messages import Attendance, Batch, Head, PromptClosed
from fracas.net.bus.envelopes import Subjects, unpack_news
from fracas.net.bus.event_relay import EventRelay
from fracas.store.records import pack

pytestmark = pytest.mark.looptime

SUBJECT = "fracas.1.cluster.news.f1"
BATCH = Batch(1, 1, 0, False, pack([{"type": "round_ended"}]))
CLOSED = PromptClosed("ann", 1, "timeout")
STORED_HEAD = 7


class Arenas(set):
    def __init__(self):
        self.reminders = []
        self.remind = self.reminders.append
        self.runs = self.is_awake = self.__contains__


class Store:
    async def read(self, query):
        return {"f1": STORED_HEAD}


@pytest.fixture
def arenas():
    return Arenas()


@pytest.fixture
def delivered():
    return []


@pytest.fixture
def new_relay(runtime, link, arenas, delivered):
    node = SimpleNamespace(runtime=runtime, store=Store())
    return lambda: EventRelay(
        node, arenas, link, Subjects("cluster"), lambda fight, news: delivered.append(news)
    )


async def test_all_the_news_of_a_turn_is_one_packet(new_relay, link):
    relay = new_relay()
    relay.send("f1", BATCH)
    relay.send("f1", CLOSED)
    await asyncio.sleep(0.01)
    (packet,) = link.sent
    assert (packet.subject, unpack_news(packet.data)) == (SUBJECT, [BATCH, CLOSED])


async def test_an_idle_fight_is_repeated_ever_more_rarely_until_it_leaves(new_relay, arenas):
    arenas.add("f1")
    new_relay().send("f1", BATCH)
    counts = []
    for seconds in 0.5, 1.5, 3, 5, 8:
        await asyncio.sleep(seconds)
        counts.append(len(arenas.reminders))
    arenas.clear()
    await asyncio.sleep(60)
    assert [*counts, len(arenas.reminders)] == [0, 1, 2, 3, 4, 4]


async def test_the_store_is_read_only_once_a_repeat_is_overdue(new_relay, link, delivered):
    new_relay().watch("f1")
    await asyncio.sleep(1.25)
    link.deliver(SUBJECT, pack([Head(1)]))
    await asyncio.sleep(2)
    assert delivered == [Head(1)]
    await asyncio.sleep(2)
    assert delivered == [Head(1), Head(STORED_HEAD)]


async def test_players_are_reported_again_to_a_fight_that_stays_silent(new_relay, delivered):
    new_relay().watch("f1")
    await asyncio.sleep(7)
    assert Attendance({}, {}) not in delivered
    await asyncio.sleep(7)
    assert Attendance({}, {}) in delivered


async def test_news_from_a_newer_release_does_not_take_the_rest_along(new_relay, link, delivered):
    new_relay().watch("f1")
    new_kind = {"type": "Emote", "emote": "wave"}
    new_value = PromptClosed("ann", 1, "paused")
    new_field = {"type": "Head", "head": 2, "round": 1}
    link.deliver(SUBJECT, pack([BATCH, new_kind, new_value, new_field, CLOSED]))
    assert delivered == [BATCH, Head(2), CLOSED]
