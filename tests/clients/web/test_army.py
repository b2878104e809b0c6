"""The army on the page: its arithmetic, its budget, and a battle by touch."""

import re
from math import prod
from random import Random

import msgspec
import pytest
from playwright.sync_api import expect

from fracas.engine.content import load_content
from fracas.engine.errors import BadLoadout
from fracas.engine.offline import bot_fight
from fracas.engine.registry import find_mode
from tests.clients.web.locators import button
from tests.rig.new_rules import write_new_rules

ARMY = find_mode("army")
CONTENT = load_content(ARMY)


def affordable(loadout):
    try:
        return bool(ARMY.loadout(CONTENT, loadout, None))
    except BadLoadout:
        return False


@pytest.mark.parametrize("is_modded", [False, True])
def test_the_page_follows_battles_and_its_factors_make_their_results(retell, tmp_path, is_modded):
    content = load_content(ARMY, write_new_rules(tmp_path)) if is_modded else CONTENT
    lines = retell(
        ARMY, [bot_fight(ARMY, content, str(seed)) for seed in range(12 + 18 * is_modded)]
    )
    worked = [line for line in lines if line[0]["type"] in ("attacked", "spell_cast")]
    assert {event.get("spell") for event, _ in worked} == {None, *content.spells} - {"unknown_lore"}
    for _, factors in worked:
        *steps, result = (float(re.sub(r"[×%, ]", "", value)) for _, value in factors)
        # Factors are shown to three places.
        slack = 1 + prod(step + 0.0005 for step in steps) - prod(steps)
        if "up to" in factors[-1][0]:
            assert result <= prod(steps) + slack, factors
        else:
            assert result == pytest.approx(prod(steps), abs=slack), factors


def test_the_page_keeps_the_budget_as_the_server_does(compute):
    script = """
    import { fitted, objection, unspent } from "./budget.ts";
    function answer({ catalog, loadout }) {
      const fit = { ...loadout, platoons: fitted(catalog, loadout) };
      return [!objection({ loadout }, catalog), fit, unspent(catalog, fit)];
    }
    """
    dice, catalog = Random(7), msgspec.to_builtins(CONTENT)
    loadouts = [
        {
            "magic_level": dice.randint(0, CONTENT.max_magic_level),
            "platoons": [
                {"unit": unit.name, "count": 1 + dice.randrange(40_000) // unit.price}
                for unit in dice.sample(CONTENT.units, dice.randint(1, CONTENT.max_platoons))
            ],
        }
        for _ in range(100)
    ]
    answers = compute("army", script, [{"catalog": catalog, "loadout": one} for one in loadouts])
    assert {allowed for allowed, _, _ in answers} == {True, False}
    prices = {unit.name: unit.price for unit in CONTENT.units}
    for loadout, (allowed, fit, left) in zip(loadouts, answers, strict=True):
        assert allowed == affordable(loadout)
        assert affordable(fit)
        assert left < min(prices[levy["unit"]] for levy in fit["platoons"])


@pytest.mark.slow
def test_an_army_is_composed_led_by_touch_and_watched(serve, visit, audit):
    server = serve(turn_seconds=600)
    page = visit(server, "#/play/army", "phone")
    page.get_by_label("Your name").fill("Ada")
    button(page, "Green Horde").tap()
    expect(button(page, "Green Horde")).to_have_attribute("aria-pressed", "true")
    for levy in CONTENT.armies[1].platoons:
        button(page, f"Dismiss {levy.unit}").tap()
    expect(button(page, "Green Horde")).to_have_attribute("aria-pressed", "false")
    expect(button(page, "Fight bots")).to_be_disabled()

    page.locator(".unit-list summary").tap()
    button(page, "Recruit Priest").tap()
    button(page, "Smite").tap()
    button(page, "Recruit Titan").tap()
    button(page, "Move Titan up").tap()
    expect(page.get_by_role("status").filter(has_text="over the budget")).to_be_visible()
    expect(button(page, "Fight bots")).to_be_disabled()
    page.locator(".unit-list summary").tap()
    audit(page)
    button(page, "Fit to budget").tap()
    button(page, "Fight bots").tap()

    expect(page.locator(".control-panel.open")).to_be_visible()
    expect(page.locator(".army-side.side-0 .name")).to_have_text(["Titan", "Priest"])
    # The bot may have brought dryads, who act first.
    expect(
        page.locator(".army-side.side-0").get_by_label(re.compile("Smite|Silenced"))
    ).to_be_visible()
    expect(page.locator(".targets button").last).to_be_in_viewport(ratio=1)
    audit(page)
    watcher = visit(server, page.url[page.url.index("#") :], "phone")
    for aim in (
        page.locator(".army-side.side-1 .bracket").last,
        page.locator(".targets button").first,
    ):
        expect(page.locator(".control-panel.open")).to_be_visible()
        actor = page.locator(".control-panel h2 .name").inner_text()
        target = aim.locator("xpath=ancestor-or-self::*[.//bdi][1]").locator(".name").inner_text()
        aim.tap()
        blow = re.compile(rf"{actor}(, [^,]+,)? (hits|casts Smite on) (\w+bot's )?{target} for")
        expect(watcher.locator(".log")).to_contain_text(blow)
        expect(page.locator(".log")).to_contain_text(blow)

    # The next prompt moves the buttons.
    expect(page.locator(".control-panel.open")).to_be_visible()
    button(page, "Forfeit").tap()
    button(page, "Really forfeit").tap()
    expect(watcher.locator(".verdict")).to_be_visible()
    expect(watcher.locator(".chart h2")).to_have_text(["Life", "Power"])
    losses = watcher.locator(".log details", has_text="Ada has lost")
    losses.locator("summary").tap()
    expect(losses.locator("dt")).to_have_text(["Titan", "Priest", "In all"])
