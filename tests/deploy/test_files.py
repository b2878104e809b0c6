"""The files that cannot be run here, checked by their own tools and against the real server."""

import json
import os
import re
import subprocess
from ipaddress import ip_address, ip_network
from pathlib import Path

import pytest

from tests.rig.manual import ROOT
from tests.rig.needs import program
from tests.rig.server import FRACAS, fracas

DEPLOY = ROOT / "deploy"
ALERTS = DEPLOY / "prometheus/alerts.yml"


def complaints(name, *arguments):
    done = subprocess.run([program(name), *arguments], capture_output=True, text=True)
    return done.stderr + (done.stdout or "failed" if done.returncode else "")


@pytest.mark.parametrize(("file", "count"), [("compose.yaml", 1), ("compose.cluster.yaml", 3)])
def test_compose_files_are_valid_and_wired_together(file, count, tmp_path):
    (live := tmp_path / "live").mkdir()
    for name in ("fullchain", "privkey"):  # As Certbot keeps them.
        (tmp_path / f"{name}1.pem").touch()
        (live / f"{name}.pem").symlink_to(f"../{name}1.pem")
    environment = os.environ | {"TLS_FOLDER": str(live), "POSTGRES_PASSWORD": "p@ss/word"}
    command = [program("docker-compose"), "--file", DEPLOY / file, "config", "--format", "json"]
    project = json.loads(subprocess.check_output(command, env=environment))

    def address(service):
        return service["networks"]["default"]["ipv4_address"]

    nginx = project["services"]["nginx"]
    nodes = [service for service in project["services"].values() if "build" in service]
    subnet = ip_network(project["networks"]["default"]["ipam"]["config"][0]["subnet"])
    upstreams = re.findall(r"server ([\d.]+):8765", project["configs"]["nodes"]["content"])
    assert sorted(map(address, nodes)) == upstreams
    assert len(set(upstreams)) == count
    assert all(ip_address(address(service)) in subnet for service in (nginx, *nodes))
    # Docker follows a symlink that is mounted, but none inside a folder that is.
    assert all(Path(volume["source"]).is_file() for volume in nginx["volumes"])
    needed = re.findall(r"ssl_certificate\w* (\S+);", (DEPLOY / "nginx/nginx.conf").read_text())
    assert {f"/etc/nginx/{name}" for name in needed} < {v["target"] for v in nginx["volumes"]}
    for node in nodes:
        assert node["environment"]["FRACAS_TRUSTED_PROXIES"] == address(nginx)
        assert Path(node["build"]["context"], node["build"]["dockerfile"]).is_file()
    assert [name for name, one in project["services"].items() if "ports" in one] == ["nginx"]


def test_the_systemd_unit_is_valid(tmp_path):
    unit = (DEPLOY / "fracas.service").read_text().replace("/opt/fracas/bin/fracas", FRACAS)
    (tmp_path / "fracas.service").write_text(unit)
    assert complaints("systemd-analyze", "verify", tmp_path / "fracas.service") == ""


def test_every_variable_is_an_option_of_serve():
    shown = fracas("serve", "--help", env={"COLUMNS": "300"}).stdout
    files = "Dockerfile", "compose.yaml", "compose.cluster.yaml", "fracas.service"
    text = "".join((DEPLOY / file).read_text() for file in (*files, "../docs/operations.md"))
    named = {f"--{name.lower().replace('_', '-')}" for name in re.findall(r"FRACAS_(\w+)", text)}
    assert set() < named <= set(re.findall(r"--[a-z-]+", shown))


def test_each_alert_fires_on_its_fault_alone():
    cases = ALERTS.with_suffix(".test.yml")
    assert complaints("promtool", "check", "rules", ALERTS) == ""
    assert complaints("promtool", "test", "rules", cases) == ""
    tested = set(re.findall(r'alertname="(\w+)"', cases.read_text()))
    assert tested == set(re.findall(r"alert: (\w+)", ALERTS.read_text()))


def test_alerts_name_only_metrics_that_the_server_has(server):
    reported = set(re.findall(r"^(?:# TYPE )?(\w+)", server.get("/metrics")[1], re.MULTILINE))
    assert set() < set(re.findall(r"\b(?:fracas|process)_\w+", ALERTS.read_text())) <= reported
