"""The fights that this node runs: starting them, finding them, and bringing them to a halt."""

import asyncio
import math
from collections.abc import Callable

import structlog

from fracas.actors.fight import late_requests
from fracas.actors.fight.arena import (
    Arena,
    ArenaContext,
    AwaitOpening,
    Open,
    Recover,
    RestartClocks,
)
from fracas.actors.journal import Journal
from fracas.actors.messages import UNAVAILABLE, PlayerRequest, Refused, Remind, Reply
from fracas.actors.node import Node
from fracas.store import fights
from fracas.store.records import NewFight

log = structlog.get_logger()

RECOVERIES_AT_ONCE = 8


class ArenaRegistry:
    def __init__(self, node: Node, max_fights: int) -> None:
        self.arenas: dict[str, Arena] = {}
        self.journal = Journal(node.runtime, node.store)
        self.halted = False
        self.on_change: Callable[[str], None] = lambda fight: None
        """Hears of each fight that comes or goes."""
        self._node = node
        self._in_touch_until = math.inf
        self._max_fights = max_fights
        self._empty = asyncio.Event()
        recoveries = asyncio.Semaphore(RECOVERIES_AT_ONCE)
        self._backstage = ArenaContext(node, self.journal, recoveries, self._forget, self.can_serve)
        node.runtime.metrics.fights.set_function(lambda: len(self.arenas))

    @property
    def ready(self) -> bool:
        writable = self._node.store.writable and not self.journal.failing
        return writable and not self.halted and self.can_serve()

    @property
    def vacancies(self) -> int:
        return max(0, self._max_fights - len(self.arenas))

    def can_serve(self) -> bool:
        """Whether its fights are surely its own, and within reach. On SQLite they always are."""
        return self._node.runtime.now() < self._in_touch_until

    def runs(self, fight: str) -> bool:
        return fight in self.arenas and self.can_serve()

    def lose_touch(self) -> None:
        self._in_touch_until = -math.inf

    def keep_in_touch(self, until: float) -> None:
        if not self.can_serve():
            for arena in self.arenas.values():
                self._node.runtime.tell_later(arena, RestartClocks())
        self._in_touch_until = until

    def open(self, new_fight: NewFight, reply: Reply) -> None:
        if arena := self.arenas.get(new_fight.fight):
            arena.tell(AwaitOpening(reply))
        elif self.halted or self.journal.stalled:
            reply(UNAVAILABLE)
        elif not self.vacancies:
            reply(Refused("full", "the server runs as many fights as it may"))
        else:
            self._raise(new_fight.fight).tell(Open(new_fight, reply))

    def adopt(self, fight: str) -> None:
        """Carry a fight on from the journal."""
        if fight not in self.arenas and not self.halted:
            self._raise(fight).tell(Recover())

    async def adopt_unfinished(self) -> None:
        for record in await self._node.store.read(fights.unfinished()):
            if record.setup.mode in self._node.rulebooks.current:
                self.adopt(record.fight)
            else:
                log.warning("fight waits for its mode", fight=record.fight, mode=record.setup.mode)

    def ask(self, fight: str, request: PlayerRequest, reply: Reply) -> None:
        if arena := self.arenas.get(fight):
            arena.route(request, reply)
        else:
            late_requests.judge_later(self._node, fight, request, reply, closed=False)

    def remind(self, fight: str) -> None:
        if arena := self.arenas.get(fight):
            arena.tell(Remind())
        else:
            late_requests.publish_head_later(self._node, fight)

    async def halt(self) -> None:
        """Take no more fights or commands, and return when the last entries are committed."""
        self.halted = True
        self.evict()
        if self.arenas:
            await self._empty.wait()

    def evict(self) -> None:
        """Let go of every fight, once the fence has ruled on its last entry."""
        for arena in list(self.arenas.values()):
            arena.halt()

    def _raise(self, fight: str) -> Arena:
        arena = self.arenas[fight] = Arena(self._backstage, fight)
        self.on_change(fight)
        return arena

    def _forget(self, fight: str) -> None:
        del self.arenas[fight]
        self.on_change(fight)
        if self.halted and not self.arenas:
            self._empty.set()
