"""A designer's additions reach the bots, the reports and the terminal."""

import json

import msgspec
import pytest

from fracas.clients.terminal.drawings import drawing_for
from fracas.engine import Dice
from fracas.engine.conformance import check_mode
from fracas.engine.content import load_content
from fracas.engine.registry import find_mode
from tests.engine.content.samples import fracas
from tests.rig.new_rules import write_new_rules


@pytest.fixture
def folder(tmp_path):
    return write_new_rules(tmp_path)


def balance(mode, fights, *more):
    return fracas("balance", mode, "--fights", fights, "--workers", 1, *more)


def test_a_report_finds_an_absurd_unit_and_names_what_no_bot_can_field(folder):
    report = json.loads(balance("army", 100, "--content", folder, "--json"))
    shares = {row["name"]: row["share"]["value"] for row in report["win_rates"]}
    assert shares["Colossus"] > 1.8
    assert {"meteor", "mend", "dirge", "hush"} < set(shares)
    assert [row["name"] for row in report["never_fielded"]] == ["Moon", "unknown_lore"]


def test_a_comparison_names_what_was_never_fielded(folder):
    shown = balance("arena", 30, "--against", folder)
    assert "thorn_mail" in shown
    assert shown.count("Never fielded") == 1
    assert "unworn (buff)" in shown.partition("Never fielded")[2]


@pytest.mark.parametrize(("name", "new"), [("army", "Starcaller"), ("royale", "doom")])
def test_bots_field_new_content_in_loadouts_that_a_player_could_have(folder, name, new):
    mode = find_mode(name)
    content = load_content(mode, folder)
    loadouts = [mode.bot_loadout(content, Dice(str(seed)), None) for seed in range(60)]
    assert all(mode.loadout(content, each, None) == each for each in loadouts)
    assert any(new in names for each in loadouts for names in mode.traits(content, each).values())


@pytest.mark.parametrize(
    ("mode", "in_the_menu", "in_the_log"),
    [
        ("arena", "THORN MAIL returns 60% of damage", "to returned damage"),
        ("army", "hits 2 platoons for 600·n·M", "[600·n·M;"),
    ],
)
def test_the_terminal_describes_new_rules_by_their_numbers(folder, mode, in_the_menu, in_the_log):
    catalog = msgspec.to_builtins(load_content(find_mode(mode), folder))
    assert any(in_the_menu in line.plain for line in drawing_for(mode).loadout_menu(catalog))
    logs = (fracas("simulate", mode, "--seed", seed, "--content", folder) for seed in range(30))
    assert any(in_the_log in log for log in logs)


@pytest.mark.parametrize("name", ["arena", "army"])
def test_a_mode_keeps_its_promises_with_new_rules(folder, name):
    check_mode(name, fights=5, content=folder)


def test_an_export_of_new_rules_reads_back_the_same(folder):
    fracas("content", "export", folder / ".copy", "--content", folder)
    checks = (fracas("content", "check", each, "--json") for each in (folder, folder / ".copy"))
    assert len(set(checks)) == 1
