"""Playing a series of seeds on several processes, with a progress bar.

Each worker takes the next seed's number from one counter and keeps sums of its own, which it sends
once, at the end. So no core idles while there are seeds left, and there is nothing to queue.
"""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing import Pipe, Process, Value, parent_process
from multiprocessing.connection import Connection, wait
from multiprocessing.sharedctypes import Synchronized
from typing import Any, TypeAlias, TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from fracas.engine import FracasError

T = TypeVar("T")
Job: TypeAlias = Callable[[Iterator[int]], T]
"""Plays the seeds whose numbers it is given, and returns its sums."""

PROGRESS_SECONDS = 0.2


def run_series(job: Job[T], seeds: int, workers: int | None, fights_a_seed: int = 1) -> list[T]:
    """Each worker's sums. By default there is one worker a core."""
    workers = min(workers or _usable_cores(), seeds)
    taken = Value("q", 0)
    running: dict[Any, Process] = {}
    sums = []
    try:
        # Workers inherit this, which leaves Ctrl-C to the parent alone.
        on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            for _ in range(workers):
                inbox, outbox = Pipe(duplex=False)
                with outbox:
                    worker = Process(target=_work, args=(job, seeds, taken, outbox))
                    worker.start()
                running[inbox] = worker
        except OSError as error:
            raise FracasError(f"cannot start {workers} workers: {error.strerror}") from error
        finally:
            signal.signal(signal.SIGINT, on_interrupt)

        with _progress() as progress:
            task = progress.add_task("Fighting", total=seeds * fights_a_seed)
            while running:
                for ready in wait(list(running), PROGRESS_SECONDS):
                    sums.append(_collect(ready, running[ready]))
                    running.pop(ready).join()
                # Read without the lock, which a killed worker may have taken with it.
                done = max(0, taken.get_obj().value - len(running))
                progress.update(task, completed=done * fights_a_seed, refresh=True)
    finally:
        for worker in running.values():
            worker.kill()
            worker.join()
    return sums


@contextmanager
def naming_the_seed(mode: str, seed: str) -> Iterator[None]:
    """Turn any failure of a fight into an error that says how to repeat it."""
    try:
        yield
    except Exception as error:
        cause = str(error) if isinstance(error, FracasError) else repr(error)
        raise FracasError(f"the {mode} fight with seed {seed!r} failed: {cause}") from error


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _progress() -> Progress:
    stderr = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    return Progress(
        *columns, console=stderr, auto_refresh=False, transient=True, disable=not stderr.is_terminal
    )


def _collect(inbox: Any, worker: Process) -> Any:
    try:
        sent = inbox.recv()
    except (EOFError, OSError):
        worker.join()
        raise FracasError(f"a worker died, with exit status {worker.exitcode}") from None
    if isinstance(sent, FracasError):
        raise sent
    return sent


def _work(job: Job[T], seeds: int, taken: "Synchronized[int]", outbox: Connection) -> None:
    try:
        outbox.send(job(_numbers(seeds, taken)))
    except FracasError as error:
        outbox.send(FracasError(str(error)))


def _numbers(seeds: int, taken: "Synchronized[int]") -> Iterator[int]:
    parent = parent_process()
    while parent and parent.is_alive():
        with taken.get_lock():
            number = taken.value + 1
            taken.value = min(number, seeds)
        if number > seeds:
            return
        yield number
    raise SystemExit(1)
