"""The board, the table and the typed commands."""

import re

import pytest
from msgspec import to_builtins

from fracas.clients.terminal.drawings import drawing_for
from fracas.engine import FracasError
from fracas.engine.offline import play_out
from fracas.engine.scene import Scene
from tests.engine.royale.royale_rig import CONTENT, ROYALE, Scenario, move, shipped_fight, use

DRAWING = drawing_for("royale")


def scene_of(scenario):
    return Scene("royale", scenario.fight.setup.sides(), scenario.fight.view, scenario.fight.head)


@pytest.fixture
def scenario():
    rival = {"cell": (3, 0), "life": 640, "power": 57}
    chest = {"kind": "wood_chest", "name": "wood chest", "cell": (-2, 0)}
    scenario = Scenario({}, rival, {"life": 1, "cell": (5, 0)}, chests=[chest], obstacles=[(-1, 0)])
    scenario.use("plant", (1, 0))
    scenario.use("hit", "l3")
    return scenario


@pytest.mark.parametrize(
    ("playing", "width", "height", "row"),
    [
        (False, 80, 18, "·$▄Aa·B··"),
        (False, 150, 40, "· $ █ A a · B · ·"),
        (True, 80, 11, "$ █ A a · B"),
    ],
)
def test_the_picture_is_the_board_and_a_table_of_life_and_power(
    scenario, playing, width, height, row
):
    lines = DRAWING.picture(scene_of(scenario), scenario.turn if playing else None, width, height)
    picture = "\n".join(line.plain for line in lines)
    assert row in picture
    assert re.search(r"▶ A Player 1 +█+ +1000 +10 +0 +0", picture)
    assert re.search(r"B Player 2 +█+ +640 +57 +3 +0", picture)
    assert ("✖ C Player 3" in picture) != playing


def test_every_moment_of_a_fight_fits_the_screen():
    events = play_out(shipped_fight("drawn", 200))
    scene = Scene.opening(next(events))
    for event in events:
        scene = scene.after(event, ROYALE)
        if scene.seq % 150 == 0 or scene.result:
            for width, height in ((80, 18), (80, 11), (120, 37)):
                lines = DRAWING.picture(scene, None, width, height)
                assert len(lines) <= height
                assert max(line.cell_len for line in lines) <= width


@pytest.mark.parametrize(
    ("typed", "action"),
    [
        ("end", {"type": "end_turn"}),
        ("move 0, -2", move(0, -2)),
        ("PIS b", use("pistol", (3, 0))),
        ("use hit c1", use("hit", (-2, 0))),
        ("mend", use("mend", (0, 0))),
        ("go 0 9", move(0, 3)),
        ("equip pi", {"type": "equip", "weapon": "pistol"}),
    ],
)
def test_a_typed_command(scenario, typed, action):
    assert DRAWING.command(scene_of(scenario), scenario.turn, typed) == action


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("", "type a command"),
        ("pistol", "name a target, as in: pistol B"),
        ("pistol c", "name a living entity"),
        ("p b", "could be pistol or punishment"),
        ("mvoe 1 1", "did you mean 'move'"),
        ("end now", "not how end is written"),
    ],
)
def test_a_mistyped_command_is_explained(scenario, typed, why):
    with pytest.raises(FracasError, match=why):
        DRAWING.command(scene_of(scenario), scenario.turn, typed)


def test_a_build_is_picked_by_number_or_name():
    catalog = to_builtins(CONTENT)
    assert "gardener" in DRAWING.loadout_menu(catalog)[3].plain
    for typed in ("2", " Gardener"):
        assert DRAWING.loadout(catalog, typed) == {"build": "gardener"}
