"""Playing a study's fights on several processes.

Each worker takes the next fight's number from one counter and keeps sums of its own, which it sends
once, at the end. So no core idles while there are fights left, and there is nothing to queue.
"""

import os
import signal
from collections.abc import Callable
from multiprocessing import Pipe, Process, Value, parent_process
from multiprocessing.connection import Connection, wait
from multiprocessing.sharedctypes import Synchronized
from typing import Any

from msgspec import Struct

from fracas.engine import FracasError
from fracas.engine.balance.summary import seed_of, summarize_fight
from fracas.engine.balance.tally import Study
from fracas.engine.registry import find_mode

PROGRESS_SECONDS = 0.2


class Plan(Struct, frozen=True):
    mode: str
    contents: list[Any]
    series: str
    fights: int


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_study(plan: Plan, workers: int, on_progress: Callable[[int], None]) -> Study:
    taken = Value("q", 0)
    study = Study(len(plan.contents))
    running: dict[Any, Process] = {}
    try:
        # Workers inherit this, which leaves Ctrl-C to the parent alone.
        on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            for _ in range(min(workers, plan.fights)):
                inbox, outbox = Pipe(duplex=False)
                with outbox:
                    worker = Process(target=_work, args=(plan, taken, outbox), daemon=True)
                    worker.start()
                running[inbox] = worker
        except OSError as error:
            raise FracasError(f"cannot start {workers} workers: {error.strerror}") from error
        finally:
            signal.signal(signal.SIGINT, on_interrupt)

        while running:
            for ready in wait(list(running), PROGRESS_SECONDS):
                study.merge(_collect(ready, running[ready]))
                running.pop(ready).join()
            # Read without the lock, which a killed worker may have taken with it.
            on_progress(max(0, taken.get_obj().value - len(running)))
    finally:
        for worker in running.values():
            worker.kill()
            worker.join()
    return study


def _collect(inbox: Any, worker: Process) -> Study:
    try:
        sent: Study | FracasError = inbox.recv()
    except (EOFError, OSError):
        worker.join()
        raise FracasError(f"a worker died, with exit status {worker.exitcode}") from None
    if isinstance(sent, FracasError):
        raise sent
    return sent


def _work(plan: Plan, taken: "Synchronized[int]", outbox: Connection) -> None:
    mode = find_mode(plan.mode)
    study = Study(len(plan.contents))
    parent = parent_process()
    while parent and parent.is_alive():
        with taken.get_lock():
            number = taken.value + 1
            taken.value = min(number, plan.fights)
        if number > plan.fights:
            outbox.send(study)
            return
        seed = seed_of(plan.series, number)
        try:
            study.add(number, [summarize_fight(mode, content, seed) for content in plan.contents])
        except Exception as error:
            cause = str(error) if isinstance(error, FracasError) else repr(error)
            outbox.send(FracasError(f"the {plan.mode} fight with seed {seed!r} failed: {cause}"))
            return
