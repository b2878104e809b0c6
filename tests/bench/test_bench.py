"""The benchmarks still run, at a size that says nothing about speed, and their sums are right."""

import json
import os
import platform
import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.frames import BINARY, CONT, PING, Frame
from websockets.protocol import CLIENT, Protocol
from websockets.uri import parse_uri

if not hasattr(os, "sched_setaffinity"):
    pytest.skip("needs Linux, to pin processes to cores", allow_module_level=True)

from bench import capacity, ratios
from bench.spectator_socket import SpectatorSocket


@pytest.mark.slow
def test_every_scenario_counts_work_at_the_receivers(tmp_path):
    output = tmp_path / "bench.json"
    sizes = "--rounds=1 --seconds=2 --warm-up=0.2 --fights=5 --spectators=10 --connections=40"
    command = [sys.executable, "-m", "bench.versus", "--only=fracas", f"--output={output}"]
    subprocess.run([*command, *sizes.split()], check=True)
    samples = {
        name: by["fracas"][0] for name, by in json.loads(output.read_text())["samples"].items()
    }
    assert f"Python {platform.python_version()}, plain" in output.read_text()
    assert samples.keys() == {"turns", "fanout", "fanout_busy", "memory"}
    assert samples["turns"]["turns_per_second"] > 0
    assert samples["fanout"]["writes_per_turn"] == 1
    assert samples["fanout_busy"]["writes_per_turn"] <= 1


@pytest.mark.slow
def test_installs_are_compared_only_if_their_fights_agree(tmp_path):
    other = tmp_path / "python"
    other.write_text("#!/bin/sh\necho 3.0; read seed; echo 1 another-digest")
    other.chmod(0o755)
    command = [sys.executable, "-m", "bench.offline", "duel", "--fights=1"]
    assert b"same events" in subprocess.check_output([*command, sys.executable])
    assert b"differ" in subprocess.run([*command, other], capture_output=True).stderr


@pytest.mark.slow
def test_waiting_fights_are_measured_before_and_after_a_crash():
    command = [sys.executable, "-m", "bench.waiting", "--asleep=20", "--live=18", "--rounds=1"]
    printed = subprocess.check_output(command, text=True)
    assert (printed.count(" MB "), printed.count("bin/fracas ")) == (3, 1)


@given(st.data())
def test_a_spectator_hears_each_message_once_however_the_reads_fall(data):
    kinds = {
        b"whole": [Frame(BINARY, b"whole")],
        b"in parts": [Frame(BINARY, b"in ", fin=False), Frame(CONT, b"parts")],
        None: [Frame(PING, b"")],
    }
    sent = data.draw(st.lists(st.sampled_from(list(kinds))))
    stream = b"".join(frame.serialize(mask=False) for kind in sent for frame in kinds[kind])
    cuts = sorted(data.draw(st.sets(st.integers(0, len(stream)))) | {0, len(stream)})
    received = []
    socket = SpectatorSocket(parse_uri("ws://127.0.0.1/"), None, None, received.append, pytest.fail)
    socket._protocol = Protocol(CLIENT)
    socket.aligned = True
    for start, end in pairwise(cuts):
        socket.data_received(stream[start:end])
    assert received == list(filter(None, sent))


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
