"""One fight's events, on their way to the players or the spectators that are on this node.

A subscriber is either *live*, and gets each batch as it is released, or *trailing*, and reads pages
from the store at its own pace until it has caught up. The feed's own gaps are filled from the store
too. So every subscriber gets each event once and in order, whatever the bus loses or repeats.

Players' batches are released at once. Spectators have a feed of their own, which holds batches for
the delay and merges those that come close together. Prompts and private views travel the same way
as events, which is what keeps them in order.
"""

from collections import deque
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Protocol, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from fracas.actors import log
from fracas.actors.feed_status import FeedStatus, Viewer
from fracas.actors.messages import (
    Attendance,
    Batch,
    ClocksRead,
    Head,
    News,
    Parked,
    PrivateView,
    PromptClosed,
    PromptOpened,
)
from fracas.actors.node import Node
from fracas.actors.runtime import Actor, Alarm
from fracas.engine.mode import AnyMode
from fracas.engine.scene import Scene
from fracas.store import fights, journal
from fracas.store.records import Entry, unpack_events

SPECTATORS_AT_ONCE = 128


class Snapshot(Struct, frozen=True):
    """A scene, and the time of its last event."""

    scene: Scene
    at_ms: int


class Subscriber(Viewer, Protocol):
    """One connection's subscription to one fight. No call may block."""

    def begin(self, start: Snapshot | int) -> None:
        """Answer the `watch`, with a snapshot or the number of the latest event."""

    def deliver(self, batch: Batch) -> None: ...

    def replay(self, batches: Sequence[Batch], then: Callable[[], None]) -> None:
        """Deliver past events when the reader has room for them, and say so."""

    def prompt(self, prompt: PromptOpened | PromptClosed) -> None: ...

    def parked(self, parked: bool) -> None: ...

    def private(self, view: PrivateView) -> None: ...

    def end(self, complete: bool) -> None:
        """Nothing more will come. If it is not `complete`, the client must resume."""


class Watch(Struct, frozen=True):
    """`after` is None for a snapshot."""

    subscriber: Subscriber
    after: int | None


class Unwatch(Struct, frozen=True):
    subscriber: Subscriber


class _Filled(Struct, frozen=True):
    entries: list[Entry]


class _Page(Struct, frozen=True):
    """For a trailing subscriber or, with None, for the snapshot."""

    subscriber: Subscriber | None
    seq: int
    entries: list[Entry]


class _Replayed(Struct, frozen=True):
    subscriber: Subscriber
    seq: int


class _Release:
    pass


class _Serve(Struct, frozen=True):
    batch: Batch


class _StopIfIdle:
    pass


Mail: TypeAlias = (
    News | Watch | Unwatch | _Filled | _Page | _Replayed | _Release | _Serve | _StopIfIdle
)


