"""The page, for somebody who fights."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.clients.web.locators import button
from tests.rig import tandem
from tests.rig.manual import ROOT

MARKUP = "<img src=x onerror=alert(1)>"


def my_turn(page):
    """Waits for a turn or the end, and says whether it is a turn."""
    expect(page.locator(".control-panel.open, .verdict")).to_be_visible()
    return page.locator(".control-panel.open").is_visible()


def play(page, move):
    """Makes a move, and waits until the log has moved on."""
    log = page.locator(".log ol")
    before = log.text_content()
    move()
    expect(log).not_to_have_text(before)


@pytest.mark.slow
def test_an_arena_fight_on_a_phone_outlives_a_reload_and_a_crash(serve, visit, audit):
    server = serve(turn_seconds=99)
    page = visit(server, screen="phone", outages=True)
    page.get_by_role("link", name="Play Arena").tap()
    page.get_by_label("Your name").fill("Ada")
    button(page, "1 .*Cindrel").tap()
    expect(button(page, "Fight bots")).to_be_disabled()
    button(page, ".*Pyrrhax").tap()
    audit(page)
    button(page, "Fight bots").tap()

    assert my_turn(page)
    expect(page.locator(".hero.side-0 .name")).to_have_text(["Maruna", "Orrock", "Pyrrhax"])
    expect(page.get_by_role("timer")).to_contain_text(re.compile(r"\d+ s"))
    expect(button(page, "Attack")).to_be_in_viewport(ratio=1)
    button(page, "Cast a buff").tap()
    audit(page)
    play(page, page.locator(".hero.side-0 .aim").last.tap)
    expect(page.locator(".log")).to_contain_text("Maruna casts Defense on Ada's Pyrrhax")

    assert my_turn(page)
    so_far = page.locator(".log ol").text_content()
    page.reload()
    assert my_turn(page)
    expect(page.locator(".log ol")).to_have_text(so_far)

    server.kill()
    expect(page.get_by_text("Offline")).to_be_visible()
    button(page, "Attack").tap()  # It is sent once there is somebody to hear it.
    server.start()
    expect(page.locator(".log ol")).not_to_have_text(so_far)
    expect(page.locator(".log ol")).to_contain_text(so_far)

    while my_turn(page):
        play(page, button(page, "Attack").tap)
    fate = page.locator(".verdict strong").inner_text().strip()
    (ended,) = server.logged("fight ended")
    assert fate == ["Victory", "Defeat"][ended["winner"]]
    page.get_by_role("link", name="History").tap()
    expect(page.locator(".row")).to_contain_text(re.compile(f"Ada.*{fate}"))


@pytest.mark.slow
def test_a_rooms_link_brings_a_friend_and_names_stay_text(server, visit, audit):
    host = visit(server, "#/play/arena", "phone", reduced_motion="no-preference")
    host.get_by_label("Your name").fill(MARKUP)
    button(host, "Private room").tap()
    link = host.get_by_label("The room's link").input_value()
    host.reload()
    expect(host.get_by_role("list", name="Players")).to_contain_text(MARKUP)
    audit(host)

    friend = visit(server, "#/play/duel")
    friend.get_by_label("room's code").fill(link.rpartition("/")[2].lower())
    friend.keyboard.press("Enter")
    expect(friend).to_have_url(link)
    expect(friend.get_by_text("Pick three heroes")).to_be_visible()
    button(friend, "Join the room").click()
    expect(friend.locator(".banner.side-0")).to_have_text(MARKUP)
    expect(host.locator(".control-panel")).to_be_visible()
    assert host.url == friend.url

    # The first prompt moves the buttons.
    while not any(page.locator(".control-panel.open").count() for page in (host, friend)):
        friend.wait_for_timeout(50)
    button(friend, "Forfeit").click()
    button(friend, "Really forfeit").click()
    expect(friend.locator(".verdict")).to_contain_text(f"Defeat{MARKUP} wins by forfeit.")
    expect(host.locator(".verdict")).to_contain_text("Victory")
    expect(friend.locator("main img")).to_have_count(0)


def test_rivals_meet_in_the_queue_and_are_ranked(server, visit):
    pages = {name: visit(server, "#/play/duel") for name in ("Ada", "Bo")}
    for name, page in pages.items():
        page.get_by_label("Your name").fill(name)
        button(page, "Find a rival").click()
        expect(page.locator(".waiting, .control-panel")).to_be_visible()
    for page in pages.values():
        button(page, "Autopilot").click()
    expect(page.locator(".verdict")).to_be_visible()
    page.get_by_role("link", name="Ranks").click()
    button(page, "Duel").click()
    for name in pages:
        expect(page.locator(".row", has_text=name)).to_contain_text("1 fight")


@pytest.mark.slow
def test_a_duel_is_played_by_keyboard_and_moves_to_a_second_tab(server, visit, audit):
    page = visit(server, "#/play/duel")
    expect(button(page, "Fight bots")).to_be_visible()
    audit(page)
    page.keyboard.press("Shift+Tab")
    for _ in range(5):
        if page.locator(":focus", has_text="Fight bots").count():
            break
        page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    for _ in range(2):
        assert my_turn(page)
        expect(page.locator(".controls :focus")).to_be_visible()
        play(page, lambda: page.keyboard.press("Enter"))
    assert my_turn(page)
    expect(page.locator(".duelist.side-0 .stat")).to_contain_text(["Power", "Speed", "Technique"])
    audit(page)

    second = page.context.new_page()
    second.goto(page.url.partition("#")[0])
    second.get_by_role("link", name="Back to it").click()
    button(second, "Take the controls").click()
    assert my_turn(second)
    expect(page.get_by_text("You are playing in another tab")).to_be_visible()
    expect(page.locator(".control-panel")).to_have_count(0)


@pytest.mark.slow
def test_a_plugged_in_mode_is_played_in_the_plain_view(serve, visit, audit, tmp_path):
    shutil.copy(ROOT / "examples/scuffle/scuffle.py", tmp_path)
    (record := tmp_path / "scuffle-1.0.dist-info").mkdir()
    (record / "METADATA").write_text("Name: scuffle\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("[fracas.modes]\nscuffle = scuffle:Scuffle\n")
    page = visit(serve(env={"PYTHONPATH": str(tmp_path)}), screen="phone")
    page.get_by_role("link", name="Play Scuffle").tap()
    page.get_by_text("Write a loadout").tap()
    page.get_by_label("Loadout").fill("{")
    expect(page.get_by_text("The loadout is not JSON")).to_be_visible()
    page.get_by_label("Loadout").fill("")
    page.get_by_label("Your name").fill("Ada")
    button(page, "Fight bots").tap()

    assert my_turn(page)
    audit(page)
    while my_turn(page):
        play(page, button(page, "Jab").first.tap)
    expect(page.locator(".log")).to_contain_text(
        re.compile(r"Hit: by Ada, target \w+bot, damage 2")
    )
    expect(page.locator(".plate").filter(has_text=re.compile("life0$")).first).to_be_visible()


@pytest.mark.slow
def test_the_card_game_has_its_own_drawing_teams_and_options(serve, visit, audit, tmp_path):
    page = visit(serve(env=tandem.installed_in(tmp_path), modes="tandem"), "#/play/tandem")
    page.get_by_label("Life").fill("3")
    audit(page)
    button(page, "Private room").click()
    button(page, "Join team 2").click()
    expect(page.get_by_label("Team 2")).to_contain_text("You")
    button(page, "Start now").click()
    expect(page.get_by_label("Options")).to_contain_text("life3")
    while my_turn(page):
        expect(page.get_by_label("Your hand").locator(".card")).to_have_count(3)
        play(page, page.locator(".tandem-controls button").first.click)
    expect(page.locator(".tandem .team > b", has_text="♥ 0")).to_have_count(1)
    expect(page.locator(".tandem")).to_have_css("display", "flex")
    audit(page)
    expect(page.locator(".verdict")).to_contain_text(re.compile(r"(Victory|Defeat).* and .* win!"))
