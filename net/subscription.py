"""One client's subscription to one fight. It turns what the fight's feed delivers into frames."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import msgspec

from fracas.actors.feed.registry import Feeds
from fracas.actors.feed.subscriber import Snapshot, Unwatch
from fracas.actors.messages import UNAVAILABLE, Batch, PrivateView, PromptClosed, PromptOpened
from fracas.engine.clock import ClockReading
from fracas.net.codec import Codec, mark_of
from fracas.net.errors import RequestError
from fracas.net.transport import Transport
from fracas.net.wire import replies
from fracas.net.wire.codes import Close
from fracas.store.records import Entry


class Sink(Protocol):
    """Where a subscription's frames go."""

    transport: Transport
    codec: Codec
    answered: tuple[str, int] | None
    """The fight and the prompt of the last `ack` that the client was sent."""

    def unsubscribe(self, fight: str) -> None:
        """Cancel the subscription to a fight and forget it."""


class StartingPoint(NamedTuple):
    """Where a subscription begins. The defaults suit a fight that has only just been opened.

    `player` is None for a spectator. `last` is the latest entry that the client may see. `after` is
    the last event that the client has, or None if it wants a snapshot.
    """

    fight: str
    mode: str
    player: str | None
    last: Entry | None = None
    after: int | None = 0


class Subscription:
    """It implements the feed's `Subscriber`, where the methods are described."""

    __slots__ = ("_answer", "_codec", "_feed", "_fight", "_send", "_sink", "player")
    __deletable__ = ("_feed",)  # For mypyc.

    def __init__(
        self,
        sink: Sink,
        feeds: Feeds,
        start: StartingPoint,
        answer: Callable[[replies.Reply], None] | None,
    ) -> None:
        """`answer` sends the reply to the `watch`, if there was one."""
        self.player = start.player
        self._sink = sink
        self._codec = sink.codec
        # A player's events leave in one write with its ack and its prompt.
        self._send = sink.transport.send if start.player else sink.transport.send_at_once
        self._fight = start.fight
        self._answer = answer
        self._feed = feeds.watch(start.fight, start.mode, start.last, self, start.after)

    def cancel(self) -> None:
        """Send nothing more, even if the feed delivers more before it learns of this."""
        self._answer = None
        self._send = _discard
        self._feed.tell(Unwatch(self))
        # A stopped feed may still list this subscription, and that cycle would never be freed.
        del self._feed

    def begin(self, start: Snapshot | int) -> None:
        answer, self._answer = self._answer, None
        if answer is None:
            return
        reply: replies.Reply
        if isinstance(start, Snapshot):
            scene, mark = start.scene, mark_of(start.at_ms)
            sides = [replies.Side(**side) for side in scene.sides]
            reply = replies.Snapshot(
                self._fight,
                scene.seq,
                scene.mode,
                sides,
                scene.state,
                scene.result,
                scene.options,
                mark=mark,
            )
        else:
            reply = replies.Ok(head=start)
        answer(reply)

    def deliver(self, batch: Batch, frames: dict[object, bytes]) -> None:
        codec = self._codec
        if codec not in frames:
            frames[codec] = codec.batch_frame(self._fight, batch)
        self._send(frames[codec])

    def replay(self, batches: Sequence[Batch], then: Callable[[], None]) -> None:
        # An event that cannot be encoded must fail its feed now, and not the sockets' flush later.
        frames = b"".join(self._codec.batch_frame(self._fight, batch) for batch in batches)

        def when_there_is_room() -> bytes:
            if self._send is _discard:
                return b""
            then()
            return frames

        self._sink.transport.send_paced(when_there_is_room)

    def prompt(self, opened: PromptOpened) -> None:
        if self._sink.answered == (self._fight, opened.prompt):
            return  # Between nodes, an `ack` can overtake the repeat of its prompt.
        message = replies.Prompt(
            self._fight,
            opened.prompt,
            opened.seq,
            opened.fighter,
            opened.sheet,
            opened.ms_left,
            opened.legal,
            opened.secrets,
        )
        self._send(self._codec.frame(message))

    def close_prompt(self, closed: PromptClosed) -> None:
        message = replies.PromptClosed(self._fight, closed.prompt, closed.reason)
        self._send(self._codec.frame(message))

    def parked(self, parked: bool) -> None:
        self._send(self._codec.frame(replies.Parked(self._fight, parked)))

    def private(self, view: PrivateView) -> None:
        message = replies.Private(self._fight, view.seq, msgspec.msgpack.decode(view.view))
        self._send(self._codec.frame(message))

    def clocks(self, reading: ClockReading) -> None:
        self._send(self._codec.frame(replies.Clocks(self._fight, reading)))

    def presence(self, side: int, online: bool) -> None:
        self._send(self._codec.frame(replies.Presence(self._fight, side, online)))

    def end(self, complete: bool) -> None:
        if self._send is _discard:
            return
        answer = self._answer
        self._sink.unsubscribe(self._fight)
        if answer:
            answer(RequestError.of(UNAVAILABLE).error)
        elif not complete:
            self._sink.transport.close(Close.RESTARTING, "a feed restarted: resume")


def _discard(frame: bytes) -> None:
    pass
