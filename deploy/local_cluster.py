"""Run PostgreSQL, NATS, three nodes and nginx on loopback, from Debian's packages, until Ctrl-C.

A part that is killed is started again after a while. The database is deleted at the end.
FRACAS_* variables reach the nodes. Example: FRACAS_DEMO=1 make cluster PORT=9000
"""

import argparse
import os
import random
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from types import FrameType

NODES = 3
START_SECONDS = 60
STOP_SECONDS = 15
# Long enough to watch the other nodes take a dead one's fights over.
RESTART_SECONDS = 8
# Below those that the kernel hands out, which it could do while a part is starting.
QUIET_PORTS = range(20_000, 30_000)

STOP_SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
PROXY_CONF = Path(__file__).resolve().parent / "nginx" / "proxy.conf"
NGINX_CONF = """\
daemon off;
pid nginx.pid;
error_log stderr notice;
worker_rlimit_nofile 16384;
events {{ worker_connections 16384; }}
http {{
    access_log off;
    {temporary_paths}
    upstream fracas {{ {nodes} }}
    server {{ listen 127.0.0.1:{port} backlog=4096; include "{proxy}"; }}
}}
"""


class CannotStart(Exception):
    pass


@dataclass
class Part:
    """A server that is up once its log says `ready_line`."""

    name: str
    address: str
    command: Sequence[str]
    ready_line: str
    log: Path
    stop_signal: signal.Signals = signal.SIGTERM
    environment: Mapping[str, str] = field(default_factory=dict)
    as_user: Sequence[str] = ()

    def start(self) -> None:
        # In a session of its own, so that Ctrl-C cannot stop the parts out of order. The kernel
        # stops it if this process is killed.
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                ["setpriv", *self.as_user, f"--pdeathsig={self.stop_signal.name}", *self.command],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env={**os.environ, **self.environment},
                start_new_session=True,
            )

    def await_ready(self) -> None:
        give_up = time.monotonic() + START_SECONDS
        while self.ready_line not in (said := self.log.read_text(errors="replace")):
            if self.process.poll() is not None or time.monotonic() > give_up:
                raise CannotStart(f"{self.name} did not start:\n{said.strip()}")
            time.sleep(0.05)
        self.introduce()

    def introduce(self) -> None:
        print(f"{self.name:<9} pid {self.process.pid:<8} {self.address}", flush=True)

    def stop(self) -> None:
        self.process.send_signal(self.stop_signal)
        self.process.send_signal(signal.SIGCONT)  # Someone may have paused it.
        try:
            self.process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()


def program(name: str) -> str:
    """Debian keeps these servers off a user's PATH."""
    versions = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    places = [Path(sys.executable).parent, *os.get_exec_path(), "/usr/sbin", *versions]
    if found := shutil.which(name, path=os.pathsep.join(map(str, places))):
        return found
    raise CannotStart(f"{name} is missing: apt-get install postgresql nats-server nginx")


def free_ports(count: int) -> list[int]:
    ports = []
    for port in random.sample(QUIET_PORTS, len(QUIET_PORTS)):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            ports.append(port)
        if len(ports) == count:
            return ports
    raise CannotStart(f"too few ports are free from {QUIET_PORTS[0]} to {QUIET_PORTS[-1]}")


def postgres(folder: Path, logs: Path, port: int) -> Part:
    home, password = folder / "postgres", secrets.token_hex(8)
    home.mkdir(mode=0o700)
    (home / "password").write_text(password)
    as_user = []
    if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
        as_user = ["--reuid=postgres", "--regid=postgres", "--clear-groups"]
        for path in (home, home / "password"):
            shutil.chown(path, "postgres")
    data = f"--pgdata={home / 'data'}"
    access = "--username=fracas", "--auth=scram-sha-256", f"--pwfile={home / 'password'}"
    initdb = [program("initdb"), data, *access, "--encoding=UTF8", "--no-locale", "--no-sync"]
    made = subprocess.run(["setpriv", *as_user, *initdb], cwd=home, capture_output=True, text=True)
    if made.returncode:
        raise CannotStart(f"initdb failed:\n{made.stderr.strip()}")
    return Part(
        "postgres",
        f"postgresql://fracas:{password}@127.0.0.1:{port}/postgres",
        [program("postgres"), "-D", str(home / "data"), "-h127.0.0.1", f"-p{port}", "-k", ""],
        "ready to accept connections",
        logs / "postgres.log",
        stop_signal=signal.SIGINT,
        as_user=as_user,
    )


