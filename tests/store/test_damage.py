"""A damaged row costs only its own fight."""

import uuid

import pytest

from fracas.store import fights, players
from fracas.store.fights import LATEST
from tests.store.fake_fight import FakeFight, sql

DAMAGE = {
    "cut setup": "setup = substr(setup, 1, 60)",
    "cut result": "result = substr(result, 1, 9)",
    "empty result": "result = substr(result, 1, 0)",
    "foreign setup": "setup = result",
}


async def test_lists_read_past_damaged_fights_and_report_each_once(store, caplog):
    damaged = [uuid.uuid4().hex for _ in DAMAGE]
    for fight in ("first", *damaged, "last"):
        await FakeFight(fight).whole(store)
    for fight, damage in zip(damaged, DAMAGE.values(), strict=True):
        await store.write(sql(f"UPDATE fights SET {damage} WHERE id = $1", fight))

    async def listed(query):
        return [getattr(one, "record", one).fight for one in await store.read(query)]

    assert await listed(fights.results(0, 2)) == ["first", "last"]
    assert await listed(fights.results(1, 1)) == ["last"]
    assert await listed(fights.finished(["toy"], LATEST, 2)) == ["last", "first"]
    assert await listed(fights.history("ann", True, LATEST, 20)) == ["last", "first"]
    assert await store.read(fights.record(damaged[0])) is None
    assert [caplog.text.count(fight) for fight in damaged] == [1] * len(damaged)
    assert await store.write(fights.forget_oldest(LATEST, 10)) == 6


async def test_live_fights_are_found_beside_damaged_ones(store, postgres_if_wanted):
    await store.append([FakeFight(fight).opening() for fight in "abcd"])
    await store.write(sql(f"UPDATE fights SET {DAMAGE['cut setup']} WHERE id = 'b'"))
    as_text = DAMAGE["cut setup"] if postgres_if_wanted else "setup = CAST(setup AS TEXT)"
    await store.write(sql(f"UPDATE fights SET {as_text} WHERE id = 'd'"))
    for query in fights.unfinished(), fights.live(None, None, 2):
        assert sorted(record.fight for record in await store.read(query)) == ["a", "c"]


async def test_a_fight_that_is_damaged_in_play_holds_up_no_other_result(store):
    fakes = [FakeFight(fight) for fight in "ab"]
    await store.append([fake.opening() for fake in fakes])
    await store.write(sql(f"UPDATE fights SET {DAMAGE['cut setup']} WHERE id = 'a'"))
    assert not await store.append([fake.ending() for fake in fakes])
    assert (await store.read(players.standing("ann", "toy", None))).rating == 1105


@pytest.mark.parametrize(("table", "column"), [("fights", "setup"), ("entries", "events")])
async def test_erasure_leaves_no_name_in_a_damaged_value(store, table, column):
    await FakeFight("f").whole(store)
    await store.write(sql(f"UPDATE {table} SET {column} = substr({column}, 1, 90)"))
    values = "SELECT setup FROM fights UNION ALL SELECT events FROM entries"
    assert repr(await store.read(sql(values))).count("Name of ann") == 2
    assert await store.write(players.erase_from_fights("ann"))
    assert "ann" not in repr(await store.read(sql(values)))
