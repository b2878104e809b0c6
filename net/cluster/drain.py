"""Emptying a node before it is stopped.

A drain is recorded in the database, so any node can ask for any other's. The node fails `/readyz`
at once. It hands its fights and players over when some node that is not draining can take them,
and until then it serves on. It never serves again.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from fracas.actors import log
from fracas.net.cluster.membership import Membership, SharedStore
from fracas.net.errors import RequestError
from fracas.store import leases
from fracas.store.leases import NodeStatus

POLL_SECONDS = 0.1
WAIT_SECONDS = 10
# Time for the reply to a `drain` to leave, before its own socket is closed with the rest.
REPLY_SECONDS = 0.3


class Drain:
    def __init__(self, membership: Membership, store: SharedStore | None) -> None:
        """`store` is None if this node is not part of a cluster."""
        self.begun = self.done = False
        self._membership = membership
        self._store = store

    async def request(self, name: str) -> None:
        """Return once the node has given up its fights, or at once if none could take them."""
        store, own_name = self._store, self._membership.name
        if not (await store.coordinate(leases.drain(name)) if store else name == own_name):
            names = ", ".join(one.name for one in self._membership.cluster.members) or own_name
            raise RequestError("not_found", f"there is no node {name!r}: the nodes are {names}")
        self.begun |= name == own_name
        with suppress(TimeoutError):
            async with asyncio.timeout(WAIT_SECONDS):
                while store:
                    members = (await store.coordinate(leases.cluster_state())).members
                    if not (_has_successor(members) and any(one.name == name for one in members)):
                        break
                    await asyncio.sleep(POLL_SECONDS)
                return
        raise RequestError("unavailable", "the node is still draining: send it again")

    async def carry_out(
        self,
        delay_seconds: float,
        hand_over: Callable[[], Awaitable[None]],
        send_away: Callable[[], None],
    ) -> None:
        """The delay lets a load balancer see that `/readyz` fails."""
        name = self._membership.name
        await self._until(lambda members: any(one.name == name and one.draining for one in members))
        self.begun = True
        await asyncio.sleep(delay_seconds)
        await self._until(_has_successor)
        self.done = True
        await hand_over()
        await asyncio.sleep(REPLY_SECONDS)
        send_away()
        log.info("node drained", node=name)

    async def _until(self, condition: Callable[[Sequence[NodeStatus]], bool]) -> None:
        membership = self._membership
        while not condition(membership.cluster.members):
            membership.refreshed.clear()
            await membership.refreshed.wait()


def _has_successor(members: Sequence[NodeStatus]) -> bool:
    return any(one.serving and not one.draining for one in members)
