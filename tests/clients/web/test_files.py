"""The page as files: how they are built, served and announced. No browser is needed."""

import gzip
import http.client
import json
import os
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from fracas.engine.content import load_content
from fracas.engine.offline import bot_fight, play_out
from fracas.engine.registry import installed_modes
from tests.rig.manual import ROOT
from tests.rig.needs import program
from tests.rig.server import FRACAS
from tests.rig.services import free_port
from tests.rig.wire import eventually

WEB = ROOT / "clients/web"
FOLD = """
import drawing from "./index.ts";
import { readFileSync } from "node:fs";
for (const line of readFileSync(0, "utf8").split("\\n")) {
  const [{ state }, ...events] = JSON.parse(line);
  let view = state;
  for (const event of events) console.log(JSON.stringify((view = drawing.apply(view, event))));
}
"""


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def fetch(server, path, method="GET", **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)) as link:
        link.request(method, path, headers={k.replace("_", "-"): v for k, v in headers.items()})
        response = link.getresponse()
        return response.status, response.headers, response.read()


def test_the_built_page_is_what_its_source_builds(node_modules, tmp_path):
    subprocess.run([program("node"), WEB / "build.js", tmp_path], check=True, timeout=170)
    fresh, committed = contents(tmp_path), contents(WEB / "built")
    stale = {name for name in fresh | committed if fresh.get(name) != committed.get(name)}
    assert not stale, "run `make page`"
    for name, body in committed.items():
        assert name.endswith(".woff2") or b"Generated from" in body.partition(b"\n")[0], name


@pytest.mark.parametrize("name", [file.parent.name for file in WEB.glob("src/modes/*/index.ts")])
def test_a_drawing_folds_events_as_its_mode_does(node_modules, tmp_path, name):
    mode = installed_modes()[name]
    content = load_content(mode, None)
    # Twenty fights of a short mode, or one of a long one.
    fights, views = [], []
    while len(fights) < 20 and len(views) < 1000:
        events = json.loads(json.dumps([*play_out(bot_fight(mode, content, str(len(fights))))]))
        fights.append(json.dumps(events))
        view = events[0]["state"]
        views += [view := mode.apply(view, event) for event in events[1:]]

    options = ["--bundle", "--platform=node", "--conditions=fracas-source", "--loader:.css=empty"]
    bundle = [node_modules / ".bin/esbuild", *options, f"--outfile={tmp_path / 'fold.cjs'}"]
    subprocess.run(bundle, input=FOLD, text=True, cwd=WEB / "src/modes" / name, check=True)
    fold = [program("node"), tmp_path / "fold.cjs"]
    folded = subprocess.check_output(fold, input="\n".join(fights), encoding="utf-8")
    for line, view in zip(folded.splitlines(), views, strict=True):
        assert json.loads(line) == view


def test_the_server_gives_the_built_files_and_no_others(server):
    built = contents(WEB / "built")
    for name, body in [*built.items(), ("", built["index.html"]), ("?a=b", built["index.html"])]:
        status, headers, served = fetch(server, f"/{name}")
        assert (status, served) == (200, body)
        assert "default-src 'none'" in headers["Content-Security-Policy"]
        assert "unsafe" not in headers["Content-Security-Policy"]
    for path in ("/../package.json", "/%2e%2e/build.js", "/src/main.tsx", "/page.js/"):
        assert fetch(server, path)[0] == 404

    _, headers, packed = fetch(server, "/page.js", Accept_Encoding="br, gzip;q=0.5")
    assert (headers["Content-Encoding"], gzip.decompress(packed)) == ("gzip", built["page.js"])
    assert fetch(server, "/page.js", Accept_Encoding="gzip;q=0.0")[2] == built["page.js"]
    assert fetch(server, "/page.js", If_None_Match=headers["ETag"])[::2] == (304, b"")
    assert fetch(server, "/page.css", If_None_Match=headers["ETag"])[0] == 200
    assert fetch(server, "/", "HEAD")[::2] == (200, b"")


async def test_make_demo_opens_the_page_and_keeps_its_address_on_screen(tmp_path):
    port = free_port()
    address, opened = f"http://127.0.0.1:{port}/", tmp_path / "opened"
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" >{opened}\n')
    browser.chmod(0o755)
    make = [program("make"), "--file", ROOT / "Makefile", "--old-file", FRACAS, "demo"]
    make += [f"BIN={Path(FRACAS).parent}", f"PORT={port}"]
    desktop = os.environ | {"DISPLAY": ":0", "BROWSER": str(browser), "LANG": "C.UTF-8"}

    def tmux(*arguments):
        command = [program("tmux"), "-S", "tmux", "-f", os.devnull, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=desktop, encoding="utf-8")

    tmux("new-session", "-d", "-x", "80", "-y", "24", *make)
    try:
        await eventually(lambda: "next fight" in tmux("capture-pane", "-p"))
        assert address in tmux("capture-pane", "-p")
        assert address in tmux("capture-pane", "-p", "-a")  # What is left after quitting.
        await eventually(lambda: opened.exists() and opened.read_text() == f"{address}\n")
    finally:
        tmux("send-keys", "q")
