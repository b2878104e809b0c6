"""The page, for somebody who is banned."""

import pytest
from playwright.sync_api import expect

from tests.clients.web.locators import button
from tests.rig.backend import BACKEND_KEY, KEYS, stored
from tests.rig.server import fracas


@pytest.mark.slow
def test_a_banned_player_is_told_and_does_not_become_a_new_guest(serve, visit):
    server = serve(**KEYS, turn_seconds=99)
    page = visit(server, "#/play/duel", "phone")
    button(page, "Fight bots").tap()
    expect(page.locator(".control-panel.open")).to_be_visible()
    [(player,)] = stored(server, "SELECT id FROM players")
    flags = "--url", server.url, "--backend-key", BACKEND_KEY
    fracas("backend", "ban", player, "--seconds=600", "--reason=<b>Trading wins</b>", *flags)
    told = page.get_by_text(" UTC: <b>Trading wins</b>")
    expect(told).to_contain_text("You are banned until 2")
    page.goto(page.url.partition("#")[0] + "#/play/duel")
    page.reload()
    button(page, "Fight bots").tap()
    expect(told).to_be_visible()
    assert stored(server, "SELECT id FROM players") == [(player,)]
