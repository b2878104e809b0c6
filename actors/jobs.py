"""Durable jobs: work that follows a result, may be late, and is done by the leading node alone.

A job keeps its state in the store, so any node carries on from wherever another stopped. Around a
failover two nodes may both take a step, which must therefore be safe to repeat.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from fracas.actors.node import Node
from fracas.store import jobs
from fracas.store.query import Query, StoreUnavailable
from fracas.store.records import FightRecord

POLL_SECONDS = 0.5


async def run_job(
    node: Node,
    job: str,
    handle: Callable[[list[FightRecord]], Query[None]],
    act: Callable[[], Awaitable[None]] | None = None,
) -> None:
    """`handle` stores what results call for, exactly once. `act` then does it, at least once.

    No result is handled until `jobs.register` has given the job a cursor.
    """
    while True:
        more = False
        if node.bus.leads():
            with suppress(StoreUnavailable):
                if await node.store.read(jobs.is_behind(job)):
                    more = await node.store.write(jobs.advance(job, handle))
                if act:
                    await act()
        await asyncio.sleep(0 if more else POLL_SECONDS)
