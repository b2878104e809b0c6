import asyncio

import pytest

from fracas.actors.fight.arena import Arena
from fracas.actors.messages import DONE
from fracas.net.cluster.drain import Drain
from fracas.store import players, ratings
from tests.simulation.cluster.world import simulate_cluster
from tests.simulation.operated import Drained, simulate_operated


def test_what_an_operator_does_holds():
    assert sum(simulate_operated(seed)[0] for seed in range(8)) > 150


def test_a_drain_loses_nothing(postgres):
    assert simulate_cluster(0, postgres, Drained)[0] > 50


def test_it_catches_a_drain_that_does_nothing(postgres, monkeypatch):
    monkeypatch.setattr(Drain, "request", lambda *_: asyncio.sleep(0))
    with pytest.raises(AssertionError, match="a drained node kept"):
        simulate_cluster(0, postgres, Drained)


def no_query(*_):
    yield from ()


def confirm_an_abort_before_the_commit(monkeypatch):
    abort = Arena._abort
    monkeypatch.setattr(Arena, "_abort", lambda self, why, reply: (reply(DONE), abort(self, why)))


def leave_the_ratings_of_a_void(monkeypatch):
    monkeypatch.setattr(ratings, "take_back", no_query)


def forget_a_ban(monkeypatch):
    monkeypatch.setattr(players, "ban", no_query)


@pytest.mark.parametrize(
    ("plant", "symptom"),
    [
        (confirm_an_abort_before_the_commit, "confirmed before it was on disk"),
        (leave_the_ratings_of_a_void, "not counted exactly once"),
        (forget_a_ban, "a banned player got in"),
    ],
)
def test_it_catches_a_planted_bug(monkeypatch, plant, symptom):
    plant(monkeypatch)
    with pytest.raises(AssertionError, match=symptom):
        list(map(simulate_operated, range(40)))
