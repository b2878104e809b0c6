"""The arenas of the fights that this node runs."""

import asyncio
from collections.abc import Callable, Collection, Set

from fracas.actors.fight import late_requests
from fracas.actors.fight.arena import Arena
from fracas.actors.fight.context import ArenaContext
from fracas.actors.fight.mail import Open, Recover
from fracas.actors.fight.offline_turns import OfflineTurns
from fracas.actors.journal import Journal
from fracas.actors.messages import UNAVAILABLE, FightRequest, Refused, Remind, Reply
from fracas.actors.node import Node
from fracas.actors.uptime import Uptime
from fracas.engine.clock import is_slow
from fracas.store.records import NewFight

RECOVERIES_AT_ONCE = 8


class ArenaRegistry:
    """`can_serve` says whether the node still owns its fights.

    `on_change` is called with each fight that is added or removed.
    """

    def __init__(
        self,
        node: Node,
        max_fights: int,
        can_serve: Callable[[], bool],
        on_change: Callable[[str], None] = lambda fight: None,
    ) -> None:
        self.journal = Journal(node.runtime, node.store)
        self.halted = False
        self._arenas: dict[str, Arena] = {}
        self._node = node
        self._max_fights = max_fights
        self._can_serve = can_serve
        self._on_change = on_change
        self._empty = asyncio.Event()
        recoveries = asyncio.Semaphore(RECOVERIES_AT_ONCE)
        self.uptime = uptime = Uptime(node, can_serve)
        self.offline_turns = OfflineTurns(node)
        self._context = ArenaContext(
            node, self.journal, uptime, self.offline_turns, recoveries, self._remove, can_serve
        )
        node.runtime.supervise(uptime.watch_for_pauses, self.restart_clocks)
        node.runtime.supervise(uptime.keep_saving, self._arenas)
        self.parked = self._context.parked
        node.runtime.metrics.parked.set_function(lambda: len(self.parked))
        node.runtime.metrics.fights.set_function(lambda: len(self._arenas))

    def __len__(self) -> int:
        return len(self._arenas)

    def __contains__(self, fight: str) -> bool:
        return fight in self._arenas

    @property
    def ready(self) -> bool:
        writable = self._node.store.writable and not self.journal.failing
        return writable and not self.halted and self._can_serve()

    @property
    def vacancies(self) -> int:
        """For quick fights. Slow ones have as many places again."""
        return max(0, self._max_fights - len(self._arenas) + len(self._context.slow))

    def runs(self, fight: str) -> bool:
        return fight in self._arenas and self._can_serve()

    def restart_clocks(self) -> None:
        """Prompt every player again, with time to reconnect, after the node could not serve."""
        for arena in self._arenas.values():
            arena.restart_clocks()

    def hold_clocks(self, fight: str, sides: Set[int]) -> None:
        """Stop the clocks of these sides of a fight, and release those of its other sides."""
        if arena := self._arenas.get(fight):
            arena.hold_clocks(sides)

    def report_presence(self, fight: str, node: str, players: Collection[str]) -> None:
        if arena := self._arenas.get(fight):
            arena.report_presence(node, players)

    def forget_node(self, node: str) -> None:
        """A node has left the cluster, so the players that were on it are offline."""
        for arena in self._arenas.values():
            arena.report_presence(node, ())

    def open(self, new_fight: NewFight, reply: Reply) -> None:
        slow, slow_fights = is_slow(new_fight.setup.clock), self._context.slow
        if arena := self._arenas.get(new_fight.fight):
            arena.tell(Open(new_fight, reply))
        elif self.halted or self.journal.stalled:
            reply(UNAVAILABLE)
        elif len(slow_fights) >= self._max_fights if slow else not self.vacancies:
            reply(Refused("full", "the server runs as many fights as it may"))
        else:
            if slow:
                slow_fights.add(new_fight.fight)
            self._add(new_fight.fight).tell(Open(new_fight, reply))

    def adopt(self, fight: str) -> None:
        """Recover a fight from the journal and continue it."""
        if fight not in self._arenas and not self.halted:
            self._add(fight).tell(Recover())

    def ask(self, fight: str, request: FightRequest, reply: Reply) -> None:
        if arena := self._arenas.get(fight):
            arena.route(request, reply)
        else:
            late_requests.answer(self._node, fight, request, reply)

    def remind(self, fight: str) -> None:
        if arena := self._arenas.get(fight):
            arena.tell(Remind())
        else:
            late_requests.publish_head_later(self._node, fight)

    async def halt(self) -> None:
        """Take no more fights or commands, and return when the last entries are committed."""
        self.halted, had_fights = True, bool(self._arenas)
        self.evict()
        if self._arenas:
            await self._empty.wait()
        if had_fights:
            await self.uptime.save()

    def evict(self, fights: Set[str] | None = None) -> None:
        """Stop some arenas or all, each after its pending write is committed or refused."""
        for fight, arena in list(self._arenas.items()):
            if fights is None or fight in fights:
                arena.halt()

    def _add(self, fight: str) -> Arena:
        arena = self._arenas[fight] = Arena(self._context, fight)
        self._on_change(fight)
        return arena

    def _remove(self, fight: str) -> None:
        del self._arenas[fight]
        self._context.slow.discard(fight)
        self._on_change(fight)
        if self.halted and not self._arenas:
            self._empty.set()
