"""The words and the grouping that the terminal and the page share."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, TypeVar

from fracas.engine.balance.report import FAIR_SHARES, Change, Matchup, Outlier, Report, Subject
from fracas.engine.balance.sums import Estimate

SubjectT = TypeVar("SubjectT", bound=Subject)

CHANGE_TONES = {"stronger": "strong", "weaker": "weak", None: "unsure"}
VERDICTS = {"strong": "too strong", "weak": "too weak", "fair": "fair", "unsure": "unsure"}
BAND = "{} to {}".format(*FAIR_SHARES)
KEY = (
    f"A share is wins over a fair share of wins, and should be {BAND}. Ranges are 95% confidence "
    "intervals. An unsure verdict needs more fights."
)
MATRIX_KEY = (
    "How often the row finishes ahead of the column, in percent. "
    "Colour marks those that the sample shows to be uneven."
)
MAX_MATRIX_COLUMNS = 60
MATRIX_TOO_LARGE = f"over {MAX_MATRIX_COLUMNS} columns, so it is only in --json"


class Matrix(NamedTuple):
    title: str
    rows: list[str]
    columns: list[str]
    cells: dict[tuple[str, str], Matchup]


def version(report: Report) -> str:
    return "default content" if report.content is None else report.content


def headline(report: Report) -> str:
    contents = " against ".join(version(each) for each in versions(report))
    sides = f"{report.sides} sides" if report.sides > 1 else "one team"
    return f"{report.mode}: {report.fights:,} fights of {sides}, {contents}"


def versions(report: Report) -> list[Report]:
    return [report, report.against] if report.against else [report]


def percent(estimate: Estimate) -> str:
    return f"{estimate.value:.1%} ({estimate.low * 100:.1f}–{estimate.high * 100:.1f})"


def share(estimate: Estimate) -> str:
    return f"{estimate.value:.2f} ({estimate.low:.2f}–{estimate.high:.2f})"


def difference(change: Change) -> str:
    if (gain := change.difference) is None:
        return "only in B" if change.share is None else "only in A"
    return f"{gain.value:+z.2f} ({gain.low:+z.2f} to {gain.high:+z.2f})"


def both_shares(change: Change) -> str:
    shares = (change.share, change.against_share)
    return " → ".join("none" if each is None else f"{each:.2f}" for each in shares)


def changes_key(report: Report, against: Report) -> str:
    return (
        f"Shares with A, {version(report)}, and B, {version(against)}, on the same seeds. "
        "A change that the sample supports names a seed on which the two differ."
    )


def finding(outlier: Outlier) -> str:
    where = "" if outlier.tier is None else f" in tier {outlier.tier}"
    verdict = VERDICTS[outlier.verdict]
    return f"{outlier.name} ({outlier.trait}) is {verdict}{where}: {share(outlier.share)}"


def no_outliers(report: Report) -> str:
    if report.sides == 1:
        return "A single team has no rivals to be compared with."
    rows = [*report.win_rates, report.first_mover]
    unsure = sum(row is not None and row.verdict == "unsure" for row in rows)
    doubt = f" It leaves {unsure} unsure." if unsure else ""
    return f"The sample shows no share outside {BAND}.{doubt}"


def facts(report: Report) -> Iterator[tuple[str, str]]:
    if report.cleared:
        yield "Cleared", percent(report.cleared)
    if report.sides > 1:
        if first := report.first_mover:
            yield "First mover", f"wins {percent(first.win_rate)}, a share of {share(first.share)}"
        else:
            yield "First mover", "none: the sides open at once"
        draws = report.draws
        yield "Draws", percent(draws.rate) + (f", such as seed {draws.seed}" if draws.seed else "")
    for unit, length in report.lengths.items():
        usual = f"median {length.median:,}, 80% in {length.p10:,}–{length.p90:,}"
        yield unit.capitalize(), f"{usual}, longest {length.max:,} (seed {length.longest_seed})"
    if report.never_fielded:
        yield (
            "Never fielded",
            ", ".join(f"{one.name} ({one.trait})" for one in report.never_fielded),
        )


def sections(rows: Sequence[SubjectT]) -> Iterator[tuple[str, list[SubjectT]]]:
    for (trait, tier), section in groupby(rows, lambda row: (row.trait, row.tier)):
        yield trait if tier is None else f"{trait}, tier {tier}", list(section)


def matrices(report: Report) -> Iterator[Matrix]:
    """Rows and columns run from the strongest to the weakest."""
    ranks = {(r.trait, r.name): n for n, r in enumerate(report.win_rates) if r.tier is None}
    for (ours, theirs), group in groupby(report.matchups, lambda c: (c.trait, c.opponent_trait)):
        cells = {(cell.name, cell.opponent): cell for cell in group}
        yield Matrix(
            f"{ours} against {theirs}",
            sorted({row for row, _ in cells}, key=lambda name: ranks[ours, name]),
            sorted({column for _, column in cells}, key=lambda name: ranks[theirs, name]),
            cells,
        )
