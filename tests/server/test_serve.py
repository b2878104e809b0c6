"""`serve()` inside the caller's loop."""

import asyncio
import logging
import socket
import subprocess
import sys
import threading
from contextlib import suppress

import pytest

from fracas.engine import FracasError
from fracas.server import serve
from tests.rig.wire import eventually, first_prompted, pair_up


async def test_two_servers_run_in_one_loop_with_their_own_settings(dial):
    async with (
        serve(port=0, db=":memory:", modes="duel, arena") as one,
        serve(port=0, db=":memory:", modes=["army"]) as other,
    ):
        for server, names in ((one, ["arena", "duel"]), (other, ["army"])):
            assert server.url == f"ws://127.0.0.1:{server.port}/ws"
            listed = await (await dial(server)).ask("modes")
            assert [mode["mode"] for mode in listed["modes"]] == names


@pytest.mark.parametrize("raises", [False, True])
async def test_leaving_frees_the_port_the_tasks_the_threads_and_the_database(
    dial, tmp_path, raises
):
    tasks, threads = asyncio.all_tasks(), set(threading.enumerate())
    with suppress(ZeroDivisionError):
        async with serve(port=0, db=tmp_path / "fracas.db", demo=True, modes="arena") as server:
            _, players = await pair_up(dial, server)
            await first_prompted(players)
            if raises:
                raise ZeroDivisionError
    left = [task.get_coro() for task in asyncio.all_tasks() - tasks]
    assert [work for work in left if work.cr_frame.f_globals["__name__"].startswith("fracas")] == []
    await eventually(lambda: all(t.name != "sqlite" for t in set(threading.enumerate()) - threads))
    for player in players:
        await player.socket.wait_closed()
        assert player.socket.close_code == 1012
    async with serve(port=server.port, db=tmp_path / "fracas.db", modes="arena") as again:
        assert again.url == server.url


async def test_a_port_in_use_leaves_the_database_free(tmp_path):
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(FracasError, match="in use"),
    ):
        async with serve(port=taken.getsockname()[1], db=tmp_path / "fracas.db", modes="duel"):
            pass
    async with serve(port=0, db=tmp_path / "fracas.db", modes="duel") as server:
        assert server.port


async def test_a_fight_of_a_mode_that_is_left_out_waits(dial, tmp_path):
    options = {"port": 0, "db": tmp_path / "fracas.db"}
    async with serve(**options) as server:
        fight, players = await pair_up(dial, server)
        player, prompt, _ = await first_prompted(players)
    async with serve(**options, modes="duel") as server:
        back = await dial(server, token=player.token)
        assert (await back.ask("queue", mode="arena"))["type"] == "error"
        assert (await back.ask("forfeit", fight=fight))["type"] == "error"
    async with serve(**options) as server:
        back = await dial(server, token=player.token)
        await back.ask("watch", fight=fight)
        assert (await back.take("prompt"))["prompt"] == prompt["prompt"]


async def test_an_unknown_mode_is_refused_before_a_database_is_made(tmp_path):
    with pytest.raises(FracasError, match="unknown mode 'dual': did you mean 'duel'"):
        async with serve(port=0, db=tmp_path / "fracas.db", modes="arena,dual"):
            pass
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("level", "lines"), [("info", 1), ("error", 0)])
async def test_logs_go_to_the_standard_logger(caplog, level, lines):
    caplog.set_level(logging.INFO, "fracas")
    async with serve(port=0, db=":memory:", modes="duel", log_level=level):
        assert sum(line.startswith("listening") for line in caplog.messages) == lines


def test_a_program_that_serves_prints_nothing_and_keeps_its_global_settings():
    script = """if True:
        import asyncio, gc, logging, resource, signal
        import prometheus_client, structlog
        from fracas.server import serve

        def global_settings():
            counter = prometheus_client.Counter("sample", "", registry=None)
            return (
                gc.get_threshold(), gc.get_freeze_count(), structlog.is_configured(),
                resource.getrlimit(resource.RLIMIT_NOFILE), list(logging.root.handlers),
                signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM),
                len(counter.collect()[0].samples),
            )

        async def main():
            before = global_settings()
            async with serve(port=0, db=":memory:", modes="duel", demo=True, pace_ms=0) as server:
                metrics = server.runtime.metrics.registry
                while not metrics.get_sample_value("fracas_entries_total"):
                    await asyncio.sleep(0.01)
                assert metrics.get_sample_value("fracas_entries_created") is None
                assert global_settings() == before
            assert len(asyncio.all_tasks()) == 1

        asyncio.run(main())"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
