"""The leaderboard, and what follows a rated fight."""

import pytest
from playwright.sync_api import expect

from tests.rig.backend import stored


def test_the_leaderboard_shows_everyone_once_as_ratings_move(server, visit, audit):
    for number in range(30):
        row = (f"p{number}", 1500 - 10 * number, 1 if number == 0 else 20)
        stored(server, "INSERT INTO ratings VALUES (?, 'duel', 25, 1, ?, ?, 0)", *row)
    page = visit(server, "#/leaderboard/duel", "phone")
    names = page.locator(".row .who")
    expect(names).to_have_text([f"p{number}" for number in range(1, 21)])
    stored(server, "UPDATE ratings SET rating = 2000 WHERE player = 'p29'")
    stored(server, "UPDATE ratings SET rating = 900 WHERE player = 'p1'")
    page.get_by_role("button", name="Show more").click()
    expect(names).to_have_text([f"p{number}" for number in (29, *range(2, 29), 1, 0)])
    expect(page.locator(".row").last).to_contain_text("Provisional")
    audit(page)
    stored(server, "INSERT INTO seasons VALUES ('duel', 2, 'spring')")
    page.reload()
    expect(page.get_by_text("No one is ranked yet")).to_be_visible()
    page.get_by_label("Season").select_option("1")
    expect(names).to_have_count(30)


@pytest.mark.slow
def test_emotes_the_rating_change_and_a_rematch(serve, visit, audit):
    server = serve(turn_seconds=600)
    ada, bo = pages = [visit(server, "#/play/duel", screen) for screen in ("phone", "desktop")]
    for page in pages:
        page.get_by_role("button", name="Find a rival").click()
    ada.get_by_role("button", name="Hello!").click()
    expect(bo.get_by_text(": Hello!")).to_be_visible()
    ada.set_viewport_size({"width": 320, "height": 568})
    ada.evaluate("scrollTo(0, 0)")
    bo.get_by_role("button", name="Wow!").click()
    expect(ada.get_by_text(": Wow!")).to_be_in_viewport()
    bo.get_by_role("button", name="Mute").click()
    ada.get_by_role("button", name="Oops!").click()
    expect(ada.get_by_text(": Oops!")).to_be_visible()
    assert bo.get_by_text(": Oops!").count() == 0
    first = ada.url
    ada.get_by_role("button", name="Forfeit").click()
    ada.get_by_role("button", name="Really forfeit?").click()
    expect(ada.get_by_text("Rating \u2212105, now 895")).to_be_visible()
    expect(bo.locator(".verdict")).to_contain_text("A forfeit pays only if you have acted")
    ada.get_by_role("button", name="Rematch").click()
    expect(bo.get_by_text("You are asked for a rematch.")).to_be_visible()
    audit(ada)
    bo.get_by_role("button", name="Rematch").click()
    for page in pages:
        expect(page.get_by_role("timer").first).to_be_visible()
    assert ada.url == bo.url != first
