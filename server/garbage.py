"""Keeping the garbage collector's pauses short.

A full collection visits every object, which at 10,000 connections takes longer than a turn may. So
whatever survives a moment is frozen out of the collector's sight. Reference counts still free it,
since connections and fights hold no cycles once they are over. A plugged-in mode's might: so if
memory outgrows the load by far, one full collection is worth its pause.

Young cycles are collected before a freeze. Turns make none, so while collections come back empty,
most are skipped.
"""

import asyncio
import gc
import sys
from collections.abc import Callable

import structlog

log = structlog.get_logger()

FREEZE_SECONDS = 0.1
FREEZES_PER_WEIGHING = 50
FREEZES_PER_SPOT_CHECK = 10
WARY_FREEZES = 100
ALLOCATIONS_PER_COLLECTION = 50_000
# In the allocator's blocks: generous for a connection or an actor, and about 50 MB to spare.
BLOCKS_PER_UNIT_OF_LOAD = 400
SPARE_BLOCKS = 500_000


async def keep_pauses_short(load: Callable[[], int]) -> None:
    def unexplained_blocks() -> int:
        return sys.getallocatedblocks() - BLOCKS_PER_UNIT_OF_LOAD * load()

    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    gc.collect()
    tolerated = sys.getallocatedblocks() + SPARE_BLOCKS
    wary = 0
    while True:
        for freeze in range(FREEZES_PER_WEIGHING):
            wary -= 1
            if (wary >= 0 or freeze % FREEZES_PER_SPOT_CHECK == 0) and gc.collect():
                wary = WARY_FREEZES
            gc.freeze()
            await asyncio.sleep(FREEZE_SECONDS)
        if unexplained_blocks() > tolerated:
            gc.unfreeze()
            log.info("full garbage collection", objects=gc.collect())
            tolerated = max(tolerated, unexplained_blocks() + SPARE_BLOCKS)
