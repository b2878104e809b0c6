"""What a feed is told."""

from typing import TypeAlias

from msgspec import Struct

from fracas.actors.feed.subscriber import Subscriber, Unwatch, Watch
from fracas.actors.messages import Batch, News
from fracas.store.records import Entry


class Release:
    """To the spectators' feed: a held batch may be due."""


class ServeMore(Struct, frozen=True):
    """To the spectators' feed: some have yet to get this batch."""

    batch: Batch


class Filled(Struct, frozen=True):
    entries: list[Entry]


class Page(Struct, frozen=True):
    """For a trailing subscriber or, with None, for the snapshot."""

    subscriber: Subscriber | None
    seq: int
    entries: list[Entry]


class Replayed(Struct, frozen=True):
    subscriber: Subscriber
    seq: int


class StopIfIdle:
    pass


Mail: TypeAlias = (
    News | Watch | Unwatch | Release | ServeMore | Filled | Page | Replayed | StopIfIdle
)
