"""The guide's client for other engines."""

import asyncio
import json
import shlex
import subprocess

import pytest

from tests.rig.manual import ROOT, examples
from tests.rig.needs import program
from tests.rig.proxy import Proxy
from tests.rig.services import free_port

_, SOURCE, _ = shlex.split(examples("docs/other-engines.md", "console")[0])


@pytest.mark.slow
async def test_it_hears_each_event_once_through_a_cut_a_silence_and_a_kill(serve, dial):
    dart = program("dart")
    server = serve(pace_ms=200, heartbeat_seconds=1)
    lines = []
    async with Proxy(server.port) as proxy:

        def cut():
            proxy.cut()
            proxy.restore()

        def kill():
            server.kill()
            server.start(pace_ms=0)

        client = await asyncio.create_subprocess_exec(
            dart, SOURCE, proxy.url, cwd=ROOT, stdout=subprocess.PIPE
        )
        mishaps, dials = [cut, proxy.freeze, kill], 0
        try:
            async with asyncio.timeout(150):
                async for line in client.stdout:
                    lines.append(line.decode().split(" ", 1))
                    if mishaps and len(proxy.dialled_at) > dials:
                        dials = len(proxy.dialled_at)
                        mishaps.pop(0)()
                assert await client.wait() == 0
        finally:
            if client.returncode is None:
                client.kill()
    assert not mishaps
    assert len(proxy.dialled_at) > dials

    viewer = await dial(server, spectate=True)
    [row] = (await viewer.ask("fights", finished=True))["rows"]
    await viewer.ask("watch", fight=row["fight"], after=0)
    await viewer.ending(row["fight"])
    received = [(int(number), json.loads(event)) for number, event in lines]
    assert received == list(enumerate(viewer.events(row["fight"]), 1))
    assert "autopilot" not in {event["type"] for _, event in received}


@pytest.mark.parametrize("cause", ["cannot reach", "is not a ws:// URL"])
def test_it_names_what_is_wrong_with_an_address(cause):
    address = f"127.0.0.1:{free_port()}/ws"
    url = f"ws://{address}" if cause == "cannot reach" else address
    command = [program("dart"), SOURCE, url]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=150)
    [complaint] = done.stderr.splitlines()
    assert cause in complaint
    assert done.returncode == 1
