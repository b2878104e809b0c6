"""The feeds of this node: for each fight, one for its players and one for its spectators."""

from functools import partial

from fracas.actors.feed.feed import Feed
from fracas.actors.feed.players import PlayerFeed
from fracas.actors.feed.spectators import SpectatorFeed
from fracas.actors.feed.subscriber import Subscriber, Watch
from fracas.actors.node import Node
from fracas.store.records import Entry


class Feeds:
    """A feed lives for as long as it has subscribers."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._feeds: dict[tuple[str, bool], Feed] = {}

    def watch(
        self, fight: str, mode: str, last: Entry | None, subscriber: Subscriber, after: int | None
    ) -> Feed:
        key = (fight, subscriber.player is not None)
        feed = self._feeds.get(key)
        if feed is None:
            kind = PlayerFeed if key[1] else SpectatorFeed
            feed = kind(self._node, fight, mode, last, partial(self._forget, key))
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
