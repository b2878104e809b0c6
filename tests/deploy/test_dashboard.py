"""Prometheus's own engine runs each query of the dashboard on a real server's metrics."""

import json
import re
import subprocess

from prometheus_client.parser import text_string_to_metric_families

from tests.rig.admin import fetch, with_api
from tests.rig.manual import ROOT
from tests.rig.needs import program

DASHBOARD = json.loads((ROOT / "deploy/grafana/dashboard.json").read_text())


async def scraped():
    async with with_api() as server:
        metrics = server.runtime.metrics
        # A counter with labels has no sample until it has counted.
        for counter in (
            metrics.fights_ended,
            metrics.drops,
            metrics.failures,
            metrics.bus_messages,
        ):
            counter.labels("some").inc()
        text = await (await fetch(server, "/metrics", "GET")).text()
    for family in text_string_to_metric_families(text):
        for sample in family.samples:
            labels = sample.labels | {"job": "fracas", "instance": "node"}
            selector = ",".join(f'{name}="{value}"' for name, value in labels.items())
            yield {"series": f"{sample.name}{{{selector}}}", "values": "1+1x10"}


def finds_its_series(target):
    """Its result must not be empty, and must have the label that its legend shows."""
    query = target["expr"].replace("$job", "fracas").replace("$__rate_interval", "5m")
    for label in re.findall(r"{{(\w+)}}", target.get("legendFormat", "")):
        query = f"({query}) unless on ({label}) vector(0)"
    found = [{"labels": "{}", "value": 1}]
    return {"expr": f"count({query}) > bool 0", "eval_time": "9m", "exp_samples": found}


async def test_every_query_finds_its_series(tmp_path):
    series = [each async for each in scraped()]

    def run(targets):
        test = {"input_series": series, "promql_expr_test": list(map(finds_its_series, targets))}
        (file := tmp_path / "test.yml").write_text(
            json.dumps({"tests": [test | {"interval": "1m"}]})
        )
        command = [program("promtool"), "test", "rules", file]
        return subprocess.run(command, capture_output=True, text=True)

    done = run([target for panel in DASHBOARD["panels"] for target in panel["targets"]])
    assert done.returncode == 0, done.stdout + done.stderr
    assert run([{"expr": "fracas_fihgts"}]).returncode == 1
    assert run([{"expr": "fracas_fights", "legendFormat": "{{mode}}"}]).returncode == 1
