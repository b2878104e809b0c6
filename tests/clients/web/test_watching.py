"""The page, for somebody who only looks."""

import re

import pytest
from playwright.sync_api import expect

from fracas.engine.registry import installed_modes
from tests.rig.server import fracas

MOVING = "document.getAnimations().map((animation) => animation.animationName)"


def lives(page):
    """Each fighter's life, as the stage tells it to a screen reader."""
    labels = page.locator(".stage .life").evaluate_all("all => all.map((one) => one.ariaLabel)")
    return [int(label.split()[1].replace(",", "")) for label in labels]


@pytest.mark.slow
def test_every_mode_is_one_tap_from_home(serve, visit, audit):
    server = serve(demo=True, pace_ms=250)
    page = visit(server, screen="phone")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.reload()
    expect(page.locator(".featured .plate").first).to_be_in_viewport()
    for mode in installed_modes().values():
        page.get_by_role("link", name=f"Watch {mode.title}").tap()
        expect(page.get_by_role("heading", level=1)).to_have_text(mode.title)
        expect(page.locator(f".mode-{mode.name} .stage")).to_be_visible()
        page.get_by_role("region", name="Log").locator("summary").first.dispatch_event("click")
        expect(page.locator("details[open] .factors")).to_contain_text(re.compile(r"\d"))
        page.go_back()
    audit(page)
    assert asked
    assert all(url.startswith(f"http://127.0.0.1:{server.port}/") for url in asked)


@pytest.mark.slow
def test_a_replay_plays_pauses_and_scrubs(server, visit, audit):
    fracas("bot", "arena", "--url", server.url, "--versus", "bots", "--fights", 1)
    page = visit(server, "#/replays", reduced_motion="no-preference")
    page.get_by_role("link", name="Arena").click()
    scrubber = page.get_by_role("slider", name="Position")
    expect(scrubber).not_to_have_value("1")
    page.get_by_role("button", name="Pause").click()
    last = int(scrubber.get_attribute("max"))

    def scrub(to):
        scrubber.fill(str(to))
        expect(scrubber).to_have_attribute("aria-valuetext", f"Event {to} of {last}")
        shown = lives(page)
        charted = page.locator(".chart", has_text="Life").locator(".key b")
        expect(charted).to_have_text([f"{sum(shown[:3]):,}", f"{sum(shown[3:]):,}"])
        return shown

    start, middle, end = scrub(1), scrub(last // 2), scrub(last)
    assert sum(start) > sum(middle) > sum(end)
    assert [0, 0, 0] in (end[:3], end[3:])
    expect(page.locator(".verdict")).to_contain_text("wins!")
    assert scrub(last // 2) == middle
    expect(page.locator(".verdict")).to_have_count(0)
    expect(page.locator(".chart h2")).to_have_text(["Life", "Power"])

    blow = page.locator(".log details").first
    blow.locator("summary").press("Enter")
    expect(blow.locator("dd").last).to_have_text(blow.locator("summary b").inner_text())
    assert "breathe" in page.evaluate(MOVING)
    page.emulate_media(reduced_motion="reduce")
    assert set(page.evaluate(MOVING)) <= {"linger"}
    audit(page)

    page.reload()
    page.get_by_label("Speed").select_option("16×")
    expect(page.get_by_role("button", name="Watch again")).to_be_visible()
    assert lives(page) == end


@pytest.mark.slow
def test_home_counts_a_lobby_down(serve, visit):
    server = serve(lobby_seconds=600)
    page = visit(server)
    expect(page.get_by_text("Nobody is waiting")).to_be_visible()
    page.evaluate(
        """(url) => {
          window.waiting = Array.from({ length: 10 }, () => {
            const socket = new WebSocket(url, "fracas.v1.json");
            const send = (message) => socket.send(JSON.stringify(message));
            socket.onopen = () => send({ type: "hello" });
            socket.addEventListener("message", () => send({ type: "queue", mode: "royale" }), {
              once: true,
            });
            return socket;
          });
        }""",
        server.url,
    )
    lobby = page.get_by_role("link", name=re.compile("Battle royale 10 players"))
    expect(lobby).to_contain_text(re.compile(r"Starts in \d+ s"))
    expect(lobby.get_by_role("timer")).not_to_have_text(lobby.get_by_role("timer").inner_text())


@pytest.mark.slow
def test_empty_missing_and_offline_are_told(server, visit, audit):
    page = visit(server, screen="phone", outages=True)
    for words in ("All is quiet", "Nobody is fighting", "No fight has ended", "No one is ranked"):
        expect(page.get_by_text(words)).to_be_visible()
    for link, words in [
        ("#/history", "You have not fought yet"),
        ("#/fight/%E0<b>", "This fight cannot be shown"),
        ("#/play/constructor", "No such mode"),
        ("#/nowhere", "Nothing here"),
        ("#/play/arena/WRONG", "This room is gone"),
    ]:
        page.evaluate("(link) => { location.hash = link }", link)
        expect(page.get_by_text(words)).to_be_visible()

    server.kill()
    expect(page.get_by_text("Offline")).to_be_visible()
    audit(page)
    server.start()
    expect(page.get_by_text("Offline")).to_have_count(0)
