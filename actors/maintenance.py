"""What a node does on a timer, whoever is connected."""

import asyncio
from contextlib import suppress

import structlog

from fracas.actors.messages import UNAVAILABLE, Verdict
from fracas.actors.node import RETRY_SECONDS, Node
from fracas.store import fights, journal, players
from fracas.store.query import StoreUnavailable
from fracas.store.records import NewFight

log = structlog.get_logger()

LAG_PROBE_SECONDS = 0.1
DEMO_FIGHTS_PER_MODE = 2
FIGHTS_PER_DELETION = 10
GUESTS_PER_DELETION = 100
IDLE_GUEST_DAYS = 30
MS_PER_DAY = 86_400_000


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


async def forget_old_fights(node: Node, retention_days: float) -> None:
    while True:
        horizon = node.runtime.unix_ms() - int(retention_days * MS_PER_DAY)
        deleted = 0
        with suppress(StoreUnavailable):
            deleted = await node.store.write(fights.forget_oldest(horizon, FIGHTS_PER_DELETION))
        # Small bites, with live fights' commits between them.
        await asyncio.sleep(0.01 if deleted == FIGHTS_PER_DELETION else 60)


async def forget_idle_guests(node: Node) -> None:
    """Anyone can make guests by the million, so those who never play must not pile up."""
    while True:
        horizon = node.runtime.unix_ms() - IDLE_GUEST_DAYS * MS_PER_DAY
        found = 0
        with suppress(StoreUnavailable):
            found = await node.store.write(players.forget_idle_guests(horizon, GUESTS_PER_DELETION))
        await asyncio.sleep(0.01 if found == GUESTS_PER_DELETION else 3600)


async def keep_demo_running(node: Node) -> None:
    """Keep fights between bots going in every mode. In a cluster, one node sees to it."""
    while True:
        if node.bus.leads():
            with suppress(StoreUnavailable):
                await _lead_demo(node)
        await asyncio.sleep(1)


async def _lead_demo(node: Node) -> None:
    running: dict[str, set[str]] = {mode: set() for mode in node.rulebooks.current}
    # Those that a restart or another node has left count too.
    for record in await node.store.read(fights.unfinished()):
        if record.setup.mode in running and all(seat.bot for seat in record.setup.seats):
            running[record.setup.mode].add(record.fight)
    while node.bus.leads():
        for name, book in node.rulebooks.current.items():
            for fight in list(running[name]):
                found = await node.store.read(fights.record(fight))
                if found is None or found.result:
                    running[name].remove(fight)
            if len(running[name]) < DEMO_FIGHTS_PER_MODE:
                try:
                    new_fight = book.new_fight([])
                except Exception as error:  # One mode's bots must not end the others' demo.
                    log.error("fight could not start", mode=name, exc_info=error)
                    continue
                running[name].add(new_fight.fight)
                await _open(node, new_fight)
        await asyncio.sleep(1)


async def _open(node: Node, new_fight: NewFight) -> None:
    """A fight that is slow to reach the disk must not be taken for one that failed."""
    verdicts: asyncio.Queue[Verdict] = asyncio.Queue()
    while node.bus.leads():
        node.bus.open_fight(new_fight, verdicts.put_nowait)
        if await verdicts.get() != UNAVAILABLE:
            return
        await asyncio.sleep(RETRY_SECONDS)
