"""One connection's subscription to one fight: what its feed says, put on the wire."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from fracas.actors.feed import Unwatch
from fracas.actors.messages import UNAVAILABLE, Batch, PromptClosed, PromptOpened
from fracas.engine.scene import Scene
from fracas.net.errors import RequestError
from fracas.net.wire import replies
from fracas.net.wire.codes import Close
from fracas.store.records import Entry

if TYPE_CHECKING:
    from fracas.net.session import Session


class Subscription:
    __slots__ = ("_answer", "_codec", "_feed", "_fight", "_send", "_session", "player")

    def __init__(
        self,
        session: "Session",
        fight: str,
        mode: str,
        player: str | None,
        last: Entry | None = None,
        after: int | None = 0,
        answer: Callable[[replies.Reply], None] | None = None,
    ) -> None:
        """Replace the session's subscription to a fight. `answer` replies to a `watch`, if any."""
        self.player = player
        self._session = session
        self._codec = session.codec
        # A player's events leave in one write with its ack and its prompt.
        connection = session.connection
        self._send = connection.send if player else connection.send_at_once
        self._fight = fight
        self._answer = answer
        old = session.subscriptions.get(fight)
        self._feed = session.gateway.feeds.watch(fight, mode, last, self, after)
        if old:
            old.cancel()
        session.subscriptions[fight] = self

    def cancel(self) -> None:
        """Send nothing more, whatever the feed says before it hears of this."""
        self._answer = None
        self._send = _discard
        del self._session.subscriptions[self._fight]
        self._feed.tell(Unwatch(self))
        # A feed that stops may still list it, and a cycle would outlive them both.
        del self._feed

    def begin(self, start: Scene | int) -> None:
        answer, self._answer = self._answer, None
        if answer is None:
            return
        reply: replies.Reply
        if isinstance(start, Scene):
            sides = [replies.Side(**side) for side in start.sides]
            reply = replies.Snapshot(
                self._fight, start.seq, start.mode, sides, start.state, start.result
            )
        else:
            reply = replies.Ok(head=start)
        answer(reply)

    def deliver(self, batch: Batch) -> None:
        self._send(self._codec.shared_frame(self._fight, batch))

    def replay(self, batches: Sequence[Batch], then: Callable[[], None]) -> None:
        # Encoded now, so that an event that cannot be fails its feed and not the sockets' flush.
        frames = b"".join(self._codec.batch_frame(self._fight, batch) for batch in batches)

        def when_there_is_room() -> bytes:
            if self._send is _discard:
                return b""
            then()
            return frames

        self._session.connection.send_paced(when_there_is_room)

    def prompt(self, prompt: PromptOpened | PromptClosed) -> None:
        message: replies.Prompt | replies.PromptClosed
        if isinstance(prompt, PromptOpened):
            if self._session.answered == (self._fight, prompt.prompt):
                return  # Between nodes, an `ack` can overtake the repeat of its prompt.
            message = replies.Prompt(
                self._fight,
                prompt.prompt,
                prompt.seq,
                prompt.fighter,
                prompt.sheet,
                prompt.ms_left,
                prompt.legal,
                prompt.secrets,
            )
        else:
            message = replies.PromptClosed(self._fight, prompt.prompt, prompt.reason)
        self._send(self._codec.frame(message))

    def end(self, complete: bool) -> None:
        if self._send is _discard:
            return
        answer = self._answer
        self.cancel()
        if answer:
            answer(RequestError.of(UNAVAILABLE).error)
        elif not complete:
            self._session.connection.close(Close.RESTARTING, "a feed restarted: resume")


def _discard(frame: bytes) -> None:
    pass
