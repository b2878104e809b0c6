import re
from itertools import combinations

import msgspec
import pytest

from fracas.clients.terminal.drawings import drawing_for
from fracas.clients.terminal.narration import Narrator, narrate
from fracas.engine import FracasError
from fracas.engine.army.spells import SPELLS
from fracas.engine.offline import play_out
from fracas.engine.scene import Scene
from tests.engine.army.army_rig import ARMY, SHIPPED, Scenario, army, new_fight

DRAWING = drawing_for("army")
CATALOG = msgspec.json.decode(msgspec.json.encode(SHIPPED))


def test_the_report_shows_each_spells_numbers_and_outcome():
    ours = army(("Goblin sorcerer", 41), ("polymath", 10), ("Necromancer", 90), magic=1)
    battle = Scenario(ours, army(("wall1", 10)))
    battle.finish()
    report = [line.plain for line in narrate(battle.events)]
    assert report[2:4] == [
        "polymath attacks: 40 to wall1 (0 killed). "
        "[n·strength·carnage; n 10, strength 4, carnage 1]",
        "polymath casts howl: −63% strength for wall1. "
        "[min(20%·X·M, 100%); n 10, X 3 (30 against 10), M 1.05]",
    ]
    assert (
        "Goblin sorcerer casts kamikaze: 1399 to wall1 (1 killed). "
        "[25·n·M·carnage; n 41, M 1.05, carnage 1.3]"
    ) in report
    assert report[-4:-1] == [
        "Side lost 41 Goblin sorcerer.",
        "Side lost 10 wall1.",
        "Necromancer casts necromancy: 51 skeleton archers raised from 51 deaths. "
        "[min(n·M, deaths); n 90, M 1.05]",
    ]


def test_every_spell_is_cast_and_told_between_the_ready_armies():
    report = "\n".join(
        line.plain
        for pair in combinations((ready.name for ready in SHIPPED.armies), 2)
        for line in narrate(play_out(new_fight(*pair, content=SHIPPED)))
    )
    told = re.findall(r" casts ([a-z ]+): .+\. \[.+; n \d+, .*M [\d.]+", report)
    assert {spell.replace(" ", "_") for spell in told} == set(SPELLS)


def test_the_picture_fits_the_screen():
    widest = army(*((unit.name, 1) for unit in SHIPPED.units[-8:]))
    first, *events = play_out(new_fight(widest, None, content=SHIPPED))
    narrator = Narrator(Scene.opening(first))
    for event in events:
        narrator.tell(event)
    for scene in (Scene.opening(first), narrator.scene):
        for width, height in ((80, 11), (40, 3), (200, 50)):
            picture = DRAWING.picture(scene, None, width, height)
            assert len(picture) <= height
            assert max(line.cell_len for line in picture) <= width


def test_the_menu_lists_every_army_unit_and_spell_within_80_columns():
    lines = [line.plain for line in DRAWING.loadout_menu(CATALOG)]
    assert max(map(len, lines)) < 80
    for name in (*(each.name for each in SHIPPED.units + SHIPPED.armies), *SPELLS):
        assert name.replace("_", " ") in "\n".join(lines)
    [example] = (line for line in lines if line.startswith("  magic"))
    assert DRAWING.loadout(CATALOG, example)["army"] is None


@pytest.mark.parametrize(
    ("typed", "wish"),
    [
        ("2", "Green Horde"),
        (" grave  LEGION ", "Grave Legion"),
        ("3 Moon high priest", army(("Moon high priest", 3))),
        ("9 sorcerers inner fire, magic level 3,", army(("Sorcerer", 9), magic=3)),
        (
            "max knight, 1 titan, max infantry",
            army(("Knight", 800), ("Titan", 1), ("Infantry", 4000)),
        ),
        ("magic 20, 5 x priest smite, ", army(("Priest", 5, "smite"), magic=20)),
    ],
)
def test_what_is_typed_at_the_menu(typed, wish):
    assert DRAWING.loadout(CATALOG, typed) == ARMY.loadout(SHIPPED, wish, None)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("9", "not on the menu"),
        ("grave legon", "did you mean 'Grave Legion'"),
        ("5 knigt", "did you mean 'Knight'"),
        ("5 knight, lich", "cannot read 'lich'"),
        ("1,200 knight", "cannot read '1'"),
        ("5 priest blizzard", "knows only heal and smite"),
        ("5 titan, max knight", "50 over the budget"),
        ("0 knight", "1 to 10000000 units"),
        ("magic 4", "1 to 8 platoons"),
    ],
)
def test_a_mistake_at_the_menu_is_told_why(typed, cause):
    with pytest.raises(FracasError, match=cause):
        DRAWING.loadout(CATALOG, typed)
