"""A server under measurement: one process on one core, read from outside."""

import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from fracas.engine import FracasError

BUILD = Path(__file__).parents[1] / "build"
PYTHON = Path(sys.executable)
START_SECONDS = 60

# Read before anything is pinned. With a single core, server and load share it.
_CORES = sorted(os.sched_getaffinity(0))
SERVER_CORE, LOAD_CORE = _CORES[-1], _CORES[0]


@dataclass
class Server:
    process: psutil.Process
    port: int

    @property
    def url(self) -> str:
        return f"ws://127.0.0.1:{self.port}/ws"

    def cpu_seconds(self) -> float:
        """User and system time, of all threads."""
        times = self.process.cpu_times()
        return times.user + times.system

    def resident_bytes(self) -> int:
        return self.process.memory_info().rss


def pin_load_generator() -> None:
    """Move to the load's core, and allow as many open files as the system does."""
    os.sched_setaffinity(0, {LOAD_CORE})
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


@contextmanager
def scratch() -> Iterator[Path]:
    """Under build/, because /tmp is often in memory, where a journal's sync costs nothing."""
    BUILD.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=BUILD, prefix="bench-") as folder:
        yield Path(folder)


@contextmanager
def serving(command: Sequence[str], folder: Path, settings: Mapping[str, str]) -> Iterator[Server]:
    """Run a server that logs its port. The caller's own settings for servers do not reach it."""
    log_file = folder / "server.log"
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("FRACAS_", "NODE_", "DEBUG"))
    }
    with log_file.open("w") as log:
        process = subprocess.Popen(
            command,
            stdout=log,
            stderr=log,
            env={**inherited, **settings},
            preexec_fn=partial(os.sched_setaffinity, 0, {SERVER_CORE}),
        )
    try:
        yield Server(psutil.Process(process.pid), _await_port(process, log_file))
    finally:
        process.terminate()
        try:
            process.wait(10)
        finally:
            process.kill()


def fracas(folder: Path, *flags: str, python: Path = PYTHON) -> AbstractContextManager[Server]:
    program = python.with_name("fracas")
    command = [str(program), "serve", "--port=0", f"--db={folder / 'fracas.db'}", *flags]
    return serving(command, folder, {})


def build_of(python: Path) -> str:
    """The version of an install's Python, and whether its Fracas is compiled."""
    script = "import platform, fracas.actors.runtime as r; print(platform.python_version(), r)"
    asked = subprocess.run([python, "-Pc", script], capture_output=True, text=True)
    if asked.returncode:
        raise FracasError(f"{python} cannot import Fracas:\n{asked.stderr}")
    version, module = asked.stdout.split(maxsplit=1)
    return f"Python {version}, {'plain' if 'runtime.py' in module else 'compiled'}"


def _await_port(process: subprocess.Popen[bytes], log_file: Path) -> int:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        for line in log_file.read_text().split("\n")[:-1]:
            if '"listening"' in line:
                return int(json.loads(line)["port"])
        time.sleep(0.05)
    raise FracasError(f"the server did not start:\n{log_file.read_text()}")
