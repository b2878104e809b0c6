"""`make bench-scale`: Fracas alone, against fixed bounds."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from bench import capacity, report, stalls
from bench.process import BUILD, pin_load_generator
from bench.trials import Figure, Sizes
from fracas.engine import FracasError

PARTS = {
    part.__name__: part
    for part in (
        capacity.crowd,
        capacity.fight_memory,
        stalls.stall_gc,
        stalls.stall_sign_ins,
        stalls.stall_replay,
        stalls.stall_royales,
        capacity.offline,
        capacity.soak,
    )
}


def scale(
    parts: Annotated[list[str] | None, Argument(help=", ".join(PARTS))] = None,
    skip: Annotated[list[str] | None, Option(help="Leave this part out.")] = None,
    seconds: Annotated[float, Option(min=1, help="How long a load is held.")] = Sizes.seconds,
    soak_minutes: Annotated[float, Option(min=0.01)] = Sizes.soak_minutes,
    think_seconds: Annotated[float, Option(min=0, help="In the crowd.")] = Sizes.think_seconds,
    share: Annotated[float, Option(min=0.001, help="Scale every crowd and count.")] = Sizes.share,
    markdown: Annotated[bool, Option("--markdown", help="Print the table as Markdown.")] = False,
    output: Path = BUILD / "bench-scale.json",
) -> None:
    """Measure capacity, stalls and costs. The exit status is 1 if a bound is passed.

    Example: make bench-scale ARGS='crowd fight_memory --seconds 10'
    """
    skipped = report.chosen(skip, PARTS, "part") if skip else []
    names = [name for name in report.chosen(parts, PARTS, "part") if name not in skipped]
    sizes = Sizes(seconds, soak_minutes, think_seconds, share)
    pin_load_generator()
    figures: list[Figure] = []
    for name in names:
        print(f"{name}...", file=sys.stderr)
        try:
            figures += PARTS[name](sizes)
        except FracasError as error:
            figures.append(Figure(f"{name}: {error}", 1, "failure", at_most=0))
    saved = [asdict(figure) | {"verdict": figure.verdict} for figure in figures]
    report.save({"machine": report.machine(), "sizes": asdict(sizes), "figures": saved}, output)
    print(f"{report.machine()}.\n")
    report.print_table(("figure", "measured", "at most", "verdict"), map(_row, figures), markdown)
    if any(figure.verdict == "FAIL" for figure in figures):
        raise Exit(1)


def _row(figure: Figure) -> list[str]:
    places = 1 if abs(figure.value) < 100 and figure.value % 1 else 0
    measured = f"{figure.value:,.{places}f} {figure.unit}".strip()
    bound = "" if figure.at_most is None else f"{figure.at_most:g}"
    return [figure.name, measured, bound, figure.verdict]


if __name__ == "__main__":
    report.run_command(scale)
