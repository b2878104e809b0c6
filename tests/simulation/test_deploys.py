import pytest

from fracas.actors import rulebooks
from fracas.actors.matchmaking.room_writer import RoomWriter
from tests.simulation.deploys import simulate_deploys


def test_no_fight_or_room_is_lost_to_a_deploy():
    assert sum(simulate_deploys(seed)[0] for seed in range(20)) > 500


def confirm_a_room_before_it_is_written(monkeypatch):
    monkeypatch.setattr(RoomWriter, "reply_once_written", lambda _, reply, said: reply(said()))


def run_a_fight_under_any_version(monkeypatch):
    monkeypatch.setattr(rulebooks, "rules_for", lambda _, versions: list(versions.values())[-1])


@pytest.mark.parametrize(
    ("plant", "symptom"),
    [
        (confirm_a_room_before_it_is_written, "a room was lost"),
        (run_a_fight_under_any_version, "ran without its rules"),
    ],
)
def test_it_catches_a_planted_bug(monkeypatch, plant, symptom):
    plant(monkeypatch)
    with pytest.raises(AssertionError, match=symptom):
        list(map(simulate_deploys, range(300)))
