"""`fracas` in a process that is forked from one with the modules already loaded.

Loading them is most of the cost of a start, and the tests start Fracas hundreds of times.
"""

import gc
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

from fracas.cli.main import main
from tests.rig.seeded import main_with_seed

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(
    [
        *("fracas.cli.main", "fracas.server.process", "fracas.server.wiring"),
        *(f"fracas.engine.{game}.mode" for game in ("arena", "army", "duel", "royale")),
        *("typer._adapters", "unittest.mock", "uvloop"),
    ]
)
# Two threads that ask for an exit code at once can lose it.
_lock = threading.Lock()
_FIRST_ENVIRONMENT, _FIRST_PATH = dict(os.environ), list(sys.path)
_READ_LATER = "FRACAS_", "PYTEST_", "PYTHONDONTWRITEBYTECODE", "PYTHONPATH"


def can_fork(environment):
    """Python and the libraries read most of their variables only while they load."""
    changed = environment.items() ^ _FIRST_ENVIRONMENT.items()
    return all(name.startswith(_READ_LATER) for name, _ in changed)


class Forked:
    """What the tests use of `subprocess.Popen`. Output is appended to two files."""

    def __init__(self, arguments, stdout, stderr, environment, seed=None, cwd="."):
        self._arguments = arguments
        surroundings = (stdout, stderr), dict(environment), _FIRST_PATH, cwd
        self._process = _context.Process(
            target=_run, args=(arguments, seed, *surroundings), daemon=True
        )
        with _lock:
            self._process.start()
        self.pid = self._process.pid

    def poll(self):
        with _lock:
            return self._process.exitcode

    def wait(self, timeout=170):
        give_up = time.monotonic() + timeout
        while (code := self.poll()) is None:
            if time.monotonic() > give_up:
                self.kill()
                raise subprocess.TimeoutExpired(self._arguments, timeout)
            time.sleep(0.01)
        return code

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _run(arguments, seed, outputs, environment, path, cwd):
    gc.freeze()  # A collection would copy all the memory that it shares.
    for number, file in enumerate(outputs, 1):
        os.dup2(os.open(file, os.O_WRONLY | os.O_APPEND | os.O_CREAT), number)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[:] = "fracas", *arguments
    sys.path[:] = *filter(None, environment.get("PYTHONPATH", "").split(os.pathsep)), *path
    if seed:
        main_with_seed(seed)
    else:
        main()
