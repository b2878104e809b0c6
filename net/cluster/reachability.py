"""Which other nodes this one can reach, and what follows for it and for their players.

When a NATS cluster splits, each part's broker still answers. So every node probes the others that
hold a lease, and writes down in the database which of them are silent.

A dead or paused node writes nothing. If two serving nodes name each other, though, both are alive
and the bus is split between them. The one with more silent peers is then cut off: it suspends
itself, and loses its lease. Names settle a tie, so that exactly one part carries on.

Meanwhile a player's clocks are held if its node is silent, and if it is stranded: its node was
expelled, and it has not yet signed in again.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

from fracas.actors import log
from fracas.actors.fight.registry import ArenaRegistry
from fracas.actors.runtime import Runtime
from fracas.net.cluster.membership import Membership, SharedStore
from fracas.store import leases, presence
from fracas.store.query import StoreUnavailable

# The time that a peer has to answer is a third of a lease, up to this.
MAX_ANSWER_SECONDS = 2
# A stranded player has this long to sign in, after the two heartbeats that it needs to notice.
RECONNECT_SECONDS = 30


class Reachability:
    def __init__(
        self,
        runtime: Runtime,
        arenas: ArenaRegistry,
        membership: Membership,
        store: SharedStore,
        answers: Callable[[str, float], Awaitable[bool]],
        lease_seconds: float,
        heartbeat_seconds: float,
    ) -> None:
        """`answers` says whether a node answers within some seconds."""
        self._arenas = arenas
        self._membership, self._name = membership, membership.name
        self._store = store
        self._answers = answers
        self._answer_seconds = min(lease_seconds / 3, MAX_ANSWER_SECONDS)
        self._stranded_seconds = 2 * heartbeat_seconds + RECONNECT_SECONDS
        self._silent: list[str] = []
        self._held: dict[str, set[int]] = {}
        self._waiting: list[Callable[[], None]] = []
        self._wanted = asyncio.Event()
        runtime.supervise(self._keep_probing)

    @property
    def cut_off(self) -> bool:
        return any(
            peer.serving
            and peer.name in self._silent
            and self._name in peer.silent
            and (len(peer.silent), peer.silent) < (len(self._silent), self._silent)
            for peer in self._membership.cluster.members
        )

    async def reaches_all_serving(self) -> bool:
        """For an expelled node, which the others no longer probe."""
        members = (await self._store.coordinate(leases.cluster_state())).members
        return not await self._find_silent(one.name for one in members if one.serving)

    def after_probe(self, then: Callable[[], None]) -> None:
        self._waiting.append(then)
        self._wanted.set()

    async def _keep_probing(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(self._answer_seconds / 2):
                    await self._wanted.wait()
            self._wanted.clear()
            count = len(self._waiting)
            with suppress(StoreUnavailable):
                await self._probe()
                done, self._waiting = self._waiting[:count], self._waiting[count:]
                for then in done:
                    then()

    async def _probe(self) -> None:
        members, coordinate = self._membership.cluster.members, self._store.coordinate
        silent = await self._find_silent(one.name for one in members)
        if set(silent) - set(self._silent):
            log.warning("nodes silent", nodes=silent)
        self._silent = silent
        if any(one.name == self._name and one.silent != silent for one in members):
            await coordinate(leases.report_silent(self._name, silent))
            self._membership.outdated.set()
        unreachable = presence.unreachable_sides(self._name, silent, self._stranded_seconds)
        was_held, self._held = self._held, await coordinate(unreachable)
        for fight in was_held | self._held:
            self._arenas.hold_clocks(fight, self._held.get(fight, set()))

    async def _find_silent(self, names: Iterable[str]) -> list[str]:
        peers = sorted(name for name in names if name != self._name)
        answers = await asyncio.gather(*(self._answers(one, self._answer_seconds) for one in peers))
        return [peer for peer, answered in zip(peers, answers, strict=True) if not answered]
