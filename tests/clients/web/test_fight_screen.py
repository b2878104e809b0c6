"""A fight's screen on a phone: it says what happened, forgives a thumb, and hides nothing."""

import re

import pytest
from playwright.sync_api import expect

from tests.clients.web.locators import Thumb, button, middle, tap
from tests.clients.web.test_royale import GENTLE, enter, expect_turn
from tests.rig.server import Server

pytestmark = pytest.mark.slow

SIZES = [(320, 568), (568, 320), (844, 390), (390, 844)]
# Words that spill out of their box or are cut short, figures too small to read, and covered parts.
FAULTS = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const overlap = (one, other) => {
    const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
    return Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
      && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  };
  const covering = (covers, parts) =>
    all(covers).filter((one) => all(parts).some((part) => part !== one && overlap(one, part)));
  return [
    ...all("html, .fight :is(h1, h2, .name, .chip, .choice b, .platoon-counts)")
      .filter((one) => one.clientWidth && one.scrollWidth > one.clientWidth + 1),
    ...all(".meter > span, .platoon-counts > b")
      .filter((one) => parseFloat(getComputedStyle(one).fontSize) < 13),
    ...all(".stage .plate").filter((one) => {
      const [plate, stage] = [one, one.closest(".stage")].map((it) => it.getBoundingClientRect());
      return plate.left < stage.left || plate.right > stage.right;
    }),
    ...all(".stage").filter((one) =>
      innerWidth > innerHeight && one.getBoundingClientRect().bottom > innerHeight),
    ...covering(".banner", ".stage .plate"),
    ...covering(".verdict", ".stage"),
    ...covering(".stage .plate", ".stage .plate"),
    ...covering(".royale-stage .button", ".viewport"),
  ].map((one) => one.outerHTML.slice(0, 200));
}"""


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    content = tmp_path_factory.mktemp("content")
    (content / "royale.toml").write_text(GENTLE.replace("max_rounds = 2", "max_rounds = 6"))
    server = Server(tmp_path_factory.mktemp("server"), seed="screen", content=content)
    yield server.start(turn_seconds=600)
    server.kill()


@pytest.fixture
def phone(shared, visit):
    return lambda mode: visit(shared, f"#/play/{mode}", "phone")


def fight_bots(page):
    button(page, "Fight bots").tap()
    expect(page.locator(".control-panel.open")).to_be_visible()
    return Thumb(page)


def check_layout(page):
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        assert not page.evaluate(FAULTS), (width, height)


def finish(page, thumb):
    thumb.tap(button(page, "Forfeit"))
    expect(button(page, "Really forfeit")).to_be_visible()
    thumb.tap_again()
    # Had that tap counted, the controls would be gone.
    thumb.tap(button(page, "Autopilot off"))
    expect(page.locator(".log")).to_contain_text("hands over to the autopilot")
    expect(page.locator(".verdict")).to_be_in_viewport()
    expect(page.locator(".log")).not_to_contain_text("forfeits")


def test_heroes_are_explained_and_a_list_that_folds_takes_no_second_tap(phone):
    page = phone("arena")
    expect(button(page, "1 .*Cindrel").get_by_text("deals 25% more")).to_be_visible()
    tap(button(page, ".*Pyrrhax"))
    expect(page.get_by_role("alert")).to_contain_text("three already")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    thumb = fight_bots(page)
    expect(page.locator(".hero.side-0 .name")).to_have_text(["Cindrel", "Maruna", "Orrock"])
    thumb.tap(button(page, "Cast a buff"))
    expect(page.locator(".narrow")).to_be_visible()
    check_layout(page)
    thumb.tap(page.locator(".narrow .choice").first)
    expect(page.locator(".narrow")).to_have_count(0)
    thumb.tap_again(button(page, "Autopilot"))
    finish(page, thumb)
    check_layout(page)


def test_an_army_fits_and_its_marks_are_explained(phone):
    page = phone("army")
    thumb, platoons = Thumb(page), button(page, "Dismiss")
    thumb.tap(platoons.first)
    thumb.tap_again(platoons.first)
    thumb.tap(page.get_by_text("Recruit"))
    for count in range(4, 8):
        expect(platoons).to_have_count(count)
        page.locator(".option-card:enabled").last.tap()
    button(page, "Fit to budget").tap()
    thumb = fight_bots(page)
    check_layout(page)
    thumb.tap(page.get_by_text("Spells and marks"))
    expect(page.get_by_text("Casts no more")).to_be_visible()


def test_a_duels_choice_shows_until_the_reveal_and_twins_are_told_apart(phone):
    first, second = phone("duel"), phone("duel")
    expect(button(first, "Brawler").get_by_text("Power 30, against technique")).to_be_visible()
    for name, page in (("Ada", first), ("Bo", second)):
        page.get_by_label("Your name").fill(name)
        button(page, "Find a rival").tap()
    expect(first.locator(".control-panel.open")).to_be_visible()
    Thumb(first).tap(button(first, "Haymaker"))
    expect(second.get_by_label("Clocks").get_by_role("listitem")).to_have_count(1)
    for moved in (False, True):
        if moved:
            # Another device, which has the player's token and nothing else.
            who = first.evaluate("localStorage['fracas.v1.guest']")
            address, first = first.url, phone("duel")
            first.evaluate("(who) => { localStorage['fracas.v1.guest'] = who }", who)
            first.goto(address)
            first.reload()
            button(first, "Take the controls").tap()
        expect(first.locator(".control-panel h2")).to_contain_text("You have chosen")
        expect(first.locator(".chosen")).to_contain_text("Haymaker")
        expect(first.locator(".controls .choice")).to_have_count(4)
    check_layout(first)
    button(second, "Haymaker").tap()
    expect_turn(first, "Ada's Brawler hits Bo's Brawler")
    expect(first.locator(".chosen")).to_have_count(0)
    button(second, "Forfeit").tap()
    button(second, "Really forfeit").tap()
    expect(first.locator(".verdict")).to_contain_text(re.compile(r"Rating \+\d+"))
    check_layout(first)


def test_a_second_tap_does_not_leave_the_queue(phone):
    page = phone("army")
    thumb = Thumb(page)
    thumb.tap(button(page, "Find a rival"))
    expect(button(page, "Leave")).to_be_visible()
    thumb.tap_again(button(page, "Leave"))
    thumb.tap(button(page, "Fight bots instead"))
    expect(page.locator(".control-panel.open")).to_be_visible()


def test_a_low_screen_shows_the_first_turns_stage_and_controls(phone):
    page = phone("duel")
    page.set_viewport_size({"width": 320, "height": 568})
    fight_bots(page)
    for part in (".stage", ".controls"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_the_board_takes_the_tap_that_was_meant(phone):
    page = phone("royale")
    enter(page)
    expect(page.get_by_text(re.compile(r"Compost, 2 TP: Heals \d+"))).to_be_visible()
    thumb = fight_bots(page)
    check_layout(page)
    log, heading = page.locator(".log"), page.locator(".control-panel h2")

    # The sprout goes straight below the leek or, at the board's edge, straight above it.
    thumb.tap(button(page, "Plant sprout"))
    expect(button(page, "Plant sprout at").first).to_be_visible()
    across, down = map(
        int, re.findall(r"-?\d+", page.locator(".token.next").get_attribute("style"))[:2]
    )
    above, below = (f'[style*="--across: {across}; --down: {down + by};"]' for by in (-2, 2))
    plots = page.locator(f".cell:is({above}, {below})")
    leek_is_upper = page.locator(f".cell{below}").count()
    thumb.tap(plots.last)
    expect_turn(page, "Ada's sprout comes up")
    thumb.tap(button(page, "Compost"))
    upper = "itself" if leek_is_upper else "Ada's sprout"
    expect(button(page, "Compost on Ada's sprout")).to_be_visible()
    thumb.tap(page.locator(".token.next" if leek_is_upper else f".token{above}"))
    expect_turn(page, f"Ada uses Compost on {upper}")
    thumb.tap_again(button(page, "Move to").first)

    thumb.tap(button(page, "End turn"))
    expect(heading).to_have_text("Your turn: Ada's sprout")
    thumb.tap_again(button(page, "End turn"))
    thumb.tap(button(page, "Move to").first)
    expect_turn(page, "Ada's sprout walks")
    expect(log).not_to_contain_text("Ada walks")
    expect(log).not_to_contain_text("End of round 2")

    # Nothing on the ground is drawn over a life bar.
    assert page.evaluate(
        """() => {
          const layers = (selector) => [...document.querySelectorAll(selector)]
            .map((one) => Number(getComputedStyle(one).zIndex));
          return layers(".token").every(Number.isNaN)
            && Math.min(...layers(".vitals")) > Math.max(...layers(".obstacle, .token .body"));
        }"""
    )
    finish(page, thumb)
    places = [int(text[:-2]) for text in page.locator(".ranking .place").all_inner_texts()]
    assert len(places) == 10
    assert places == sorted(places)
    expect(log).to_contain_text("Everyone still fighting gains 2 power")
    check_layout(page)
    check_log(page, thumb)


def check_log(page, thumb):
    """The reader keeps their place in a replay's log, until they move the replay."""
    lines, scrubber = page.locator(".log li"), page.get_by_role("slider", name="Position")
    newest, count = lines.first.inner_text(), lines.count()
    earlier = middle(button(page, "Earlier"))
    oldest = middle(lines.nth(count - 2))
    page.touchscreen.tap(*earlier)
    expect(lines).not_to_have_count(count)
    assert middle(lines.nth(count - 2)) == oldest

    blow = page.locator(".log summary").last
    place = middle(blow)
    for open_blows in (1, 0):
        thumb.tap(blow)
        expect(page.locator(".log [open]")).to_have_count(open_blows)
    assert middle(blow) == place

    last = scrubber.get_attribute("max")
    scrubber.fill(str(int(last) - 30))
    thumb.tap(page.locator(".log summary").first)
    expect(page.locator(".log [open]")).to_have_count(1)
    scrubber.fill(last)
    expect(lines.first).to_have_text(newest)


