"""Watching the data that a mode hands over: it must be plain, and must never change afterwards."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import isfinite
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")

MAX_INTEGER = 2**53 - 1

packed = msgspec.msgpack.encode


class Nonconformance(AssertionError):
    """A mode breaks a promise. The message names the cause, and the seed that shows it."""


@contextmanager
def blaming(culprit: str) -> Iterator[None]:
    """Report any exception as the culprit's, with its traceback chained."""
    try:
        yield
    except Nonconformance:
        raise
    except Exception as error:
        raise Nonconformance(f"{culprit} raised {error!r}") from error


def shown(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 300 else f"{text[:300]}…"


def resent(value: T) -> T:
    """As it comes back from the journal or a socket."""
    returned: T = msgspec.msgpack.decode(msgspec.msgpack.encode(value))
    return returned


class Witness:
    def __init__(self) -> None:
        self._handed: list[tuple[str, object, int]] = []
        # Views share most of their parts. Holding the parts keeps their ids from being reused.
        self._plain: dict[int, object] = {}

    def receive(self, what: str, value: T) -> T:
        if flaw := self._flaw(value):
            raise Nonconformance(f"{what} is not plain JSON data: ${flaw}")
        self._handed.append((what, value, hash(packed(value))))
        return value

    def confirm_unchanged(self) -> None:
        for what, value, fingerprint in self._handed:
            if hash(packed(value)) != fingerprint:
                raise Nonconformance(f"{what} was changed after it was handed over: copy it first")

    def _flaw(self, value: Any) -> str | None:
        """The path to the first thing that JSON cannot hold, and what that is."""
        kind = type(value)
        if value is None or kind is str or kind is bool or id(value) in self._plain:
            return None
        if kind is int:
            return None if abs(value) <= MAX_INTEGER else f" is {shown(value)}, over 53 bits"
        if kind is float:
            return None if isfinite(value) else f" is {value}"
        if kind is not dict and kind is not list:
            return f" is a {kind.__name__}"
        for key, part in value.items() if kind is dict else enumerate(value):
            if kind is dict and type(key) is not str:
                return f" has the key {shown(key)}, which is not a string"
            if flaw := self._flaw(part):
                return f"[{key!r}]{flaw}"
        self._plain[id(value)] = value
        return None
