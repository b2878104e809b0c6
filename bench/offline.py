"""Fights between autopilots in this install and in others: their speed, and that they agree."""

import sys
from contextlib import ExitStack
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Annotated

from typer import Argument, Option

from bench import report
from fracas.engine import FracasError
from fracas.engine.registry import installed_modes

WORKER = Path(__file__).with_name("offline_worker.py")


def offline(
    mode: str,
    others: Annotated[
        list[Path] | None, Argument(exists=True, help="The Python of each other install.")
    ] = None,
    fights: Annotated[int, Option(min=1)] = 100,
) -> None:
    """Play each seed in every install in turn, so that a drift in speed affects all alike.

    Example: python -m bench.offline royale ../fracas-0.1.0/.venv/bin/python
    """
    report.chosen([mode], installed_modes(), "mode")
    pythons = [*(others or ()), Path(sys.executable)]
    spent = [0.0] * len(pythons)
    with ExitStack() as stack:
        workers = [
            stack.enter_context(
                Popen([python, "-P", WORKER, mode], stdin=PIPE, stdout=PIPE, text=True, bufsize=1)
            )
            for python in pythons
        ]
        versions = [_answer(worker) for worker in workers]
        for seed in range(fights):
            digests = set()
            for number, worker in enumerate(workers):
                print(seed, file=worker.stdin)
                seconds, digest = _answer(worker).split()
                spent[number] += float(seconds)
                digests.add(digest)
            if len(digests) > 1:
                raise FracasError(f"the installs differ in the events of seed {seed}")
    rows = [
        (str(python), version, f"{fights / seconds:,.1f}", f"{spent[0] / seconds:.2f}")
        for python, version, seconds in zip(pythons, versions, spent, strict=True)
    ]
    print(f"{fights} fights of {mode}, with the same events in each install.")
    report.print_table(("Install", "Python", "Fights a CPU-second", "Ratio"), rows, markdown=False)


def _answer(worker: Popen[str]) -> str:
    assert worker.stdout
    if line := worker.stdout.readline():
        return line.strip()
    raise FracasError("an install could not play the fight")


if __name__ == "__main__":
    report.run_command(offline)
