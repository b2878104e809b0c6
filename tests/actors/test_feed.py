"""Each subscriber gets each event once and in order, whatever the bus does."""

import asyncio

import pytest

from fracas.actors.feed.registry import Feeds
from fracas.actors.messages import Batch, Head
from tests.actors.fight_rig import WIN, settle

pytestmark = pytest.mark.looptime


class Reader:
    def __init__(self, rig, player=None, feeds=None):
        self.player, self.seqs, self.prompts, self.complete = player, [], [], None
        (feeds or Feeds(rig.node)).watch(rig.fight, rig.book.mode.name, None, self, 0)
        rig.bus.publish(rig.fight, Head(len(rig.events)))

    def begin(self, start):
        pass

    def deliver(self, batch, frames):
        self.seqs += range(batch.seq, batch.head + 1)

    def replay(self, batches, then):
        for batch in batches:
            self.deliver(batch, {})
        then()

    def prompt(self, prompt):
        self.prompts.append(prompt.prompt)

    def end(self, complete):
        self.complete = complete


async def test_a_lost_batch_is_read_from_the_store_and_a_repeated_one_is_dropped(opened):
    rig = await opened()
    reader = Reader(rig, "ann")
    await settle()
    listener = rig.bus.listeners[rig.fight].pop()
    await rig.answer()
    rig.bus.listeners[rig.fight].append(listener)
    await rig.answer()
    for batch in rig.published(Batch):
        listener(batch)
    await rig.answer(WIN)
    assert (reader.seqs, reader.complete) == ([1, 2, 3, 4, 5], True)
    assert rig.runtime.actors == {}


async def test_a_prompt_reaches_only_its_player(opened):
    rig = await opened()
    feeds = Feeds(rig.node)
    readers = [Reader(rig, player, feeds) for player in ("ann", "bob", None)]
    await settle()
    await rig.answer()
    await rig.answer()
    assert [reader.prompts for reader in readers] == [[3], [2], []]


async def test_a_spectator_waits_for_the_delay(opened):
    rig = await opened(spectator_delay_seconds=10)
    reader = Reader(rig)
    await asyncio.sleep(9)
    assert reader.seqs == []
    await asyncio.sleep(2)
    assert reader.seqs == [1]
