"""Running sums, and the estimates that they give.

Fights are independent, but the sides of one fight are not, so a fight is always one observation.
Sums are integers, so the order in which they are added or merged cannot change a result.
"""

from math import log, sqrt
from statistics import NormalDist
from typing import NamedTuple, Self

from msgspec import Struct

WHOLE = 720_720
"""One win. It divides evenly among up to sixteen sides, and to within a millionth among more."""

Z_95 = NormalDist().inv_cdf(0.975)


class Estimate(Struct, frozen=True):
    """A value and its 95% confidence interval."""

    value: float
    low: float
    high: float

    def times(self, factor: float) -> "Estimate":
        return Estimate(*(round(each * factor, 5) for each in (self.value, self.low, self.high)))


class Result(NamedTuple):
    """What some sides took of one fight's win, and what their number entitled them to."""

    won: int = 0
    due: int = 0


class Examples(Struct):
    """The numbers of the first fights that went well and badly."""

    good: int | None = None
    bad: int | None = None

    def note(self, number: int, margin: int) -> None:
        if margin > 0:
            self.good = earliest(self.good, number)
        elif margin < 0:
            self.bad = earliest(self.bad, number)

    def merge(self, other: Self) -> None:
        self.good = earliest(self.good, other.good)
        self.bad = earliest(self.bad, other.bad)


class Record(Struct):
    """Wins against the wins that were due."""

    fights: int = 0
    won: int = 0
    due: int = 0
    due_squared: int = 0

    def add(self, won: int, due: int) -> None:
        self.fights += 1
        self.won += won
        self.due += due
        self.due_squared += due * due

    def merge(self, other: Self) -> None:
        self.fights += other.fights
        self.won += other.won
        self.due += other.due
        self.due_squared += other.due_squared

    def share(self) -> Estimate:
        """Wins over wins due, with Wilson's interval for trials whose odds differ.

        At a true share `s`, a fight is won with chance `s × due`. The bounds are the two `s` at
        which `(won − s × due)² = z² × (s × due − s² × due_squared)`.
        """
        won, due, due_squared = self.won / WHOLE, self.due / WHOLE, self.due_squared / WHOLE**2
        a = due**2 + Z_95**2 * due_squared
        b = due * (won + Z_95**2 / 2)
        spread = sqrt(max(0, b**2 - a * won**2))
        share = won / due
        # Near a clean sweep the odds are no longer in proportion, and the roots can fall short.
        most = self.fights / due
        high = most if share * due_squared >= due else max(share, min(most, (b + spread) / a))
        return Estimate(share, max(0.0, (b - spread) / a), high)

    def evidence_against(self, share: float) -> float:
        """Minus the logarithm of a bound on the chance of straying this far from a true `share`.

        This is Hoeffding's bound, which unlike a normal curve holds for any size of sample.
        """
        seen = self.won / WHOLE / self.fights
        expected = share * self.due / WHOLE / self.fights
        if expected >= 1:
            return 0
        outcomes = ((seen, expected), (1 - seen, 1 - expected))
        return self.fights * sum(p * log(p / q) for p, q in outcomes if p > 0)


class Pairing(Struct):
    """The products of two results on the same seed, from which their difference's error follows."""

    products: list[int]

    @classmethod
    def empty(cls) -> Self:
        return cls([0] * 16)

    def add(self, first: Result, second: Result) -> None:
        terms = (*first, *second)
        self._add([a * b for a in terms for b in terms])

    def merge(self, other: Self) -> None:
        self._add(other.products)

    def _add(self, products: list[int]) -> None:
        self.products = [a + b for a, b in zip(self.products, products, strict=True)]

    def difference(self, first: Record, second: Record) -> tuple[Estimate, float]:
        """The second share less the first, and the evidence that they differ.

        Where both versions field the same sides, this is McNemar's test: only seeds whose result
        changed count. One more such seed is assumed, so that a small sample never looks exact.
        """
        pooled = (first.won + second.won) / (first.due + second.due)
        weights = (-1 / first.due, pooled / first.due, 1 / second.due, -pooled / second.due)
        pairs = (a * b for a in weights for b in weights)
        variance = sum(w * product for w, product in zip(pairs, self.products, strict=True))
        variance += WHOLE**2 / (first.due * second.due)
        change = second.won / second.due - first.won / first.due
        margin = Z_95 * sqrt(variance)
        return Estimate(change, change - margin, change + margin), change**2 / variance / 2


def evidence_needed(claims: int, risk: float = 0.05) -> float:
    """Enough that, of so many two-sided claims, even one is false only at this `risk`."""
    return log(2 * max(1, claims) / risk)


def earliest(one: int | None, other: int | None) -> int | None:
    return other if one is None or (other is not None and other < one) else one