def nats(logs: Path, port: int) -> Part:
    command = [program("nats-server"), "--addr=127.0.0.1", f"--port={port}"]
    return Part("nats", f"nats://127.0.0.1:{port}", command, "Server is ready", logs / "nats.log")


def node(name: str, logs: Path, port: int, db: str, bus: str) -> Part:
    flags = "--host=127.0.0.1", f"--port={port}", "--trusted-proxies=127.0.0.1", "--log-level=info"
    return Part(
        name,
        f"http://127.0.0.1:{port}/",
        [program("fracas"), "serve", *flags],
        '"listening"',
        logs / f"{name}.log",
        environment={"FRACAS_DB": db, "FRACAS_BUS": bus},
    )


def nginx(folder: Path, logs: Path, port: int, node_ports: Sequence[int]) -> Part:
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    (folder / "nginx.conf").write_text(
        NGINX_CONF.format(
            temporary_paths=" ".join(f"{kind}_temp_path {kind};" for kind in kinds),
            nodes=" ".join(f"server 127.0.0.1:{one} max_fails=0;" for one in node_ports),
            port=port,
            proxy=PROXY_CONF,
        )
    )
    command = [program("nginx"), "-p", str(folder), "-c", "nginx.conf", "-e", "stderr"]
    address = f"http://127.0.0.1:{port}/"
    return Part("nginx", address, command, "start worker process", logs / "nginx.log")


def run(port: int, logs: Path) -> None:
    try:
        front = socket.create_server(("127.0.0.1", port))
    except OverflowError:
        raise CannotStart(f"there is no port {port}") from None
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise CannotStart(f"cannot listen on port {port}: {cause}") from None
    with front:
        port = front.getsockname()[1]
        postgres_port, nats_port, *node_ports = free_ports(2 + NODES)
    logs.mkdir(parents=True, exist_ok=True)

    with ExitStack() as running:
        # Not in the checkout, which the user `postgres` may be unable to enter.
        folder = Path(running.enter_context(TemporaryDirectory(prefix="fracas-cluster-")))
        folder.chmod(0o711)
        db, bus = postgres(folder, logs, postgres_port), nats(logs, nats_port)
        nodes = [
            node(f"node-{number}", logs, node_port, db.address, bus.address)
            for number, node_port in enumerate(node_ports, 1)
        ]
        tiers = [db, bus], nodes, [nginx(folder, logs, port, node_ports)]
        for tier in tiers:
            for part in tier:
                part.log.write_text("")
                part.start()
                running.callback(part.stop)
            for part in tier:
                part.await_ready()
        print(
            f"Ready at ws://127.0.0.1:{port}/ws, with logs in {logs}. Ctrl-C stops it.", flush=True
        )
        supervise([part for tier in tiers for part in tier])


def supervise(parts: Sequence[Part]) -> None:
    while True:
        time.sleep(0.2)
        if ended := [part for part in parts if part.process.poll() is not None]:
            for part in ended:
                print(f"{part.name} has ended, and starts again in {RESTART_SECONDS} s", flush=True)
                # A killed nginx leaves its workers, which hold the port.
                with suppress(ProcessLookupError):
                    os.killpg(part.process.pid, signal.SIGKILL)
            time.sleep(RESTART_SECONDS)
            for part in ended:
                part.start()
                part.introduce()


def stop_once(number: int, frame: FrameType | None) -> None:
    """A second Ctrl-C must not cut the stopping short."""
    for each in STOP_SIGNALS:
        signal.signal(each, signal.SIG_IGN)
    sys.exit(0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8765, help="nginx's port; 0 picks a free one")
    parser.add_argument("--logs", type=Path, default=Path("build/cluster"), help="a folder")
    options = parser.parse_args()
    for number in STOP_SIGNALS:
        signal.signal(number, stop_once)
    try:
        run(options.port, options.logs)
    except CannotStart as error:
        sys.exit(f"cluster: {error}")


if __name__ == "__main__":
    main()
