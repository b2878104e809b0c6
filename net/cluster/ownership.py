"""Which fights this node runs: all of them on SQLite, and those leased to it on PostgreSQL.

With leases, two loops each run six times a lease. One renews this node's lease. The other reads the
cluster's state, expels the nodes whose lease has lapsed, and adopts the fights that they leave.

| the node is | when                                              | its fights                     |
|-------------|---------------------------------------------------|--------------------------------|
| serving     | it has lately renewed its lease and reached peers | run                            |
| suspended   | either has just failed, or is 2/3 of a lease ago  | wait, with their clocks held   |
| expelled    | another node has deleted its lease                | are dropped; it joins again    |

A fight that no serving node can run is adopted all the same, and parked. Its owner releases it as
soon as there is a node with its rules that has not tried it.

A node is suspended before it can be expelled, so two nodes never answer for one fight.
"""

import asyncio
import math
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from fracas.actors import log
from fracas.actors.fight.registry import ArenaRegistry
from fracas.actors.node import Node
from fracas.engine import FracasError
from fracas.engine.commands import EVENT_FORMAT
from fracas.net.cluster.membership import Membership, SharedStore
from fracas.store import fights, leases
from fracas.store.leases import ClusterState
from fracas.store.query import StoreUnavailable

# These times are multiples of the lease's length.
RENEW_EVERY = 1 / 6
SERVE_FOR = 2 / 3
RECONCILE_EVERY = 2

ADOPTIONS_AT_ONCE = 2000


class SoleOwnership:
    """The database's file lock keeps other servers out, so every fight is this node's."""

    def __init__(self, node: Node, arenas: ArenaRegistry, membership: Membership) -> None:
        self._node = node
        self._arenas = arenas
        self._membership = membership

    async def start(self) -> None:
        self._membership.serves_until = math.inf
        self._arenas.adopt(await self._node.store.read(fights.unfinished_ids()))

    async def stop(self) -> None:
        await self._arenas.halt()


class Peers(Protocol):
    """What the ownership needs of a bus that reaches other nodes."""

    async def reachable(self, seconds: float, rejoining: bool) -> bool:
        """Whether the broker answers in time, and this node is not cut off from the others."""

    def announce_change(self) -> None:
        """Have the other nodes read the cluster's state now."""

    def on_cluster_read(self) -> None:
        """Act on the membership's new `cluster`, which is empty while this node is expelled."""


