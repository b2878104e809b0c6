"""The queue of a mode with teams, against a search of every way to seat those who wait."""

from itertools import combinations, product
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from fracas.actors.matchmaking.team_queue import TeamQueue
from fracas.actors.matchmaking.tickets import Ticket
from fracas.actors.messages import Entrant
from fracas.actors.settings import Timing
from fracas.store.players import Player


def queue_of(team_size, fewest, most, **timing):
    mode = SimpleNamespace(team_size=team_size, min_players=fewest, max_players=most)
    return TeamQueue(mode, Timing(**timing), lambda tickets, state: None)


def party(*ratings, since=0):
    first, *others = (
        Ticket(Entrant(Player("p", "P"), "c", "game", "open", {}, None, rating), since)
        for rating in ratings
    )
    first.others = tuple(others)
    return first


def could_fight(waiting, team_size):
    return any(
        all(
            team_size
            == sum(len(t.members) for t, at in zip(waiting, seats, strict=True) if at == n)
            for n in (1, 2)
        )
        for seats in product(range(3), repeat=len(waiting))
    )


@given(st.integers(2, 3), st.lists(st.integers(0, 3), max_size=8))
def test_parties_stay_whole_and_none_waits_while_a_fight_could_form(team_size, sizes):
    queue, waiting = queue_of(team_size, 2 * team_size, 2 * team_size), []
    for size in sizes:
        if size:
            waiting.append(party(*[None] * min(size, team_size)))
            queue.add(waiting[-1], 0)
        elif waiting:
            queue.remove(waiting.pop(0), 0)
        for seats in queue.take_ready(0):
            assert len(set(seats)) == 2 * team_size
            for ticket in set(seats).intersection(waiting):
                assert len({seats.index(member) // team_size for member in ticket.members}) == 1
                waiting.remove(ticket)
        assert not could_fight(waiting, team_size)


@given(st.integers(2, 3), st.lists(st.integers(0, 3000), min_size=6, max_size=6))
def test_teams_are_as_even_as_they_can_be(size, ratings):
    queue, ratings = queue_of(size, 2 * size, 2 * size), ratings[: 2 * size]
    for rating in ratings:
        queue.add(party(rating), 0)
    (seats,) = queue.take_ready(0)
    gaps = [abs(sum(ratings) - 2 * sum(team)) for team in combinations(ratings, size)]
    assert abs(sum(ratings) - 2 * sum(each.entrant.rating for each in seats[:size])) == min(gaps)


def test_bots_take_the_seats_that_no_party_fits():
    queue = queue_of(3, 6, 6, bot_fill_seconds=10)
    one, other, third = (party(None, None, since=since) for since in range(3))
    for ticket in (one, other, third):
        queue.add(ticket, ticket.since)
    assert list(queue.take_ready(9)) == []
    assert list(queue.take_ready(10)) == [[*one.members, None, *other.members]]
    assert queue.next_due() == 12


def test_a_raid_counts_down_from_its_minimum():
    queue = queue_of(4, 2, 4, lobby_seconds=20)
    first, second = party(None), party(None)
    queue.add(first, 0)
    queue.add(second, 5)
    assert [state.starts_in_ms for state in queue.states(6)] == [19_000]
    assert list(queue.take_ready(25)) == [[first, second]]
