"""How much faster `fracas balance` is on two cores than on one: `python -m bench.balance`."""

import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median
from typing import Annotated

import typer

from bench.report import machine, run_command
from fracas.engine import FracasError

AIM = 1.7


def timed(command: list[str], cores: list[int]) -> tuple[float, bytes]:
    """The whole command, start-up and report included, confined to these cores."""
    start = time.perf_counter()
    confine = partial(os.sched_setaffinity, 0, cores)
    done = subprocess.run(command, stdout=subprocess.PIPE, preexec_fn=confine)
    if done.returncode:
        raise typer.Exit(done.returncode)
    return time.perf_counter() - start, done.stdout


def main(
    mode: str = "arena",
    fights: Annotated[int, typer.Option(min=1)] = 10_000,
    rounds: Annotated[int, typer.Option(min=1)] = 3,
) -> None:
    """Time the same run on one core and on two. Fails if the median ratio is under 1.7.

    Example: python -m bench.balance --mode royale --fights 60
    """
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        raise FracasError("this needs two cores")
    fracas = str(Path(sys.executable).with_name("fracas"))
    command = [fracas, "balance", mode, "--fights", str(fights), "--json"]
    print(f"{fights:,} {mode} fights, on {machine()}")
    ratios = []
    for _ in range(rounds):
        (one, report), (two, again) = (timed(command, cores[:count]) for count in (1, 2))
        if report != again:
            raise FracasError("one core and two gave different reports")
        ratios.append(one / two)
        print(f"one core {one:.1f} s, two cores {two:.1f} s: {one / two:.2f} times", flush=True)
    print(f"median: {median(ratios):.2f} times")
    if median(ratios) < AIM:
        raise FracasError(f"the aim is {AIM} times")


if __name__ == "__main__":
    run_command(main)
