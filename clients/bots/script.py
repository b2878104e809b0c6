"""A user's script: a Python file whose function `choose(turn)` returns an action.

It runs in a process of its own, because only a process can be stopped whatever it is doing. That
guards against mistakes, not malice: the script has all its user's rights.
"""

import inspect
import multiprocessing
import os
import random
import runpy
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from types import FrameType
from typing import Any, Self

import msgspec

from fracas.engine import Action, FracasError, Turn

LOAD_SECONDS = 30
STACK_TRACE_SECONDS = 2
MAX_ACTION_BYTES = 4096


class ScriptFailed(FracasError):
    """The script chose nothing. The message tells its author why."""


def ready_scripts(mode: str) -> dict[str, Path]:
    """The scripts that come with Fracas for a mode, by name."""
    files = sorted(Path(__file__).parents[1].glob("*/strategies/[a-z]*.py"))
    return {file.stem: file for file in files if file.parents[1].name == mode}


class Script:
    """Use it in a `with`, which raises `FracasError` if the file cannot be loaded.

    Its globals last from turn to turn, until it hangs or dies: then it is loaded afresh. `seed` is
    for its `random` module. If `quiet`, what it prints is dropped.
    """

    def __init__(self, file: Path, seed: str | None = None, quiet: bool = False) -> None:
        self.slowest = 0.0
        """The seconds that its slowest decision took."""
        self._file = file
        self._seed = seed
        self._quiet = quiet
        self._process: BaseProcess | None = None
        self._pipe: Connection

    def __enter__(self) -> Self:
        if not self._file.is_file():
            raise FracasError(f"there is no script {str(self._file)!r}")
        self._load()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def reload(self, seed: str) -> None:
        """Run the file again, so that a fight does not depend on those before it."""
        self._seed = seed
        self._load()

    def choose(self, turn: Turn, seconds: float) -> Action:
        """Blocks for up to `seconds`. Raises `ScriptFailed`."""
        if not self._process:
            self._load()
        began = time.perf_counter()
        try:
            action: Action = self._ask(turn, seconds)
        finally:
            self.slowest = max(self.slowest, min(seconds, time.perf_counter() - began))
        return action

    def _load(self) -> None:
        if not self._process or not self._process.is_alive():
            context = multiprocessing.get_context("spawn")
            self._pipe, theirs = context.Pipe()
            arguments = self._file, self._quiet, theirs
            self._process = context.Process(target=_serve, args=arguments, daemon=True)
            self._process.start()
            theirs.close()
        try:
            self._ask(self._seed, LOAD_SECONDS)
        except ScriptFailed:
            self._stop()
            raise

    def _ask(self, question: Turn | str | None, seconds: float) -> Any:
        with suppress(OSError):  # If it has died, reading says so.
            self._pipe.send(question)
        try:
            if not self._pipe.poll(seconds):
                raise ScriptFailed(f"{self._file} took over {seconds:.1f} s{self._interrupt()}")
            problem, answer = self._pipe.recv()
        except (EOFError, OSError):
            self._stop()
            raise ScriptFailed(f"{self._file} ended its own process") from None
        if problem:
            raise ScriptFailed(problem)
        return answer

    def _interrupt(self) -> str:
        """Kill a script that hangs, and return its stack trace if it can still send one."""
        where = None
        if sys.platform != "win32" and self._process and self._process.pid:
            os.kill(self._process.pid, signal.SIGUSR1)
            if self._pipe.poll(STACK_TRACE_SECONDS):
                where, _ = self._pipe.recv()
        self._stop()
        return f". {where}" if where else ""

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            process.join()


def _serve(file: Path, quiet: bool, pipe: Connection) -> None:
    """The script's process. It is sent turns, and a seed whenever it is to load the file.

    Each answer is a pair: a problem, or else an action.
    """
    threading.Thread(target=_die_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        signal.signal(signal.SIGUSR1, lambda _, frame: _send_stack_trace(pipe, frame))
    if quiet:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    # What the script prints must not mix with a command's JSON.
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sys.path.insert(0, str(file.resolve().parent))
    choose: Any = None
    with suppress(EOFError, OSError):
        while True:
            question = pipe.recv()
            if isinstance(question, Turn):
                pipe.send(_attempt(file, choose, question))
            else:
                random.seed(question)
                problem, choose = _run_file(file)
                pipe.send((problem, None))


def _run_file(file: Path) -> tuple[str | None, Any]:
    """A problem, or else the file's `choose`."""
    try:
        choose = runpy.run_path(str(file), run_name=file.stem).get("choose")
    except BaseException as error:
        return _load_problem(file, error), None
    if not callable(choose):
        return f"{file} defines no function choose(turn)", None
    if inspect.iscoroutinefunction(choose) or inspect.isgeneratorfunction(choose):
        return f"{file}: choose(turn) must return its action, with no async or yield", None
    return None, choose


def _attempt(file: Path, choose: Callable[[Turn], object], turn: Turn) -> tuple[str | None, Any]:
    try:
        action = choose(turn)
    except BaseException as error:
        frames = traceback.extract_tb(error.__traceback__)
        return _with_frames(f"{file} raised {type(error).__name__}: {error}", frames), None
    with suppress(TypeError, ValueError, OverflowError, RecursionError):
        packed = msgspec.msgpack.encode(action)
        if isinstance(action, dict) and len(packed) <= MAX_ACTION_BYTES:
            return None, msgspec.msgpack.decode(packed)
    return f"{file} returned {action!r:.80}, not an action such as one of turn.legal", None


def _send_stack_trace(pipe: Connection, frame: FrameType | None) -> None:
    pipe.send((_with_frames("It was at:", traceback.extract_stack(frame)), None))


def _with_frames(headline: str, frames: traceback.StackSummary) -> str:
    """The headline, then the innermost stack frames that belong to the script."""
    ours = [depth for depth, frame in enumerate(frames) if frame.filename == __file__]
    theirs = frames[max(ours, default=-1) + 1 :][-8:]
    return "\n".join([headline, "".join(traceback.format_list(theirs))]).rstrip()


def _load_problem(file: Path, error: BaseException) -> str:
    if "null bytes" in str(error):
        return f"{file} is not UTF-8 text: save it as that"
    if isinstance(error, SyntaxError):
        return f"{error.filename or file}, line {error.lineno or 1}: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(file)]
    return f"{file}{lines[-1] if lines else ''}: {type(error).__name__}: {error}"


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
