"""What absence and forfeits pay, ranks, seasons and taking a result back, on both databases."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fracas.store import fights, players, ranks, ratings, seasons
from fracas.store.skill import Result, Skill, skills_after
from tests.store.fake_fight import FakeFight, sql

FORFEIT = {"forfeited": [1], "acted": [0]}


async def changes(store, fight, *seated, at_ms=1000, **ending):
    await FakeFight(fight, seated or ("ann", "bob"), at_ms=at_ms).whole(store, **ending)
    record = await store.read(fights.record(fight))
    return [record.ratings[side].change for side in sorted(record.ratings)]


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ({}, [105, -105]),
        ({"absent": [0]}, [0, 0]),
        ({"absent": [1]}, [105, -105]),
        ({"absent": [0, 1]}, [0, 0]),
        (FORFEIT, [105, -105]),
        ({"forfeited": [1]}, [0, -105]),
        (FORFEIT | {"absent": [0]}, [0, -105]),
    ],
)
async def test_what_a_win_pays(store, ending, expected):
    assert await changes(store, "f", **ending) == expected


async def test_a_rivals_forfeits_pay_once_a_day_and_always_cost(store):
    assert await changes(store, "first", **FORFEIT) == [105, -105]
    for number in range(12):
        gain, cost = await changes(store, f"f{number}", at_ms=ratings.DAY_MS, **FORFEIT)
        assert gain == 0 > cost
    ann, bob = await store.read(ranks.page("toy", ranks.TOP, 9))
    assert (ann.rating, ann.fights, ann.provisional, bob.provisional) == (1105, 13, True, False)
    assert (await changes(store, "other", "ann", "cy", at_ms=5000, **FORFEIT))[0] > 0
    assert (await changes(store, "later", at_ms=ratings.DAY_MS + 1000, **FORFEIT))[0] > 0
    assert await store.write(players.erase_from_fights("bob"))
    assert await store.read(sql("SELECT loser FROM paid_forfeits")) == [("cy",)]


@settings(max_examples=60, derandomize=True)
@given(st.randoms(use_true_random=False), st.integers(2, 6), st.integers(1, 2))
def test_absence_never_gains_or_takes_and_a_forfeit_always_costs(dice, teams, size):
    sides = range(teams * size)
    before = [Skill(dice.uniform(-20, 70), dice.uniform(1, 8)) for _ in sides]
    places = [place for _ in range(teams) for place in [dice.randint(1, teams)] * size]
    absent, forfeited = ({side for side in sides if dice.random() < 0.3} for _ in range(2))
    after = skills_after(before, Result(places, absent, forfeited), size, ())
    for side, (old, new) in enumerate(zip(before, after, strict=True)):
        rivals = {each for each in sides if each // size != side // size}
        if side in forfeited:
            assert new.mu < old.mu - 0.024
        elif {each for each in rivals if places[each] <= places[side]} <= absent:
            assert new.mu >= old.mu
        if side in absent or (
            rivals <= forfeited and places[side] < min(places[r] for r in rivals)
        ):
            assert new.mu <= old.mu


async def test_a_result_is_taken_back_exactly_even_from_a_past_season(store):
    table = "SELECT * FROM ratings ORDER BY player, mode"
    await changes(store, "kept")
    kept = await store.read(sql(table))
    moved = await changes(store, "void", "cy", "ann", **FORFEIT)
    await changes(store, "unmoved", absent=[0])
    await store.write(seasons.begin("spring", ["toy"]))
    assert await store.write(ratings.take_back("void", "toy")) == {"cy": moved[0], "ann": moved[1]}
    assert await store.write(ratings.take_back("void", "toy")) == {}
    await store.write(ratings.take_back("unmoved", "toy"))
    left = await store.read(sql(table))
    assert left == [pytest.approx(row, abs=1e-12) for row in kept]
    assert (await changes(store, "again", "cy", "ann", **FORFEIT))[0] == 105


async def test_ranks_are_those_of_a_plain_count_as_ratings_come_move_and_go(store):
    dice = random.Random(1)
    for number in range(60):
        row = (f"p{number}", dice.randrange(990, 1010), dice.choice([1, 9, 10, 40]))
        await store.write(sql("INSERT INTO ratings VALUES ($1, 'toy', 25, 1, $2, $3, 0)", *row))
    for number in range(10):
        await changes(store, f"f{number}", f"p{number}", f"p{number + 10}")
        await store.write(players.erase_from_fights(f"p{number + 50}"))
    stored = await store.read(sql("SELECT rating, player, fights < 10 FROM ratings"))
    for established in False, True:
        rows = sorted((row for row in stored if not (established and row[2])), reverse=True)
        expected = [(1 + sum(r[0] > rating for r in rows), who, new) for rating, who, new in rows]
        for index, (_, player, _) in enumerate(rows):
            start = await store.read(ranks.start_around("toy", player, 2, established))
            page = await store.read(ranks.page("toy", start, 5, established))
            found = [(one.rank, one.player, one.provisional) for one in page]
            assert found == expected[max(0, index - 2) :][:5]
    assert await store.read(ranks.start_around("toy", "p50", 2, False)) is None


async def test_a_season_starts_ratings_again_once_for_its_key(store):
    await changes(store, "old")
    assert await store.write(seasons.begin("spring", ["toy"])) == {"toy": 2}
    assert await store.write(seasons.begin("spring", ["toy"])) == {}
    assert (await store.read(players.standing("ann", "toy", None))).rating is None
    assert await changes(store, "new", "bob", "ann") == [105, -105]
    for season, first in (1, "ann"), (2, "bob"):
        page = await store.read(ranks.page(seasons.ladder("toy", season), ranks.TOP, 1))
        assert [(one.player, one.rating, one.fights) for one in page] == [(first, 1105, 1)]


async def test_results_in_one_commit_are_rated_as_if_each_had_its_own(store):
    def endings(world):
        dice = random.Random(2)
        for number in range(140):
            seated = [f"{world}{n}" for n in dice.sample(range(9), 2)]
            fake = FakeFight(f"{world}{number}", seated, mode=dice.choice(["toy", "other"]))
            kind = dice.choice([{}, {}, FORFEIT, {"absent": [0]}, {"rated": False}])
            yield fake.opening(), fake.ending(**kind)

    async def stored(world):
        ladders = "SELECT mode, mu, sigma, rating, fights, uncounted FROM ratings"
        seats = "SELECT playing, season, new_rating, rating_change, mu_change FROM seats"
        return [
            await store.read(sql(f"{table} WHERE player LIKE $1 ORDER BY {order}", f"{world}%"))
            for table, order in ((ladders, "player, mode"), (seats, "finish_no, side"))
        ]

    for opening, ending in endings("a"):
        assert not await store.append([opening]) | await store.append([ending])
    for together in zip(*endings("b"), strict=True):
        assert not await store.append(together) | await store.append(together)
    assert await stored("b") == await stored("a")
    numbers = [record.finish_no for record in await store.read(fights.results(0, 999))]
    assert numbers == list(range(1, 281))
