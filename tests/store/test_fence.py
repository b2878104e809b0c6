"""Several nodes on one PostgreSQL: races that SQLite's single writer cannot have."""

import asyncio
from contextlib import AsyncExitStack

import asyncpg
import pytest

from fracas.actors.journal import Committed, Journal
from fracas.actors.runtime import Actor, Runtime
from fracas.store import fence, fights, journal, leases, presence, ranks
from fracas.store.databases import open_store
from tests.rig.services import rows
from tests.store.fake_fight import FakeFight, sql, take_lease


@pytest.fixture
async def db(postgres):
    return await postgres.new_database()


@pytest.fixture
async def nodes(db):
    """Three stores, which all find the database empty at once."""
    async with AsyncExitStack() as stack:
        stores = await asyncio.gather(*(stack.enter_async_context(open_store(db)) for _ in "abc"))
        for store in stores:
            await take_lease(store)
        yield stores


@pytest.fixture
async def session(db):
    connection = await asyncpg.connect(db)
    yield connection
    connection.terminate()


async def lapse(store):
    await store.coordinate(leases.renew(store.node, 0, -1, True, 0))


async def take_over(heir, old):
    await lapse(old)
    assert await heir.coordinate(leases.expel(old.node))
    return await heir.coordinate(leases.adopt(heir.node, 100))


async def blocked(db):
    while not await rows(db, "SELECT 1 FROM pg_locks WHERE NOT granted"):
        await asyncio.sleep(0.01)


async def test_only_the_lease_holder_writes_and_only_the_next_entry(nodes):
    old, heir, _ = nodes
    fake = FakeFight("f")
    await old.append([fake.opening()])
    turn, ending = fake.turn(), fake.ending()
    assert await heir.append([turn]) == {"f"}
    assert await old.append([ending]) == {"f"}
    assert not await heir.coordinate(leases.expel(old.node))
    assert await take_over(heir, old) == ["f"]
    assert await old.append([turn, FakeFight("g").opening()]) == {"f", "g"}
    assert await old.read(fights.record("g")) is None
    assert not await old.coordinate(leases.renew(old.node, 0, 600, True, 600))
    assert not await heir.append([turn])
    assert await old.append([ending]) == {"f"}
    assert (await old.read(fights.record("f"))).result is None


async def test_a_stale_entry_is_not_taken_for_the_repeat_of_the_heirs(nodes):
    old, heir, _ = nodes
    stale, fresh = FakeFight("f"), FakeFight("f")
    await old.append([stale.opening()])
    fresh.opening()
    await take_over(heir, old)
    assert not await heir.append([fresh.turn(action="parry")])
    assert await old.append([stale.turn(action="hit")]) == {"f"}
    assert await old.read(journal.entries_after("f", None)) == fresh.entries


async def test_an_append_that_meets_an_adoption_waits_for_it_and_is_refused(db, nodes, session):
    old, heir, _ = nodes
    fake = FakeFight("f")
    await old.append([fake.opening()])
    async with session.transaction():
        await session.execute("UPDATE leases SET node = $1", heir.node)
        appending = asyncio.create_task(old.append([fake.turn()]))
        await asyncio.wait_for(blocked(db), 30)
    assert await appending == {"f"}
    assert await heir.read(journal.entries_after("f", None)) == fake.entries[:1]


async def test_a_node_frozen_in_a_transaction_loses_its_locks(nodes):
    old, heir, _ = nodes
    fake = FakeFight("f")
    await old.append([fake.opening()])
    frozen = old._journal._idle[0]
    await frozen.execute("BEGIN; UPDATE counters SET value = 99; UPDATE leases SET number = 99")
    await FakeFight("g").whole(heir)
    assert (await heir.read(fights.record("g"))).finish_no == 1
    assert await take_over(heir, old) == ["f"]
    assert not await heir.append([fake.turn()])


async def test_turns_go_on_while_a_result_waits_for_the_lock_that_nodes_share(nodes, session):
    runtime, receipts = Runtime(), asyncio.Queue()

    class Author(Actor):
        receive = staticmethod(receipts.put_nowait)
        failed = None

    ending, playing = FakeFight("ending"), FakeFight("playing")
    await nodes[0].append([ending.opening(), playing.opening()])
    writer, author = Journal(runtime, nodes[0]), Author(runtime)
    async with session.transaction():
        await session.execute("UPDATE counters SET value = value")
        writer.write(ending.ending(), author)
        for _ in range(2):
            writer.write(turn := playing.turn(), author)
            assert await receipts.get() == Committed(turn)
        assert writer.backlog == 1
    assert (await receipts.get()).append.fight == "ending"
    assert (await nodes[1].read(fights.record("ending"))).ratings[0].rating == 1105
    runtime.stop()


