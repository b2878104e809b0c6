"""Under a swarm: deploy changed rules, roll back, deploy them beside the old, and reload."""

import asyncio
import json
import os
import signal
from importlib import import_module

import pytest

from fracas.store import fights, replay
from fracas.store.databases import open_store
from tests.rig.backend import BACKEND_KEY, KEYS, start
from tests.rig.cluster import Cluster
from tests.rig.recording_swarm import RecordingSwarm
from tests.rig.releases import releases
from tests.rig.server import fracas
from tests.rig.services import Nats
from tests.rig.wire import eventually


@pytest.fixture
def release(tmp_path):
    return releases(tmp_path)


@pytest.fixture(params=["one process", "cluster"])
def services(request):
    if request.param == "one process":
        yield None
        return
    with Nats() as nats:
        yield request.getfixturevalue("postgres"), nats


@pytest.fixture
async def nodes(services, serve, release, tmp_path):
    (tmp_path / "content").mkdir()
    (tmp_path / "content/bout.toml").write_text("life = 20")
    options = {"env": release["old"], "content": tmp_path / "content", "modes": "bout"}
    options |= KEYS | {"turn_seconds": 600}
    if services is None:
        yield [serve(**options)]
        return
    postgres, nats = services
    db = await postgres.new_database()
    with Cluster(tmp_path, db, nats.url, lease_seconds=5, **options) as cluster:
        yield await cluster.grow(2)
    assert cluster.tracebacks() == []


@pytest.mark.slow
async def test_no_fight_is_lost_and_every_replay_verifies(
    nodes, release, dial, tmp_path, monkeypatch
):
    db = str(nodes[0].db)

    async def deploy(name, *some):
        for node in some or nodes:
            assert await asyncio.to_thread(node.stop) == 0
            node.env = release[name]
            await asyncio.to_thread(node.start)

    async def run(name, *command):
        return await asyncio.to_thread(fracas, *command, "--db", db, env=os.environ | release[name])

    async def idle_fight(key):
        backend = await dial(nodes[0], token=BACKEND_KEY)
        return await start(backend, key, *[await dial(nodes[0]) for _ in "ab"], mode="bout")

    async def parked_until(condition):
        viewer = await dial(nodes[0], spectate=True)
        async with asyncio.timeout(60):
            while True:
                rows = (await viewer.ask("fights", limit=100))["rows"]
                if condition({row["fight"] for row in rows if row["parked"]}):
                    return
                await asyncio.sleep(0.1)

    async def lives():
        viewers = [await dial(node, spectate=True) for node in nodes]
        return {(await each.ask("catalog", mode="bout"))["catalog"]["life"] for each in viewers}

    async with RecordingSwarm(nodes, 8, 2, think_seconds=0.1, mode="bout") as swarm:
        await swarm.all_play()
        old = await idle_fight("old")
        checked = await run("new", "upgrade-check", "--json")
        assert checked.returncode == 1
        assert old in {json.loads(line)["fight"] for line in checked.stdout.splitlines()}

        await deploy("new")
        await parked_until(lambda parked: old in parked)
        await eventually(lambda: sum(node.metric("fracas_parked") for node in nodes))
        new = await idle_fight("new")

        # One node with the old rules is enough, even while another has the new.
        await deploy("old", nodes[0])
        await parked_until(lambda parked: old not in parked)
        for node in nodes[1:]:
            await deploy("old", node)
        await parked_until(lambda parked: new in parked and old not in parked)

        assert (await run("both", "upgrade-check")).returncode == 0
        await deploy("both")
        await parked_until(lambda parked: not parked)
        await swarm.all_play()

        backend = await dial(nodes[0], token=BACKEND_KEY)
        (tmp_path / "content/bout.toml").write_text("life = 7")
        assert (await backend.ask("reload"))["type"] == "ok"
        assert await lives() == {7}
        (tmp_path / "content/bout.toml").write_text("life = -7")
        assert "bout.toml" in (await backend.ask("reload"))["message"]
        assert await lives() == {7}
        (tmp_path / "content/bout.toml").write_text("life = 5")
        nodes[-1].process.send_signal(signal.SIGHUP)
        await eventually(lambda: all(len(node.logged("content reloaded")) == 2 for node in nodes))
        assert await lives() == {5}
        assert (await backend.ask("catalog", fight=old))["catalog"]["life"] == 20

        begun = set(swarm.arrivals)
        await eventually(lambda: begun <= swarm.endings | {old, new} and swarm.endings - begun)
        assert swarm.tally.gaps == 0

    assert (await run("both", "replay", old, "--verify")).returncode == 0
    monkeypatch.syspath_prepend(tmp_path / "both")
    versions = {("bout", n): import_module(f"bout{n}.mode").BoutMode() for n in (1, 2)}
    async with open_store(db, to_read=True) as store:
        records = await store.read(fights.unfinished()) + await store.read(fights.results(0, 1000))
        for record in records:
            header, entries = await replay.gather(store, record.fight)
            assert replay.verify(header, map(replay.Step.of, entries), versions)[0] == "verified"
    assert {record.result["reason"] for record in records if record.result} <= {"won", "draw"}
    assert {record.setup.rules_version for record in records if record.result} == {1, 2}
