"""A room's clock and a rival's presence, on the page."""

import re

import pytest
from playwright.sync_api import expect

from tests.clients.web.locators import button


@pytest.mark.slow
def test_a_host_sets_the_clock_and_sees_its_rival_leave(serve, visit, audit):
    server = serve()
    host = visit(server, "#/play/duel")
    host.get_by_label("Clock").select_option(label="30 s a turn, 10:00 bank")
    button(host, "Private room").click()
    expect(host.locator(".waiting dl")).to_contain_text("clock30 s a turn, 10:00 bank")
    guest = visit(server, f"#/play/duel/{host.locator('.code').text_content()}", screen="phone")
    guest.get_by_label("Your name").fill("Bo")
    button(guest, "Join the room").click()
    clocks = host.get_by_label("Clocks")
    expect(clocks).to_contain_text(re.compile(r"Bo ?(10|9):\d\d"))
    audit(host)
    guest.close()
    expect(clocks).to_contain_text("BoOffline")
