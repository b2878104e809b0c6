"""Running a swarm's processes, and adding up what they report."""

import multiprocessing
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, wait

from fracas.clients.swarm.plan import Plan
from fracas.clients.swarm.report import Report
from fracas.clients.swarm.worker import SETTLE_SECONDS, Stage, work
from fracas.engine.errors import FracasError

SPARE_FILES = 64


def run_swarm(plan: Plan, processes: int, show: Callable[[Report], None]) -> Report:
    """Ctrl-C ends the run early, with the figures so far."""
    shares = [share for share in plan.split(processes) if share.bots or share.spectators]
    _allow_open_files(shares[0].bots + shares[0].spectators + SPARE_FILES)
    report = Report(plan, len(shares))
    context = multiprocessing.get_context("spawn")
    pipes: list[Connection] = []
    workers = []

    def broadcast(command: str) -> None:
        for pipe in pipes:
            with suppress(OSError):
                pipe.send(command)

    def gather(stage: Stage) -> None:
        behind = list(pipes)
        while behind:
            for number, pipe in enumerate(pipes):
                if pipe in behind and pipe.poll():
                    progress = pipe.recv()
                    report.add(number, progress)
                    if progress.stage == stage:
                        behind.remove(pipe)
            show(report)
            if behind:
                wait(behind)

    on_interrupt = signal.signal(signal.SIGINT, lambda *_: broadcast("leave"))
    try:
        for share in shares:
            ours, theirs = context.Pipe()
            workers.append(context.Process(target=work, args=(share, theirs), daemon=True))
            workers[-1].start()
            theirs.close()
            pipes.append(ours)
        gather("ready")
        broadcast("go")
        gather("settled")
        broadcast("leave")
        gather("gone")
    except (EOFError, ConnectionError):
        broadcast("leave")
        raise FracasError("one of the swarm's processes died") from None
    finally:
        signal.signal(signal.SIGINT, on_interrupt)
        for worker in workers:
            worker.join(SETTLE_SECONDS + 5)
            worker.kill()
    return report


def _allow_open_files(needed: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if allowed != resource.RLIM_INFINITY and allowed < needed:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (needed, most))
        except (ValueError, OSError):
            raise FracasError(
                f"a process needs {needed} open files, and this system allows {most}:"
                " raise `ulimit -Hn`, or use more --workers"
            ) from None
