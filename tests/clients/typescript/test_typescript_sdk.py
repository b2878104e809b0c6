"""The TypeScript SDK, as `npm pack` ships it, in Node."""

import asyncio
import re
import subprocess
import time
from functools import partial

import jwt
import pytest

from tests.rig.needs import program
from tests.rig.proxy import Proxy


def node(app, *arguments):
    command = [program("node"), *arguments]
    done = subprocess.run(command, cwd=app, capture_output=True, text=True, timeout=170)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


async def perform(app, server, scenario, *secrets):
    """Run a scenario of live.ts. Returns the mishaps that it asked for."""
    caused = []
    async with Proxy(server.port) as proxy:
        mishaps = {"kill": server.kill, "start": server.start}
        mishaps |= {"cut": proxy.cut, "restore": proxy.restore}
        command = program("node"), "live.js", scenario, proxy.url, *secrets
        script = await asyncio.create_subprocess_exec(
            *command, cwd=app, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        try:
            async with asyncio.timeout(150):
                async for line in script.stdout:
                    caused.append(line.decode().strip())
                    mishaps[caused[-1]]()
                    script.stdin.write(b"done\n")
                assert await script.wait() == 0
        finally:
            if script.returncode is None:
                script.kill()
    return caused


@pytest.mark.parametrize("part", ["link", "fight", "clocks"])
def test_against_a_mock_server(app, part):
    passed = re.search(r"# pass (\d+)", node(app, "--test-reporter=tap", f"{part}.test.js"))
    written = (app / f"{part}.test.ts").read_text("utf-8").count("\ntest(")
    assert int(passed[1]) >= written > 0


@pytest.mark.slow
async def test_a_ticket_two_players_and_a_viewer_outlive_kill_9(app, server):
    assert await perform(app, server, "kill_9") == ["kill", "start"] * 2


async def test_a_private_fight_outlives_a_reload(app, server):
    assert await perform(app, server, "room_and_reload") == []


async def test_an_expired_jwt_is_refreshed(app, serve):
    key = "k" * 32
    sign = partial(jwt.encode, key=key)
    claims = {"sub": "ada", "aud": "fracas"}
    tokens = [sign(claims | {"exp": time.time() + life}) for life in (-3600, 3600)]
    caused = await perform(app, serve(jwt_key=key), "expired_token", *tokens)
    assert caused == ["cut", "restore", "cut"]


def test_the_manual(app, server):
    bot = (app / "example-0.js").read_text().replace("ws://127.0.0.1:8765/ws", server.url)
    assert node(app, "--input-type=module", "--eval", bot) in ("won\n", "did not win\n")

    page = f"""
        import {{ connect }} from "@fracas/client";
        import WebSocket from "ws";
        import {{ bind }} from "./example-1.js";
        import {{ signIn }} from "./example-2.js";
        globalThis.WebSocket = WebSocket;
        const guest = await connect("{server.url}");
        guest.close();
        const auth = {{ idToken: async () => guest.welcome.token }};
        const client = await signIn("{server.url}", auth, {{ addEventListener() {{}} }});
        const fight = await client.play("arena", {{ versus: "bots" }});
        let drawn = 0;
        const showChoices = (open) => open[0]?.act(open[0].legal[0]);
        bind(client, fight, {{ draw: () => drawn++, showChoices, showLink() {{}} }});
        await fight.finished();
        await client.request({{ type: "ping" }});
        console.log(drawn === fight.seq);
        client.close();
    """
    assert node(app, "--input-type=module", "--eval", page) == "true\n"
