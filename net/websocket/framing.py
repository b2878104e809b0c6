"""WebSocket frames. `websockets` makes them all, and parses all but the commonest kind.

This is the only file that uses private members of `websockets`, which is why pyproject.toml has an
upper bound for it. The library has no public way to tell whether a parser holds part of a message,
which sharing parsers depends on, or to break the reference cycles of one that is finished.
"""

from collections.abc import Sequence

from websockets.exceptions import NegotiationError
from websockets.frames import Frame, Opcode, apply_mask  # type: ignore[attr-defined]
from websockets.protocol import State
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from fracas.net.wire.codes import JSON, MSGPACK

PING = Frame(Opcode.PING, b"").serialize(mask=False)


# A frame's first byte is its opcode, and the top bit if the frame ends a message. The second is the
# payload's length if that is short, and the top bit if a mask of four bytes follows.
_TOP_BIT = 0x80
_WHOLE_MESSAGES = {_TOP_BIT | opcode: opcode for opcode in (Opcode.TEXT, Opcode.BINARY)}


def short_message(data: bytes) -> tuple[Opcode, bytes] | None:
    """The message in `data`, if that is just one valid frame with up to 125 bytes of payload."""
    length = len(data) - 6
    if 0 <= length <= 125 and data[1] == _TOP_BIT | length and data[0] in _WHOLE_MESSAGES:
        return _WHOLE_MESSAGES[data[0]], apply_mask(data[6:], data[2:6])
    return None


def header(opcode: Opcode, length: int) -> bytes:
    """A server's frames are not masked, so all those of one length begin alike."""
    return Frame(opcode, bytes(length)).serialize(mask=False)[: -length or None]


class Parser(ServerProtocol):
    """It is `at_rest` between two messages, when it holds nothing of the connection."""

    at_rest = False

    def select_subprotocol(self, subprotocols: Sequence[Subprotocol]) -> Subprotocol | None:
        for offered in subprotocols:
            if offered in (MSGPACK, JSON):
                return offered
        if subprotocols:
            raise NegotiationError(f"the subprotocol must be one of {MSGPACK}, {JSON}")
        return None

    @property
    def failed(self) -> bool:
        """Whether the client has sent something that is not a valid frame."""
        return self.parser_exc is not None

    def recv_frame(self, frame: Frame) -> None:
        super().recv_frame(frame)
        self.at_rest = not self.reader.buffer and self.current_size is None

    def release(self) -> None:
        """Break its reference cycles, which the garbage collector may never look at."""
        self.parser.close()
        self.parser_exc = self.handshake_exc = None


class Parsers:
    """A parser is half the memory of an idle connection, and most reads hold whole messages.

    So a connection borrows one to read, and keeps it only while a message is incomplete.
    """

    def __init__(self, max_message_bytes: int) -> None:
        self._max_size = max_message_bytes
        self._spare: Parser | None = None

    def for_handshake(self) -> Parser:
        return Parser(max_size=self._max_size)

    def borrow(self) -> Parser:
        parser, self._spare = self._spare, None
        return parser or Parser(state=State.OPEN, max_size=self._max_size)

    def give_back(self, parser: Parser) -> None:
        if self._spare:
            parser.release()
        else:
            self._spare = parser
