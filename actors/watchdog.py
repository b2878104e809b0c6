"""The time limit on calls into a mode, kept by a thread that looks at the event loop's thread.

It needs no signal, and the calls read no clock. Time is counted in the watchdog's own ticks, of
which a paused process has none. A call is charged the CPU that its thread used in each tick, of
which an overloaded machine gives it little.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from fracas.engine.guard import Calls, this_thread

TICK_SECONDS = 0.1
MAX_CPU_SECONDS = 1.0
# For a mode that sleeps or waits in its loop, and so uses no CPU.
MAX_TICKS = 50


@contextmanager
def limiting_mode_calls() -> Iterator[None]:
    """Within this block, the current thread's calls into modes have a time limit."""
    done = threading.Event()
    arguments = (this_thread.calls, _cpu_clock(), done)
    thread = threading.Thread(target=_watch, args=arguments, name="fracas-watchdog", daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _cpu_clock() -> Callable[[], float]:
    """The current thread's or, where other threads cannot read that, the whole process's."""
    if hasattr(time, "pthread_getcpuclockid"):
        return partial(time.clock_gettime, time.pthread_getcpuclockid(threading.get_ident()))
    return time.process_time


def _watch(calls: Calls, cpu_clock: Callable[[], float], done: threading.Event) -> None:
    watched, ticks, used, cpu = 0, 0, 0.0, 0.0
    # A mode with a bare `except` may catch an interruption, so more follow at once.
    while not done.wait(0.001 if calls.interrupted else TICK_SECONDS):
        current, before, cpu = calls.current, cpu, cpu_clock()
        if not current or current != watched:
            watched, ticks, used = current, 0, 0.0
            continue
        ticks += 1
        # A garbage collection or a paused virtual machine looks like one very long tick.
        used += min(cpu - before, TICK_SECONDS)
        if used >= MAX_CPU_SECONDS or ticks >= MAX_TICKS:
            calls.interrupt(watched)
