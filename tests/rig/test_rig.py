"""A mistake in a test, or a tool that CI lacks, must not pass for a success."""

import os
import subprocess
import sys

import pytest

from tests.rig.manual import ROOT

SKIPS = {
    "test": "def test_it(): pytest.skip('needs a browser')",
    "file": "pytest.skip('needs a browser', allow_module_level=True)",
}


def test_a_misspelt_metric_or_log_event_is_an_error(server):
    assert server.metric("fracas_fights") == 0
    for name in ("fracas_fihgts", 'fracas_drops_total{reason="slient"}'):
        with pytest.raises(KeyError):
            server.metric(name)
    assert server.logged("fight ended") == []
    with pytest.raises(LookupError, match="never logs"):
        server.logged("fight edned")


async def test_a_misspelt_type_of_message_is_an_error(server, dial):
    client = await dial(server)
    assert client.poll("prompt") is None
    with pytest.raises(LookupError, match="never sends"):
        client.poll("promt")


async def test_servers_with_one_seed_draw_the_same_for_their_fights(serve, dial):
    hashes = set()
    for _ in range(2):
        player = await dial(serve(seed="same"))
        await player.ask("queue", mode="arena", versus="bots")
        hashes.add((await player.take("events"))["events"][0]["seed_hash"])
    assert len(hashes) == 1


@pytest.mark.parametrize("source", SKIPS.values(), ids=SKIPS)
def test_a_skip_gives_its_reason_and_fails_only_in_ci(tmp_path, pytestconfig, source):
    plugin = "tests.rig.no_skips_in_ci"
    assert pytestconfig.pluginmanager.has_plugin(plugin)
    (tmp_path / "test_skips.py").write_text(f"import pytest\n{source}")
    (tmp_path / "test_passes.py").write_text("def test_it(): pass")
    command = [sys.executable, "-m", "pytest", "-ra", "-p", plugin, tmp_path]
    for ci in ("", "true"):
        env = os.environ | {"CI": ci, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)
        assert "needs a browser" in done.stdout
        assert bool(done.returncode) == bool(ci), done.stdout
