"""A map whose entries all have the same TTL, and so expire in the order of insertion."""

import math
from collections import OrderedDict
from typing import Generic, TypeVar

V = TypeVar("V")


class Expiring(Generic[V]):
    def __init__(self, ttl: float) -> None:
        self._ttl = ttl
        self._oldest_first: OrderedDict[str, tuple[float, V]] = OrderedDict()

    def __contains__(self, key: object) -> bool:
        return key in self._oldest_first

    def __len__(self) -> int:
        return len(self._oldest_first)

    def get(self, key: str) -> V | None:
        entry = self._oldest_first.get(key)
        return entry[1] if entry else None

    def put(self, key: str, value: V, now: float) -> None:
        self._oldest_first[key] = (now + self._ttl, value)
        self._oldest_first.move_to_end(key)

    def discard(self, key: str) -> None:
        self._oldest_first.pop(key, None)

    def next_due(self) -> float:
        return next(iter(self._oldest_first.values()))[0] if self._oldest_first else math.inf

    def expire(self, now: float) -> list[str]:
        """Remove the expired entries, and return their keys."""
        expired = []
        while self.next_due() <= now:
            expired.append(self._oldest_first.popitem(last=False)[0])
        return expired
