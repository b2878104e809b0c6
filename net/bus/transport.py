"""What a cluster's bus needs of the network. `link.py` provides it with NATS."""

from collections.abc import Callable
from typing import Protocol

from msgspec import Struct


class Packet(Struct, frozen=True, gc=False):
    """A packet with no data is NATS's own reply to a request that nobody subscribes to."""

    subject: str
    data: bytes
    reply_to: str = ""


class Link(Protocol):
    """Packets may be lost, and never come back to their sender. A subject may end in `.*`."""

    def subscribe(self, subject: str, handler: Callable[[Packet], None]) -> None: ...

    def unsubscribe(self, subject: str) -> None: ...

    def send(self, subject: str, data: bytes, reply_to: str = "") -> None: ...

    async def flush(self, seconds: float) -> bool:
        """Whether the broker confirms in time that it has all that was sent so far."""
