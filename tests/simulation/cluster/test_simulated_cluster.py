import pytest

from fracas.net.cluster.membership import Membership
from fracas.net.cluster.reachability import Reachability
from fracas.store import presence
from tests.simulation.cluster.world import Cluster, simulate_cluster

pytestmark = pytest.mark.slow

SEEDS = range(2)


def test_the_promises_hold_and_a_seed_gives_the_same_run_again(postgres):
    runs = [simulate_cluster(seed, postgres) for seed in SEEDS]
    assert all(entries > 50 for entries, _ in runs)
    assert simulate_cluster(SEEDS[0], postgres) == runs[0] != runs[1]


def trust_the_broker(monkeypatch):
    monkeypatch.setattr(Reachability, "cut_off", False)


def serve_on_without_a_lease(monkeypatch):
    can_serve = Membership.can_serve
    monkeypatch.setattr(
        Membership, "can_serve", lambda self: bool(self.cluster.members) or can_serve(self)
    )


def forget_the_players_of_an_expelled_node(monkeypatch):
    sides = presence.unreachable_sides
    monkeypatch.setattr(presence, "unreachable_sides", lambda *given: sides(*given[:2], 0))


@pytest.mark.parametrize(
    ("plant", "fault", "symptom"),
    [
        (trust_the_broker, "split", "ready on both sides of a split"),
        (serve_on_without_a_lease, "pause", "two nodes"),
        (forget_the_players_of_an_expelled_node, "pause", "paid for the server's fault"),
    ],
)
def test_it_catches_a_planted_bug(postgres, monkeypatch, plant, fault, symptom):
    plant(monkeypatch)
    monkeypatch.setattr(Cluster, "faults", [fault])
    with pytest.raises(AssertionError, match=symptom):
        [simulate_cluster(seed, postgres) for seed in range(3, 30)]
