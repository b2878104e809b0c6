"""The feed of a fight's spectators, which holds batches for the delay and merges close ones."""

from collections import deque
from collections.abc import Callable, Collection
from functools import partial

from msgspec.structs import replace

from fracas.actors.feed.feed import Feed
from fracas.actors.feed.mail import Mail, Release, ServeMore
from fracas.actors.feed.subscriber import Subscriber
from fracas.actors.messages import Batch, ClocksRead
from fracas.actors.node import Node
from fracas.actors.runtime import Alarm
from fracas.store import journal
from fracas.store.records import Entry

SPECTATORS_AT_ONCE = 256


class SpectatorFeed(Feed):
    def __init__(
        self, node: Node, fight: str, mode: str, last: Entry | None, on_stop: Callable[[], None]
    ) -> None:
        super().__init__(node, fight, mode, last, on_stop)
        self._delay = node.timing.spectator_delay_seconds
        self._held: deque[Batch] = deque()
        self._alarm = Alarm(self, Release())
        self._next_release = 0.0
        self._unserved: list[Subscriber] = []

    def receive(self, message: Mail) -> None:
        if type(message) is Batch:
            self._take(message)
        elif type(message) is Release:
            self._release_due()
        elif type(message) is ServeMore:
            self._serve_slice(message.batch)
        else:
            super().receive(message)

    def stop(self) -> None:
        self._alarm.cancel()
        super().stop()

    def _accept(self, batch: Batch) -> None:
        self._held.append(batch)
        if len(self._held) == 1:
            self._plan_release(batch)

    def _ask_for_reminder(self, subscribers: Collection[Subscriber]) -> None:
        if not self._delay:
            # One reminder serves all the spectators that arrive before it.
            if not self._lacking_clocks:
                self._node.bus.remind(self._fight)
            self._lacking_clocks.update(dict.fromkeys(subscribers))

    def _show_clocks(self, news: ClocksRead) -> None:
        if self._delay:
            return
        if self._held and news.reading:
            self._held[-1] = replace(self._held[-1], clocks=news.reading)
        else:
            super()._show_clocks(news)

    def _plan_release(self, batch: Batch) -> None:
        runtime, now = self.runtime, self.runtime.now()
        wait = min(self._delay + (batch.at_ms - runtime.unix_ms()) / 1000, self._delay)
        self._next_release = max(self._next_release, now + wait)
        if self._next_release > now:
            self._alarm.set(self._next_release)
        else:
            self._after_players(Release())

    def _after_players(self, message: Mail) -> None:
        """However large the audience, the players' turns go out first."""
        self.runtime.when_settled(partial(self.runtime.tell_later, self, message))

    def _release_due(self) -> None:
        held = self._held
        if not held or self._unserved or self.runtime.now() < self._next_release:
            return
        horizon = self.runtime.unix_ms() - self._delay * 1000
        due = [held.popleft()]
        while held and len(due) < journal.ENTRIES_PER_PAGE:
            if self._delay and held[0].at_ms > horizon:
                break
            due.append(held.popleft())
        self._next_release = self.runtime.now() + self._node.timing.spectator_batch_ms / 1000
        batch = Batch.merged(due)
        self._unserved = list(self._live)
        self._serve_slice(batch)
        self._move_head(batch)

    def _serve_slice(self, batch: Batch) -> None:
        """A large audience is served a slice at a time, with players' turns in between."""
        self._serve(self._unserved[:SPECTATORS_AT_ONCE], batch)
        del self._unserved[:SPECTATORS_AT_ONCE]
        if self._unserved:
            self._after_players(ServeMore(batch))
        elif self._held:
            self._plan_release(self._held[0])
