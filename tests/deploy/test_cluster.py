"""`make cluster`, from its start to Ctrl-C."""

import json
import os
import re
import signal
import socket
import subprocess
import urllib.request
from pathlib import Path

import psutil
import pytest

from tests.rig.manual import ROOT, examples
from tests.rig.server import fracas
from tests.rig.services import find, free_port
from tests.rig.wire import eventually, pair_up


def make_cluster(logs, port):
    for name in ("make", "nginx", "nats-server", "pg_dump", "postgres", "psql"):
        find(name)
    command = [
        "make",
        "--silent",
        "--old-file=setup",
        "cluster",
        f"PORT={port}",
        f"ARGS=--logs={logs}",
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=ROOT, text=True, start_new_session=True, **pipes)


class Cluster:
    def __init__(self, make):
        self.make = make
        self.processes, self.addresses = {}, {}
        while part := re.match(r"(\S+) +pid (\d+) +(\S+)", line := make.stdout.readline()):
            self.processes[part[1]] = psutil.Process(int(part[2]))
            self.addresses[part[1]] = part[3]
        assert line.startswith("Ready"), make.stderr.read()
        self.url = re.search(r"ws://[^,]+", line)[0]

    def metric(self, node, name):
        with urllib.request.urlopen(f"{self.addresses[node]}metrics") as page:
            return float(re.search(rf"^{name} (.*)", page.read().decode(), re.MULTILINE)[1])


@pytest.fixture
def cluster(tmp_path):
    with make_cluster(tmp_path, free_port()) as make:
        try:
            yield Cluster(make)
        finally:
            make.terminate()


@pytest.mark.slow
async def test_it_serves_a_swarm_is_backed_up_and_stops_cleanly(cluster, serve, dial, tmp_path):
    nodes = ["node-1", "node-2", "node-3"]
    assert list(cluster.processes) == ["postgres", "nats", *nodes, "nginx"]
    everything = psutil.Process(cluster.make.pid).children(recursive=True)
    for process in cluster.processes.values():
        listening = (one for one in process.net_connections() if one.status == "LISTEN")
        assert {one.laddr.ip for one in listening} == {"127.0.0.1"}

    load = "--bots", 12, "--spectators", 3, "--seconds", 2, "--think-ms", 20

    def every_node_has_served_a_turn():
        swarm = fracas("swarm", "--url", cluster.url, *load, "--json")
        assert swarm.returncode == 0, swarm.stdout + swarm.stderr
        served = all(cluster.metric(node, "fracas_turn_latency_seconds_count") for node in nodes)
        return served and json.loads(swarm.stdout)["turns"] > 0

    assert any(every_node_has_served_a_turn() for _ in range(5))

    fight, (player, _) = await pair_up(dial, cluster)
    live = cluster.addresses["postgres"]
    empty = live.removesuffix("postgres") + "restored"
    subprocess.run(["psql", "--quiet", live, "--command=CREATE DATABASE restored"], check=True)
    dump_and_restore = ["sh", "-ec", examples("docs/operations.md", "sh")[2]]
    environment = os.environ | {"FRACAS_DB": live, "EMPTY_DB": empty}
    subprocess.run(dump_and_restore, cwd=tmp_path, env=environment, check=True)
    restored = serve(db=empty)
    back = await dial(restored, token=player.token)
    await back.ask("watch", fight=fight, after=0)
    assert (await back.ask("forfeit", fight=fight))["type"] == "ok"
    assert (await back.ending(fight))["reason"] == "forfeit"
    assert restored.stop() == 0

    # A part that has been killed is noticed, and is no obstacle to stopping.
    data = Path(cluster.processes["postgres"].cwd())
    cluster.processes["node-2"].kill()
    assert cluster.make.stdout.readline().startswith("node-2 has ended")
    for _ in nodes:
        await dial(cluster, spectate=True)
    os.killpg(cluster.make.pid, signal.SIGINT)
    await eventually(lambda: cluster.make.poll() is not None)
    assert [process for process in everything if process.is_running()] == []
    assert not data.exists()
    assert "database system is shut down" in (tmp_path / "postgres.log").read_text()
    assert "Traceback" not in "".join(log.read_text() for log in tmp_path.glob("*.log"))


def test_a_port_that_is_taken_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        make = make_cluster(tmp_path, port := taken.getsockname()[1])
        assert make.communicate()[1].startswith(f"cluster: cannot listen on port {port}: Address")
    assert make.returncode != 0
