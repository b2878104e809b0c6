"""A node's hold on its fights, where PostgreSQL is the store.

Two loops run, each six times a lease. One renews the lease. The other reads who else is there,
expels those whose lease has lapsed, and adopts what they leave.

| the node is  | when                                               | its fights                   |
|--------------|----------------------------------------------------|------------------------------|
| in touch     | it has lately renewed the lease and heard the bus  | run                          |
| out of touch | not for 2/3 of a lease, or either has just failed  | wait, with their clocks held |
| adrift       | it has been expelled                               | are dropped; it joins afresh |

A node is out of touch before it can be expelled, so two never answer for one fight.
"""

import asyncio
import math
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Protocol

import structlog

from fracas.actors.fight.registry import ArenaRegistry
from fracas.actors.node import Node
from fracas.engine import FracasError
from fracas.store import leases
from fracas.store.leases import Roster
from fracas.store.query import StoreUnavailable

if TYPE_CHECKING:
    from fracas.store.postgres import PostgresStore

log = structlog.get_logger()

# In leases.
BEAT = 1 / 6
TOUCH = 2 / 3
AUDIT = 2
WAIT_FOR_OWN_RULES = 20

ADOPTIONS_AT_ONCE = 2000


class Peers(Protocol):
    """The bus to the other nodes."""

    async def reachable(self, seconds: float) -> bool: ...

    def stir(self) -> None:
        """Have the others survey the cluster now."""

    def review(self, roster: Roster) -> None:
        """Hear the latest roster, which is empty while this node is adrift."""


