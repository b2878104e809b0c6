"""A node's periodic tasks: health probes, packing, and deleting what is past its retention."""

import asyncio
from contextlib import suppress

from fracas.actors import log
from fracas.actors.node import Node
from fracas.store import fights, journal, leases, packs, players, tournaments, webhooks
from fracas.store.query import StoreDamaged, StoreUnavailable

LAG_PROBE_SECONDS = 0.1
FIGHTS_PER_DELETION = 10
GUESTS_PER_DELETION = 100
TOURNAMENTS_PER_DELETION = 10
IDLE_GUEST_DAYS = 30
MS_PER_DAY = 86_400_000
# A fight is read most just after its end, so it rests before it is packed.
PACK_AFTER_MS = 60_000
PACK_POLL_SECONDS = 2


async def measure_loop_lag(node: Node) -> None:
    runtime = node.runtime
    while True:
        due = runtime.now() + LAG_PROBE_SECONDS
        await asyncio.sleep(LAG_PROBE_SECONDS)
        runtime.metrics.loop_lag.observe(max(0, runtime.now() - due))


async def probe_failing_store(node: Node) -> None:
    """An unready node gets no traffic, so nothing else would notice that its disk is back."""
    while True:
        await asyncio.sleep(1)
        if not node.store.writable:
            with suppress(StoreUnavailable):
                await node.store.write(journal.probe())


async def pack_finished_fights(node: Node, in_cluster: bool) -> None:
    """A node of Fracas 0.1 cannot read a pack, so nothing is packed while a cluster has one."""
    store = node.store
    while True:
        now_ms, more = node.runtime.unix_ms(), False
        with suppress(StoreUnavailable):
            due = await store.read(packs.due(now_ms, PACK_AFTER_MS)) if node.bus.leads() else []
            if due and (not in_cluster or await store.read(leases.all_read_packs())):
                try:
                    more = await store.write(packs.advance(now_ms, PACK_AFTER_MS))
                except StoreDamaged:  # Each further try would fail the turns in its commit.
                    log.error("left unpacked", fights=[fight for fight, _ in due])
                    await store.write(packs.move_past(due[-1][1]))
        await asyncio.sleep(0.01 if more else PACK_POLL_SECONDS)


async def forget_old_fights(node: Node, retention_days: float, sends_webhooks: bool) -> None:
    while True:
        cutoff = node.runtime.unix_ms() - int(retention_days * MS_PER_DAY)
        deleted = 0
        with suppress(StoreUnavailable):
            if not sends_webhooks:
                await node.store.write(webhooks.give_up(cutoff))
            deleted = await node.store.write(fights.forget_oldest(cutoff, FIGHTS_PER_DELETION))
            await node.store.write(tournaments.forget_oldest(cutoff, TOURNAMENTS_PER_DELETION))
        # Delete in small batches, so that live fights can commit between them.
        await asyncio.sleep(0.01 if deleted == FIGHTS_PER_DELETION else 60)


async def forget_idle_guests(node: Node) -> None:
    """Anyone can make guests by the million, so those who never play must not pile up."""
    while True:
        cutoff = node.runtime.unix_ms() - IDLE_GUEST_DAYS * MS_PER_DAY
        found = 0
        with suppress(StoreUnavailable):
            found = await node.store.write(players.forget_idle_guests(cutoff, GUESTS_PER_DELETION))
        await asyncio.sleep(0.01 if found == GUESTS_PER_DELETION else 3600)
