"""The options of the commands that play a series of seeds."""

from typing import Annotated

import typer

from fracas.engine import FracasError

MAX_FIGHTS = 10**9
MAX_WORKERS = 256
MAX_SEED_LENGTH = 64


def _checked(seed: str) -> str:
    if not seed.isprintable() or len(seed) > MAX_SEED_LENGTH:
        raise FracasError(f"the seed must be printable, and {MAX_SEED_LENGTH} characters at most")
    return seed


Fights = Annotated[
    int, typer.Option(min=1, max=MAX_FIGHTS, metavar="N", help="How many fights to play.")
]
Series = Annotated[
    str,
    typer.Option(metavar="S", callback=_checked, help="The fights' seeds are S-1, S-2 and so on."),
]
Workers = Annotated[
    int | None,
    typer.Option(
        min=1,
        max=MAX_WORKERS,
        metavar="N",
        help="How many processes play. The result is the same.",
        show_default="one a core",
    ),
]
