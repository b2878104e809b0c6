"""Packed fights, on both databases."""

import asyncio
import random
import zlib
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from fracas.actors import maintenance
from fracas.engine import FracasError
from fracas.store import fence, fights, journal, leases, packs, players
from fracas.store.databases import open_store
from fracas.store.fights import LATEST
from fracas.store.records import unpack_events
from tests.store.fake_fight import FakeFight, sql, take_lease, whole_journal

LATER_MS = 10**6


async def pack_all(store):
    while await store.write(packs.advance(LATER_MS, 0)):
        pass


async def unpacked(store):
    return {fight for (fight,) in await store.read(sql("SELECT fight FROM entries"))}


def every_reading(entries):
    found = []
    for previous in None, *entries:
        found.append((yield from journal.entries_after("f", previous)))
    for seq in range(entries[-1].head + 2):
        found.append((yield from journal.events_after("f", seq, limit=5)))
        found.append((yield from journal.time_of("f", seq)))
    for number in range(-1, len(entries) + 1):
        found.append((yield from journal.answer_to("f", number)))
        found.append((yield from journal.last_entry("f", 1000 + number)))
    return found


async def test_every_reading_is_the_same_at_every_step_of_packing(store, monkeypatch):
    monkeypatch.setattr(journal, "ENTRIES_PER_PAGE", 7)
    monkeypatch.setattr(packs, "ENTRIES_PER_PACK", 4)
    monkeypatch.setattr(packs, "BYTES_PER_STEP", 250)
    dice, fake = random.Random(1), FakeFight("f")
    await store.append([fake.opening()])
    # Hidden choices answer prompts out of order, and a system's clock can go back.
    for prompt in dice.sample(range(1, 21), 20):
        at_ms = 1000 + len(fake.entries) + dice.randint(-4, 0)
        await store.append([fake.turn(dice.choice([0, 0, 1, 3]), prompt=prompt, at_ms=at_ms)])
    await store.append([fake.ending()])
    expected, steps = await store.read(every_reading(fake.entries)), 0
    while await unpacked(store):
        await store.write(packs.advance(LATER_MS, 0))
        assert await store.read(every_reading(fake.entries)) == expected
        steps += 1
    assert steps > 3


async def test_a_reader_misses_nothing_that_is_packed_between_its_statements(store, monkeypatch):
    monkeypatch.setattr(packs, "BYTES_PER_STEP", 1)
    fake = FakeFight("f")
    for append in fake.opening(), *map(fake.turn, [1] * 6), fake.ending():
        await store.append([append])

    def raced(query):
        rows = None
        try:
            while True:
                yield from packs.advance(LATER_MS, 0)
                rows = yield query.send(rows)
        except StopIteration as finished:
            return finished.value

    assert await store.write(raced(journal.entries_after("f", None))) == fake.entries
    assert not await unpacked(store)


async def test_only_fights_that_have_rested_are_packed(store):
    await store.append([FakeFight("live", at_ms=0).opening()])
    for fight, at_ms in ("old", 0), ("from a wrong clock", 10**9), ("recent", 900):
        await FakeFight(fight, at_ms=at_ms).whole(store)
    assert not await store.write(packs.advance(1000, 500))
    assert await unpacked(store) == {"live", "recent"}
    assert await store.read(packs.due(1000, 500)) == []


async def test_no_repeated_commit_brings_a_packed_fight_back(store, postgres_if_wanted):
    fake = FakeFight("f")
    opening, ending = fake.opening(), fake.ending()
    for append in opening, ending:
        await store.append([append])
    await pack_all(store)
    assert not await store.append([ending])
    assert await store.append([FakeFight("f", at_ms=5).opening()]) == {"f"}
    if postgres_if_wanted:  # Only there can another node end a fight whose opening is in doubt.
        assert not await store.append([opening])
        assert await store.read(sql("SELECT fight FROM leases")) == []
        assert await store.read(fence.heads(["f"])) == {"f": 2}
    assert not await unpacked(store)


async def test_erasure_and_retention_reach_into_packs(store):
    fake = await FakeFight("f", ("zelda", "bob")).whole(store)
    await pack_all(store)
    assert await store.write(players.erase_from_fights("zelda"))
    [(body,)] = await store.read(sql("SELECT body FROM packs"))
    assert b"zelda" not in zlib.decompress(body)
    first, *rest = await store.read(whole_journal("f"))
    names = [side["name"] for side in unpack_events(first.events)[0]["sides"]]
    assert (names, rest) == (["Erased player", "Name of bob"], fake.entries[1:])
    assert await store.write(fights.forget_oldest(LATEST, 10)) == 1
    assert await store.read(sql("SELECT fight FROM packs")) == []


async def test_damage_costs_only_its_own_fight(store):
    for fight in "empty", "cut", "whole":
        fake = await FakeFight(fight).whole(store)
    await store.write(sql("DELETE FROM entries WHERE fight = 'empty'"))
    await pack_all(store)
    await store.write(sql("UPDATE packs SET body = substr(body, 1, 120) WHERE fight = 'cut'"))
    with pytest.raises(FracasError, match="fight cut has a damaged entry"):
        await store.read(whole_journal("cut"))
    assert await store.read(whole_journal("whole")) == fake.entries
    assert await store.write(players.erase_from_fights("ann"))
    assert await store.read(sql("SELECT body FROM packs WHERE fight = 'cut'")) == [(b"",)]


async def test_packers_erasures_and_retention_on_many_nodes_at_once(postgres, monkeypatch):
    monkeypatch.setattr(packs, "FIGHTS_PER_STEP", 2)
    monkeypatch.setattr(players, "FIGHTS_PER_ERASURE", 2)

    async def erase():
        while not await store.write(players.erase_from_fights("zelda")):
            pass

    async def forget():
        while await store.write(fights.forget_oldest(1010, 1)):
            pass

    async with open_store(await postgres.new_database()) as store:
        await take_lease(store)
        fakes = [FakeFight(f"f{n}", ("zelda", "bob"), at_ms=1000 + n - 1) for n in range(30)]
        for step in FakeFight.opening, FakeFight.ending:
            await store.append(list(map(step, fakes)))
        await asyncio.gather(pack_all(store), pack_all(store), erase(), forget())
        kept = dict(await store.read(sql("SELECT fight, body FROM packs")))
        assert kept.keys() == {fake.fight for fake in fakes[10:]}
        assert not any(b"zelda" in zlib.decompress(body) for body in kept.values())
        assert not await unpacked(store)


async def test_nothing_is_packed_beside_a_node_of_the_release_before(postgres):
    db = await postgres.new_database()
    async with open_store(db) as store:
        await take_lease(store)
        await FakeFight("f").whole(store)
        await store.write(sql("INSERT INTO nodes VALUES ('old', FALSE, '{}', 0, now(), now())"))
        bus = SimpleNamespace(leads=lambda: True)
        runtime = SimpleNamespace(unix_ms=lambda: LATER_MS)
        node = SimpleNamespace(store=store, bus=bus, runtime=runtime)
        for left in {"f"}, set():
            with patch("asyncio.sleep", side_effect=EOFError), pytest.raises(EOFError):
                await maintenance.pack_finished_fights(node, in_cluster=True)
            assert await unpacked(store) == left
            await store.write(leases.leave("old"))
