"""A fight's time control, and what viewers are shown of it. The rules never read the time."""

from typing import Annotated

from msgspec import Meta, Struct

DAY = 86_400
MIN_TURN_SECONDS = 5
MAX_TURN_SECONDS = 3 * DAY
# With a turn on top, this still fits the 32 bits of a browser's timer.
MAX_BANK_SECONDS = 14 * DAY
SLOW_SECONDS = 3600


class Clock(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Each turn has `turn_seconds`. Any time beyond that comes out of its side's bank.

    The bank starts at `bank_seconds`, and gains `increment_seconds` with each later turn.
    """

    turn_seconds: Annotated[float, Meta(ge=MIN_TURN_SECONDS, le=MAX_TURN_SECONDS)]
    bank_seconds: Annotated[float, Meta(ge=0, le=MAX_BANK_SECONDS)] | None = None
    increment_seconds: Annotated[float, Meta(ge=0, le=MAX_TURN_SECONDS)] | None = None


def is_slow(clock: Clock | None) -> bool:
    """Whether players come and go during such a fight. The server's own clock never counts."""
    return clock is not None and clock.turn_seconds + (clock.bank_seconds or 0) >= SLOW_SECONDS


class TimeLeft(Struct, frozen=True, omit_defaults=True, gc=False):
    """`ms_left` includes the side's bank. It does not run down while it is `held`."""

    fighter: str
    side: int
    ms_left: int
    held: bool = False


class ClockReading(Struct, frozen=True, omit_defaults=True, gc=False):
    """The players who are on the clock, and each side's bank as of its last action."""

    waiting: list[TimeLeft]
    banks_ms: list[int] | None = None
