"""The board, what can be done in a turn, and how a fight ends."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fracas.engine.commands import Forfeit
from fracas.engine.royale.board import CELLS, in_sight, mainland
from tests.engine.royale.royale_rig import Scenario, chip, effect, move, shipped_fight, told, use

cells = st.sampled_from(CELLS)


def test_the_board_has_613_cells():
    span = range(-20, 21)
    assert sorted(CELLS) == [(x, y) for x in span for y in span if abs(x) + abs(y) <= 17]
    assert len(CELLS) == 613


def test_a_board_is_drawn_with_its_obstacles_chests_order_and_connected_starts():
    views = [shipped_fight(f"board-{number}", 20).view for number in range(40)]
    for view in views:
        obstacles = {tuple(cell) for cell in view["obstacles"]}
        assert 30 <= len(obstacles) <= 80
        leeks = {tuple(sheet["cell"]) for sheet in view["fighters"][:20]}
        chests = {tuple(sheet["cell"]) for sheet in view["fighters"][20:]}
        assert len(leeks) == 20
        assert leeks <= set(mainland(obstacles | chests))
    assert {len(view["fighters"]) - 20 for view in views} == {0, 1, 2, 3}
    assert len({tuple(view["order"]) for view in views}) == len(views)


def test_a_walled_in_corner_is_no_place_to_start():
    assert set(CELLS) - set(mainland({(16, 0)})) == {(16, 0), (17, 0)}


@given(cells, cells)
def test_sight_is_blocked_exactly_as_the_rule_says(start, end):
    dx, dy = end[0] - start[0], end[1] - start[1]
    for cell in CELLS:
        x, y = cell[0] - start[0], cell[1] - start[1]
        boxed = min(0, dx) <= x <= max(0, dx) and min(0, dy) <= y <= max(0, dy)
        between = boxed and cell not in (start, end)
        blocks = between and 2 * abs(x * dy - y * dx) < abs(dx) + abs(dy)
        assert in_sight(start, end, {cell}) != blocks


def test_a_step_costs_one_mp_round_obstacles_and_entities():
    scenario = Scenario({"mp": 5}, {}, obstacles=[(1, 1)])
    scenario.refuses(move(1, 0), "taken")
    scenario.refuses(move(1, 1), "obstacle")
    scenario.refuses(move(18, 0), "off the board")
    (moved,) = scenario.act(move(2, 0))
    assert (moved["path"], moved["mp_used"]) == ([[0, -1], [1, -1], [2, -1], [2, 0]], 4)
    scenario.refuses(move(3, 1), "beyond the 1 MP left")


def test_a_use_needs_range_sight_and_tp():
    far, hidden = {"cell": (0, -8)}, {"cell": (0, 2)}
    scenario = Scenario({}, {}, {}, far, hidden, obstacles=[(0, 1)])
    scenario.refuses(use("pistol", "l1"), "out of range")
    scenario.refuses(use("pistol", "l4"), "out of range")
    scenario.refuses(use("pistol", "l3"), "out of sight")
    scenario.refuses(use("pistol", "l5"), "out of sight")
    for _ in range(3):
        scenario.use("pistol", "l2")
    scenario.refuses(use("pistol", "l2"), "needs 3 TP, with 1 left")


def test_the_dead_block_neither_steps_nor_sight():
    scenario = Scenario({}, {"life": 1}, {})
    scenario.use("hit", "l2")
    scenario.refuses(use("hit", "l2"), "no living entity")
    assert move(1, 0) in scenario.turn.legal
    assert use("pistol", "l3") in scenario.turn.legal


def test_uses_and_points_come_back_each_turn_and_a_cooldown_after_its_rounds():
    items = {"once": chip(effect("heal", 1), uses=1), "slow": chip(effect("heal", 1), cooldown=2)}
    scenario = Scenario({}, {}, items=items)
    for action in (use("once", "l1"), move(0, 3), use("slow", "l1")):
        scenario.act(action)
    scenario.refuses(use("once", "l1"), "no use left")
    scenario.end(2)
    assert (scenario["l1"].tp_left, scenario["l1"].mp_left) == (10, 3)
    scenario.use("once", "l1")
    scenario.refuses(use("slow", "l1"), "cooling down until round 3")
    scenario.end(2)
    assert use("slow", "l1") in scenario.turn.legal


def test_changing_weapon_costs_one_tp():
    club = chip(effect("damage", 1), kind="weapon")
    scenario = Scenario({"weapons": ("pistol", "club"), "tp": 2}, {}, items={"club": club})
    scenario.refuses(use("club", "l2"), "equip it first")
    scenario.refuses({"type": "equip", "weapon": "pistol"}, "already in hand")
    scenario.act({"type": "equip", "weapon": "club"})
    assert (scenario["l1"].weapon, scenario["l1"].tp_left) == ("club", 1)
    scenario.use("club", "l2")
    scenario.refuses({"type": "equip", "weapon": "pistol"}, "needs 1 TP")


def test_legal_lists_the_end_reachable_cells_and_uses_on_entities_in_range():
    scenario = Scenario(
        {"mp": 1, "chips": ("punishment",)}, {}, {"cell": (0, 7)}, {"cell": (0, -8)}
    )
    assert scenario.turn.legal == [
        {"type": "end_turn"},
        *(move(0, 1), move(-1, 0), move(0, -1)),
        *(use("pistol", "l2"), use("pistol", "l3"), use("punishment", "l2")),
    ]


def test_a_disc_can_be_aimed_at_an_empty_cell_and_fades_with_distance():
    scenario = Scenario(*[{}] * 7)
    assert use("bomb", (0, 1)) not in scenario.turn.legal
    hits = told(scenario.use("bomb", (0, 1)), "hurt", "fighter", "amount")
    assert hits == [("l1", 80), ("l2", 60), ("l3", 40), ("l4", 20), ("l5", 0)]


def test_a_laser_hits_in_full_along_its_range_up_to_an_obstacle():
    column = [{"cell": (0, y)} for y in (2, 3, 6, 7, -2, -5)]
    scenario = Scenario({}, *column, obstacles=[(0, -4)])
    scenario.refuses(use("beam", (2, 1)), "row or a column")
    hits = told(scenario.use("beam", "l2"), "hurt", "fighter", "amount")
    assert hits == [("l2", 100), ("l3", 100), ("l4", 100)]
    assert told(scenario.use("beam", "l6"), "hurt", "fighter") == [("l6",)]


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (None, "an action is end_turn, move, equip or use"),
        ({"type": "move", "cell": [0.0, 1]}, "Expected `int`"),
        ({"type": "move", "cell": [True, 1]}, "Expected `int`"),
        ({"type": "use", "item": "hit"}, "either a target or a cell"),
        (use("hit", "l2") | {"cell": [1, 0]}, "either a target or a cell"),
        (use("pistl", "l2"), "did you mean 'pistol'"),
        (use("hit", (17, 1)), "off the board"),
        (use("plant", "l2"), "needs an empty cell"),
    ],
)
def test_a_bad_action_is_refused_by_cause(action, reason):
    Scenario({}, {}).refuses(action, reason)


def test_bulbs_play_right_after_their_owner_and_chests_never():
    scenario = Scenario({"level": 151}, {}, chests=[{"kind": "wood_chest", "cell": (9, 0)}])
    events = scenario.use("plant", (0, 1)) + scenario.use("plant", (0, 2))
    assert told(events, "summoned", "fighter", "by") == [("b1", "l1"), ("b2", "l1")]
    assert (scenario["b1"].side, scenario["b1"].life, scenario["b1"].cell) == (0, 200, (0, 1))
    scenario.end(7)
    turns = [fighter for (fighter,) in told(scenario.events, "turn_started", "fighter")]
    assert turns == ["l1", "b2", "b1", "l2"] * 2


def test_a_leek_has_eight_living_bulbs_at_most():
    scenario = Scenario({"tp": 20}, {})
    for _ in range(8):
        scenario.act(scenario.battle.use("plant"))
    scenario.refuses(use("plant", (0, 3)), "8 bulbs at most")
    scenario.use("hit", "b1")
    assert told(scenario.use("plant", (0, 3)), "summoned", "fighter") == [("b9",)]


def ending(scenario):
    return tuple(scenario.fight.result[key] for key in ("reason", "winner", "places"))


def test_the_last_leek_wins_and_a_later_death_ranks_higher():
    scenario = Scenario({}, *[{"life": 1}] * 3, chests=[{"kind": "wood_chest", "cell": (9, 0)}])
    scenario.use("hit", "l3")
    scenario.fight.play(Forfeit(3))
    scenario.use("venom", "l2")
    scenario.end()
    assert ending(scenario)[:2] == ("won", 0)
    assert ending(scenario)[2] == [1, 2, 4, 3]


def test_the_survivors_share_first_place_after_the_last_round():
    scenario = Scenario({}, {"life": 1}, {})
    scenario.use("hit", "l2")
    scenario.end(2 * 64 - 1)
    assert scenario.fight.result is None
    scenario.end()
    assert ending(scenario) == ("draw", None, [1, 3, 1])


def test_an_action_that_leaves_nobody_alive_is_a_draw():
    scenario = Scenario({"life": 5}, {"life": 1, "damage_return": 50}, {"life": 1})
    scenario.use("hit", "l3")
    scenario.use("hit", "l2")
    assert ending(scenario) == ("draw", None, [1, 1, 3])
