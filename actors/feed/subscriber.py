"""What a feed needs of its subscribers, and what they may ask of it."""

from collections.abc import Callable, Sequence
from typing import Protocol

from msgspec import Struct

from fracas.actors.messages import Batch, PrivateView, PromptClosed, PromptOpened
from fracas.engine.clock import ClockReading
from fracas.engine.scene import Scene


class Snapshot(Struct, frozen=True):
    """A scene, and the time of its last event."""

    scene: Scene
    at_ms: int


class Subscriber(Protocol):
    """One connection's subscription to one fight. No call may block."""

    player: str | None

    def begin(self, start: Snapshot | int) -> None:
        """Answer the `watch`, with a snapshot or the number of the latest event."""

    def deliver(self, batch: Batch, frames: dict[object, bytes]) -> None:
        """The batch's audience shares `frames`, so that it is encoded once in each format."""

    def replay(self, batches: Sequence[Batch], then: Callable[[], None]) -> None:
        """Deliver past events when the reader has room for them, and say so."""

    def prompt(self, opened: PromptOpened) -> None: ...

    def close_prompt(self, closed: PromptClosed) -> None: ...

    def parked(self, parked: bool) -> None: ...

    def private(self, view: PrivateView) -> None: ...

    def clocks(self, reading: ClockReading) -> None: ...

    def presence(self, side: int, online: bool) -> None: ...

    def end(self, complete: bool) -> None:
        """Nothing more will come. If it is not `complete`, the client must resume."""


class Watch(Struct, frozen=True):
    """`after` is None for a snapshot."""

    subscriber: Subscriber
    after: int | None


class Unwatch(Struct, frozen=True):
    subscriber: Subscriber
