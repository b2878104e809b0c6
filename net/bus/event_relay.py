"""Carries fights' news between nodes, and makes up for any that is lost.

All that a turn publishes travels as one packet, which each watching node gets once. A feed notices
a gap by itself, but not the loss of the latest packet. So the owner repeats an idle fight's head
and prompts, ever more rarely. A watching node reads the head from the store only when that repeat
is overdue too, as it is once the fight has ended or sleeps. If the silence lasts, the node reports
its players again, since a fight that never heard of them would sleep on.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from fracas.actors.fight.registry import ArenaRegistry
from fracas.actors.messages import Attendance, Batch, Head, News, PromptOpened
from fracas.actors.node import Node
from fracas.net.bus.envelopes import Subjects, unpack_news
from fracas.net.bus.transport import Link, Packet
from fracas.store import fence
from fracas.store.query import StoreUnavailable
from fracas.store.records import pack

FIRST_REPEAT_SECONDS = 1.0
LONGEST_REPEAT_SECONDS = 8.0
OVERDUE_SECONDS = 0.75
SWEEP_SECONDS = 0.25
HEADS_PER_READ = 1000


class _Backoff:
    """When an idle fight's next repeat is due: after 1 s, 3 s, 7 s, and then every 8 s."""

    __slots__ = ("due", "since")

    def __init__(self, now: float) -> None:
        self.since = now
        self.advance(now)

    def advance(self, now: float) -> None:
        self.due = now + min(FIRST_REPEAT_SECONDS + now - self.since, LONGEST_REPEAT_SECONDS)


class EventRelay:
    def __init__(
        self,
        node: Node,
        arenas: ArenaRegistry,
        link: Link,
        subjects: Subjects,
        deliver: Callable[[str, News], None],
    ) -> None:
        self._node = node
        self._arenas = arenas
        self._link = link
        self._subjects = subjects
        self._deliver = deliver
        self._outgoing: dict[str, list[News]] = {}
        self._now = node.runtime.now
        self._owned: dict[str, _Backoff] = {}
        self._watched: dict[str, _Backoff] = {}
        node.runtime.supervise(self._repeat)
        node.runtime.supervise(self._read_overdue_heads)

    def send(self, fight: str, news: News) -> None:
        if not self._outgoing:
            self._node.runtime.when_settled(self._flush)
        self._outgoing.setdefault(fight, []).append(news)
        if isinstance(news, Batch) or (isinstance(news, PromptOpened) and not news.reminder):
            self.repeat_soon(fight)

    def repeat_soon(self, fight: str) -> None:
        self._owned[fight] = _Backoff(self._now())

    def watch(self, fight: str) -> None:
        self._watched[fight] = _Backoff(self._now())
        self._link.subscribe(self._subjects.of("news", fight), partial(self._receive, fight))

    def unwatch(self, fight: str) -> None:
        del self._watched[fight]
        self._link.unsubscribe(self._subjects.of("news", fight))

    def _flush(self) -> None:
        outgoing, self._outgoing = self._outgoing, {}
        for fight, news in outgoing.items():
            self._link.send(self._subjects.of("news", fight), pack(news))

    def _receive(self, fight: str, packet: Packet) -> None:
        self._watched[fight].advance(self._now())
        for news in unpack_news(packet.data):
            if isinstance(news, Batch):
                self._watched[fight] = _Backoff(self._now())
            self._deliver(fight, news)

    async def _repeat(self) -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            for fight in self._take_due(self._owned):
                if self._arenas.is_awake(fight):
                    self._arenas.remind(fight)
                else:
                    del self._owned[fight]

    async def _read_overdue_heads(self) -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            overdue = self._take_due(self._watched, OVERDUE_SECONDS)
            remote = [fight for fight in overdue if not self._arenas.runs(fight)]
            for fight in overdue:
                silent = self._now() - self._watched[fight].since > LONGEST_REPEAT_SECONDS
                if silent and not self._arenas.is_awake(fight):
                    self._deliver(fight, Attendance({}, {}))
            with suppress(StoreUnavailable):
                for start in range(0, len(remote), HEADS_PER_READ):
                    query = fence.heads(remote[start : start + HEADS_PER_READ])
                    for fight, head in (await self._node.store.read(query)).items():
                        self._deliver(fight, Head(head))

    def _take_due(self, fights: dict[str, _Backoff], grace: float = 0) -> list[str]:
        now = self._now()
        due = [fight for fight, backoff in fights.items() if backoff.due + grace <= now]
        for fight in due:
            fights[fight].advance(now)
        return due
