import asyncio

import pytest

from fracas.store import fights, jobs, webhooks
from fracas.store.fights import LATEST
from tests.store.fake_fight import FakeFight


def noting(seen):
    def handle(records):
        yield "SELECT 1", ()
        seen.extend(record.fight for record in records)

    return handle


async def test_a_job_sees_each_later_result_once_though_two_nodes_run_it(store, monkeypatch):
    monkeypatch.setattr(jobs, "RESULTS_PER_STEP", 2)
    await FakeFight("before").whole(store)
    assert not await store.read(jobs.is_behind("job"))
    for fight in "abc":
        await store.write(jobs.register("job"))
        await FakeFight(fight).whole(store)
    assert await store.read(jobs.is_behind("job"))
    seen = []
    more = await asyncio.gather(*(store.write(jobs.advance("job", noting(seen))) for _ in range(3)))
    assert (seen, sorted(more)) == (["a", "b", "c"], [False, False, True])
    assert not await store.read(jobs.is_behind("job"))


async def test_a_step_that_fails_leaves_the_cursor(store):
    def failing(records):
        yield "SELECT 1", ()
        raise ZeroDivisionError

    await store.write(jobs.register("job"))
    await FakeFight("a").whole(store)
    with pytest.raises(ZeroDivisionError):
        await store.write(jobs.advance("job", failing))
    await store.write(jobs.advance("job", noting(seen := [])))
    assert seen == ["a"]


async def test_retention_stops_at_the_slowest_job(store):
    await FakeFight("before").whole(store)
    for job in "quick", "slow":
        await store.write(jobs.register(job))
    await FakeFight("owed").whole(store)
    for job in "quick", "slow":
        await store.write(fights.forget_oldest(LATEST, 10))
        assert [one.fight for one in await store.read(fights.results(0, 10))] == ["owed"]
        await store.write(jobs.advance(job, noting([])))
    assert await store.write(fights.forget_oldest(LATEST, 10)) == 1


async def test_retention_passes_over_so_many_results_that_are_owed(store, monkeypatch):
    for fight in "abcd":
        await FakeFight(fight).whole(store)
    await store.write(webhooks.add_results(await store.read(fights.results(0, 2))))
    for skipped, left in (1, "abcd"), (2, "abd"):
        monkeypatch.setattr(fights, "MAX_OWED_SKIPPED", skipped)
        await store.write(fights.forget_oldest(LATEST, 1))
        assert [one.fight for one in await store.read(fights.results(0, 10))] == list(left)
