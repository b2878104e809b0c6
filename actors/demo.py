"""The demo: fights between bots in every mode, so that there is always something to watch."""

import asyncio
from contextlib import suppress

from fracas.actors import log
from fracas.actors.messages import UNAVAILABLE, Verdict
from fracas.actors.node import RETRY_SECONDS, Node
from fracas.store import fights
from fracas.store.query import StoreUnavailable
from fracas.store.records import NewFight

FIGHTS_PER_MODE = 2


async def run_demo(node: Node) -> None:
    """Every node of a cluster calls this, and only the leader starts fights."""
    while True:
        if node.bus.leads():
            with suppress(StoreUnavailable):
                await _run_as_leader(node)
        await asyncio.sleep(1)


async def _run_as_leader(node: Node) -> None:
    running: dict[str, set[str]] = {mode: set() for mode in node.rulebooks.current}
    # Count the fights that a restart or another node has left running.
    for record in await node.store.read(fights.unfinished()):
        if record.setup.mode in running and all(seat.bot for seat in record.setup.seats):
            running[record.setup.mode].add(record.fight)
    while node.bus.leads():
        for name, book in node.rulebooks.current.items():
            for fight in list(running[name]):
                found = await node.store.read(fights.record(fight))
                if found is None or found.result:
                    running[name].remove(fight)
            if len(running[name]) < FIGHTS_PER_MODE:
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
