"""The time limit on calls into a mode, kept by a thread that looks at the event loop's thread.

It needs no signal, and the calls read no clock. Time is counted in the watchdog's own ticks, of
which a paused process has none. A call is charged the CPU that its thread used in each tick, of
which an overloaded machine gives it little.
"""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from fracas.engine.guard import Calls, this_thread

TICK_SECONDS = 0.1
MAX_CPU_SECONDS = 1.0
# For a mode that sleeps or waits in its loop, and so uses no CPU.
MAX_WAIT_SECONDS = 5.0
# A mode that loops in each of its fights would hold the loop for minutes. So after a few
# interruptions it gets a share of these limits, until a while has passed with none.
STRIKES = 3
STRICT_SHARE = 0.1
STRICT_SECONDS = 60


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
    watched, waited, used, cpu = 0, 0.0, 0.0, 0.0
    strikes: Counter[object] = Counter()
    struck, struck_at, tick = 0, 0.0, TICK_SECONDS
    # A mode with a bare `except` may catch an interruption, so more follow at once.
    while not done.wait(0.001 if calls.current == struck != 0 else tick):
        current, before, cpu = calls.current, cpu, cpu_clock()
        if not current or current != watched:
            watched, waited, used = current, 0.0, 0.0
            if time.monotonic() - struck_at > STRICT_SECONDS:
                strikes.clear()
                tick = TICK_SECONDS
            continue
        waited += tick
        # A garbage collection or a paused virtual machine looks like one very long tick.
        used += min(cpu - before, tick)
        mode = type(calls.mode)
        share = STRICT_SHARE if strikes[mode] >= STRIKES else 1
        if used >= MAX_CPU_SECONDS * share or waited >= MAX_WAIT_SECONDS * share:
            strikes[mode] += watched != struck
            struck, struck_at = watched, time.monotonic()
            tick = TICK_SECONDS * STRICT_SHARE
            calls.interrupt(watched)
