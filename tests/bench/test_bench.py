"""The benchmarks still run, at a size that says nothing about speed, and their sums are right."""

import json
import os
import subprocess
import sys

import pytest

if not hasattr(os, "sched_setaffinity"):
    pytest.skip("needs Linux, to pin processes to cores", allow_module_level=True)

from bench import capacity, ratios


def test_every_scenario_counts_work_at_the_receivers(tmp_path):
    output = tmp_path / "bench.json"
    sizes = "--rounds=1 --seconds=2 --warm-up=0.2 --fights=5 --spectators=10 --connections=40"
    command = [sys.executable, "-m", "bench.versus", "--only=fracas", f"--output={output}"]
    subprocess.run([*command, *sizes.split()], check=True)
    samples = {
        name: by["fracas"][0] for name, by in json.loads(output.read_text())["samples"].items()
    }
    assert samples.keys() == {"turns", "fanout", "fanout_busy", "memory"}
    assert samples["turns"]["turns_per_second"] > 0
    assert samples["fanout"]["writes_per_turn"] == 1
    assert samples["fanout_busy"]["writes_per_turn"] <= 1


def test_a_ratio_is_the_median_of_each_rounds_own():
    def rounds(*values):
        return [{"value": value} for value in values]

    samples = {"turns": {"fracas": rounds(1, 30, 8), "idiomatic": rounds(2, 100, 4)}}
    assert ratios.against("idiomatic", samples) == {"turns": 0.5}
    assert list(ratios.shortfalls(samples)) == [
        "turns: 0.50 against idiomatic Colyseus; the aim is ≥ 1.0"
    ]


def test_a_soak_is_judged_by_its_second_half():
    assert capacity.late_growth_percent([(0, 10), (1, 50), (2, 100), (3, 100)]) == 0
    assert capacity.late_growth_percent([(0, 10), (1, 50), (2, 95), (3, 105)]) == 10
