"""The records that the store writes and reads."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any, Self

import msgspec
from msgspec import Struct

from fracas.engine.commands import Act, Command, Setup
from fracas.engine.mode import Event

pack = msgspec.msgpack.Encoder().encode
unpack_command = msgspec.msgpack.Decoder[Command](Command).decode
unpack_event = msgspec.msgpack.Decoder(Event).decode
unpack_events = msgspec.msgpack.Decoder(list[Event]).decode
unpack_setup = msgspec.msgpack.Decoder(Setup).decode
# What those raise for a damaged value, which in SQLite may even be of another type.
UNREADABLE = (ValueError, TypeError, RecursionError)

SELECT_ENTRIES = (
    "SELECT head, number, size, at_ms, prompt, side, final, command, events FROM entries"
)


def intact_setup(packed: bytes) -> Setup | None:
    """None for a damaged fight, which is set aside, and so is no longer one of its players'."""
    try:
        return unpack_setup(packed)
    except UNREADABLE:
        return None


class Entry(Struct, frozen=True, gc=False):
    """A fight's command `number` and the `size` events that it made, up to event `head`.

    `prompt` and `side` say what the command answered, and for whom, if it was an action.

    Command and events are packed at once, so a mode's unpackable event fails its own arena and not
    the journal, and the same bytes serve the disk, the bus and the sockets.
    """

    head: int
    number: int
    size: int
    at_ms: int
    prompt: int | None
    side: int | None
    final: bool
    command: bytes
    events: bytes

    @classmethod
    def after(
        cls,
        previous: "Entry | None",
        at_ms: int,
        command: Command,
        events: Sequence[Event],
        side: int | None = None,
    ) -> Self:
        size = len(events)
        head, number = (previous.head + size, previous.number + 1) if previous else (size, 0)
        prompt = command.prompt if isinstance(command, Act) else None
        final = size > 0 and events[-1]["type"] == "fight_ended"
        return cls(head, number, size, at_ms, prompt, side, final, pack(command), pack(events))

    @classmethod
    def stored(cls, row: Sequence[Any]) -> Self:
        """From a row of `SELECT_ENTRIES`."""
        head, number, size, at_ms, prompt, side, final, command, events = row
        return cls(head, number, size, at_ms, prompt, side, bool(final), command, events)

    @property
    def position(self) -> tuple[int, int]:
        return self.head, self.number


class PackedContent(Struct, frozen=True):
    digest: str
    body: bytes

    @classmethod
    def of(cls, content: Any) -> Self:
        body = pack(msgspec.to_builtins(content))
        return cls(sha256(body).hexdigest(), body)


class NewFight(Struct, frozen=True):
    """A fight that is about to begin. `keys` holds each side's idempotency key, if any.

    The stored `room` that it comes from is deleted in the same transaction.
    """

    fight: str
    setup: Setup
    content: str
    private: bool = False
    keys: tuple[str | None, ...] = ()
    room: str | None = None


class Append(Struct, frozen=True, gc=False):
    """An entry, and what must be written in the same transaction."""

    fight: str
    entry: Entry
    new_fight: NewFight | None = None
    sides_out: Sequence[int] = ()
    result: Event | None = None
    clocks: bytes | None = None

    @property
    def plain(self) -> bool:
        """Whether the entry is all that there is to write."""
        return not (self.new_fight or self.result or self.sides_out)


class Rated(Struct, frozen=True):
    """What a fight did to a player's rating. Fracas 0.1 did not store the new `rating`."""

    change: int
    rating: int | None


class FightRecord(Struct, frozen=True):
    """`content` is a digest; `result` is the `fight_ended` event; `ratings` are by side."""

    fight: str
    setup: Setup
    content: str
    private: bool
    started_ms: int
    ended_ms: int | None
    finish_no: int | None
    result: Event | None
    parked_ms: int | None = None
    ratings: dict[int, Rated] = {}
    voided: bool = False
    start_key: str | None = None

    @property
    def parked(self) -> bool:
        return self.parked_ms is not None and self.result is None
