"""Fuzzing: what a careless or hostile client might send in place of an action or a loadout."""

from collections.abc import Iterator
from typing import Any

NUMBERS = (0, -1, 1, 2**31 - 1, -(2**31))
ODD_VALUES: tuple[Any, ...] = (
    *(None, True, *NUMBERS, 0.5, "", "junk", "é" * 500),
    *([], [None], [[], {}], {}, {"type": "junk"}, {"type": []}),
)
# Only this many of a list's items are mutated, so that long lists cost no more than short ones.
ITEMS_MUTATED = 2


def mutations(value: Any) -> Iterator[Any]:
    """Odd values in place of the value, then the value with one part missing, added or mutated."""
    yield from ODD_VALUES
    if isinstance(value, dict):
        yield value | {"junk": 1}
        for key, part in value.items():
            yield {other: value[other] for other in value if other != key}
            yield from (value | {key: mutant} for mutant in mutations(part))
    elif isinstance(value, list) and value:
        yield value[1:]
        yield [*value, value[0]]
        for index, item in enumerate(value[:ITEMS_MUTATED]):
            yield from ([*value[:index], mutant, *value[index + 1 :]] for mutant in mutations(item))
