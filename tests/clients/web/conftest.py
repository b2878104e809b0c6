"""Playwright on the machine's own Chromium. An error in a page's console fails its test."""

import json
import re
import shutil
import subprocess
from hashlib import sha1

import msgspec
import pytest
from playwright.sync_api import expect, sync_playwright

from fracas.engine.offline import play_out
from tests.rig.manual import ROOT
from tests.rig.needs import lacking, program

SCREENS = {
    "phone": {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True},
    "desktop": {"viewport": {"width": 1280, "height": 800}},
}
# Animations are drawn in software here, which takes much of a test's CPU time.
STILL = {"reduced_motion": "reduce"}
PATIENCE_MS = 60_000
# Chromium itself logs each failed dial, and no page can stop it.
FAILED_DIAL = re.compile(r"WebSocket connection to '[^']*' failed")


# Not for the whole run: while Playwright is open, its thread cannot run an async test.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium-headless-shell") or program("chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def visit(browser, serve):
    """Opens a server's page as a new visitor: `visit(server, "#/play/arena", "phone")`.

    Other options are those of Playwright's `new_context`. With `outages`, dials may fail.
    """
    contexts, errors = [], []

    def open_page(server, link="", screen="desktop", outages=False, **options):
        def hear(message):
            if message.type == "error" and not (outages and FAILED_DIAL.match(message.text)):
                errors.append(message.text)

        context = browser.new_context(**STILL | SCREENS[screen] | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", hear)
        context.on("weberror", lambda failure: errors.append(failure.error.stack))
        page = context.new_page()
        page.goto(f"http://127.0.0.1:{server.port}/{link}")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture(scope="session")
def node_modules():
    program("node")
    if not (ROOT / "node_modules/.ready").exists():
        lacking("the Node packages: run `make setup-ts`")
    return ROOT / "node_modules"


@pytest.fixture
def audit(node_modules):
    """Holds what a page shows now to WCAG 2.1 AA, as far as axe can tell, and to its width."""
    axe = (node_modules / "axe-core/axe.min.js").read_text(encoding="utf-8")
    tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]

    def check(page):
        page.evaluate(f"() => {{ if (!window.axe) {{ {axe} }} }}")
        report = page.evaluate("runOnly => axe.run({ runOnly, preload: false })", tags)
        faults = [
            (rule["id"], node["html"], node["failureSummary"])
            for rule in report["violations"]
            for node in rule["nodes"]
        ]
        assert not faults
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]

    return check


@pytest.fixture
def compute(node_modules, tmp_path):
    """Runs a script in a mode's folder under Node, and gives `answer(case)` for each case."""

    def run(mode, script, cases):
        script += """
        const cases = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
        console.log(JSON.stringify(cases.map((one) => answer(one))));
        """
        bundle = tmp_path / "script.cjs"
        build = [node_modules / ".bin/esbuild", "--bundle", "--platform=node", "--log-level=error"]
        build += ["--conditions=fracas-source", "--loader:.css=empty", f"--outfile={bundle}"]
        folder = ROOT / "clients/web/src/modes" / mode
        subprocess.run(build, input=script, encoding="utf-8", cwd=folder, check=True)
        node = [program("node"), bundle]
        return json.loads(subprocess.check_output(node, input=json.dumps(cases), encoding="utf-8"))

    return run


@pytest.fixture
def retell(compute):
    """Each event of some fights, with the factors that the page's log opens it into.

    On the way, the page's view after each event must be the one that the mode's `apply` gives.
    """
    script = """
    import { createHash } from "node:crypto";
    import { opening, sceneAfter } from "../../fight/scene.ts";
    import drawing from "./index.ts";
    function answer([catalog, [started, ...events]]) {
      let after = opening(started);
      return events.map((event) => {
        const before = after;
        after = sceneAfter(before, event, drawing.apply);
        const digest = createHash("sha1").update(JSON.stringify(after.state)).digest("hex");
        return [digest, drawing.tell({ event, before, after }, catalog)?.factors];
      });
    }
    """

    def run(mode, fights):
        catalog = msgspec.to_builtins(fights[0].content)
        fights = json.loads(json.dumps([[*play_out(fight)] for fight in fights]))
        lines = []
        cases = [[catalog, events] for events in fights]
        for events, told in zip(fights, compute(mode.name, script, cases), strict=True):
            view = events[0]["state"]
            for event, (digest, factors) in zip(events[1:], told, strict=True):
                view = mode.apply(view, event)
                assert digest == sha1(msgspec.json.encode(view)).hexdigest(), event
                lines.append((event, factors))
        return lines

    return run
