"""The queues against plain models, on a clock that the tests turn."""

from itertools import combinations
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from fracas.actors.matchmaking.queues import LobbyQueue, RatingQueue
from fracas.actors.matchmaking.tickets import Ticket
from fracas.actors.messages import Entrant
from fracas.actors.settings import Timing
from fracas.store.players import Player

ratings = st.none() | st.integers(0, 60).map(lambda step: step * 50)
steps = st.lists(
    st.tuples(st.sampled_from(["add", "add", "add", "leave", "wait"]), ratings, st.integers(0, 9)),
    min_size=10,
    max_size=60,
)
bot_fills = st.sampled_from([None, 12])


def mode(fewest, most):
    return SimpleNamespace(name="game", min_players=fewest, max_players=most)


def ticket(rating, now):
    return Ticket(Entrant(Player("p", "P"), "c", "game", "open", {}, None, rating), now)


def run(queue, script):
    """Yields the time, those who wait and the groups just taken, at each step and second."""
    now, waiting = 0, []
    for step, rating, number in script:
        if step == "add":
            waiting.append(ticket(rating, now))
            queue.add(waiting[-1], now)
        elif step == "leave" and waiting:
            queue.remove(waiting.pop(number % len(waiting)), now)
        for second in range(number + 1 if step == "wait" else 1):
            now += second > 0
            due = queue.next_due()
            groups = list(queue.take_ready(now))
            assert due <= now or not groups, "the matchmaker would have slept through this"
            assert queue.next_due() > now
            for taken in (taken for group in groups for taken in group):
                waiting.remove(taken)
            yield now, waiting, groups


def fair(pair, now):
    first, second = (each.entrant.rating for each in pair)
    if first is None or second is None:
        return True
    return abs(first - second) <= 300 + 50 * (now - min(each.since for each in pair))


@given(steps, bot_fills)
def test_a_ladder_pairs_all_that_are_fair_and_none_that_are_not(script, bot_fill):
    for now, waiting, groups in run(RatingQueue(Timing(bot_fill_seconds=bot_fill)), script):
        assert not any(fair(pair, now) for pair in combinations(waiting, 2))
        assert not any(bot_fill and now - each.since >= bot_fill for each in waiting)
        for group in groups:
            assert fair(group, now) if len(group) == 2 else now - group[0].since == bot_fill


def test_a_ladder_takes_the_nearest_rival():
    ladder = RatingQueue(Timing())
    low, high, between = ticket(1000, 0), ticket(1400, 0), ticket(1250, 0)
    for each in (low, high, between):
        ladder.add(each, 0)
    assert list(ladder.take_ready(0)) == [[high, between]]


@given(steps, bot_fills, st.sampled_from([(3, 5), (3, 3), (2, 4), (1, 3)]))
def test_lobbies_seat_everyone_once_and_leave_none_stranded(script, bot_fill, sizes):
    fewest, most = sizes
    shown = {}
    lobbies = LobbyQueue(
        mode(*sizes),
        Timing(lobby_seconds=7, bot_fill_seconds=bot_fill),
        lambda tickets, state: shown.update(dict.fromkeys(tickets, state)),
    )
    for now, waiting, groups in run(lobbies, script):
        states = list(lobbies.states(now))
        assert sum(state.waiting for state in states) == len(waiting)
        assert sum(state.waiting < fewest for state in states) <= 1
        for state in states:
            assert 0 < state.waiting <= most
            assert (state.starts_in_ms is None) == (state.waiting < fewest)
            assert state.starts_in_ms is None or 0 < state.starts_in_ms <= 7000
        for group in groups:
            assert {shown[each].waiting for each in group} == {len(group)}
            assert len(group) >= fewest or now - min(each.since for each in group) >= bot_fill


def test_a_countdown_runs_from_the_minimum_and_stops_below_it():
    lobbies = LobbyQueue(mode(2, 3), Timing(lobby_seconds=20), lambda tickets, state: None)
    first, second, third, fourth, fifth = (ticket(None, 0) for _ in range(5))
    lobbies.add(first, 0)
    lobbies.add(second, 1)
    assert lobbies.next_due() == 21
    lobbies.remove(first, 2)
    assert list(lobbies.take_ready(100)) == []
    for now, each in enumerate((third, fourth, fifth), 100):
        lobbies.add(each, now)
    assert list(lobbies.take_ready(119)) == []
    assert list(lobbies.take_ready(120)) == [[second, third, fourth]]
