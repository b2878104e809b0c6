"""Around a fight: what is typed, invitations, reloads, Back and lists."""

import json
import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.clients.web.locators import button, link, tap
from tests.rig.server import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("place"), turn_seconds=600, lobby_seconds=600).start()
    yield server
    server.kill()


@contextmanager
def guest(server, name):
    """A player without a browser, as a function that asks."""
    with connect(f"{server.url}?format=json") as socket:

        def ask(kind, reply=None, **fields):
            socket.send(json.dumps({"type": kind, "id": 1, **fields}))
            messages = map(json.loads, socket)
            return next(m for m in messages if (m["type"] == reply if reply else m.get("re")))

        ask.player = ask("hello", name=name)["player"]
        yield ask


class Network:
    """Stands between a page and its server, to silence sockets or to refuse new ones."""

    def __init__(self, page):
        self.refusing, self.refused, self._opened, self._silent = False, 0, 0, 0
        page.route_web_socket("**/ws", self._carry)
        page.reload()

    def silence_open_sockets(self):
        self._silent = self._opened

    def _carry(self, socket):
        if self.refusing:
            self.refused += 1
            socket.on_message(lambda _: socket.close(code=1013))
            return
        number = self._opened = self._opened + 1
        far = socket.connect_to_server()
        socket.on_message(lambda frame: number > self._silent and far.send(frame))
        far.on_message(lambda frame: number > self._silent and socket.send(frame))


@pytest.mark.slow
def test_a_typed_level_stays_and_a_reload_keeps_picks_and_the_queue(server, visit, audit):
    page = visit(server, "#/play/royale", "phone")
    level = page.get_by_label("Level", exact=True)
    level.fill("12")
    tap(button(page, "Find players"))
    expect(page.get_by_role("alert")).to_have_text("Type a whole number from 20 to 301.")
    expect(level).to_be_focused()
    expect(level).to_have_value("12")
    assert server.metric("fracas_tickets") == 0
    audit(page)
    level.fill("120")
    tap(button(page, ".*Sniper"))
    page.get_by_label("Your name").fill("Ada")
    page.reload()
    expect(level).to_have_value("120")
    expect(page.get_by_label("Your name")).to_have_value("Ada")
    tap(button(page, "Find players"))
    expect(page.locator(".waiting dl")).to_have_text(re.compile(r"tier100.199level120buildsniper"))
    page.reload()
    with guest(server, "Bo") as bo:
        bo("queue", mode="royale", level=150)
        players = page.get_by_role("list", name="Players")
        expect(players.locator(".name")).to_have_count(2)
    tap(button(page, "Leave"))
    page.reload()
    expect(button(page, "Find players")).to_be_visible()


def test_an_invitation_shows_its_room_until_it_is_gone(server, visit, audit):
    page = visit(server, "#/play/arena", "phone")
    with guest(server, "Hal") as host:
        code = host("create", mode="duel", level=7, clock={"turn_seconds": 60})["code"]
        page.get_by_label("room's code").fill(f" {code[:3]}-{code[3:]}".lower())
        tap(button(page, "Go"))
        invitation = page.get_by_label("Invitation")
        expect(invitation).to_contain_text(f"Hal invites you to room {code}")
        expect(invitation).to_contain_text("host's level7clock60 s a turn")
        expect(page.get_by_role("heading", level=1)).to_have_text("Duel")
        audit(page)
        host("leave")
    expect(page.get_by_text("This room is gone")).to_be_visible()
    expect(button(page, "Join the room")).to_have_count(0)


