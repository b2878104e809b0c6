"""Released replays verify, and a released content folder means what it meant."""

import pytest

from tests.released.frozen import FOLDER, MODES, recorded, without_new_fields


@pytest.mark.parametrize("mode", MODES)
def test_a_replay_verifies_and_holds_its_fights_events(mode, json_from):
    file = FOLDER / "replays" / f"{mode}.replay"
    assert json_from("replay", file, "--verify")[0]["verdict"] == "verified"
    assert json_from("replay", file) == recorded("sqlite")["fights"][f"finished-{mode}"]["events"]


def test_the_content_is_read_as_it_was(json_from):
    released = recorded("content")["read_as"]
    (today,) = json_from("content", "check", FOLDER / "content")
    assert without_new_fields(today, released) == released


@pytest.mark.parametrize("mode", MODES)
def test_the_content_gives_the_same_fight_for_a_seed(mode, json_from):
    released = recorded("content")["seed_1"][mode]
    today = json_from("simulate", mode, "--seed", 1, "--content", FOLDER / "content")
    assert without_new_fields(today, released) == released
    shipped = json_from("simulate", mode, "--seed", 1)
    assert without_new_fields(shipped, released) != released
