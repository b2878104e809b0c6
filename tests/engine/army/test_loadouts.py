import shutil

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fracas.engine import BadLoadout, FracasError
from fracas.engine.army.spells import SPELLS
from fracas.engine.content import load_content
from tests.engine.army.army_rig import ARMY, SHIPPED, army


def checked(wish):
    return ARMY.loadout(SHIPPED, wish, None)


def test_a_ready_army_is_asked_for_by_name_or_by_default():
    first, second, *_ = SHIPPED.armies
    assert checked(None) == checked({}) == checked(first.name)
    assert checked({"army": second.name.upper()})["army"] == second.name
    assert checked(checked(second.name)) == checked(second.name)
    assert checked({"army": second.name, "magic_level": 0})["army"] is None


def test_a_composed_army_keeps_its_order_and_selects_spells():
    loadout = checked(army(("priest", 5, "Smite"), ("KNIGHT", 2), ("Lich", 1), magic=4))
    assert loadout == {"army": None} | army(
        ("Priest", 5, "smite"), ("Knight", 2, None), ("Lich", 1, "requiem"), magic=4
    )
    assert ARMY.fielded(SHIPPED, loadout) == ["Priest", "Knight", "Lich"]
    assert ARMY.traits(SHIPPED, loadout) == {
        "army": [],
        "unit": ["Priest", "Knight", "Lich"],
        "spell": ["smite", "requiem"],
    }


def test_units_and_magic_share_the_budget_to_the_last_coin():
    assert checked(army(("Infantry", 8500), magic=20))
    with pytest.raises(BadLoadout, match="costs 100005, which is 5 over the budget of 100000"):
        checked(army(("Infantry", 8500), ("Peasant", 1), magic=20))


@pytest.mark.parametrize(
    ("wish", "cause"),
    [
        ("Grave Legon", "did you mean 'Grave Legion'"),
        (army(("Knigt", 1)), "did you mean 'Knight'"),
        (army(), "1 to 8 platoons, not 0"),
        (army(*((unit.name, 1) for unit in SHIPPED.units[:9])), "not 9"),
        (army(("Knight", 1), ("knight", 1)), "listed twice"),
        (army(("Knight", 0)), "count"),
        (army(("Knight", 1), ("Titan", -4)), "count of Titan"),
        (army(("Knight", 1.5)), "count"),
        (army(("Knight", True)), "count"),
        (army(("Knight", 1), magic=21), "from 0 to 20"),
        (army(("Knight", 1), magic=-1), "from 0 to 20"),
        (army(("Knight", 1, "heal")), "knows no spell"),
        (army(("Priest", 1, "requiem")), "knows only heal and smite"),
        ({"platoons": [{"unit": "Knight", "count": 1, "strength": 99}]}, "strength"),
        ([1, 2], "a ready army's name"),
    ],
)
def test_a_bad_loadout_is_told_why(wish, cause):
    with pytest.raises(BadLoadout, match=cause):
        checked(wish)


WORDS = st.sampled_from(["army", "magic_level", "platoons", "unit", "count", "spell", "Priest"])
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.binary() | st.text() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)


@given(ANYTHING)
def test_any_wish_is_fielded_or_refused(wish):
    try:
        loadout = checked(wish)
    except BadLoadout:
        return
    assert checked(loadout) == loadout


def test_the_catalogue_has_what_the_rules_name():
    units = {unit.name: unit for unit in SHIPPED.units}
    assert {unit.level for unit in SHIPPED.units if not unit.spells} == set(range(1, 9))
    assert (units["Infantry"].level, units["Machine dragon"].level) == (2, 7)
    assert units["Machine dragon"].magic_immune
    assert "Skeleton archer" in units


def test_the_ready_armies_field_every_caster_and_spell():
    traits = [ARMY.traits(SHIPPED, checked(ready.name)) for ready in SHIPPED.armies]
    casters = {unit.name for unit in SHIPPED.units if unit.spells}
    assert len(casters) == 12
    assert casters <= {unit for each in traits for unit in each["unit"]}
    assert {spell for each in traits for spell in each["spell"]} == set(SPELLS)


def test_content_survives_being_stored_with_a_fight():
    assert msgspec.json.decode(msgspec.json.encode(SHIPPED), type=ARMY.content_type) == SHIPPED


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("units.csv", "Peasant,", "knight,", "already taken"),
        ("units.csv", "Peasant,", "Pea\x1bsant,", "control character"),
        ("units.csv", "Lich,6", "Lich,5", "a caster is of level 2, 4 or 6"),
        ("units.csv", "requiem", "fireball", "fireball"),
        ("army.toml", "100_000", "50_000", "over the budget"),
        ("army.toml", '"Lich"', '"Litch"', "did you mean 'Lich'"),
        ("army.toml", "Green Horde", "Royal Host", "already named"),
    ],
)
def test_bad_content_is_told_why(tmp_path, file, old, new, cause):
    shutil.copy(ARMY.content_folder / file, tmp_path)
    (tmp_path / file).write_text((tmp_path / file).read_text().replace(old, new))
    with pytest.raises(FracasError, match=cause):
        load_content(ARMY, tmp_path)