@pytest.mark.slow
def test_a_room_outlives_its_hosts_absence_and_back_leads_to_its_fight(server, visit):
    host = visit(server, "#/play/duel", "phone", outages=True)
    tap(button(host, "Private room"))
    address = host.get_by_label("The room's link").input_value()
    host.goto("about:blank")
    server.kill()
    server.start()
    friend = visit(server, address[address.index("#") :], "phone")
    tap(button(friend, "Join the room"))
    expect(friend.locator(".control-panel.open")).to_be_visible()
    host.go_back()
    expect(host).to_have_url(friend.url)

    friend.go_back()
    expect(friend.get_by_text("This room's fight has started")).to_be_visible()
    for tab in ("Replays", "Ranks", "History"):
        tap(link(friend, tab))
        expect(link(friend, tab)).to_have_attribute("aria-current", "page")
        expect(friend.locator(".notices")).to_contain_text("Your turn in Duel")
    other_tab = friend.context.new_page()
    other_tab.goto(friend.url)
    expect(other_tab.locator(".notices")).to_contain_text("Your Duel fight is going on")
    tap(link(friend, "Back to it"))
    expect(friend.locator(".control-panel.open")).to_be_visible()
    tap(link(friend, "History"))
    button(host, "Forfeit").click()
    button(host, "Really forfeit").click()
    for page in (friend, other_tab):
        expect(page.locator(".notices")).to_be_empty()


@pytest.mark.slow
def test_a_turn_outlives_a_silent_socket_and_a_refused_reload(server, visit):
    page = visit(server, "#/play/duel", "phone")
    network = Network(page)
    tap(button(page, "Fight bots"))
    turn, log = page.locator(".control-panel.open"), page.locator(".log ol")
    expect(turn).to_be_visible()
    before = log.text_content()
    page.evaluate(
        """new MutationObserver(() => {
          window.warned ||= document.querySelector(".notices").textContent.includes("Offline");
        }).observe(document.body, { childList: true, subtree: true })"""
    )
    network.silence_open_sockets()
    tap(turn.locator(".choice").first)
    expect(log).not_to_have_text(before)
    assert page.evaluate("warned")

    network.refusing = True
    page.reload()
    expect(page.get_by_text("Offline")).to_be_visible()
    notice, tabs = (page.locator(part).bounding_box() for part in (".notice", "nav"))
    assert notice["y"] >= tabs["y"] + tabs["height"]
    while network.refused < 5:
        page.wait_for_timeout(50)
    network.refusing = False
    expect(turn).to_be_visible()


@pytest.mark.slow
def test_a_list_keeps_its_tab_rows_and_scroll(server, visit):
    def fight(player, forfeit):
        started = player("queue", "matched", mode="army", versus="bots", key=str(next(keys)))
        if forfeit:
            player("forfeit", fight=started["fight"])

    keys = iter(range(99))
    for number in range(8):
        with guest(server, f"P{number}") as player:
            for _ in range(3):
                fight(player, forfeit=True)
            fight(player, forfeit=False)
    page = visit(server, screen="phone")
    rows = page.locator(".record .row")
    tap(link(page, "All live fights"))
    tap(button(page, "Army"))
    expect(rows).to_have_count(8)

    tap(link(page, "Replays"))
    tap(button(page, "Army"))
    expect(page).to_have_url(re.compile("replays/army"))
    tap(button(page, "Show more"))
    expect(rows).to_have_count(24)
    rows.nth(21).scroll_into_view_if_needed()
    scrolled = page.evaluate("scrollY")
    assert scrolled > 0

    def is_as_it_was():
        expect(rows).to_have_count(24)
        expect(button(page, "Army")).to_have_attribute("aria-pressed", "true")
        page.wait_for_function("(y) => scrollY === y", arg=scrolled)

    page.reload()
    is_as_it_was()
    shown = rows.evaluate_all("all => all.map((row) => row.href)")
    tap(rows.nth(21))
    expect(page.locator(".fight")).to_be_visible()
    with guest(server, "Late") as late:
        fight(late, forfeit=True)
    page.go_back()
    is_as_it_was()
    assert rows.evaluate_all("all => all.map((row) => row.href)") == shown

    page.goto(re.sub("#.*", f"#/history/{player.player}", page.url))
    expect(page.get_by_role("heading", level=1)).to_have_text("P7's history")
