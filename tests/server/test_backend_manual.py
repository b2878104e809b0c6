"""The examples in the backend's page."""

import asyncio
import json
import os
import re
import shlex
import subprocess

from typer.testing import CliRunner

from fracas.cli.main import app
from fracas.net.handlers import FOR_BACKEND
from tests.rig.admin import call, with_api
from tests.rig.backend import BACKEND_KEY, signed
from tests.rig.manual import examples
from tests.rig.needs import program

PAGE = "docs/backend.md"
SCRIPT = "".join(examples(PAGE, "sh"))


def test_every_backend_request_has_a_curl_line():
    shown = set(re.findall(r"^curl \$API/(\w+)", SCRIPT, re.MULTILINE))
    assert {kind.__struct_config__.tag for kind in FOR_BACKEND} <= shown


async def test_the_curl_lines():
    prelude = f"""set -eu
        curl() {{
            reply=$({program("curl")} --silent --fail-with-body --noproxy '*' "$@") || {{
                echo "$1: $reply" >&2; exit 1; }}
            echo "$reply"
            id=$(cut -d '"' -f 8 <<<"$reply")
            case $1 in */start_fight) FIGHT=$id ;; */create_tournament) TOURNAMENT=$id ;; esac
        }}\n"""
    async with with_api(modes=None) as server:
        done = await asyncio.to_thread(
            subprocess.run,
            ["bash", "-c", prelude + SCRIPT.replace("http://127.0.0.1:8766", server.admin_url)],
            env=os.environ | {"FRACAS_BACKEND_KEY": BACKEND_KEY},
            capture_output=True,
            text=True,
        )
        assert (done.returncode, done.stderr) == (0, "")
        assert len(done.stdout.splitlines()) == SCRIPT.count("curl ")
        [row] = (await call(server, "results"))["rows"]
    assert (row["key"], row["reason"], row["voided"]) == ("cup-3", "aborted", True)


async def test_the_commands(dial):
    async with with_api() as server:
        await dial(server, token=signed("u-17", name="Ada"))
        env, printed = {"FRACAS_URL": server.url, "FRACAS_BACKEND_KEY": BACKEND_KEY}, {}
        for line in examples(PAGE, "console")[0].splitlines():
            arguments = shlex.split(line.replace("FIGHT", printed.get("start", "")))[1:]
            done = await asyncio.to_thread(CliRunner().invoke, app, arguments, env=env)
            assert done.exit_code == 0, (line, done.output, done.exception)
            printed[arguments[1]] = done.stdout.strip()
        assert server.gateway.services.drain.begun
    assert printed["inspect"].startswith("duel, live on node here")
    assert re.search(r"1 +Bo +no .*u-42$", printed["inspect"])
    assert re.search(r"\(0:00:\d\d left", printed["inspect"])
    [row] = json.loads(printed["results"])["rows"]
    assert (row["fight"], row["reason"], row["voided"]) == (printed["start"], "aborted", True)
