"""The estimates and verdicts, on made-up summaries whose true odds are known."""

import pickle
import random
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fracas.engine.balance.analysis import analyse
from fracas.engine.balance.summary import FightSummary
from fracas.engine.balance.sums import WHOLE, Record
from fracas.engine.balance.tally import Study


def summary(teams, places, tier="open", first_mover=None, actions=1):
    """Each team is a string of one-letter heroes."""
    traits = [{"hero": frozenset(team)} for team in teams]
    return FightSummary(tier, traits, list(places), first_mover, actions, rounds=1)


def lottery(teams, strength, rng, **rest):
    """A summary that each team wins in proportion to its strength, by default 1."""
    sides = range(len(teams))
    [winner] = rng.choices(sides, [strength.get(team, 1) for team in teams])
    return summary(teams, [1 + (side != winner) for side in sides], **rest)


def study_of(*versions):
    study = Study(len(versions))
    for number, summaries in enumerate(zip(*versions, strict=True), 1):
        study.add(number, summaries)
    return study


def analysed(study, sides):
    mode = SimpleNamespace(team_size=1, name="toy", rules_version=1, max_players=sides, roster=dict)
    return analyse(
        study, mode, "s", [{}] * len(study.tallies), [None, "other"][: len(study.tallies)]
    )


def report_of(*versions):
    return analysed(study_of(*versions), len(versions[0][0].places))


def row(rows, name):
    [found] = [each for each in rows if (each.name, each.tier) == (name, None)]
    return found


A_WINS, B_WINS, LEVEL = summary("ab", (1, 2)), summary("ab", (2, 1)), summary("ab", (1, 1))


