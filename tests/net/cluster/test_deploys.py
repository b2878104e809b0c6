"""Starting nodes: wrongly, alone, and with other content or rules than the rest."""

import asyncio
import subprocess
import sys

import pytest

from tests.rig.backend import BACKEND_KEY, KEYS, start
from tests.rig.server import fracas
from tests.rig.services import free_port, rows
from tests.rig.wire import eventually, first_prompted, pair_up

WITHOUT_THE_EXTRA = """
import sys
sys.modules["asyncpg"] = sys.modules["nats"] = None
from fracas.cli.main import main
main()
"""


def refusal_of(*options):
    ran = fracas("serve", "--port=0", *options)
    assert ran.returncode == 1
    [line] = ran.stderr.splitlines()
    assert "hunter2" not in line
    return line


@pytest.mark.parametrize(
    ("db", "bus", "cause"),
    [
        (":memory:", "nats://127.0.0.1:{closed}", "--bus needs a database that nodes share"),
        ("postgresql:/u:hunter2@127.0.0.1:{closed}/d", "", "or a postgresql:// URL"),
        ("postgresql://u:hunter2@127.0.0.1:{closed}/d", "", "nothing listens there"),
        ("postgresql://u:hunter2/@127.0.0.1:{closed}/d", "", "percent-encoded"),
        ("{good}", "127.0.0.1:{closed}", "a bus is a nats:// or tls:// URL"),
        ("{good}", "nats://u:hunter2@127.0.0.1:{closed}", "nothing listens there"),
    ],
)
async def test_a_wrong_address_gets_one_line_with_no_password(postgres, db, bus, cause):
    known = {"closed": free_port(), "good": await postgres.new_database()}
    assert cause in refusal_of("--db", db.format(**known), "--bus", bus.format(**known))


async def test_another_programs_tables_are_left_alone(postgres):
    db = await postgres.new_database()
    await rows(db, "CREATE TABLE ratings (stars INTEGER)")
    assert "is not a Fracas database" in refusal_of("--db", db)
    assert await rows(db, "SELECT to_regclass('players')") == [(None,)]


def test_a_single_process_needs_neither_driver():
    command = [sys.executable, "-c", WITHOUT_THE_EXTRA, "serve", "--port=0"]
    with subprocess.Popen([*command, "--db=:memory:"], stderr=subprocess.PIPE) as server:
        first_line = server.stderr.readline()
        server.terminate()
    assert b"listening" in first_line
    refused = subprocess.run([*command, "--db=postgresql://127.0.0.1:1/d"], capture_output=True)
    assert b"needs Fracas's cluster extra" in refused.stderr


@pytest.mark.slow
async def test_with_no_bus_a_server_keeps_others_out_and_survives_a_kill(postgres, serve, dial):
    server = serve(db=await postgres.new_database(), lease_seconds=2)
    fight, players = await pair_up(dial, server)
    player, prompt, _ = await first_prompted(players)
    assert "to run several, give each of them --bus" in refusal_of(
        "--db", server.db, "--lease-seconds=1"
    )
    server.kill()
    back = await dial(server.start(), token=player.token)
    await back.ask("watch", fight=fight, after=0)
    assert (await back.take("prompt"))["prompt"] == prompt["prompt"]


async def test_a_node_runs_a_fight_with_the_content_of_the_node_that_made_it(
    cluster, dial, tmp_path
):
    (tmp_path / "arena.toml").write_text("max_turns = 1")
    [changed] = await cluster.grow(lease_seconds=20, content=tmp_path, **KEYS)
    [unchanged] = await cluster.grow(lease_seconds=20)
    backend, player = await dial(changed, token=BACKEND_KEY), await dial(unchanged)
    fights = [await start(backend, str(number), player, await dial(changed)) for number in range(4)]
    held = (await cluster.holdings())[unchanged]
    assert set() < held < set(fights)
    for fight in held:
        assert (await player.ask("catalog", fight=fight))["catalog"]["max_turns"] == 1
        await player.ask("forfeit", fight=fight)
        assert (await player.ending(fight))["reason"] == "forfeit"


@pytest.mark.slow
async def test_when_the_matchmaker_moves_its_rooms_and_the_demo_go_on(cluster, dial):
    nodes = await cluster.grow(2, demo=True, pace_ms=600_000, lease_seconds=20)
    leader = cluster.matchmaker()
    [other] = set(nodes) - {leader}
    host = await dial(other)
    modes = len((await host.ask("modes"))["modes"])
    await eventually(lambda: sum(len(node.logged("fight started")) for node in nodes) >= 2 * modes)
    code = (await host.ask("create", mode="arena"))["code"]
    assert leader.stop() == 0
    assert (await host.take("room"))["code"] == code
    await eventually(lambda: other.metric("fracas_fights") >= 2 * modes)
    await asyncio.sleep(1.5)
    assert other.metric("fracas_fights") == 2 * modes
    await (await dial(other)).ask("join", code=code)
    assert (await host.take("matched"))["side"] == 0
