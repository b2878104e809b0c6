import pytest

from fracas.engine import BadLoadout
from fracas.engine.content import load_content
from fracas.engine.names import name_problems
from fracas.engine.registry import find_mode, installed_modes


@pytest.mark.parametrize(
    ("mode", "wish", "key", "found"),
    [
        ("arena", [" ORROCK", "maruna", "Nerith"], "heroes", ["Orrock", "Maruna", "Nerith"]),
        ("duel", {"monster": "bog  troll "}, "monster", "Bog Troll"),
        ("army", "grave_legion", "army", "Grave Legion"),
    ],
)
def test_a_name_is_found_in_any_case_and_spacing(mode, wish, key, found):
    rules = find_mode(mode)
    assert rules.loadout(load_content(rules), wish, None)[key] == found


def test_names_that_a_player_could_not_tell_apart_are_refused():
    taken = set()
    assert not list(name_problems("monster", "Bog Troll", taken))
    assert list(name_problems("monster", "bog_troll", taken)) == [
        "another monster is already named 'bog_troll'"
    ]


@pytest.mark.parametrize("mode", installed_modes().values(), ids=installed_modes())
@pytest.mark.parametrize("wish", ["\udcff", {"\udcff": 1}])
def test_bytes_that_a_terminal_could_not_decode_make_a_bad_loadout(mode, wish):
    with pytest.raises(BadLoadout):
        mode.loadout(load_content(mode), wish, None)