@pytest.mark.parametrize(
    ("wins", "fights", "low", "high"),
    [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (0, 20, 0, 0.1611), (20, 20, 0.8389, 1)],
)
def test_two_sides_get_wilsons_interval(wins, fights, low, high):
    rate = row(report_of([A_WINS] * wins + [B_WINS] * (fights - wins)).win_rates, "a").win_rate
    assert (rate.value, rate.low, rate.high) == pytest.approx((wins / fights, low, high), abs=1e-4)


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(1, 19)), min_size=1, max_size=30))
def test_an_interval_holds_its_value_and_is_never_a_point(fights):
    record = Record()
    for halves, members in fights:
        record.add(WHOLE * halves // 2, WHOLE * members // 20)
    share = record.share().times(1)
    assert 0 <= share.low <= share.value <= share.high <= 20
    assert share.low < share.high


def test_mirror_fights_are_counted_apart_and_move_nothing():
    plain = [A_WINS] * 30 + [B_WINS] * 10
    without = row(report_of(plain).win_rates, "a")
    mirrored = row(report_of(plain + [summary("aa", (1, 2))] * 99).win_rates, "a")
    assert (mirrored.share, mirrored.fights, mirrored.mirrors) == (without.share, 40, 99)


def test_a_draw_splits_the_win():
    report = report_of([A_WINS, LEVEL, LEVEL, LEVEL])
    assert [row(report.win_rates, name).win_rate.value for name in "ab"] == [0.625, 0.375]
    assert (report.draws.fights, report.draws.rate.value, report.draws.seed) == (3, 0.75, "s-2")


def test_ten_sides_of_one_fight_are_no_more_evidence_than_one():
    teams, places = "a" * 10 + "b" * 10, range(1, 21)
    crowds = [summary(teams, places)] * 30 + [summary(teams, reversed(places))] * 20
    crowd = row(report_of(crowds).win_rates, "a")
    pair = row(report_of([A_WINS] * 30 + [B_WINS] * 20).win_rates, "a")
    assert crowd.share == pair.share
    assert crowd.win_rate.value == pytest.approx(30 / 500)


@pytest.mark.parametrize(("sides", "strength"), [(2, 1), (10, 1), (20, 2.5)])
def test_intervals_cover_the_truth_95_times_in_100(sides, strength):
    rng = random.Random(1)

    def draw():
        members = max(1, sum(rng.random() < 0.2 for _ in range(sides - 1)))
        return strength * members / (strength * members + sides - members), members / sides

    odds = [draw() for _ in range(2000)]
    truth = sum(chance for chance, _ in odds) / sum(due for _, due in odds)
    covered = 0
    for _ in range(1000):
        record = Record()
        for chance, due in rng.choices(odds, k=100):
            record.add(WHOLE * (rng.random() < chance), round(WHOLE * due))
        covered += record.share().low <= truth <= record.share().high
    assert 925 <= covered <= 975


def test_many_heroes_at_the_edge_of_the_band_are_seldom_flagged():
    rng = random.Random(2)
    pairs = [(chr(0x100 + n), chr(0x200 + n)) for n in range(20)]
    strength = {strong: 1.5 for strong, _ in pairs}  # Shares of exactly 1.2 and 0.8.
    reports = [report_of([lottery(pair, strength, rng) for pair in pairs * 20]) for _ in range(20)]
    naive = [any(r.share.low > 1.2 or r.share.high < 0.8 for r in x.win_rates) for x in reports]
    assert sum(naive) >= 3
    assert sum(bool(report.outliers) for report in reports) <= 1


@pytest.mark.parametrize(
    ("wins", "losses", "verdicts"),
    [
        (5, 0, ["unsure", "unsure"]),
        (90, 10, ["strong", "weak"]),
        (55, 45, ["unsure", "unsure"]),
        (1100, 900, ["fair", "fair"]),
    ],
)
def test_a_verdict_needs_both_size_and_evidence(wins, losses, verdicts):
    report = report_of([B_WINS] * losses + [A_WINS] * wins)
    assert [rate.verdict for rate in report.win_rates] == verdicts
    expected = {"a": "s-11", "b": "s-11"} if "strong" in verdicts else {}
    assert {outlier.name: outlier.seed for outlier in report.outliers} == expected


def test_faults_that_cancel_out_overall_show_within_their_tiers():
    low, high = summary("ab", (1, 2), tier="50-99"), summary("ab", (2, 1), tier="100-199")
    report = report_of([low, high] * 100)
    assert row(report.win_rates, "a").verdict == "fair"
    assert [(each.tier, each.name, each.verdict) for each in report.outliers] == [
        ("50-99", "a", "strong"),
        ("50-99", "b", "weak"),
        ("100-199", "b", "strong"),
        ("100-199", "a", "weak"),
    ]


def test_the_matrix_sees_what_win_rates_hide():
    circle = [summary(pair, (1, 2)) for pair in ("rs", "sp", "pr")]
    report = report_of(circle * 100 + [summary(("rx", "ry"), (1, 2))])
    assert {row(report.win_rates, name).share.value for name in "rps"} == {1}
    assert {c.name + c.opponent: (c.ahead.value, c.uneven) for c in report.matchups} == {
        **dict.fromkeys(("rs", "sp", "pr"), (1, True)),
        **dict.fromkeys(("sr", "ps", "rp"), (0, True)),
        "xy": (1, False),
        "yx": (0, False),
    }


def test_the_first_mover_is_followed_from_side_to_side():
    report = report_of(
        [summary("ab", (1, 2), first_mover=0), summary("ab", (2, 1), first_mover=1)] * 50
    )
    assert report.first_mover.win_rate.value == 1
    assert [outlier.name for outlier in report.outliers] == ["first mover"]


def test_lengths():
    lengths = report_of([summary("ab", (1, 2), actions=n) for n in range(100, 0, -1)]).lengths
    [(unit, length)] = lengths.items()
    assert (unit, length.mean, length.longest_seed) == ("actions", 50.5, "s-1")
    assert (length.min, length.p10, length.median, length.p90, length.max) == (1, 10, 50, 90, 100)
    assert [(bar.low, bar.high, bar.fights) for bar in length.histogram] == [
        (low, low + 3, 4) for low in range(1, 101, 4)
    ]


def test_the_same_seeds_reveal_a_change_that_separate_samples_would_miss():
    before = [A_WINS] * 500 + [B_WINS] * 500
    after = [A_WINS] * 520 + [B_WINS] * 480
    paired = row(report_of(before, after).changes, "a")
    assert (paired.difference.value, paired.verdict, paired.seed) == (0.04, "stronger", "s-501")
    random.Random(3).shuffle(after)
    apart = row(report_of(before, after).changes, "a")
    assert (apart.difference.value, apart.verdict, apart.seed) == (0.04, None, None)


def test_a_few_changed_seeds_prove_nothing():
    assert row(report_of([B_WINS] * 4, [A_WINS] * 4).changes, "a").verdict is None


def test_differences_cover_the_truth_when_the_versions_field_other_sides():
    rng, covered = random.Random(4), 0
    for _ in range(100):
        versions = ([lottery(rng.sample("abc", 2), {}, rng) for _ in range(60)] for _ in range(2))
        difference = row(report_of(*versions).changes, "a").difference
        covered += difference.low <= 0 <= difference.high
    assert 90 <= covered <= 99


def test_a_hero_of_one_version_only_is_listed():
    changes = report_of([A_WINS], [summary("ac", (2, 1))]).changes
    assert {each.name: (each.share, each.against_share) for each in changes} == {
        "a": (2, 0),
        "b": (0, None),
        "c": (None, 2),
    }


summaries = st.builds(
    summary,
    st.lists(st.sets(st.sampled_from("abc")), min_size=3, max_size=3),
    st.permutations([1, 2, 3]) | st.just([1, 1, 3]),
    st.sampled_from(["low", "high"]),
    st.none() | st.integers(0, 2),
    st.integers(1, 5),
)


@settings(max_examples=30)
@given(st.lists(st.tuples(summaries, summaries, st.integers(0, 2)), min_size=1, max_size=12))
def test_the_report_does_not_depend_on_who_played_which_fight(fights):
    whole, parts = Study(2), [Study(2) for _ in range(3)]
    for number, (*versions, worker) in enumerate(fights, 1):
        whole.add(number, versions)
        parts[worker].add(number, versions)
    merged = Study(2)
    for part in parts:
        merged.merge(part)
    assert analysed(merged, 3) == analysed(whole, 3)


def test_ten_times_the_fights_take_no_more_room():
    rng = random.Random(5)
    fights = [lottery(rng.sample("abcd", 2), {}, rng, actions=n % 9) for n in range(3000)]
    few, many = (len(pickle.dumps(study_of(some, some))) for some in (fights[:300], fights))
    assert many < few * 1.1
