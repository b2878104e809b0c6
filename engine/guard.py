"""Calling a mode so that, whatever it does, its caller sees at worst an ordinary exception.

A call only notes that it is under way. The server's watchdog reads that note from another thread,
and raises `Interrupted` inside a call that has gone on for too long.
"""

import ctypes
import signal
import threading
from collections.abc import Callable
from traceback import walk_tb
from typing import TypeVar, TypeVarTuple

from fracas.engine.mode import AnyMode, Game, Mode

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_raise_in_thread = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_ulong, ctypes.py_object)(
    ("PyThreadState_SetAsyncExc", ctypes.pythonapi)
)
_NOTHING: "ctypes.py_object[object]" = ctypes.py_object()


class OverLimitError(RuntimeError):
    """A mode took more time, or a fight more room, than it may. It gets no second try."""


class Interrupted(BaseException):
    """It is no `Exception`, so that a mode's `except Exception` cannot swallow it."""


class Calls:
    """One thread's calls into modes. `current` numbers the one under way, and is 0 between them."""

    __slots__ = ("count", "current", "interrupted", "mode", "thread")

    def __init__(self) -> None:
        self.thread = threading.get_ident()
        self.count = self.current = 0
        self.mode: AnyMode | None = None
        self.interrupted = False

    def interrupt(self, number: int) -> None:
        """From another thread, interrupt that call if it is still under way."""
        # Python switches threads only at a call or a loop, so the check still holds at the raise.
        if self.current == number:
            self.interrupted = True
            _raise_in_thread(self.thread, Interrupted)


class _ThisThread(threading.local):
    def __init__(self) -> None:
        self.calls = Calls()


this_thread = _ThisThread()


def guarded(mode: AnyMode, call: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """Run a hook of `mode`, or code that does nothing but run hooks, since it may stop anywhere.

    Raises `OverLimitError` if it is interrupted, and `RuntimeError` for such as `SystemExit`.
    """
    calls = this_thread.calls
    if calls.current:
        return call(*arguments)
    try:
        try:
            calls.mode = mode
            calls.current = calls.count = calls.count + 1
            result = call(*arguments)
        finally:
            calls.current = 0
            if calls.interrupted:
                # An interruption that has not arrived yet must not hit the caller.
                _raise_in_thread(calls.thread, _NOTHING)
        if calls.interrupted:
            raise Interrupted  # The mode caught it, so its result depends on timing.
    except BaseException as error:
        if calls.interrupted:
            calls.interrupted = False
            culprit = _culprit(mode, error)
            raise OverLimitError(f"{culprit} was over its time limit") from error
        if isinstance(error, Exception) or _is_ctrl_c(error):
            raise
        raise RuntimeError(f"{_culprit(mode, error)} raised {error!r}") from error
    return result


def _is_ctrl_c(error: BaseException) -> bool:
    interruptible = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    return interruptible and isinstance(error, KeyboardInterrupt)


def _culprit(mode: AnyMode, error: BaseException) -> str:
    """The mode, and the outermost of its own methods that was running."""
    hooks = (
        frame.f_code.co_name
        for frame, _ in walk_tb(error.__traceback__)
        if isinstance(frame.f_locals.get("self"), Mode | Game)
        and frame.f_globals["__name__"] != Mode.__module__
    )
    hook = next(hooks, None)
    return f"`{hook}` of the mode {mode.name}" if hook else f"the mode {mode.name}"
