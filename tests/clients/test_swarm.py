import asyncio
import json
import re
import shlex
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fracas.clients.swarm.plan import Plan
from fracas.clients.swarm.report import Report
from fracas.clients.swarm.tally import Durations, Tally
from fracas.clients.swarm.worker import Progress
from tests.clients.mock_server import ENDING, mock_server
from tests.rig.server import fracas
from tests.rig.wire import eventually

PAGE = (Path(__file__).parents[2] / "docs/swarm.md").read_text()


def swarm(url, *options):
    run = fracas("swarm", "--url", url, "--json", *options)
    assert run.stdout, run.stderr
    assert "Traceback" not in run.stderr, run.stderr
    return run.returncode, json.loads(run.stdout)


@pytest.mark.slow
def test_the_manuals_example_on_two_processes(server):
    example = shlex.split(re.findall(r"```console\nfracas swarm (.*?)\n```", PAGE)[0])
    status, figures = swarm(server.url, *example, "--workers=2", "--drop-share=1", "--seconds=3")
    assert (status, figures["errors_by_cause"], figures["gaps"]) == (0, {}, 0)
    assert min(figures["turns"], figures["spectator_events"], figures["resumes"]) > 0
    assert 0 < figures["p50_ms"] <= figures["p99_ms"] <= figures["max_ms"]
    assert [key for key in figures if not re.search(f"`(--)?{key}`", PAGE)] == []


@pytest.mark.slow
async def test_it_leaves_the_server_idle(serve):
    server = serve(turn_seconds=600)
    status, figures = swarm(server.url, "--bots=4", "--seconds=4", "--think-ms=400")
    assert (status, figures["turns"] > 0) == (0, True)
    await eventually(lambda: server.metric("fracas_fights") == 0)


def test_a_run_in_which_nothing_is_played_fails(server):
    run = fracas("swarm", "--url", server.url, "--bots=1", "--seconds=0.2")
    assert (run.returncode, "no turn was played" in run.stderr) == (1, True)
    run = fracas("swarm", "--url", server.url, "--mode=arenna")
    assert (run.returncode, run.stderr.count("\n")) == (1, 1)
    assert "did you mean 'arena'" in run.stderr


@pytest.mark.slow
async def test_a_gap_an_error_and_a_stall_are_all_reported():
    async with mock_server() as mock:
        options = "--bots=1", "--seconds=3", "--ramp-seconds=0"
        running = asyncio.create_task(asyncio.to_thread(swarm, mock.url, *options))
        row = {"title": "", "summary": "", "min_players": 2, "max_players": 2, "rules_version": 1}
        await mock.answer("modes", "modes", modes=[row | {"mode": "arena"}])
        await mock.answer("catalog", "catalog", mode="arena", catalog={})
        await mock.answer("queue", "queued", mode="arena", tier="open")
        await mock.match()
        await mock.prompt(1, [{"do": "wait"}])
        await mock.answer("act", "error", code="illegal", message="no")
        await mock.prompt(2, [{"do": "wait"}])
        await mock.events(3, ENDING)
        await asyncio.sleep(4)  # The stall, which outlasts the run.
        await mock.answer("act", "ack", fight="f", prompt=2)
        status, figures = await running
    assert (status, figures["gaps"], figures["errors_by_cause"]) == (1, 1, {"illegal": 1})
    assert figures["p99_ms"] > 2000


async def test_a_match_that_crosses_its_watch_is_watched_once_and_its_forfeit_awaited():
    async with mock_server() as mock:
        mock.welcome["fights"] = [{"fight": "f", "mode": "arena", "side": 1, "ended": False}]
        options = "--bots=1", "--seconds=3", "--ramp-seconds=0"
        running = asyncio.create_task(asyncio.to_thread(swarm, mock.url, *options))
        row = {"title": "", "summary": "", "min_players": 2, "max_players": 2, "rules_version": 1}
        await mock.answer("modes", "modes", modes=[row | {"mode": "arena"}])
        await mock.answer("catalog", "catalog", mode="arena", catalog={})
        watch = await mock.received.get()
        await mock.match()
        await mock.say("ok", re=watch["id"], head=1)
        await mock.prompt(1, [{"do": "wait"}])
        await mock.answer("act", "ack", fight="f", prompt=1)
        forfeit = await mock.received.get()
        await asyncio.sleep(1)
        assert (forfeit["type"], mock.socket.close_code) == ("forfeit", None)
        await mock.say("ok", re=forfeit["id"])
        await running


@given(st.lists(st.floats(1e-5, 100), min_size=1), st.sampled_from([50, 99, 100]))
def test_percentiles_are_within_one_percent(waits, percent):
    durations = Durations()
    for wait in waits:
        durations.record(wait)
    exact_ms = sorted(waits)[-(-len(waits) * percent // 100) - 1] * 1000
    assert durations.percentile_ms(percent) == pytest.approx(exact_ms, rel=0.011, abs=0.001)


def test_a_long_wait_counts_for_the_turns_that_it_displaced():
    durations = Durations()
    durations.record(0.35, interval=0.1)
    thirds = [durations.percentile_ms(percent) for percent in (33, 66, 100)]
    assert (durations.total(), thirds) == (3, pytest.approx([150, 250, 350], rel=0.011))


@pytest.mark.parametrize(
    ("cpu_seconds", "lag", "wait", "warnings"),
    [(5, 0, 0.1, 0), (9.5, 0, 0.1, 1), (5, 0.05, 0.1, 1), (5, 0.05, 2, 0)],
)
def test_a_busy_or_late_swarm_warns_of_itself(cpu_seconds, lag, wait, warnings):
    tally = Tally(cpu_seconds=cpu_seconds)
    tally.loop_lag.record(lag)
    tally.latency.record(wait)
    report = Report(Plan(**dict.fromkeys(Plan.__struct_fields__, 1)), processes=1)
    report.add(0, Progress("measuring", online=2, measured_seconds=10, tally=tally))
    assert len(report.figures()["warnings"]) == warnings
