"""The feed of a fight's players, which releases each batch at once.

Prompts and private views travel the same way as events, which is what keeps them in order. The
fight repeats them for each newcomer, so this keeps the repeats from the other players.
"""

from collections.abc import Callable, Collection

from fracas.actors.feed.feed import Feed
from fracas.actors.feed.mail import Mail
from fracas.actors.feed.subscriber import Subscriber, Unwatch
from fracas.actors.messages import (
    Attendance,
    Batch,
    Parked,
    PrivateView,
    PromptClosed,
    PromptOpened,
)
from fracas.actors.node import Node
from fracas.store.records import Entry


class _Told:
    """What one subscriber has been sent, besides events."""

    __slots__ = ("offline", "private", "prompts")

    def __init__(self) -> None:
        self.prompts: dict[str, tuple[int, int]] = {}
        self.private = b""
        self.offline: set[int] = set()


class PlayerFeed(Feed):
    def __init__(
        self, node: Node, fight: str, mode: str, last: Entry | None, on_stop: Callable[[], None]
    ) -> None:
        super().__init__(node, fight, mode, last, on_stop)
        self._told: dict[Subscriber, _Told] = {}

    def receive(self, message: Mail) -> None:
        if type(message) is Batch:
            self._take(message)
        elif type(message) is PromptOpened:
            self._pass_on(message)
        elif type(message) is PromptClosed:
            for subscriber in self._live:
                if subscriber.player == message.player:
                    subscriber.close_prompt(message)
        elif type(message) is PrivateView:
            self._pass_on_private(message)
        elif type(message) is Attendance:
            self._show_presence(message)
        elif type(message) is Parked:
            for subscriber in self._live:
                subscriber.parked(message.parked)
        elif type(message) is Unwatch:
            self._drop(message.subscriber)
            if self.subscribers:
                self._report_presence()
        else:
            super().receive(message)

    def stop(self) -> None:
        if self.alive:
            super().stop()
            self._report_presence()

    def _accept(self, batch: Batch) -> None:
        self._serve(self._live, batch)
        self._move_head(batch)

    def _ask_for_reminder(self, subscribers: Collection[Subscriber]) -> None:
        self._node.bus.remind(self._fight)
        self._lacking_clocks.update(dict.fromkeys(subscribers))

    def _watch(self, subscriber: Subscriber, after: int | None) -> None:
        self.subscribers.add(subscriber)
        self._told[subscriber] = _Told()
        self._report_presence()
        super()._watch(subscriber, after)

    def _drop(self, subscriber: Subscriber) -> None:
        self._told.pop(subscriber, None)
        super()._drop(subscriber)

    def _pass_on(self, message: PromptOpened) -> None:
        if message.seq > self._head:
            self._note_head(message.seq)
            return
        for subscriber in self._live:
            if subscriber.player == message.player:
                sent, version = self._told[subscriber].prompts, (message.prompt, message.seq)
                if not (message.reminder and sent.get(message.fighter) == version):
                    sent[message.fighter] = version
                    subscriber.prompt(message)

    def _pass_on_private(self, message: PrivateView) -> None:
        if message.seq > self._head and not message.final:
            self._note_head(message.seq)
            return
        for subscriber in self._live:
            told = self._told[subscriber]
            if subscriber.player == message.player and told.private != message.view:
                told.private = message.view
                subscriber.private(message)

    def _show_presence(self, news: Attendance) -> None:
        """A subscriber takes everyone to be online until it is told otherwise."""
        for subscriber in self._live:
            told = self._told[subscriber].offline
            if not (told or news.offline):
                continue
            gone = {side for who, side in news.offline.items() if who != subscriber.player} - told
            back = told.intersection(news.online.values())
            for side in sorted(gone | back):
                subscriber.presence(side, side in back)
            told ^= gone | back
        if any(one.player not in news.online for one in self.subscribers):
            self._report_presence()

    def _report_presence(self) -> None:
        if not self._over:
            self._node.bus.report_presence(self._fight)
