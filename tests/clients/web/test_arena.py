"""A designer's own elements and buffs on the page."""

from fracas.engine.content import load_content
from fracas.engine.offline import bot_fight
from fracas.engine.registry import find_mode
from tests.rig.new_rules import write_new_rules

ARENA = find_mode("arena")


def test_the_page_follows_new_buffs_and_says_who_bears_them(retell, tmp_path):
    content = load_content(ARENA, write_new_rules(tmp_path))
    lines = retell(ARENA, [bot_fight(ARENA, content, str(seed)) for seed in range(12)])
    assert any(event["type"] == "lp_changed" for event, _ in lines)
    rows = {tuple(row) for _, factors in lines for row in factors or ()}
    assert {("Attacker has Rage", "× 1.5"), ("Target has Rage", "× 1.1")} < rows


def test_the_page_describes_a_buff_by_its_numbers(compute):
    script = """
    import { effectOf } from "./rules.ts";
    const answer = ([catalog, buff]) => effectOf(catalog, buff);
    """
    tuned = {"buffs": {"attack": {"dealt_percent": 90, "lp_per_turn": -5}}}
    told = compute("arena", script, [[{}, "attack"], [tuned, "attack"]])
    assert told == ["deals 25% more", "deals 10% less, loses 5 life a turn"]
