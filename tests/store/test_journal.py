"""Entries, on both databases."""

import pytest

from fracas.store import fights, journal, players, ranks
from fracas.store.query import StoreUnavailable
from fracas.store.records import PackedContent
from tests.store.fake_fight import FakeFight, sql


async def written(store, fake, *sizes):
    for append in fake.opening(), *map(fake.turn, sizes):
        assert not await store.append([append])
    return fake.entries


async def test_entries_come_back_as_written_a_page_at_a_time(store):
    entries = await written(store, FakeFight("f"), *[0, 3, 0, 0, 1] * 25)
    await written(store, FakeFight("g"), 1)
    first = await store.read(journal.entries_after("f", None))
    rest = await store.read(journal.entries_after("f", first[-1]))
    assert len(first) == journal.ENTRIES_PER_PAGE
    assert first + rest == entries
    assert await store.read(journal.entries_after("f", rest[-1])) == []


async def test_entries_are_found_by_event_time_and_prompt(store):
    opening, three, silent, two = await written(store, FakeFight("f"), 3, 0, 2)
    assert await store.read(journal.events_after("f", 0)) == [opening, three, two]
    assert await store.read(journal.events_after("f", 3)) == [three, two]
    assert await store.read(journal.events_after("f", 4)) == [two]
    assert await store.read(journal.events_after("f", 2**31 - 1)) == []
    assert await store.read(journal.last_entry("f")) == two
    assert await store.read(journal.last_entry("f", silent.at_ms)) == silent
    assert await store.read(journal.last_entry("f", 0)) == opening
    assert await store.read(journal.last_entry("g")) is None
    assert await store.read(journal.answer_to("f", 2)) == silent
    assert await store.read(journal.answer_to("f", -(2**31))) is None


async def test_one_commit_takes_hundreds_of_fights_at_any_stage(store):
    fakes = [FakeFight(f"f{number}", (f"a{number}", f"b{number}")) for number in range(250)]
    assert not await store.append([fake.opening() for fake in fakes[:150]])
    mixed = [fake.turn() for fake in fakes[:140]]
    mixed += [fake.ending() for fake in fakes[140:150]]
    assert not await store.append(mixed + [fake.opening() for fake in fakes[150:]])
    for fake in fakes:
        assert await store.read(journal.entries_after(fake.fight, None)) == fake.entries
    assert len(await store.read(fights.unfinished())) == 240


async def test_a_commit_whose_answer_was_lost_can_be_repeated(store):
    fake = FakeFight("f")
    for append in fake.opening(), fake.turn(), fake.turn(0), fake.ending():
        for _ in range(2):
            assert not await store.append([append])
    assert await store.read(journal.entries_after("f", None)) == fake.entries
    assert [record.fight for record in await store.read(fights.results(0, 10))] == ["f"]
    assert [one.fights for one in await store.read(ranks.page("toy", ranks.TOP, 10))] == [1, 1]


async def test_an_id_that_stands_for_another_fight_is_refused_alone(store):
    first = FakeFight("f")
    await store.append([first.opening()])
    assert await store.append(
        [FakeFight("f", ("cy", "di")).opening(), FakeFight("g").opening()]
    ) == {"f"}
    assert await store.read(journal.entries_after("f", None)) == first.entries
    assert await store.read(players.seated("cy", 0)) == []
    assert await store.read(fights.record("g"))


async def test_a_queue_key_leads_to_one_fight(store):
    first, second = FakeFight("f", keys=("k", "k")), FakeFight("g", ("cy", "bob"), keys=("k", "k"))
    opening, refused = first.opening(), second.opening()
    assert await store.append([opening, refused, FakeFight("h").opening()]) == {"g"}
    assert await store.read(players.with_used_keys(second.new_fight)) == {"bob"}
    assert await store.read(players.with_used_keys(first.new_fight)) == set()
    assert [record.fight for record in await store.read(fights.unfinished())] == ["f", "h"]
    assert await store.read(journal.last_entry("g")) is None
    third = FakeFight("i", ("cy", "bob"), keys=("k", "l"))
    assert await store.append([opening, refused, third.opening()]) == {"g"}


async def test_a_write_that_fails_leaves_nothing(store):
    def half_done():
        yield from players.save(players.Player("ann", "Ann"))
        yield from sql("INSERT INTO players VALUES ('bob', NULL, NULL)")

    with pytest.raises(StoreUnavailable):
        await store.write(half_done())
    assert not store.writable
    assert await store.read(players.account("ann")) is None
    await store.write(journal.probe())
    assert store.writable


async def test_content_is_kept_once_under_its_digest(store):
    content = PackedContent.of({"name": "\0é🗡", "life": 2**40})
    for _ in range(2):
        await store.write(journal.save_content(content))
    assert await store.read(journal.content(content.digest)) == content.body