class Feed(Actor[Mail]):
    def __init__(
        self,
        node: Node,
        fight: str,
        mode: str,
        last: Entry | None,
        for_players: bool,
        on_stop: Callable[[], None],
    ) -> None:
        """`last` is the latest entry that this audience may see, or None for a brand-new fight."""
        super().__init__(node.runtime)
        self.subscribers: set[Subscriber] = set()
        self._node = node
        self._fight = fight
        self._mode = mode
        self._rules: AnyMode | None = None
        self._for_players = for_players
        self._delayed = not for_players and node.timing.spectator_delay_seconds > 0
        self._on_stop = on_stop
        # Event numbers: the last released, the last received, and the last known to exist.
        self._head = self._received = self._announced = last.head if last else 0
        self._over = last.final if last else False
        self._filling = False
        self._held: deque[Batch] | None = None if for_players else deque()
        self._alarm = Alarm(self, _Release())
        self._next_release = 0.0
        # For each live subscriber, the prompt that it was last sent for each fighter.
        self._live: dict[Subscriber, dict[str, tuple[int, int]]] = {}
        self._private_sent: dict[Subscriber, bytes] = {}
        self._status = FeedStatus()
        self._unserved: list[Subscriber] = []
        self._ahead: dict[Subscriber, int] = {}
        self._scene: Scene | None = None
        self._scene_ms = 0
        self._awaiting_scene: list[Subscriber] | None = None
        node.bus.subscribe(fight, self.tell)
        if last and not last.final:
            self._fill()

    def receive(self, message: Mail) -> None:
        match message:
            case Batch():
                self._take(message)
            case PromptOpened() | PromptClosed():
                if self._for_players:
                    self._pass_on(message)
            case Parked(parked) if self._for_players:
                for player in self._live:
                    player.parked(parked)
            case PrivateView():
                if self._for_players:
                    self._pass_on_private(message)
            case ClocksRead():
                self._show_clocks(message)
            case Attendance(online) if self._for_players:
                self._status.show_presence(self._live, message)
                if any(one.player not in online for one in self.subscribers):
                    self._report_presence()
            case _Release():
                self._release_due()
            case _Serve(batch):
                self._serve_slice(batch)
            case Head(head):
                self._note_head(head)
            case Watch(subscriber, after):
                self._watch(subscriber, after)
            case Unwatch(subscriber):
                self._drop(subscriber)
                if self.subscribers:
                    self._report_presence()
            case _Filled(entries):
                self._filled(entries)
            case _Page(subscriber, seq, entries):
                released = (entry for entry in entries if entry.head <= self._head)
                batches = [Batch.of(entry).after(seq) for entry in released]
                if not batches:
                    raise LookupError("the fight's events are no longer stored")
                if subscriber is None:
                    self._build_scene(batches)
                elif subscriber in self.subscribers:
                    replayed = _Replayed(subscriber, batches[-1].head)
                    subscriber.replay(batches, partial(self.tell, replayed))
            case _Replayed(subscriber, seq):
                if subscriber in self.subscribers:
                    self._advance(subscriber, seq)
            case _StopIfIdle():
                if not self.subscribers and not any(isinstance(m, Watch) for m in self.mailbox):
                    self.stop()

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
            self._alarm.cancel()
            self._node.bus.unsubscribe(self._fight, self.tell)
            self._on_stop()
            self._report_presence()

    def _take(self, batch: Batch) -> None:
        if batch.seq != self._received + 1:
            self._note_head(batch.head)
            return
        self._received = batch.head
        if self._held is None:
            self._serve(self._live, batch)
            self._move_head(batch)
        else:
            self._held.append(batch)
            if len(self._held) == 1:
                self._plan_release(batch)

    def _note_head(self, head: int) -> None:
        if head > self._received:
            self._announced = max(self._announced, head)
            self._fill()

    def _fill(self) -> None:
        async def read(seq: int) -> Mail:
            return _Filled(await self._read_after(seq))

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

    def _plan_release(self, batch: Batch) -> None:
        runtime, now = self.runtime, self.runtime.now()
        delay = self._node.timing.spectator_delay_seconds
        wait = min(delay + (batch.at_ms - runtime.unix_ms()) / 1000, delay)
        self._next_release = max(self._next_release, now + wait)
        if self._next_release > now:
            self._alarm.set(self._next_release)
        else:
            # Never at once: however large the audience, the players' turn goes out first.
            runtime.when_settled(partial(runtime.tell_later, self, _Release()))

    def _release_due(self) -> None:
        held, timing = self._held, self._node.timing
        if not held or self._unserved or self.runtime.now() < self._next_release:
            return
        horizon = self.runtime.unix_ms() - timing.spectator_delay_seconds * 1000
        due = [held.popleft()]
        while held and len(due) < journal.ENTRIES_PER_PAGE:
            if timing.spectator_delay_seconds and held[0].at_ms > horizon:
                break
            due.append(held.popleft())
        self._next_release = self.runtime.now() + timing.spectator_batch_ms / 1000
        batch = Batch.merged(due)
        self._unserved = list(self._live)
        self._serve_slice(batch)
        self._move_head(batch)

    def _move_head(self, batch: Batch) -> None:
        self._head = batch.head
        self._over = batch.final
        if batch.clocks:
            self._status.lacking_clocks.clear()
        if self._ahead:
            ahead, self._ahead = self._ahead, {}
            for subscriber, seq in ahead.items():
                self._advance(subscriber, seq)

    def _serve(self, audience: Collection[Subscriber], batch: Batch) -> None:
        for subscriber in audience:
            subscriber.deliver(batch)
        if batch.final:
            for subscriber in list(audience):
                self._finish(subscriber)

    def _serve_slice(self, batch: Batch) -> None:
        """A large audience is served a slice at a time, with players' turns in between."""
        self._serve(self._unserved[:SPECTATORS_AT_ONCE], batch)
        del self._unserved[:SPECTATORS_AT_ONCE]
        if self._unserved:
            self.runtime.loop.call_soon(self.tell, _Serve(batch))
        elif self._held:
            self._plan_release(self._held[0])

    def _pass_on(self, message: PromptOpened | PromptClosed) -> None:
        if isinstance(message, PromptOpened) and message.seq > self._head:
            self._note_head(message.seq)
            return
        for subscriber, sent in self._live.items():
            if subscriber.player != message.player:
                continue
            if isinstance(message, PromptOpened):
                version = (message.prompt, message.seq)
                if message.reminder and sent.get(message.fighter) == version:
                    continue
                sent[message.fighter] = version
            subscriber.prompt(message)

    def _pass_on_private(self, message: PrivateView) -> None:
        if message.seq > self._head:
            self._note_head(message.seq)
            return
        sent = self._private_sent
        for subscriber in self._live:
            if subscriber.player == message.player and sent.get(subscriber) != message.view:
                sent[subscriber] = message.view
                subscriber.private(message)

    def _show_clocks(self, news: ClocksRead) -> None:
        if self._delayed:
            return
        if self._held and news.reading:
            self._held[-1] = replace(self._held[-1], clocks=news.reading)
        else:
            self._status.show_clocks(self._live, news)

    def _ask_for_reminder(self, subscribers: Collection[Subscriber]) -> None:
        lacking = self._status.lacking_clocks
        if not self._delayed:
            # One reminder serves all the spectators that arrive before it.
            if self._for_players or not lacking:
                self._node.bus.remind(self._fight)
            lacking.update(dict.fromkeys(subscribers))

    def _report_presence(self) -> None:
        if self._for_players and not self._over:
            self._node.bus.report_presence(self._fight)

    def _watch(self, subscriber: Subscriber, after: int | None) -> None:
        self.subscribers.add(subscriber)
        self._report_presence()
        if after is not None:
            subscriber.begin(self._head)
            self._advance(subscriber, after)
        elif self._awaiting_scene is not None:
            self._awaiting_scene.append(subscriber)
        else:
            self._awaiting_scene = [subscriber]
            self._build_scene([])

    def _advance(self, subscriber: Subscriber, seq: int) -> None:
        """Carry on with a subscriber that has all events up to `seq`."""
        if seq < self._head:
            self._read_page(subscriber, seq)
        elif self._over:
            self._finish(subscriber)
        elif seq > self._head:
            self._ahead[subscriber] = seq
        else:
            self._live[subscriber] = {}
            self._ask_for_reminder((subscriber,))

    def _build_scene(self, batches: Sequence[Batch]) -> None:
        """The scene is brought up to date only when someone asks for a snapshot."""
        rules, scene = self._rules, self._scene
        for batch in batches:
            self._scene_ms = batch.at_ms
            for event in unpack_events(batch.events):
                scene = scene.after(event, rules) if scene else Scene.opening(event)
        self._scene = scene
        if scene is None or scene.seq < self._head:
            self._read_page(None, scene.seq if scene else 0)
            return
        awaiting, self._awaiting_scene = self._awaiting_scene or [], None
        for subscriber in awaiting:
            if subscriber in self.subscribers:
                subscriber.begin(Snapshot(scene, self._scene_ms))
                self._advance(subscriber, scene.seq)

    def _read_page(self, subscriber: Subscriber | None, seq: int) -> None:
        async def read() -> Mail:
            if subscriber is None and self._rules is None:
                self._rules = await self._read_rules()
            return _Page(subscriber, seq, await self._read_after(seq))

        self.spawn(read)

    async def _read_rules(self) -> AnyMode:
        """The fight's own version of its mode or, if that is no longer installed, the newest."""
        books = self._node.rulebooks
        record = await self._node.read_with_retry(partial(fights.record, self._fight))
        own = books.modes.get((self._mode, record.setup.rules_version)) if record else None
        return own or books.current[self._mode].mode

    async def _read_after(self, seq: int) -> list[Entry]:
        return await self._node.read_with_retry(partial(journal.events_after, self._fight, seq))

    def _finish(self, subscriber: Subscriber) -> None:
        subscriber.end(complete=True)
        self._drop(subscriber)

    def _drop(self, subscriber: Subscriber) -> None:
        self.subscribers.discard(subscriber)
        self._live.pop(subscriber, None)
        self._ahead.pop(subscriber, None)
        self._status.forget(subscriber)
        self._private_sent.pop(subscriber, None)
        if not self.subscribers:
            self.tell(_StopIfIdle())


class Feeds:
    """This node's feeds. One lives for as long as it has subscribers."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._feeds: dict[tuple[str, bool], Feed] = {}

    def watch(
        self, fight: str, mode: str, last: Entry | None, subscriber: Subscriber, after: int | None
    ) -> Feed:
        key = (fight, subscriber.player is not None)
        feed = self._feeds.get(key)
        if feed is None:
            feed = Feed(self._node, fight, mode, last, key[1], partial(self._forget, key))
            self._feeds[key] = feed
        feed.tell(Watch(subscriber, after))
        return feed

    def audience(self, fight: str) -> int:
        feed = self._feeds.get((fight, False))
        return len(feed.subscribers) if feed else 0

    def players(self, fight: str) -> list[str]:
        feed = self._feeds.get((fight, True))
        return [one.player for one in feed.subscribers if one.player] if feed else []

    def _forget(self, key: tuple[str, bool]) -> None:
        del self._feeds[key]
