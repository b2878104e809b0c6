"""What a session needs of the connection beneath it, which may be a socket or a simulated link."""

from collections.abc import Callable
from typing import Protocol

from fracas.net.wire.codes import Close


class Transport(Protocol):
    """No call blocks, and frames for a closed transport are dropped."""

    address: str | None
    """The client's address as the limits count it, or None if it is exempt from them."""

    def send(self, frame: bytes) -> None:
        """Send a frame in one write with any others that the same turn produces."""

    def send_at_once(self, frame: bytes) -> None:
        """Send a frame that no other will join. This is cheaper for a large audience."""

    def send_paced(self, frames: Callable[[], bytes]) -> None:
        """Call `frames` and send the result once the client has room for something large."""

    def close(self, code: Close, reason: str) -> None:
        """Send what is waiting, then close the connection and end its session."""
