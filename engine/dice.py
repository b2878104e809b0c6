"""Dice that depend on nothing but their seed.

Draw number `n` is SHA-256 of the seed, a NUL and `n` in decimal, read as a big-endian integer. That
is the same on every Python and machine, and seeing draws tells nothing about the next.
"""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import TypeVar

T = TypeVar("T")


class Dice:
    __slots__ = ("_draws", "_seed")

    def __init__(self, seed: str) -> None:
        self._seed = seed.encode()
        self._draws = 0

    def below(self, bound: int) -> int:
        """One of 0 to `bound - 1`, evenly."""
        self._draws += 1
        return int.from_bytes(sha256(b"%b\0%d" % (self._seed, self._draws)).digest()) % bound

    def between(self, low: int, high: int) -> int:
        """One of `low` to `high`, both included."""
        return low + self.below(high - low + 1)

    def chance(self, times: int, out_of: int) -> bool:
        return self.below(out_of) < times

    def choice(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        order = list(items)
        for last in range(len(order) - 1, 0, -1):
            other = self.below(last + 1)
            order[last], order[other] = order[other], order[last]
        return order


def seed_hash(seed: str) -> str:
    """What is published at the start, so that the seed can be checked at the end."""
    return sha256(seed.encode()).hexdigest()


def autopilot_dice(seed: str, prompt: int) -> Dice:
    """Dice for one decision, apart from the fight's own so that thinking changes no roll."""
    return Dice(f"{seed}/autopilot/{prompt}")
