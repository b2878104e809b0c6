"""Keeping the garbage collector's pauses short.

A full collection visits every object, which at 10,000 connections takes longer than a turn may. So
ten times a second the surviving objects are frozen, which hides them from the collector. Reference
counting still frees them, since connections and fights hold no cycles once they are over. Another
package's mode might hold some, so one full collection runs if memory grows far beyond the load.

Young objects are collected before a freeze, so that dead cycles are not frozen. Turns make no
cycles, so most of these collections are skipped for as long as they find nothing.
"""

import asyncio
import gc
import sys
from collections.abc import Callable

from fracas.actors import log

FREEZE_SECONDS = 0.1
FREEZES_PER_MEMORY_CHECK = 50
FREEZES_PER_SPOT_CHECK = 10
# For each object that a collection frees, another freeze begins with a collection, up to this.
MAX_COLLECTIONS_DUE = 100
ALLOCATIONS_PER_COLLECTION = 50_000
# These count the allocator's blocks: plenty for a connection or an actor, and about 50 MB to spare.
BLOCKS_PER_UNIT_OF_LOAD = 400
SPARE_BLOCKS = 500_000


async def keep_pauses_short(load: Callable[[], int]) -> None:
    def excess_blocks() -> int:
        return sys.getallocatedblocks() - BLOCKS_PER_UNIT_OF_LOAD * load()

    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    gc.collect()
    allowed = sys.getallocatedblocks() + SPARE_BLOCKS
    collections_due = 0
    while True:
        for freeze in range(FREEZES_PER_MEMORY_CHECK):
            if collections_due or freeze % FREEZES_PER_SPOT_CHECK == 0:
                still_due = max(collections_due - 1, 0)
                collections_due = min(still_due + gc.collect(), MAX_COLLECTIONS_DUE)
            gc.freeze()
            await asyncio.sleep(FREEZE_SECONDS)
        if excess_blocks() > allowed:
            gc.unfreeze()
            log.info("full garbage collection", objects=gc.collect())
            allowed = max(allowed, excess_blocks() + SPARE_BLOCKS)
