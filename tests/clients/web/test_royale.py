"""The royale on the page: what it works out for itself, and a fight by touch and by keyboard."""

import re
from math import prod

import msgspec
import pytest
from playwright.sync_api import expect

from fracas.engine.commands import Seat
from fracas.engine.content import load_content
from fracas.engine.offline import bot_fight
from fracas.engine.registry import find_mode
from fracas.engine.royale.board import CELLS
from fracas.engine.royale.field import Field
from tests.clients.web.locators import button

ROYALE = find_mode("royale")
CONTENT = load_content(ROYALE)

# No leek can die or be hemmed in, so every step of a test is open whatever the dice say.
GENTLE = """
max_rounds = 2
obstacles = [0, 0]
chests = [3, 3]
default_build = "idler"

[builds.idler]
summary = "Carries nothing."
shares = { life = 1 }
weapons = []
chips = []

[builds.farmer]
summary = "One item of each sort."
shares = { life = 3, tp = 2 }
weapons = ["pistol", "heat_ray"]
chips = ["compost", "plant_sprout", "hailstorm"]
"""


def fight_at(level, seed):
    seat = Seat(None, "Bot", ROYALE.loadout(CONTENT, None, level), bot=True)
    return bot_fight(ROYALE, CONTENT, seed, [seat])


def expect_turn(page, logged):
    expect(page.locator(".log")).to_contain_text(re.compile(logged))
    expect(page.locator(".control-panel.open")).to_be_visible()


@pytest.fixture
def gentle(serve, tmp_path):
    (tmp_path / "royale.toml").write_text(GENTLE)
    return serve(content=tmp_path, turn_seconds=600)


def enter(page):
    page.get_by_label("Your name").fill("Ada")
    page.get_by_role("spinbutton", name="Level").fill("250")
    button(page, "Farmer").click()


def test_the_page_follows_fights_and_its_factors_make_their_results(retell):
    lines = retell(ROYALE, [fight_at(level, "page") for level in (20, 301)])
    assert {"effect_cut", "summoned", "equipped"} <= {event["type"] for event, _ in lines}
    worked = [(event, factors) for event, factors in lines if "factors" in event]
    assert any("blocked" in event for event, _ in worked)
    for event, factors in worked:
        *steps, result = (float(re.sub(r"[×−, ]", "", value)) for _, value in factors)
        blocked = steps.pop() if "blocked" in event else 0
        uncapped = max(0, prod(steps) - blocked)
        capped = "life" in event and event["life"] in (0, event["max_life"])
        assert result <= uncapped + 0.501 if capped else abs(result - uncapped) <= 0.501, factors


def test_the_page_aims_where_the_server_allows_and_shows_what_it_would_cover(compute):
    script = """
    import { aimable, covered } from "./field.ts";
    const answer = ({ board, items }) => board.fighters.map((actor) => items.map((item) =>
      aimable(board, actor, item).map((aim) => [aim, covered(board, actor, item, aim)])));
    """
    items = [CONTENT.items[name] for name in ("long_rifle", "spud_mortar", "hailstorm", "sunbeam")]
    items.append(msgspec.structs.replace(items[-1], needs_sight=False))
    board = fight_at(50, "aim").view
    field = Field.of(board, CONTENT.items)
    (answers,) = compute("royale", script, [{"board": board, "items": msgspec.to_builtins(items)}])
    for actor, by_item in zip(field.living.values(), answers, strict=True):
        for item, aims in zip(items, by_item, strict=True):
            assert {tuple(aim): set(map(tuple, area)) for aim, area in aims} == {
                cell: set(field.area(item, actor.cell, cell))
                for cell in CELLS
                if not field.why_off_target(actor, item, actor.cell, cell)
            }


@pytest.mark.slow
def test_a_royale_is_played_by_touch_and_watched(gentle, visit, audit):
    page = visit(gentle, "#/play/royale", "phone")
    enter(page)
    carried = ["Heat ray", "Pistol", "Hailstorm", "Plant sprout", "Compost"]
    expect(button(page, "Farmer").locator(".chip")).to_have_text(carried)
    audit(page)
    button(page, "Fight bots").tap()
    expect(page.locator(".control-panel.open")).to_be_visible()
    expect(page.locator(".item-bar b")).to_have_text(carried)
    expect(button(page, "End turn")).to_be_in_viewport(ratio=1)
    expect(page.locator(".token[class*=chest]")).to_have_count(3)
    watcher = visit(gentle, page.url[page.url.index("#") :], "phone")

    step = button(page, "Move to").first
    assert step.bounding_box()["width"] >= 44
    step.tap()
    expect_turn(page, r"Ada walks \d cell")
    button(page, "Pistol").tap()
    expect_turn(page, "Ada draws the pistol")

    button(page, "Hailstorm").tap()
    empty_cell = button(page, "Hailstorm at .*hits nobody").first
    empty_cell.tap()
    expect(page.locator(".hint")).to_contain_text("Hits nobody")
    expect(page.locator(".log")).not_to_contain_text("Ada uses Hailstorm")
    audit(page)
    empty_cell.tap()
    expect_turn(page, "Ada uses Hailstorm on an empty cell")
    expect(button(page, "Hailstorm")).to_be_disabled()

    button(page, "Compost").tap()
    page.get_by_role("button", name="Yourself").tap()
    expect_turn(page, "Ada uses Compost on itself")
    button(page, "Plant sprout").tap()
    button(page, "Plant sprout at").first.tap()
    expect_turn(page, "Ada's sprout comes up")
    expect(watcher.locator(".log")).to_contain_text("Ada's sprout comes up")
    button(page, "End turn").tap()
    expect(page.locator(".control-panel h2")).to_have_text("Your turn: Ada's sprout")

    button(page, "Autopilot").tap()
    expect(watcher.locator(".verdict")).to_be_visible()
    expect(watcher.locator(".chart h2")).to_have_text(["Life", "Power"])
    powers = [int(text) for text in watcher.locator(".ranking li > b").all_inner_texts()]
    assert len(powers) == 10
    assert powers == sorted(powers, reverse=True)
    assert powers[-1] >= 4


@pytest.mark.slow
def test_the_arrow_keys_reach_every_cell(gentle, visit):
    page = visit(gentle, "#/play/royale")
    enter(page)
    button(page, "Fight bots").click()
    expect(page.locator(".controls :focus")).to_be_visible()
    cells = button(page, "Move to")
    page.keyboard.press("ArrowUp")
    expect(page.locator(".cell:focus")).to_have_count(1)
    for key, end in (("ArrowLeft", cells.first), ("ArrowRight", cells.last)):
        for _ in range(cells.count()):
            page.keyboard.press(key)
        expect(end).to_be_focused()
    page.keyboard.press("ArrowUp")
    assert page.locator(".cell:focus").bounding_box()["y"] < cells.last.bounding_box()["y"]
    page.keyboard.press("Enter")
    expect_turn(page, r"Ada walks \d cell")

    button(page, "Compost").press("Enter")
    expect(button(page, "Compost on Ada")).to_be_attached()
    page.keyboard.press("Escape")
    expect(button(page, "Compost on Ada")).to_have_count(0)
