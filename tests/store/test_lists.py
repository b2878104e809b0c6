"""Lists, their cursors and retention, on both databases."""

from fracas.store import fights, journal, players, ranks
from fracas.store.fights import LATEST
from tests.store.fake_fight import FakeFight, sql

# A database's locale would sort these otherwise than their bytes.
AWKWARD = ["a", "B", "_c", "é", "Z", "a b", "ab", "'; --", "%"]


def ids(records):
    return [record.fight for record in records]


async def test_a_record_follows_its_fight(store):
    fake = FakeFight("f", private=True, at_ms=2**42)
    await store.append([fake.opening()])
    live = await store.read(fights.record("f"))
    assert (live.setup, live.content, live.started_ms) == (fake.setup, "digest", 2**42)
    assert (live.private, live.ended_ms, live.finish_no, live.result) == (True, None, None, None)
    await store.append([ending := fake.ending()])
    over = await store.read(fights.record("f"))
    assert (over.ended_ms, over.finish_no, over.result) == (2**42 + 1, 1, ending.result)
    assert await store.read(fights.record("g")) is None


async def test_live_fights_page_newest_first_through_ties(store):
    fakes = [FakeFight(name) for name in AWKWARD]
    fakes += FakeFight("new", at_ms=2000, mode="other"), FakeFight("hidden", private=True)
    await store.append([fake.opening() for fake in fakes])
    await FakeFight("over").whole(store)
    listed, before = [], None
    while page := await store.read(fights.live(None, before, 2)):
        listed += ids(page)
        before = page[-1].started_ms, page[-1].fight
    assert listed == ["new", *sorted(AWKWARD, reverse=True)]
    assert ids(await store.read(fights.live("other", None, 9))) == ["new"]


async def test_finished_fights_page_in_the_order_of_their_ends(store):
    for number, mode in enumerate(["toy", "other", "toy", "toy", "other"]):
        await FakeFight(f"f{number}", mode=mode, at_ms=9 - number, private=number == 2).whole(store)
    page = await store.read(fights.finished(["toy", "other"], LATEST, 3))
    assert ids(page) == ["f4", "f3", "f1"]
    assert ids(await store.read(fights.finished(["toy", "other"], page[-1].finish_no, 3))) == ["f0"]
    assert ids(await store.read(fights.finished(["other"], LATEST, 3))) == ["f4", "f1"]
    results = await store.read(fights.results(0, 3))
    assert ids(results) == ["f0", "f1", "f2"]
    assert ids(await store.read(fights.results(results[-1].finish_no, 3))) == ["f3", "f4"]
    assert await store.read(fights.counter("finished")) == 5


async def test_history_shows_private_fights_only_when_asked(store):
    await FakeFight("won").whole(store)
    await FakeFight("hidden", ("bob", "ann"), private=True).whole(store, rated=False)
    await store.append([FakeFight("live").opening()])
    hidden, won = await store.read(fights.history("ann", True, LATEST, 9))
    assert (hidden.record.fight, hidden.side, hidden.rating_change) == ("hidden", 1, None)
    assert (won.record.fight, won.side) == ("won", 0)
    assert won.rating_change > 0
    assert await store.read(fights.history("ann", False, LATEST, 9)) == [won]
    assert await store.read(fights.history("ann", True, hidden.record.finish_no, 9)) == [won]


async def test_the_leaderboard_pages_through_ties(store):
    for name in AWKWARD:
        await FakeFight(name, (name, f"{name} lost")).whole(store)
    listed, below = [], ranks.TOP
    while page := await store.read(ranks.page("toy", below, 4)):
        listed += page
        below = page[-1].rating, page[-1].player
    assert [one.player for one in listed[: len(AWKWARD)]] == sorted(AWKWARD, reverse=True)
    assert len(listed) == 2 * len(AWKWARD)
    assert await store.read(ranks.page("other", ranks.TOP, 4)) == []


async def test_a_start_key_stands_for_its_first_fight(store):
    assert await store.write(fights.claim_start_key("key", "f")) == "f"
    assert await store.write(fights.claim_start_key("key", "g")) == "f"
    assert await store.read(fights.started_by("key")) is None
    await store.append([FakeFight("f").opening()])
    assert await store.read(fights.started_by("key")) == "f"


async def test_retention_takes_old_finished_fights_whole_and_leaves_ratings(store):
    await store.append([FakeFight("live", at_ms=0).opening()])
    for number in range(4):
        await store.write(fights.claim_start_key(f"key{number}", f"f{number}"))
        await FakeFight(f"f{number}", at_ms=number * 100).whole(store)
    standing = await store.read(players.standing("ann", "toy", None))
    assert [await store.write(fights.forget_oldest(300, 2)) for _ in range(3)] == [2, 1, 0]
    for table in "entries", "seats":
        assert set(await store.read(sql(f"SELECT fight FROM {table}"))) == {("live",), ("f3",)}
    assert await store.read(sql("SELECT start_key FROM start_keys")) == [("key3",)]
    assert await store.read(fights.record("f0")) is await store.read(journal.last_entry("f0"))
    assert (await store.read(players.standing("ann", "toy", None))).rating == standing.rating
    assert await store.read(fights.counter("finished")) == 4
