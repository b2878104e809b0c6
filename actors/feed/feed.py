"""What the players' feed and the spectators' have in common: each subscriber's place in a fight.

A subscriber is either *live*, and gets each batch as it is released, or *trailing*, and reads pages
from the store at its own pace until it has caught up. The feed's own gaps are filled from the store
too. So every subscriber gets each event once and in order, whatever the bus loses or repeats.
"""

from abc import abstractmethod
from collections.abc import Callable, Collection
from functools import partial

from fracas.actors import log
from fracas.actors.feed.mail import Filled, Mail, Page, Replayed, StopIfIdle
from fracas.actors.feed.snapshots import Snapshots
from fracas.actors.feed.subscriber import Subscriber, Unwatch, Watch
from fracas.actors.messages import Batch, ClocksRead, Head
from fracas.actors.node import Node
from fracas.actors.runtime import Actor
from fracas.store import journal
from fracas.store.records import Entry


class Feed(Actor[Mail]):
    metric_label = "feed"

    def __init__(
        self, node: Node, fight: str, mode: str, last: Entry | None, on_stop: Callable[[], None]
    ) -> None:
        """`last` is the latest entry that this audience may see, or None for a brand-new fight."""
        super().__init__(node.runtime)
        self.subscribers: set[Subscriber] = set()
        self._node = node
        self._fight = fight
        self._mode = mode
        self._on_stop = on_stop
        # Event numbers: the last released, the last received, and the last known to exist.
        self._head = self._received = self._announced = last.head if last else 0
        self._over = last.final if last else False
        self._filling = False
        # Not sets, whose order would keep a seeded simulation from repeating itself.
        self._live: dict[Subscriber, None] = {}
        self._lacking_clocks: dict[Subscriber, None] = {}
        self._ahead: dict[Subscriber, int] = {}
        self._snapshots = Snapshots()
        node.bus.subscribe(fight, self.tell)
        if last and not last.final:
            self._fill()

    def receive(self, message: Mail) -> None:
        if type(message) is Watch:
            self._watch(message.subscriber, message.after)
        elif type(message) is Unwatch:
            self._drop(message.subscriber)
        elif type(message) is Head:
            self._note_head(message.head)
        elif type(message) is ClocksRead:
            self._show_clocks(message)
        elif type(message) is StopIfIdle:
            if not self.subscribers and not any(isinstance(m, Watch) for m in self.mailbox):
                self.stop()
        elif type(message) is Filled:
            self._filled(message.entries)
        elif type(message) is Page:
            self._take_page(message)
        elif type(message) is Replayed and message.subscriber in self.subscribers:
            self._advance(message.subscriber, message.seq)

    def failed(self, error: Exception, message: Mail | None) -> None:
        log.error("feed failed", fight=self._fight, exc_info=error)
        self.stop()
        for subscriber in self.subscribers:
            subscriber.end(complete=False)

    def dead_letter(self, message: Mail) -> None:
        if isinstance(message, Watch):
            message.subscriber.end(complete=False)

    def stop(self) -> None:
        if self.alive:
            super().stop()
            self._node.bus.unsubscribe(self._fight, self.tell)
            self._on_stop()

    @abstractmethod
    def _accept(self, batch: Batch) -> None:
        """Take the next batch. Now or later, `_serve` it and then `_move_head`."""

    @abstractmethod
    def _ask_for_reminder(self, subscribers: Collection[Subscriber]) -> None:
        """These live subscribers lack what is not in the journal."""

    def _take(self, batch: Batch) -> None:
        if batch.seq == self._received + 1:
            self._received = batch.head
            self._accept(batch)
        else:
            self._note_head(batch.head)

    def _note_head(self, head: int) -> None:
        if head > self._received:
            self._announced = max(self._announced, head)
            self._fill()

    def _fill(self) -> None:
        async def read(seq: int) -> Mail:
            return Filled(await self._read_after(seq))

        if not self._filling:
            self._filling = True
            self.spawn(partial(read, self._received))

    def _filled(self, entries: list[Entry]) -> None:
        for entry in entries:
            self._take(Batch.of(entry))
        self._filling = False
        if self._received < self._announced or len(entries) == journal.ENTRIES_PER_PAGE:
            self._fill()
        elif self._live:
            # Prompts that came during the gap were not passed on, and the store has no clocks.
            self._ask_for_reminder(self._live)

    def _serve(self, audience: Collection[Subscriber], batch: Batch) -> None:
        frames: dict[object, bytes] = {}
        for subscriber in audience:
            subscriber.deliver(batch, frames)
        if batch.final:
            for subscriber in list(audience):
                self._finish(subscriber)

    def _move_head(self, batch: Batch) -> None:
        self._head = batch.head
        self._over = batch.final
        if self._lacking_clocks and batch.clocks:
            self._lacking_clocks.clear()
        if self._ahead:
            ahead, self._ahead = self._ahead, {}
            for subscriber, seq in ahead.items():
                self._advance(subscriber, seq)

    def _show_clocks(self, news: ClocksRead) -> None:
        """The fight repeats its clocks for each newcomer, which the others need not see."""
        if news.reading:
            for subscriber in self._lacking_clocks if news.reminder else self._live:
                subscriber.clocks(news.reading)
        self._lacking_clocks.clear()

    def _watch(self, subscriber: Subscriber, after: int | None) -> None:
        self.subscribers.add(subscriber)
        if after is not None:
            subscriber.begin(self._head)
            self._advance(subscriber, after)
        else:
            self._snapshots.waiting.append(subscriber)
            if len(self._snapshots.waiting) == 1:
                self._show_snapshot()

    def _advance(self, subscriber: Subscriber, seq: int) -> None:
        """Carry on with a subscriber that has all events up to `seq`."""
        if seq < self._head:
            self._read_page(subscriber, seq)
        elif self._over:
            self._finish(subscriber)
        elif seq > self._head:
            self._ahead[subscriber] = seq
        else:
            self._live[subscriber] = None
            self._ask_for_reminder((subscriber,))

    def _show_snapshot(self) -> None:
        latest = self._snapshots.latest
        if latest is None or self._snapshots.lags(self._head):
            self._read_page(None, latest.scene.seq if latest else 0)
            return
        waiting, self._snapshots.waiting = self._snapshots.waiting, []
        for subscriber in waiting:
            if subscriber in self.subscribers:
                subscriber.begin(latest)
                self._advance(subscriber, latest.scene.seq)

    def _read_page(self, subscriber: Subscriber | None, seq: int) -> None:
        async def read() -> Mail:
            if subscriber is None:
                await self._snapshots.find_rules(self._node, self._fight, self._mode)
            return Page(subscriber, seq, await self._read_after(seq))

        self.spawn(read)

    def _take_page(self, page: Page) -> None:
        released = (entry for entry in page.entries if entry.head <= self._head)
        batches = [Batch.of(entry).after(page.seq) for entry in released]
        if not batches:
            raise LookupError("the fight's events are no longer stored")
        if page.subscriber is None:
            self._snapshots.fold(batches)
            self._show_snapshot()
        elif page.subscriber in self.subscribers:
            replayed = Replayed(page.subscriber, batches[-1].head)
            page.subscriber.replay(batches, partial(self.tell, replayed))

    async def _read_after(self, seq: int) -> list[Entry]:
        return await self._node.read_with_retry(partial(journal.events_after, self._fight, seq))

    def _finish(self, subscriber: Subscriber) -> None:
        subscriber.end(complete=True)
        self._drop(subscriber)

    def _drop(self, subscriber: Subscriber) -> None:
        if subscriber not in self.subscribers:
            return
        self.subscribers.remove(subscriber)
        self._live.pop(subscriber, None)
        self._lacking_clocks.pop(subscriber, None)
        self._ahead.pop(subscriber, None)
        if not self.subscribers:
            self.tell(StopIfIdle())
