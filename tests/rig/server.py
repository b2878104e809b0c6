"""A real `fracas serve` process on loopback."""

import json
import os
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.request
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.rig.forked import Forked, can_fork
from tests.rig.manual import ROOT

FRACAS = str(Path(sys.executable).with_name("fracas"))
# With -P, the modules beside the script cannot shadow others.
SEEDED = [sys.executable, "-P", str(Path(__file__).with_name("seeded.py"))]
# These read the standard input or start processes, which a fork would do in another way.
NOT_FORKED = {"balance", "bot", "calc", "play", "simulate", "swarm", "versus"}


def fracas(*arguments, env=os.environ, cwd=".", **options):
    """Run the command to its end."""
    command = [FRACAS, *map(str, arguments)]
    if options or NOT_FORKED.intersection(command[1:2]) or not can_fork(env):
        return subprocess.run(
            command, capture_output=True, text=True, timeout=170, env=env, cwd=cwd, **options
        )
    with TemporaryDirectory() as folder:
        outputs = Path(folder, "stdout"), Path(folder, "stderr")
        code = Forked(command[1:], *outputs, env, cwd=cwd).wait()
        return subprocess.CompletedProcess(command, code, *(file.read_text() for file in outputs))


@cache
def _source_of_the_server():
    folders = "actors", "cli", "net", "server", "store"
    return "".join(f.read_text("utf-8") for each in folders for f in (ROOT / each).rglob("*.py"))


class Server:
    """Options are `serve`'s flags, as in `Server(folder, turn_seconds=1, demo=True)`.

    With a `seed`, a string, its fights get the same seeds on every run.
    """

    def __init__(self, folder, env=None, seed=None, **options):
        folder.mkdir(parents=True, exist_ok=True)
        self.options = {"db": folder / "fracas.db", "port": 0, "pace_ms": 0}
        self.options |= {"stop_delay_seconds": 0} | options
        self.env = env or {}
        self.seed = seed
        self.log_file = folder / "server.log"
        self.process = None
        self._paused = False

    @property
    def db(self):
        return self.options["db"]

    @property
    def port(self):
        return self.options["port"]

    @property
    def url(self):
        return f"ws://127.0.0.1:{self.port}/ws"

    @property
    def answers(self):
        return self.process.poll() is None and not self._paused

    def start(self, **changes):
        """Start it, or start it again on the same port and database."""
        self.options |= changes
        flags = []
        for name, value in self.options.items():
            flag = name.replace("_", "-")
            if isinstance(value, bool):
                flags.append(f"--{flag}" if value else f"--no-{flag}")
            else:
                flags.append(f"--{flag}={value}")
        with self.log_file.open("a") as log:
            seen = len(self.logged("listening"))
            seed, env = self.seed and f"{self.seed}/{seen}", os.environ | self.env
            # Forks hash strings alike, so the first restart is a new Python, which does not.
            if can_fork(env) and seen != 1:
                self.process = Forked(["serve", *flags], self.log_file, self.log_file, env, seed)
            else:
                command = [*([*SEEDED, seed] if seed else [FRACAS]), "serve", *flags]
                self.process = subprocess.Popen(command, stdout=log, stderr=log, env=env)
        give_up = time.monotonic() + 60
        while len(lines := self.logged("listening")) == seen:
            assert self.process.poll() is None, self.log_file.read_text()
            assert time.monotonic() < give_up, "the server did not start"
            time.sleep(0.02)
        self.options["port"] = lines[-1]["port"]
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(30)

    def pause(self):
        self._paused = True
        self.process.send_signal(signal.SIGSTOP)

    def resume(self):
        self._paused = False
        self.process.send_signal(signal.SIGCONT)

    def logged(self, event):
        """The log's lines about `event`, which must be one that the server can log."""
        if f'"{event}"' not in _source_of_the_server():
            raise LookupError(f"the server never logs {event!r}")
        whole_lines = self.log_file.read_text().split("\n")[:-1]
        lines = (json.loads(line) for line in whole_lines if line.startswith("{"))
        return [line for line in lines if line["event"] == event]

    def get(self, path):
        """The status and text of an HTTP route."""
        try:
            with urllib.request.urlopen(f"http://127.0.0.1:{self.port}{path}", timeout=30) as page:
                return page.status, page.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()

    def metrics(self):
        """Every sample by name. One with labels is there only once it has been counted."""
        lines = (line for line in self.get("/metrics")[1].splitlines() if not line.startswith("#"))
        return {name: float(value) for name, value in (line.rsplit(" ", 1) for line in lines)}

    def metric(self, name):
        """A sample's value. A name that is not reported is a KeyError."""
        return self.metrics()[name]
