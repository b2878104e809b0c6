"""Playwright on the machine's own Chromium. An error in a page's console fails its test."""

import re

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.rig.manual import ROOT
from tests.rig.needs import lacking, program

SCREENS = {
    "phone": {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True},
    "desktop": {"viewport": {"width": 1280, "height": 800}},
}
PATIENCE_MS = 60_000
# Chromium itself logs each failed dial, and no page can stop it.
FAILED_DIAL = re.compile(r"WebSocket connection to '[^']*' failed")


# Not for the whole run: while Playwright is open, its thread cannot run an async test.
@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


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

        context = browser.new_context(**SCREENS[screen] | options)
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
