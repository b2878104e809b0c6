"""A cluster on loopback: how soon fights fail over, what a turn costs, and what cannot be shared.

    python -m bench.cluster_report [failover] [cost] [results] [matchmaker]

PostgreSQL syncs to the temporary folder, so TMPDIR must be on a real disk. Every run under load
ends by checking all that its clients were told against the journal.
"""

import asyncio
import itertools
import random
import statistics
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import psutil
import typer
import uvloop

from bench.process import scratch
from bench.report import chosen, machine, print_table, run_command
from fracas.store.databases import open_postgres
from fracas.store.query import Store
from tests.rig.cluster import Cluster
from tests.rig.recording_swarm import RecordingSwarm
from tests.rig.server import Server
from tests.rig.services import Nats, Postgres, rows
from tests.rig.wire import Wire, eventually
from tests.store.fake_fight import FakeFight, take_lease

PARTS = ("failover", "cost", "results", "matchmaker")
NODES = 3
THINK_SECONDS = 0.5
SENT = 'fracas_bus_messages_total{direction="sent"}'
WARM_UP_SECONDS = 5
RESULTS_PER_NODE = 1000


@dataclass
class Site:
    folder: Path
    postgres: Any
    nats: Any
    bots: int
    seconds: float

    @asynccontextmanager
    async def cluster(self, size: int, **options: Any) -> AsyncIterator[Any]:
        db = await self.postgres.new_database()
        with Cluster(self.folder / db.rpartition("=")[2], db, self.nats.url) as cluster:
            await cluster.grow(size, **options)
            yield cluster

    def crowd(self, nodes: list[Any]) -> Any:
        return RecordingSwarm(nodes, self.bots, self.bots // 10, THINK_SECONDS)


def cpu_seconds(*nodes: Any) -> float:
    return sum(sum(psutil.Process(node.process.pid).cpu_times()[:2]) for node in nodes)


async def failover(site: Site, kills: int) -> list[list[str]]:
    """From each signal until a client sees a new event, for the last of that node's fights."""
    table = []
    async with site.cluster(NODES) as cluster, site.crowd(cluster.nodes) as crowd:
        for signal, times in ("SIGKILL", kills), ("SIGTERM", NODES):
            outages = [await _outage(cluster, crowd, signal, turn) for turn in range(times)]
            slowest = sorted(max(waits) for waits in outages)
            print(signal, *(f"{wait:.2f}" for wait in slowest))
            figures = slowest[0], statistics.median(slowest), slowest[-1]
            moved = sum(map(len, outages))
            table.append([signal, str(times), str(moved), *(f"{s:.2f} s" for s in figures)])
        await crowd.check_against_journal(cluster.db)
    return table


async def _outage(cluster: Any, crowd: Any, signal: str, turn: int) -> list[float]:
    victim = cluster.nodes[turn % NODES]
    await crowd.all_play()
    await eventually(lambda: victim.metric("fracas_fights") > len(crowd.bots) / 2 / NODES * 0.8)
    await asyncio.sleep(random.random())
    fights = (await cluster.holdings())[victim]
    signalled = time.time()
    await asyncio.to_thread(victim.kill if signal == "SIGKILL" else victim.stop)
    # A dying node's last entries must not pass for its heir's first.
    gone = time.time() if signal == "SIGKILL" else signalled + 0.1
    await eventually(lambda: all(crowd.went_on_at(f, gone) or crowd.ended(f) for f in fights))
    seen = [crowd.went_on_at(fight, gone) for fight in fights]
    await cluster.start(victim)
    return [moment - signalled for moment in seen if moment]


async def cost(site: Site) -> list[list[str]]:
    """The same load on each shape of server."""
    single = Server(site.folder / "single")
    try:
        table = [["one process, SQLite", *await _cost(site, [single.start()])]]
    finally:
        single.kill()
    async with site.cluster(1, bus="") as cluster:
        table.append(["one process, PostgreSQL", *await _cost(site, cluster.nodes, cluster.db)])
    async with site.cluster(NODES) as cluster:
        table.append([f"{NODES} nodes", *await _cost(site, cluster.nodes, cluster.db)])
    return table


async def _cost(site: Site, nodes: list[Any], db: str | None = None) -> list[str]:
    def read() -> list[float]:
        sent = sum(node.metrics().get(SENT, 0) for node in nodes)
        cpu = cpu_seconds(*nodes), site.postgres.cpu_seconds(), site.nats.cpu_seconds()
        return [time.monotonic(), crowd.tally.turns, len(crowd.endings), sent, *cpu]

    async with site.crowd(nodes) as crowd:
        await crowd.all_play()
        await asyncio.sleep(WARM_UP_SECONDS)
        before = read()
        await asyncio.sleep(site.seconds)
        seconds, turns, ended, sent, *cpu = (b - a for a, b in zip(before, read(), strict=True))
        if db:
            await crowd.check_against_journal(db)
    micros = (f"{part / turns * 1e6:,.0f} µs" for part in cpu)
    return [f"{turns / seconds:,.0f}", f"{turns / ended:.0f}", *micros, f"{sent / turns:.1f}"]


async def results(site: Site) -> list[list[str]]:
    """Every node stores rated results as fast as it can, with nothing else going on."""
    return [[str(size), f"{await _results_a_second(site, size):,.0f}"] for size in (10, 100)]


async def _results_a_second(site: Site, per_commit: int) -> float:
    async def commit(store: Store, batches: list[list[Any]]) -> None:
        for batch in batches:
            await store.append(batch)

    db, names = await site.postgres.new_database(), map(str, itertools.count())
    async with AsyncExitStack() as stack:
        endings = {}
        for _ in range(NODES):
            await take_lease(store := await stack.enter_async_context(open_postgres(db)))
            batches = [
                [FakeFight(next(names), (next(names), next(names))) for _ in range(per_commit)]
                for _ in range(RESULTS_PER_NODE // per_commit)
            ]
            await commit(store, [[fake.opening() for fake in batch] for batch in batches])
            endings[store] = [[fake.ending() for fake in batch] for batch in batches]
        began = time.monotonic()
        await asyncio.gather(*itertools.starmap(commit, endings.items()))
        seconds = time.monotonic() - began
    [(finished,)] = await rows(db, "SELECT count(result) FROM fights")
    return int(finished) / seconds


async def _requests_a_cpu_second(site: Site) -> float:
    async def come_and_go(wire: Any) -> None:
        for _ in range(50):
            for reply in await wire.ask("create", mode="arena"), await wire.ask("leave"):
                assert reply["type"] != "error", reply

    async with site.cluster(2, max_requests_per_second=10_000) as cluster:
        leader = cluster.matchmaker()
        [other] = set(cluster.nodes) - {leader}
        wires = [await (await Wire.open(other)).hello() for _ in range(200)]
        before = cpu_seconds(leader)
        await asyncio.gather(*map(come_and_go, wires))
        return len(wires) * 100 / (cpu_seconds(leader) - before)


def main(
    parts: Annotated[list[str] | None, typer.Argument(help=", ".join(PARTS))] = None,
    kills: Annotated[int, typer.Option(min=1, help="How many nodes to kill.")] = 20,
    bots: Annotated[int, typer.Option(min=20, help="Players; a tenth as many watch.")] = 300,
    seconds: Annotated[float, typer.Option(min=5, help="How long to measure each cost.")] = 30,
    markdown: Annotated[bool, typer.Option("--markdown", help="Tables for the manual.")] = False,
) -> None:
    """Measure a three-node cluster. Example: python -m bench.cluster_report failover --kills 5"""
    wanted = chosen(parts, PARTS, "part")
    print(machine())
    with scratch() as folder, Postgres(fsync=True) as postgres, Nats() as nats:
        site = Site(folder, postgres, nats, bots, seconds)
        if "failover" in wanted:
            header = ["signal", "times", "fights moved", "best", "median", "worst"]
            print_table(header, uvloop.run(failover(site, kills)), markdown)
        if "cost" in wanted:
            header = ["", "turns a second", "turns a fight", "nodes", "PostgreSQL", "NATS"]
            print_table([*header, "messages"], uvloop.run(cost(site)), markdown)
        if "results" in wanted:
            header = ["in a commit", "rated results a second"]
            print_table(header, uvloop.run(results(site)), markdown)
        if "matchmaker" in wanted:
            print(f"{uvloop.run(_requests_a_cpu_second(site)):,.0f} requests a CPU-second")


if __name__ == "__main__":
    run_command(main)
