"""Fights' news between nodes, and what makes up for any that is lost.

All that a turn publishes crosses as one message, which NATS hands once to each node that watches.
A feed notices a gap by itself, but not the loss of the latest message. So the owner repeats a
quiet fight's head and prompts, ever more rarely. Only when that too is overdue, as it is once the
fight has ended, does a watching node ask the store.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from nats.aio.msg import Msg

from fracas.actors.fight.registry import ArenaRegistry
from fracas.actors.messages import Batch, Head, News, PromptOpened
from fracas.actors.node import Node
from fracas.net.bus.envelopes import Subjects, unpack_news
from fracas.net.bus.link import Link
from fracas.store import fence
from fracas.store.query import StoreUnavailable
from fracas.store.records import pack

FIRST_REPEAT_SECONDS = 1.0
LONGEST_REPEAT_SECONDS = 8.0
OVERDUE_SECONDS = 0.75
SWEEP_SECONDS = 0.25
HEADS_PER_READ = 1000


class _Quiet:
    """When a quiet fight should next be heard from: after 1 s, 3 s, 7 s, and then every 8 s."""

    __slots__ = ("due", "since")

    def __init__(self, now: float) -> None:
        self.since = now
        self.heard(now)

    def heard(self, now: float) -> None:
        self.due = now + min(FIRST_REPEAT_SECONDS + now - self.since, LONGEST_REPEAT_SECONDS)


class EventRelay:
    def __init__(
        self,
        node: Node,
        registry: ArenaRegistry,
        link: Link,
        subjects: Subjects,
        deliver: Callable[[str, News], None],
    ) -> None:
        self._node = node
        self._registry = registry
        self._link = link
        self._subjects = subjects
        self._deliver = deliver
        self._outgoing: dict[str, list[News]] = {}
        self._now = node.runtime.now
        self._owned: dict[str, _Quiet] = {}
        self._watched: dict[str, _Quiet] = {}
        node.runtime.supervise(self._repeat)
        node.runtime.supervise(self._look_into_silence)

    def send(self, fight: str, news: News) -> None:
        if not self._outgoing:
            self._node.runtime.when_settled(self._flush)
        self._outgoing.setdefault(fight, []).append(news)
        if isinstance(news, Batch) or (isinstance(news, PromptOpened) and not news.reminder):
            self.repeat_soon(fight)

    def repeat_soon(self, fight: str) -> None:
        self._owned[fight] = _Quiet(self._now())

    def watch(self, fight: str) -> None:
        self._watched[fight] = _Quiet(self._now())
        self._link.listen(self._subjects.of("news", fight), partial(self._receive, fight))

    def unwatch(self, fight: str) -> None:
        del self._watched[fight]
        self._link.ignore(self._subjects.of("news", fight))

    def _flush(self) -> None:
        outgoing, self._outgoing = self._outgoing, {}
        for fight, news in outgoing.items():
            self._link.send(self._subjects.of("news", fight), pack(news))

    def _receive(self, fight: str, message: Msg) -> None:
        self._watched[fight].heard(self._now())
        for news in unpack_news(message.data):
            if isinstance(news, Batch):
                self._watched[fight] = _Quiet(self._now())
            self._deliver(fight, news)

    async def _repeat(self) -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            for fight in self._take_due(self._owned):
                if fight in self._registry.arenas:
                    self._registry.remind(fight)
                else:
                    del self._owned[fight]

    async def _look_into_silence(self) -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            overdue = self._take_due(self._watched, OVERDUE_SECONDS)
            silent = [fight for fight in overdue if not self._registry.runs(fight)]
            with suppress(StoreUnavailable):
                for start in range(0, len(silent), HEADS_PER_READ):
                    query = fence.heads(silent[start : start + HEADS_PER_READ])
                    for fight, head in (await self._node.store.read(query)).items():
                        self._deliver(fight, Head(head))

    def _take_due(self, fights: dict[str, _Quiet], grace: float = 0) -> list[str]:
        now = self._now()
        due = [fight for fight, quiet in fights.items() if quiet.due + grace <= now]
        for fight in due:
            fights[fight].heard(now)
        return due