async def test_each_orphan_goes_to_one_node(nodes):
    old, *heirs = nodes
    fakes = [FakeFight(f"f{number}") for number in range(200)]
    await old.append([fake.opening() for fake in fakes])
    await old.coordinate(leases.leave(old.node))
    claims = [heir.coordinate(leases.adopt(heir.node, 30)) for heir in heirs * 4]
    adopted = [fight for claim in await asyncio.gather(*claims) for fight in claim]
    assert sorted(adopted) == sorted(fake.fight for fake in fakes)


async def test_a_parked_fight_is_tried_once_by_each_node_that_has_its_rules(nodes, db):
    old, first, second = nodes

    async def adopts(store):
        return await store.coordinate(leases.adopt(store.node, 1)) == ["f"]

    async def releases(store):
        return await store.coordinate(leases.release_parked(store.node, ["f"])) == {"f"}

    await old.append([FakeFight("f", version=0).opening()])
    await old.coordinate(leases.leave(old.node))
    assert await adopts(first)
    assert not await releases(first)
    await rows(db, "UPDATE nodes SET rules = '{toy:0}', serves_until = expires")
    assert await releases(first)
    assert not await adopts(first)
    assert await adopts(second)
    assert not await releases(second)


async def test_the_cluster_state_says_when_each_lease_lapses(nodes):
    await lapse(nodes[0])
    members = {one.name: one for one in (await nodes[1].coordinate(leases.cluster_state())).members}
    assert [members[store.node].lapsed for store in nodes] == [True, False, False]
    assert 500 < members[nodes[1].node].seconds_left < 600


async def test_every_table_has_the_key_that_logical_replication_needs(nodes):
    keyless = sql(
        "SELECT relname FROM pg_class WHERE relnamespace = current_schema::regnamespace"
        " AND relkind = 'r' AND oid NOT IN (SELECT indrelid FROM pg_index WHERE indisprimary)"
    )
    assert await nodes[0].read(keyless) == []


async def test_results_from_many_nodes_are_all_rated_and_no_cursor_misses_one(nodes):
    async def finish_many(store):
        for number in range(25):
            await FakeFight(f"{store.node}-{number}").whole(store)

    finishing = asyncio.gather(*map(finish_many, nodes))
    followed, over = [], False
    while not over:
        over = finishing.done()
        followed += await nodes[0].read(
            fights.results(followed[-1].finish_no if followed else 0, 99)
        )
    await finishing
    assert [record.finish_no for record in followed] == list(range(1, 76))
    ranked = await nodes[0].read(ranks.page("toy", ranks.TOP, 9))
    assert [one.fights for one in ranked] == [75, 75]


async def test_of_sign_ins_that_race_exactly_one_stays(nodes):
    for number in range(20):
        arrivals = [(store, {f"{store.node}.{number}": f"p{number}"}) for store in nodes]
        await asyncio.gather(*(s.coordinate(presence.arrive(s.node, who)) for s, who in arrivals))
    staying = await nodes[0].read(sql("SELECT player FROM connections WHERE fate IS NULL"))
    assert sorted(staying) == sorted((f"p{number}",) for number in range(20))


async def test_of_fights_that_race_for_one_queue_key_exactly_one_opens(nodes):
    for key in map(str, range(20)):
        racers = {store: FakeFight(f"{store.node}-{key}", keys=(key, None)) for store in nodes}
        refused = await asyncio.gather(*(s.append([one.opening()]) for s, one in racers.items()))
        assert sorted(map(len, refused)) == [0, 1, 1]
    assert len(await nodes[0].read(fights.unfinished())) == 20


async def test_an_expulsion_from_a_restored_copy_spares_the_original(postgres, nodes):
    original = nodes[0]
    await rows(postgres.url, f"CREATE DATABASE copy_{original.node}")
    before = await original.read(sql("SELECT pg_backend_pid()"))
    async with open_store(postgres.url.removesuffix("postgres") + f"copy_{original.node}") as copy:
        await copy.coordinate(leases.join(original.node, False, [], -1), atomic=True)
        assert await copy.coordinate(leases.expel(original.node))
    assert await original.read(sql("SELECT pg_backend_pid()")) == before


async def test_heads_skips_fights_that_are_gone(nodes):
    await FakeFight("f").whole(nodes[0])
    assert await nodes[1].read(fence.heads(["f", "gone"])) == {"f": 3}
