"""The fights that this node owns: their arenas, and the waking of those that have none.

A request wakes its fight at once. The others that are due are woken a few at a time, which leaves
room for those and for live turns.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Collection, Iterable, Set
from contextlib import suppress
from itertools import islice

from fracas.actors.fight import late_requests
from fracas.actors.fight.arena import Arena
from fracas.actors.fight.context import ArenaContext
from fracas.actors.fight.mail import Open
from fracas.actors.fight.offline_turns import OfflineTurns
from fracas.actors.journal import Journal
from fracas.actors.messages import DONE, UNAVAILABLE, FightRequest, Refused, Remind, Reply
from fracas.actors.node import Node
from fracas.actors.uptime import Uptime
from fracas.engine.clock import is_slow
from fracas.store.records import NewFight

RECOVERIES_AT_ONCE = 24
BACKGROUND_RECOVERIES_AT_ONCE = 8
WAKE_EVERY_SECONDS = 1
# A fight whose journal cannot be read holds up the others for only this long.
REBUILD_WAIT_SECONDS = 5
MAX_MISSED = 1000
MAX_ID_LENGTH = 64


class ArenaRegistry:
    """`can_serve` says whether the node still owns its fights.

    `on_change` is called with each fight that gains or loses its arena.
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
        self.missed = deque[str](maxlen=MAX_MISSED)
        """The latest fights that were asked for, and were not this node's."""
        self._arenas: dict[str, Arena] = {}
        self._node = node
        self._max_fights = max_fights
        self._can_serve = can_serve
        self._on_change = on_change
        self._empty, self._adopted = asyncio.Event(), asyncio.Event()
        recoveries = asyncio.Semaphore(RECOVERIES_AT_ONCE)
        self.uptime = uptime = Uptime(node, can_serve)
        self.offline_turns = OfflineTurns(node)
        self._context = ArenaContext(
            node, self.journal, uptime, self.offline_turns, recoveries, self._remove, can_serve
        )
        node.runtime.supervise(uptime.watch_for_pauses, self.restart_clocks)
        node.runtime.supervise(uptime.keep_saving, self)
        node.runtime.supervise(self._keep_waking)
        self.parked = self._context.parked
        self.sleepers = self._context.sleepers
        node.runtime.metrics.parked.set_function(lambda: len(self.parked))
        node.runtime.metrics.fights.set_function(lambda: len(self))
        node.runtime.metrics.sleeping.set_function(lambda: len(self.sleepers.asleep))
        node.runtime.metrics.unrecovered.set_function(lambda: len(self.sleepers.unrecovered))

    def __len__(self) -> int:
        return len(self._arenas) + len(self.sleepers)

    def __contains__(self, fight: str) -> bool:
        return fight in self._arenas or fight in self.sleepers

    def is_awake(self, fight: str) -> bool:
        return fight in self._arenas

    @property
    def ready(self) -> bool:
        writable = self._node.store.writable and not self.journal.failing
        return writable and not self.halted and self._can_serve()

    @property
    def vacancies(self) -> int:
        """For quick fights. Slow ones have as many places again, and sleeping ones need none."""
        return max(0, self._max_fights - len(self._arenas) + len(self._context.slow))

    def runs(self, fight: str) -> bool:
        return fight in self and self._can_serve()

    def restart_clocks(self) -> None:
        """Prompt every player again, with time to reconnect, after the node could not serve."""
        for arena in self._arenas.values():
            arena.restart_clocks()

    def hold_clocks(self, fight: str, sides: Set[int]) -> None:
        """Stop the clocks of these sides of a fight, and release those of its other sides."""
        if arena := self._arenas.get(fight):
            arena.hold_clocks(sides)

    def report_presence(self, fight: str, node: str, players: Collection[str]) -> None:
        if arena := self.wake(fight) if players else self._arenas.get(fight):
            arena.report_presence(node, players)

    def forget_node(self, node: str) -> None:
        """A node has left the cluster, so the players that were on it are offline."""
        for arena in self._arenas.values():
            arena.report_presence(node, ())

    def open(self, new_fight: NewFight, reply: Reply) -> None:
        slow, slow_fights = is_slow(new_fight.setup.clock), self._context.slow
        if arena := self._arenas.get(new_fight.fight):
            arena.tell(Open(new_fight, reply))
        elif new_fight.fight in self.sleepers:
            reply(DONE)
        elif self.halted or self.journal.stalled:
            reply(UNAVAILABLE)
        elif len(slow_fights) >= self._max_fights if slow else not self.vacancies:
            reply(Refused("full", "the server runs as many fights as it may"))
        else:
            if slow:
                slow_fights.add(new_fight.fight)
            self._add(new_fight.fight).tell(Open(new_fight, reply))

    def adopt(self, fights: Iterable[str]) -> None:
        """Take stored fights on. Those that have been asked for are recovered first."""
        if not self.halted and (new := {fight for fight in fights if fight not in self}):
            self.sleepers.add_unrecovered(new)
            self._adopted.set()
            for fight in [fight for fight in self.missed if fight in new]:
                self.wake(fight)

    def wake(self, fight: str) -> Arena | None:
        """The arena for a request, if the fight is this node's."""
        if fight in self.sleepers:
            sleeper = self.sleepers.take(fight)
            self._add(fight).wake(sleeper, on_request=True)
        # Clients choose what they ask for, and the database refuses some strings.
        elif fight not in self._arenas and len(fight) <= MAX_ID_LENGTH and fight.isalnum():
            self.missed.append(fight)
        return self._arenas.get(fight)

    def ask(self, fight: str, request: FightRequest, reply: Reply) -> None:
        if arena := self._arenas.get(fight) or self.wake(fight):
            arena.route(request, reply)
        else:
            late_requests.answer(self._node, fight, request, reply)

    def remind(self, fight: str) -> None:
        if arena := self.wake(fight):
            arena.tell(Remind())
        else:
            late_requests.publish_head_later(self._node, fight)

    async def halt(self) -> None:
        """Take no more fights or commands, and return when the last entries are committed."""
        self.halted, had_fights = True, bool(len(self))
        self.evict()
        if self._arenas:
            await self._empty.wait()
        if had_fights:
            await self.uptime.save()

    def evict(self, fights: Set[str] | None = None) -> None:
        """Stop some arenas or all, each after its pending write is committed or refused."""
        if fights is None:
            self.sleepers.clear()
        for fight, arena in list(self._arenas.items()):
            if fights is None or fight in fights:
                arena.halt()

    async def _keep_waking(self) -> None:
        while True:
            due = iter(lambda: self.sleepers.take_next(self.uptime.now()), None)
            if rebuilds := [
                self._add(fight).wake(sleeper, on_request=False)
                for fight, sleeper in islice(due, BACKGROUND_RECOVERIES_AT_ONCE)
            ]:
                await asyncio.wait(rebuilds, timeout=REBUILD_WAIT_SECONDS)
                continue
            self._adopted.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(WAKE_EVERY_SECONDS):
                    await self._adopted.wait()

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
