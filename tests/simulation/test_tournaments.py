import pytest

from fracas.actors import tournaments as job
from fracas.actors.messages import UNAVAILABLE
from fracas.store import tournaments
from tests.simulation.tournaments import simulate_tournament


def test_no_fight_is_doubled_or_missing_through_crashes():
    assert sum(simulate_tournament(seed)[0] for seed in range(15)) > 60


@pytest.mark.slow
def test_nor_through_failovers(postgres):
    assert sum(simulate_tournament(seed, postgres)[0] for seed in range(2)) > 5


def give_up_on_a_fight_whose_opening_is_in_doubt(monkeypatch):
    monkeypatch.setattr(job, "COULD_NOT_START", UNAVAILABLE)


def move_the_cursor_past_results_that_were_not_taken(monkeypatch):
    take = tournaments.take_results
    monkeypatch.setattr(tournaments, "take_results", lambda found, *rest: take(found[:1], *rest))


@pytest.mark.parametrize(
    ("plant", "symptom"),
    [
        (give_up_on_a_fight_whose_opening_is_in_doubt, "doubled or is missing"),
        (move_the_cursor_past_results_that_were_not_taken, "a tournament never ended"),
    ],
)
def test_it_catches_a_planted_bug(monkeypatch, plant, symptom):
    plant(monkeypatch)
    with pytest.raises(AssertionError, match=symptom):
        list(map(simulate_tournament, range(100)))
