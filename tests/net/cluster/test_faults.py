"""Real processes fail under load. Then all that each client was told is checked in the journal."""

import asyncio
import time

import asyncpg
import pytest

from tests.net.cluster.lossy_bus import LossyBus
from tests.rig.cluster import Cluster, name_of
from tests.rig.proxy import Proxy
from tests.rig.recording_swarm import RecordingSwarm
from tests.rig.services import Postgres, rows
from tests.rig.wire import eventually

pytestmark = pytest.mark.slow


def load(nodes):
    return RecordingSwarm(nodes, bots=30, spectators=10, think_seconds=0.1)


async def go_on(crowd, fights):
    """Wait until clients have seen each of some fights move, or know that it is over."""
    since = time.time()
    await eventually(lambda: all(crowd.went_on_at(f, since) or crowd.ended(f) for f in fights))


def total(cluster, metric):
    return sum(node.metric(metric) for node in cluster.running())


async def test_killed_nodes_fights_go_on_elsewhere(cluster):
    await cluster.grow(3)
    async with load(cluster.nodes) as crowd:
        for _ in range(2):
            await crowd.all_play()
            victim = cluster.matchmaker()
            fights = await cluster.fights_of(victim)
            victim.kill()
            await go_on(crowd, fights)
            await cluster.start(victim)
        await crowd.all_play()
        await crowd.check_against_journal(cluster.db)
    assert total(cluster, "fracas_adoptions_total") > 0


async def test_a_paused_node_comes_back_with_nothing_stale(cluster):
    await cluster.grow(3, heartbeat_seconds=1.5)
    async with load(cluster.nodes) as crowd:
        await crowd.all_play()
        sleeper = cluster.matchmaker()
        fights = await cluster.fights_of(sleeper)
        sleeper.pause()
        await eventually(cluster.expulsions)
        await go_on(crowd, fights)
        sleeper.resume()
        await eventually(lambda: sleeper.logged("lease lost"))
        await cluster.whole()
        await eventually(lambda: sleeper.metric("fracas_fights"))
        await crowd.all_play()
        await crowd.check_against_journal(cluster.db)


async def test_a_rolling_restart_loses_no_turn_and_waits_for_no_lease(cluster):
    # No lease can lapse while a client still waits.
    await cluster.grow(3, lease_seconds=120)
    async with load(cluster.nodes) as crowd:
        for node in cluster.nodes:
            await crowd.all_play()
            fights = await cluster.fights_of(node)
            assert await asyncio.to_thread(node.stop) == 0
            await go_on(crowd, fights)
            await cluster.start(node)
        await crowd.all_play()
        await crowd.check_against_journal(cluster.db)
    assert crowd.tally.restarts > 0


async def test_fights_wait_for_nats_with_their_clocks_held(cluster, nats):
    nodes = await cluster.grow(3, turn_seconds=6)
    async with load(nodes) as crowd:
        await crowd.all_play()
        nats.crash()
        await eventually(lambda: all(node.get("/readyz")[0] == 503 for node in nodes))
        await asyncio.sleep(7)
        await asyncio.to_thread(nats.start)
        await cluster.whole()
        await crowd.all_play()
        await crowd.check_against_journal(cluster.db)


async def test_messages_that_nats_drops_are_made_up_for(cluster, nats):
    async with LossyBus(nats.port) as bus:
        await cluster.grow(3, bus=bus.url, lease_seconds=10)
        async with load(cluster.nodes) as crowd:
            await crowd.all_play()
            bus.lose_share(0.15)
            await eventually(lambda: bus.lost > 100)
            await crowd.all_play()
            await crowd.check_against_journal(cluster.db)


async def test_fights_wait_for_postgresql_and_stay_where_they_are(tmp_path, nats):
    with Postgres() as postgres:
        db = await postgres.new_database()
        with Cluster(tmp_path, db, nats.url, turn_seconds=600) as cluster:
            nodes = await cluster.grow(3)
            async with load(nodes) as crowd:
                await crowd.all_play()
                postgres.crash()
                await eventually(lambda: all(node.get("/readyz")[0] == 503 for node in nodes))
                await asyncio.sleep(3.5)  # Every lease lapses.
                await asyncio.to_thread(postgres.start)
                await cluster.whole()
                await crowd.all_play()
                await crowd.check_against_journal(db)
            assert total(cluster, "fracas_leases_lost_total") == 0
    assert cluster.tracebacks() == []


async def test_a_node_that_alone_is_cut_off_gives_way_and_rejoins(cluster, nats, postgres):
    await cluster.grow(2)
    async with Proxy(nats.port) as to_nats, Proxy(postgres.port) as to_postgres:
        [node] = await cluster.grow(
            bus=f"nats://{to_nats.address}",
            db=cluster.db.replace(f"127.0.0.1:{postgres.port}", to_postgres.address),
        )
        async with load(cluster.nodes) as crowd:
            for link in to_nats, to_postgres:
                await crowd.all_play()
                fights = await cluster.fights_of(node)
                expulsions = cluster.expulsions()
                link.cut()
                await eventually(lambda before=expulsions: cluster.expulsions() > before)
                await go_on(crowd, fights)
                assert len(await rows(cluster.db, "SELECT name FROM nodes")) == 2
                link.restore()
                await cluster.whole()
            await crowd.all_play()
            await crowd.check_against_journal(cluster.db)
        node.kill()


async def test_a_room_whose_fight_was_never_opened_can_be_filled_again(cluster, nats, dial):
    async with LossyBus(nats.port) as bus:
        nodes = await cluster.grow(2, bus=bus.url, lease_seconds=3)
        matchmaker = cluster.matchmaker()
        other = nodes[1 - nodes.index(matchmaker)]
        host, guest = await dial(other), await dial(other)
        code = (await host.ask("create", mode="arena"))["code"]
        # So that neither node can open the fight.
        to_other = f".node.{name_of(other)}"
        bus.loses = lambda subject: subject.endswith(to_other)
        session = await asyncpg.connect(cluster.db)
        try:
            await session.execute("BEGIN; LOCK fights IN SHARE MODE")
            assert len((await guest.ask("join", code=code))["players"]) == 2
            matchmaker.kill()
            assert "seat was lost" in (await guest.take("error"))["message"]
        finally:
            session.terminate()
        await guest.ask("join", code=code)
        assert (await host.take("matched"))["fight"] == (await guest.take("matched"))["fight"]
