"""Entering a tournament on the page, and following its bracket."""

import pytest
from playwright.sync_api import expect

from tests.clients.web.locators import button, link
from tests.rig.backend import BACKEND_KEY, stored
from tests.rig.server import fracas

NAME = "<b>Spring</b> Cup"


@pytest.mark.slow
def test_players_enter_and_the_bracket_follows_their_fight(serve, visit, audit):
    server = serve(turn_seconds=600, backend_key=BACKEND_KEY)
    options = "--starts", 3600, "--name", NAME, "--url", server.url, "--backend-key", BACKEND_KEY
    tournament = fracas("backend", "create-tournament", "duel", *options).stdout.strip()
    narrow = {"viewport": {"width": 320, "height": 640}}
    ada, bo = visit(server, "", "phone", **narrow), visit(server)
    for page, name in (ada, "Ada"), (bo, "Bo"):
        page.get_by_text(NAME).click()
        link(page, "Enter").click()
        page.get_by_label("Your name").fill(name)
        button(page, "Enter the tournament").click()
        expect(page.get_by_text("You are in.")).to_be_visible()
    audit(ada)
    viewer = visit(server, f"#/tournament/{tournament}", "phone", **narrow)
    stored(server, "UPDATE tournaments SET starts_at_ms = 0")
    watch = link(viewer, "Watch Ada against Bo")
    expect(link(ada, "Bracket")).to_be_visible()
    assert ada.url.endswith(watch.get_attribute("href"))
    audit(viewer)
    button(bo, "Forfeit").click()
    button(bo, "Really forfeit").click()
    expect(viewer.get_by_text("Ada wins!")).to_be_visible()
    expect(link(viewer, "Replay Ada against Bo")).to_be_visible()
    link(bo, "Bracket").click()
    expect(bo.get_by_text("You came 2nd.")).to_be_visible()
