"""A spectator's WebSocket, made cheap enough that the load generator is never the bottleneck.

A thousand spectators read the same bytes. `websockets` parses those once, and each spectator is
given the messages. Anything else goes through the socket's own parser, as usual.
"""

from functools import lru_cache

from websockets.frames import BINARY, Frame
from websockets.protocol import CLIENT, Protocol

from fracas.clients.swarm.websocket import WebSocket


class SpectatorSocket(WebSocket):
    aligned = False
    """Set this at a frame boundary. It is cleared when a read ends in the middle of a frame."""

    def data_received(self, data: bytes) -> None:
        if self.aligned:
            self.aligned, messages = _parse(data)
            if messages:
                for message in messages:
                    self._receive(message)
                return
        super().data_received(data)


@lru_cache(16)
def _parse(data: bytes) -> tuple[bool, list[bytes]]:
    """Whether it holds whole frames, and their messages if each is a whole message."""
    parser = Protocol(CLIENT, max_size=None)
    parser.receive_data(data)
    frames = [event for event in parser.events_received() if isinstance(event, Frame)]
    whole = data == b"".join(frame.serialize(mask=False) for frame in frames)
    if not all(frame.fin for frame in frames):
        return False, []
    plain = whole and all(frame.opcode is BINARY for frame in frames)
    return whole, [bytes(frame.data) for frame in frames] if plain else []
