"""PostgreSQL and NATS, each on a free loopback port and in a temporary folder."""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

import asyncpg
import psutil

from tests.rig import needs

# Debian keeps both servers off the PATH.
SEARCHED = os.pathsep.join(
    map(str, [*os.get_exec_path(), "/usr/sbin", *Path("/usr/lib/postgresql").glob("*/bin")])
)

PORTS_PER_WORKER = 500
FIRST_PORT = 10_000 + int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:]) * PORTS_PER_WORKER
_port_turns = itertools.count(int.from_bytes(os.urandom(2)))


def find(program):
    return shutil.which(program, path=SEARCHED) or needs.lacking(f"`{program}`")


def free_port():
    """Nothing else takes it during a restart: neither another test nor an outgoing connection."""
    while True:
        port = FIRST_PORT + next(_port_turns) % PORTS_PER_WORKER
        with closing(socket.socket()) as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
            return port


class Service:
    """Use it in a `with` statement. It can be stopped, and started again on the same port."""

    user = None

    def __init__(self):
        self.port = free_port()
        self.process = None

    def __enter__(self):
        # Not pytest's folder, which only its owner may enter.
        self.folder = Path(tempfile.mkdtemp(prefix="fracas-"))
        try:
            self.prepare()
            return self.start()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_):
        if self.process:
            self.crash()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def start(self):
        log_file = self.folder / "log"
        with log_file.open("w") as log:
            self.process = subprocess.Popen(
                self.command(), stdout=log, stderr=log, user=self.user, cwd=self.folder
            )
        give_up = time.monotonic() + 60
        while self.ready_line not in log_file.read_text():
            assert self.process.poll() is None, log_file.read_text()
            assert time.monotonic() < give_up, log_file.read_text()
            time.sleep(0.02)
        return self

    def crash(self):
        self.process.send_signal(self.crash_signal)
        self.process.wait(60)

    def cpu_seconds(self):
        """Its children's too, living or not."""
        main = psutil.Process(self.process.pid)
        return sum(sum(one.cpu_times()[:4]) for one in (main, *main.children()))


class Nats(Service):
    ready_line = "Server is ready"
    crash_signal = signal.SIGKILL

    @property
    def url(self):
        return f"nats://127.0.0.1:{self.port}"

    def command(self):
        return [find("nats-server"), "--addr=127.0.0.1", f"--port={self.port}"]


class Postgres(Service):
    ready_line = "ready to accept connections"
    # Its immediate shutdown: no checkpoint, so the next start is a crash recovery.
    crash_signal = signal.SIGQUIT
    user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
    _numbers = itertools.count(1)

    def __init__(self, fsync=False):
        """A crash of the server alone loses nothing, even without `fsync`."""
        super().__init__()
        self._fsync = fsync

    @property
    def url(self):
        return f"postgresql://fracas@127.0.0.1:{self.port}/postgres"

    def prepare(self):
        if self.user:
            shutil.chown(self.folder, self.user)
        options = ["--username=fracas", "--auth=trust", "--encoding=UTF8", "--locale=C", "-N"]
        # A locale that sorts otherwise than bytes do.
        options += "--locale-provider=icu", "--icu-locale=en"
        subprocess.run(
            [find("initdb"), *options, "data"],
            check=True,
            capture_output=True,
            user=self.user,
            cwd=self.folder,
        )

    def command(self):
        place = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        return [find("postgres"), *place, "-c", f"fsync={self._fsync}"]

    async def new_database(self):
        """The URL of an empty schema, which is as good and hundreds of files smaller."""
        name = f"test_{next(self._numbers)}"
        await rows(self.url, f"CREATE SCHEMA {name}")
        return f"{self.url}?options=-csearch_path%3D{name}"


class PgBouncer(Service):
    ready_line = "process up"
    crash_signal = signal.SIGKILL
    user = Postgres.user

    def __init__(self, postgres, database, **settings):
        super().__init__()
        self.url = f"postgresql://fracas@127.0.0.1:{self.port}/{database}"
        self._lines = ["[databases]", f"* = host=127.0.0.1 port={postgres.port} user=fracas"]
        settings |= {"listen_addr": "127.0.0.1", "listen_port": self.port, "unix_socket_dir": ""}
        self._lines += "[pgbouncer]", "auth_type = any"
        self._lines += (f"{name} = {value}" for name, value in settings.items())

    def prepare(self):
        self.folder.chmod(0o755)
        (self.folder / "pgbouncer.ini").write_text("\n".join(self._lines) + "\n")

    def command(self):
        return [find("pgbouncer"), "pgbouncer.ini"]


async def rows(url, sql, *parameters):
    connection = await asyncpg.connect(url)
    try:
        return [tuple(row) for row in await connection.fetch(sql, *parameters)]
    finally:
        await connection.close()