class LeasedOwnership:
    """Without `peers`, the lease keeps other servers out.

    `on_expelled` is called again and again while the node has no lease.
    """

    def __init__(
        self,
        node: Node,
        arenas: ArenaRegistry,
        membership: Membership,
        store: SharedStore,
        lease_seconds: float,
        peers: Peers | None,
        on_expelled: Callable[[], None],
    ) -> None:
        self._runtime = node.runtime
        self._now, self._metrics = node.runtime.now, node.runtime.metrics
        self._arenas = arenas
        self._membership, self._name = membership, membership.name
        self._store = store
        self._lease = lease_seconds
        self._peers = peers
        self._on_expelled = on_expelled
        self._rules = [
            leases.rules_name(name, version, event_format)
            for name, version in node.rulebooks.modes
            for event_format in range(1, EVENT_FORMAT + 1)
        ]
        self._has_lease = False
        self._expulsions = 0
        self._serving_since = math.inf
        self._reconcile_at = 0.0
        self._orphans_seen = False
        self._loops: list[asyncio.Task[None]] = []

    async def start(self) -> None:
        """Raises `FracasError` if another server is in the way for longer than its lease."""
        deadline = self._now() + self._lease * (1 + 2 * RENEW_EVERY)
        while not await self._join():
            if self._now() > deadline:
                raise FracasError(
                    f"{self._store.place} is in use by another Fracas server:"
                    " to run several, give each of them --bus"
                )
            await asyncio.sleep(self._lease * RENEW_EVERY)
        await self._renew()
        await self._refresh()
        self._loops += map(self._runtime.supervise, (self._keep_renewing, self._keep_refreshing))
        self._announce_change()

    async def stop(self) -> None:
        """Stop this node's fights at their next commit, and release them to the other nodes."""
        await self._arenas.halt()
        for loop in self._loops:
            loop.cancel()
        try:
            await self._store.coordinate(leases.leave(self._name))
        except StoreUnavailable as error:
            log.warning("lease left to lapse", cause=str(error))
        self._announce_change()

    async def _keep_renewing(self) -> None:
        while True:
            await asyncio.sleep(self._lease * RENEW_EVERY)
            try:
                await self._renew()
            except StoreUnavailable as error:
                self._suspend(str(error))
            if not self._has_lease:
                self._on_expelled()

    async def _renew(self) -> None:
        seconds, rejoining = self._lease * 2 * RENEW_EVERY, self._expulsions and not self._has_lease
        on_bus = self._peers is None or await self._peers.reachable(seconds, bool(rejoining))
        if not on_bus:
            self._suspend("the bus does not answer, or does not reach the other nodes")
        if not (self._has_lease or (on_bus and await self._join())):
            return
        sent_at = self._now()
        serves_for = self._lease * SERVE_FOR if on_bus and not self._arenas.halted else 0
        load = len(self._arenas) - len(self._arenas.sleepers.asleep)
        renewal = leases.renew(self._name, load, self._lease, on_bus, serves_for)
        if not await self._store.coordinate(renewal):
            self._note_expelled()
        elif on_bus:
            if not self._membership.can_serve():
                log.info("in touch", node=self._name)
                self._serving_since = self._now()
                self._membership.outdated.set()
                self._arenas.restart_clocks()
            self._membership.serves_until = sent_at + self._lease * SERVE_FOR

    async def _join(self) -> bool:
        alone, coordinate = self._peers is None, self._store.coordinate
        for member in (await coordinate(leases.cluster_state())).members:
            if member.lapsed and member.name != self._name and (alone or member.alone):
                await coordinate(leases.expel(member.name))
        joining = leases.join(self._name, alone, self._rules, self._lease)
        self._has_lease = await coordinate(joining, atomic=True)
        return self._has_lease

    def _suspend(self, cause: str) -> None:
        if self._serving_since < math.inf:
            log.error("out of touch", node=self._name, cause=cause)
        self._serving_since = math.inf
        self._membership.serves_until = -math.inf

    def _note_expelled(self) -> None:
        log.error("lease lost", node=self._name, fights=len(self._arenas))
        self._metrics.leases_lost.inc()
        self._has_lease = False
        self._expulsions += 1
        self._membership.serves_until = -math.inf
        self._arenas.evict()
        self._arenas.uptime.start_over()
        self._set_cluster(ClusterState())

    async def _keep_refreshing(self) -> None:
        pause = period = self._lease * RENEW_EVERY
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(pause):
                    await self._membership.outdated.wait()
            self._membership.outdated.clear()
            pause = period
            try:
                if self._has_lease:
                    await self._refresh()
                    # If a lease is about to lapse, look again just as it does.
                    members = self._membership.cluster.members
                    left = [one.seconds_left for one in members if not one.lapsed]
                    pause = max(min([period, *left]), period / 10)
            except StoreUnavailable:
                self._reconcile_at = 0  # An adoption may have been committed all the same.

    async def _refresh(self) -> None:
        coordinate, arenas, expulsions = self._store.coordinate, self._arenas, self._expulsions
        cluster = await coordinate(leases.cluster_state())
        if arenas.ready and await self._expel_lapsed(cluster):
            cluster = await coordinate(leases.cluster_state())
        if arenas.ready and cluster.matchmaker is None:
            await coordinate(leases.claim_matchmaker(self._name))
            cluster = await coordinate(leases.cluster_state())
            self._announce_change()
        # If this node was frozen and expelled meanwhile, what it has read no longer holds.
        if expulsions != self._expulsions:
            return
        self._set_cluster(cluster)
        if arenas.parked and self._membership.count_peers():
            await self._release_parked()
        owned = await self._claim_orphans(cluster) if arenas.ready else []
        if self._reconcile_at <= self._now():
            owned += await coordinate(leases.held(self._name, len(arenas) + len(owned)))
            self._reconcile_at = self._now() + self._lease * RECONCILE_EVERY
        if expulsions == self._expulsions:
            arenas.adopt(owned)

    async def _expel_lapsed(self, cluster: ClusterState) -> bool:
        # After an outage every lease has lapsed, so the others get one lease's time to come back.
        if self._now() < self._serving_since + self._lease:
            return False
        lapsed = [member.name for member in cluster.members if member.lapsed]
        for name in lapsed:
            if name != self._name and await self._store.coordinate(leases.expel(name)):
                log.warning("node expelled", node=name)
                self._announce_change()
        return bool(lapsed)

    def _set_cluster(self, cluster: ClusterState) -> None:
        self._membership.cluster = cluster
        self._membership.refreshed.set()
        self._metrics.nodes.set(sum(member.serving for member in cluster.members))
        self._metrics.orphans.set(cluster.orphans)
        if self._peers:
            self._peers.on_cluster_read()

    def _announce_change(self) -> None:
        if self._peers:
            self._peers.announce_change()

    async def _claim_orphans(self, cluster: ClusterState) -> list[str]:
        """Take an equal share of the ownerless fights, and next time whatever is still left.

        An unrecovered fight may need a place, so a large number are taken only as fast as they go
        to sleep. Those that have been asked for do not wait for that.
        """
        coordinate, arenas = self._store.coordinate, self._arenas
        seen_before, self._orphans_seen = self._orphans_seen, cluster.orphans > 0
        if not cluster.orphans:
            return []
        limit = min(ADOPTIONS_AT_ONCE, max(0, arenas.vacancies - len(arenas.sleepers.unrecovered)))
        if not seen_before:
            nodes = self._membership.count_peers() + 1
            limit = min(limit, await coordinate(leases.shortfall(self._name, nodes)))
        adopted = await coordinate(leases.adopt(self._name, limit), atomic=True)
        if seen_before and cluster.orphans > limit and arenas.missed:
            asked_for = leases.adopt(self._name, arenas.vacancies, among=list(arenas.missed))
            adopted += await coordinate(asked_for, atomic=True)
        if adopted:
            log.info("fights adopted", count=len(adopted))
            self._metrics.adoptions.inc(len(adopted))
        return adopted

    async def _release_parked(self) -> None:
        releasing = leases.release_parked(self._name, list(self._arenas.parked))
        if released := await self._store.coordinate(releasing):
            self._arenas.evict(released)
            self._announce_change()