def test_enter_ends_no_turn_by_itself_and_the_arrows_outlive_escape(phone):
    page = phone("royale")
    enter(page)
    fight_bots(page)

    def press(key, focused):
        expect(page.locator(".fight.tapped")).to_have_count(0)
        page.keyboard.press(key)
        expect(page.locator(f"{focused}:focus")).to_be_visible()

    button(page, "Compost").focus()
    press("Enter", "[aria-pressed=true]")
    press("ArrowUp", ".cell")
    press("Escape", ":is(.cell, .item-bar)")
    press("ArrowUp", ".cell")
    press("Enter", ".item-bar")
    press("Enter", ".item-bar")
    button(page, "Pistol").tap()
    expect_turn(page, r"Ada draws the pistol\.Ada walks")


def test_time_running_out_a_late_move_and_going_offline_are_told(serve, visit):
    server = serve(turn_seconds=1.5, pace_ms=1000)
    page = visit(server, "#/play/arena", "phone", outages=True)
    held, holding = [], False

    def delay(socket):
        socket.connect_to_server().on_message(
            lambda message: held.append((socket, message)) if holding else socket.send(message)
        )

    def release():
        while held:
            socket, message = held.pop(0)
            socket.send(message)

    page.route_web_socket("**/ws", delay)
    page.reload()
    page.get_by_label("Your name").fill("Ada")
    thumb = fight_bots(page)
    while not holding:
        release()
        holding = True
        holding = page.locator(".control-panel.open").is_visible()
    while not any(b"prompt_closed" in message for _, message in held):
        page.wait_for_timeout(50)
    thumb.tap(button(page, "Attack"))
    expect(page.locator(".control-panel.open")).to_have_count(0)
    release()
    holding = False
    expect(page.locator(".missed")).to_have_text("Too late: the autopilot had played")
    log = page.locator(".log")
    expect(log).to_contain_text("Ada runs out of time, so the autopilot plays until they are back")
    expect(log).to_contain_text("Ada runs out of time, so the autopilot plays this turn")
    expect(log).not_to_contain_text("hands over")

    server.kill()
    expect(page.get_by_text("Offline. Reconnecting")).to_be_visible()
    assert (
        page.evaluate(
            "([x, y]) => document.elementFromPoint(x, y).textContent",
            middle(page.get_by_role("link", name="Replays")),
        )
        == "Replays"
    )


def test_a_weaker_howl_says_why_it_changes_nothing_and_silence_has_its_own_sign(compute):
    script = """
    import { lookOf } from "./spells.ts";
    import { tell } from "./tell.tsx";
    const text = (node) => typeof node === "object" && node
      ? [node.props?.children ?? node].flat().map(text).join("") : node || "";
    const fighters = [{ id: "a", name: "Banshee", side: 0 }, { id: "b", name: "Troll", side: 1 }];
    const before = { sides: [], state: { fighters } };
    const cast = { type: "spell_cast", spell: "howl", fighter: "a", targets: ["b"], n: 1, m: "1" };
    const answer = (percent) => {
      const event = { ...cast, x: "1", weight: "1", against: "1", howl: "30", percent };
      return [text(tell({ event, before }, {}).words), lookOf("silence").icon];
    };
    """
    (strongest, sign), (weaker, _) = compute("army", script, ["30", "12"])
    assert strongest == "Banshee casts Howl: Troll is 30% weaker."
    assert weaker.endswith("Howl of 12%, but only the strongest counts: Troll stays 30% weaker.")
    assert sign != "mute"
