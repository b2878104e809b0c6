"""Encodes messages as frames and decodes payloads as requests, in MessagePack or JSON."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, cast

import msgspec
from msgspec import Raw, Struct
from websockets.frames import Opcode

from fracas.actors.messages import Batch
from fracas.net.errors import RequestError
from fracas.net.websocket.framing import header
from fracas.net.wire import codes, lenient, replies
from fracas.net.wire.requests import AnyRequest, Request, RequestId
from fracas.store.records import unpack_events

# The TypeError is for a map as a map's key, which MessagePack allows.
_UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError, TypeError)


class Codec:
    def __init__(self, opcode: Opcode, encoding: Any, embed: Callable[[bytes], Any]) -> None:
        """`encoding` is a module of msgspec. `embed` turns packed events into what it encodes."""
        self.opcode = opcode
        self._encode: Callable[[Struct], bytes] = encoding.Encoder().encode
        self._decode: Callable[[bytes], Request] = encoding.Decoder(AnyRequest).decode
        self._decode_untyped: Callable[[bytes], object] = encoding.Decoder().decode
        self._embed = embed
        self._header = lru_cache(maxsize=4096)(partial(header, opcode))

    def request(self, opcode: Opcode, payload: bytes) -> Request:
        if opcode is not self.opcode and opcode is Opcode.TEXT:
            raise RequestError("bad_message", "this connection's subprotocol takes binary frames")
        try:
            try:
                return self._decode(payload)
            except msgspec.ValidationError:
                return self._decode_leniently(payload, AnyRequest)
        except _UNREADABLE as error:
            raise _unreadable(error) from None

    def request_of(self, kind: type[Request], payload: bytes) -> Request:
        """For a request whose type is known, as it is from an HTTP path."""
        try:
            return self._decode_leniently(payload, kind)
        except _UNREADABLE as error:
            raise _unreadable(error) from None

    def id_in(self, payload: bytes) -> RequestId:
        """The id of a bad request, if that much of it can be read."""
        try:
            return self._decode_leniently(payload, Request).id
        except _UNREADABLE:
            return None

    def frame(self, message: Struct) -> bytes:
        payload = self._encode(message)
        return self._header(len(payload)) + payload

    def batch_frame(self, fight: str, batch: Batch) -> bytes:
        events, mark = self._embed(batch.events), mark_of(batch.last_ms or batch.at_ms)
        return self.frame(replies.Events(fight, batch.seq, batch.at_ms, events, mark, batch.clocks))

    def _decode_leniently(self, payload: bytes, kind: Any) -> Request:
        return cast(Request, lenient.convert(self._decode_untyped(payload), kind))


CODECS = {
    codes.MSGPACK: Codec(Opcode.BINARY, msgspec.msgpack, Raw),
    codes.JSON: Codec(Opcode.TEXT, msgspec.json, unpack_events),
}


def _unreadable(error: Exception) -> RequestError:
    cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
    return RequestError("bad_message", f"cannot read the message: {cause}")


def mark_of(at_ms: int) -> int:
    """Tells an event from one that had its number before a restore. It fits any client's `int`."""
    return at_ms % 2**31


def is_json(opcode: Opcode, payload: bytes) -> bool:
    """No message in MessagePack begins with a brace."""
    return opcode is Opcode.TEXT or payload.lstrip().startswith(b"{")


def plain(value: Any, levels: int) -> Any:
    """An action or a loadout is stored and exported, so it must be what both encodings can hold.

    A whole number that was written as a float becomes an integer, in place.
    """
    kind = type(value)
    if kind is dict or kind is list:
        if levels == 0:
            raise RequestError("bad_message", "the message is nested too deeply")
        for key, item in value.items() if kind is dict else enumerate(value):
            if kind is dict and type(key) is not str:
                raise RequestError("bad_message", "a map's keys must be strings")
            if not (type(item) is str or (type(item) is int and item in lenient.INT32)):
                value[key] = plain(item, levels - 1)
    elif kind is int:
        if value not in lenient.INT32:
            raise RequestError("bad_message", "integers must fit in 32 bits")
    elif kind is float and math.isfinite(value):
        return lenient.whole(value)
    elif not (value is None or kind in (str, bool)):
        raise RequestError("bad_message", f"the message holds a {kind.__name__} that JSON cannot")
    return value
