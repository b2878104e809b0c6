"""Checks on the data that a mode returns: it must be plain JSON, and never change afterwards."""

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
def attributed_to(cause: str) -> Iterator[None]:
    """Turn any exception into a `Nonconformance` that names `cause`, and chain its traceback."""
    try:
        yield
    except Nonconformance:
        raise
    except Exception as error:
        raise Nonconformance(f"{cause} raised {error!r}") from error


def shown(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 300 else f"{text[:300]}…"


def round_trip(value: T) -> T:
    """The value as it would come back from the journal or a socket."""
    returned: T = msgspec.msgpack.decode(msgspec.msgpack.encode(value))
    return returned


class DataChecker:
    def __init__(self) -> None:
        self._checked: list[tuple[str, object, int]] = []
        # Views share most of their parts. Holding the parts keeps their ids from being reused.
        self._plain: dict[int, object] = {}

    def check(self, what: str, value: T) -> T:
        if flaw := self._flaw(value):
            raise Nonconformance(f"{what} is not plain JSON data: ${flaw}")
        self._checked.append((what, value, hash(packed(value))))
        return value

    def confirm_unchanged(self) -> None:
        for what, value, fingerprint in self._checked:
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
