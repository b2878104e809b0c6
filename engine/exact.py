"""Exact numbers: how rules round them, and how the calculators show them."""

from fractions import Fraction
from typing import TypeAlias

PLACES = 6

Factors: TypeAlias = dict[str, list[int]]
"""Each factor by name, as `[numerator, denominator]`, which is how events show it."""


def floor_product(factors: Factors, dividend: int = 1) -> int:
    """It divides only once, so nothing is rounded on the way."""
    divisor = 1
    for numerator, denominator in factors.values():
        dividend *= numerator
        divisor *= denominator
    return dividend // divisor


def half_up(number: Fraction) -> int:
    """floor(number + 1/2). Python's own `round` goes to the even neighbour."""
    return (2 * number.numerator + number.denominator) // (2 * number.denominator)


def spelled(number: Fraction) -> str:
    """A decimal, which ends in an ellipsis if it had to be cut: `1.25`, `0.986666…`."""
    digits, cut = divmod(abs(number) * 10**PLACES, 1)
    whole, decimals = divmod(digits, 10**PLACES)
    text = f"{'-' if number < 0 else ''}{whole}.{decimals:0{PLACES}}"
    return f"{text}…" if cut else text.rstrip("0").rstrip(".")
