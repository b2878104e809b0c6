"""Whole tournaments, played through the pure functions with every kind of result."""

from collections import Counter
from itertools import count
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import astuple

from fracas.engine.tournament.bracket import MAX_PLAYERS, MAX_ROUNDS, Bracket, Plan
from fracas.engine.tournament.progress import advance
from fracas.engine.tournament.standings import champion, standings


def ended(winner=None, reason="won", absent=(), forfeited=()):
    return {"reason": reason, "winner": winner, "absent": absent, "forfeited": forfeited}


DRAW, ABORTED = ended(reason="draw"), ended(reason="aborted")
NOBODY_CAME = ended(0, absent=[0, 1])
RESULTS = [ended(0), ended(1), DRAW, ABORTED, ended(0, absent=[0]), NOBODY_CAME]


def plan_of(kind, **fields):
    return Plan("Cup", "duel", kind, **fields)


def play(plan, players, result_of, gone=frozenset()):
    ids = map(str, count()).__next__
    bracket = advance(plan, Bracket(players), {}, gone, ids)
    while bracket.pending:
        results = {fight: result_of(match) for fight, match in bracket.pending.items()}
        bracket = advance(plan, bracket, results, gone, ids)
    return bracket


def favourite_wins(match):
    return ended(match.seated.index(min(match.seeds)))


def pairings(bracket):
    return [[match.seeds for match in matches] for matches in bracket.rounds]


def repeats(bracket):
    met = Counter(frozenset(seeds) for each in pairings(bracket) for seeds in each)
    return met.total() - len(met)


@settings(max_examples=150)
@given(st.sampled_from(["knockout", "swiss"]), st.integers(0, 24), st.integers(0, 2), st.integers())
def test_any_results_in_any_order_lead_to_a_sound_end(kind, players, replays, seed):
    plan, random, ids = plan_of(kind, replays=replays), Random(seed), map(str, count()).__next__
    gone, results = set(), {}
    bracket = advance(plan, Bracket(players), {}, gone, ids)
    while before := bracket.pending:
        results[random.choice(list(before))] = random.choice(RESULTS)
        if random.random() < 0.05:
            gone.add(random.randint(1, players))
        bracket = advance(plan, bracket, results, gone, ids)
        assert advance(plan, bracket, results, gone, ids) == bracket, "a result counted twice"
        new = [match for fight, match in bracket.pending.items() if fight not in before]
        assert not any(gone.intersection(match.seeds) for match in new)

    matches = [match for each in bracket.rounds for match in each]
    assert sorted(fight for match in matches for fight in match.fights) == sorted(results)
    for match in matches:
        assert match.verdict
        assert len(match.fights) <= 1 + replays
        assert match.winner in {None, *match.seeds} - set(match.absent)
    expected = set(range(1, players + 1))
    for each in bracket.rounds:
        seeds = [seed for match in each for seed in match.seeds]
        assert len(seeds) == len(set(seeds))
        if kind == "knockout":
            assert set(seeds) == expected
            expected = {match.winner for match in each} - {None}
        else:
            assert set(seeds) >= expected - gone
            assert sum(len(match.seeds) == 1 for match in each) <= 1
    table = standings(kind, bracket)
    assert sorted(row.seed for row in table) == list(range(1, players + 1))
    assert [row.points for row in table] == sorted((row.points for row in table), reverse=True)
    if kind == "swiss":
        assert [row.place for row in table] == list(range(1, players + 1))
        assert gone or repeats(bracket) == 0
    elif matches:
        assert champion(table) == matches[-1].winner


@settings(max_examples=60)
@given(st.integers(2, 20), st.integers())
def test_a_swiss_repeats_nothing_in_half_as_many_rounds_as_players(players, seed):
    random = Random(seed)
    plan = plan_of("swiss", rounds=players // 2)
    assert repeats(play(plan, players, lambda _: random.choice(RESULTS[:3]))) == 0


@pytest.mark.parametrize("players", [MAX_PLAYERS, 33])
def test_the_longest_swiss_repeats_nothing(players):
    bracket = play(plan_of("swiss", rounds=MAX_ROUNDS), players, favourite_wins)
    assert (len(bracket.rounds), repeats(bracket)) == (MAX_ROUNDS, 0)


@pytest.mark.parametrize("players", [2, 3, 4, 6, 7, 16])
def test_a_swiss_is_never_longer_than_a_round_robin(players):
    bracket = play(plan_of("swiss", rounds=MAX_ROUNDS), players, favourite_wins)
    assert [len(each) for each in bracket.rounds] == [(players + 1) // 2] * ((players - 1) | 1)


def test_the_best_seeds_get_the_byes_and_meet_last():
    bracket = play(plan_of("knockout"), 6, favourite_wins)
    assert pairings(bracket) == [[[1], [4, 5], [2], [3, 6]], [[1, 4], [2, 3]], [[1, 2]]]
    assert [row.place for row in standings("knockout", bracket)] == [1, 2, 3, 3, 5, 5]


def test_a_swiss_by_hand():
    bracket = play(
        plan_of("swiss", rounds=2), 5, lambda m: DRAW if m.seeds == [2, 4] else favourite_wins(m)
    )
    # 2 and 4 have met, so 1 and 5 must each meet one of them, and 3 is the lowest.
    assert pairings(bracket) == [[[1, 3], [2, 4], [5]], [[4, 1], [5, 2], [3]]]
    assert [astuple(row)[:5] for row in standings("swiss", bracket)] == [
        (1, 1, 2, 1.5, 1.5),
        (2, 2, 1.5, 1.5, 1.25),
        (3, 3, 1, 2, 0),
        (4, 5, 1, 1.5, 0),
        (5, 4, 0.5, 3.5, 0.75),
    ]


@pytest.mark.parametrize(
    ("kind", "result", "fights", "verdict", "winner"),
    [
        ("knockout", DRAW, 3, "seed", 1),
        ("knockout", ABORTED, 3, "seed", 1),
        ("swiss", DRAW, 1, "draw", None),
        ("swiss", ABORTED, 3, "draw", None),
        ("knockout", ended(0, absent=[0]), 1, "no_show", 2),
        ("swiss", ended(reason="draw", absent=[0]), 1, "no_show", 2),
        ("knockout", NOBODY_CAME, 1, "no_show", None),
        ("knockout", ended(0, "forfeit", absent=[0], forfeited=[1]), 1, "no_show", None),
    ],
)
def test_verdicts(kind, result, fights, verdict, winner):
    [[match]] = play(plan_of(kind), 2, lambda _: result).rounds
    assert (len(match.fights), match.verdict, match.winner) == (fights, verdict, winner)


def test_a_replay_swaps_the_sides():
    results = iter([DRAW, ended(0)])
    [[match]] = play(plan_of("knockout"), 2, lambda _: next(results)).rounds
    assert match.winner == 2
