"""Getting a definite result for a match's fight, when the first attempt to open it gave none."""

import asyncio
from collections.abc import Set
from contextlib import suppress

from msgspec import Struct

from fracas.actors.messages import DONE, ID_TAKEN, UNAVAILABLE, Verdict
from fracas.actors.node import RETRY_SECONDS, Node
from fracas.store import players
from fracas.store.query import StoreUnavailable
from fracas.store.records import NewFight

UNCERTAIN = (UNAVAILABLE, ID_TAKEN)


class OpenResult(Struct, frozen=True):
    new_fight: NewFight
    verdict: Verdict


class KeyConflict(Struct, frozen=True):
    """The fight will never open, because other fights have used these players' idempotency keys.

    That happens when a former matchmaker's last fight opens after its players have queued again.
    """

    new_fight: NewFight
    players: Set[str]


async def retry_open(node: Node, new_fight: NewFight, verdict: Verdict) -> OpenResult | KeyConflict:
    verdicts: asyncio.Queue[Verdict] = asyncio.Queue()
    while verdict in UNCERTAIN:
        with suppress(StoreUnavailable):
            if used := await node.store.read(players.with_used_keys(new_fight)):
                return KeyConflict(new_fight, used)
            if verdict == ID_TAKEN:  # An earlier attempt has opened this very fight.
                return OpenResult(new_fight, DONE)
        await asyncio.sleep(RETRY_SECONDS)
        node.bus.open_fight(new_fight, verdicts.put_nowait)
        verdict = await verdicts.get()
    return OpenResult(new_fight, verdict)