class LeasedOwnership:
    def __init__(self, store: "PostgresStore", lease: float) -> None:
        self.name = store.node
        self.roster = Roster()
        self._store = store
        self._lease = lease
        self._leased = False
        self._losses = 0
        self._steady_since = math.inf
        self._audit_due = 0.0
        self._orphans_seen = False
        self._stirred = asyncio.Event()

    async def start(
        self,
        node: Node,
        registry: ArenaRegistry,
        peers: Peers | None,
        on_expelled: Callable[[], None],
    ) -> None:
        """With no `peers` this must be the only server. Raises `FracasError` if it cannot join.

        `on_adrift` is called at each beat without a lease.
        """
        self._registry, self._peers, self._now = registry, peers, node.runtime.now
        self._metrics = node.runtime.metrics
        self._modes = node.rulebooks.current.keys()
        self._rules = [
            leases.rules_name(name, book.mode.rules_version)
            for name, book in node.rulebooks.current.items()
        ]
        self._began = self._now()
        self._rules_seen_at: dict[str, float] = {}
        registry.lose_touch()
        # The server in the way may have just been killed.
        while not await self._join():
            if self._now() > self._began + self._lease * (1 + 2 * BEAT):
                raise FracasError(
                    f"{self._store.place} is in use by another Fracas server:"
                    " to run several, give each of them --bus"
                )
            await asyncio.sleep(self._lease * BEAT)
        await self._beat()
        await self._survey()
        self._loops = (
            node.runtime.supervise(self._beating, on_expelled),
            node.runtime.supervise(self._surveying),
        )

    def stir(self) -> None:
        self._stirred.set()

    async def hand_over(self) -> None:
        """Stop this node's fights at their next commit, and free them for the others."""
        await self._registry.halt()
        for loop in self._loops:
            loop.cancel()
        try:
            await self._store.coordinate(leases.leave(self.name))
        except StoreUnavailable as error:
            log.warning("lease left to lapse", cause=str(error))
        if self._peers:
            self._peers.stir()

    async def _beating(self, on_expelled: Callable[[], None]) -> None:
        while True:
            await asyncio.sleep(self._lease * BEAT)
            try:
                await self._beat()
            except StoreUnavailable as error:
                self._lose_touch(str(error))
            if not self._leased:
                on_expelled()

    async def _beat(self) -> None:
        on_bus = self._peers is None or await self._peers.reachable(self._lease * 2 * BEAT)
        if not on_bus:
            self._lose_touch("the bus does not answer")
        if not (self._leased or (on_bus and await self._join())):
            return
        registry, sent_at, touch = self._registry, self._now(), self._lease * TOUCH
        serves_for = touch if on_bus and not registry.halted else 0
        renewal = leases.renew(self.name, len(registry.arenas), self._lease, on_bus, serves_for)
        if not await self._store.coordinate(renewal):
            self._note_expelled()
        elif on_bus:
            if not registry.can_serve():
                self._steady_since = self._now()
                log.info("in touch", node=self.name)
                self.stir()
            registry.keep_in_touch(until=sent_at + touch)

    async def _join(self) -> bool:
        alone, coordinate = self._peers is None, self._store.coordinate
        for member in (await coordinate(leases.roster())).members:
            if member.lapsed and member.name != self.name and (alone or member.alone):
                await coordinate(leases.expel(member.name))
        joining = leases.join(self.name, alone, self._rules, self._lease)
        self._leased = await coordinate(joining, atomic=True)
        return self._leased

    def _lose_touch(self, cause: str) -> None:
        if self._steady_since < math.inf:
            log.error("out of touch", node=self.name, cause=cause)
        self._steady_since = math.inf
        self._registry.lose_touch()

    def _note_expelled(self) -> None:
        log.error("lease lost", node=self.name, fights=len(self._registry.arenas))
        self._metrics.leases_lost.inc()
        self._leased = False
        self._losses += 1
        self._registry.lose_touch()
        self._registry.evict()
        self._take_roster(Roster())

    async def _surveying(self) -> None:
        pause = beat = self._lease * BEAT
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(pause):
                    await self._stirred.wait()
            self._stirred.clear()
            pause = beat
            try:
                if self._leased:
                    await self._survey()
                    # A lease that is about to lapse is looked at as it does.
                    left = [one.seconds_left for one in self.roster.members if not one.lapsed]
                    pause = max(min([beat, *left]), beat / 10)
            except StoreUnavailable:
                self._audit_due = 0  # An adoption may have been committed unheard.

    async def _survey(self) -> None:
        coordinate, registry, losses = self._store.coordinate, self._registry, self._losses
        roster = await coordinate(leases.roster())
        if registry.ready and await self._expel_lapsed(roster):
            roster = await coordinate(leases.roster())
        if registry.ready and roster.matchmaker is None:
            await coordinate(leases.claim_matchmaker(self.name))
            roster = await coordinate(leases.roster())
            if self._peers:
                self._peers.stir()
        # If this node was frozen and expelled meanwhile, what it has read no longer holds.
        if losses != self._losses:
            return
        self._take_roster(roster)
        fights = await self._claim_orphans(roster) if registry.ready else []
        if self._audit_due <= self._now():
            fights += await coordinate(leases.held(self.name))
            self._audit_due = self._now() + self._lease * AUDIT
        if losses == self._losses:
            for fight in fights:
                registry.adopt(fight)

    async def _expel_lapsed(self, roster: Roster) -> bool:
        # After an outage every lease has lapsed, so the others get one lease's time to come back.
        if self._now() < self._steady_since + self._lease:
            return False
        lapsed = [member.name for member in roster.members if member.lapsed]
        for name in lapsed:
            if name != self.name and await self._store.coordinate(leases.expel(name)):
                log.warning("node expelled", node=name)
                if self._peers:
                    self._peers.stir()
        return bool(lapsed)

    def _take_roster(self, roster: Roster) -> None:
        self.roster = roster
        for member in roster.members:
            self._rules_seen_at |= dict.fromkeys(member.rules, self._now())
        self._metrics.nodes.set(sum(member.serving for member in roster.members))
        self._metrics.orphans.set(roster.orphans)
        if self._peers:
            self._peers.review(roster)

    async def _claim_orphans(self, roster: Roster) -> list[str]:
        """An equal share at first sight, and then whatever the others have left."""
        coordinate = self._store.coordinate
        seen_before, self._orphans_seen = self._orphans_seen, roster.orphans > 0
        if not roster.orphans:
            return []
        limit = min(ADOPTIONS_AT_ONCE, self._registry.vacancies)
        if not seen_before:
            others = sum(member.serving and member.name != self.name for member in roster.members)
            limit = min(limit, await coordinate(leases.shortfall(self.name, others + 1)))
        rules = list(filter(self._may_run, await coordinate(leases.orphaned_rules())))
        fights = await coordinate(leases.adopt(self.name, rules, limit), atomic=True)
        if fights:
            log.info("fights adopted", count=len(fights))
            self._metrics.adoptions.inc(len(fights))
        return fights

    def _may_run(self, rules: str) -> bool:
        """Another version of the rules may have to abort the fight, so it is the last resort."""
        if rules in self._rules:
            return True
        waited = self._now() - self._rules_seen_at.get(rules, self._began)
        last_resort = self._peers is None or waited > self._lease * WAIT_FOR_OWN_RULES
        return last_resort and rules.rpartition(":")[0] in self._modes
