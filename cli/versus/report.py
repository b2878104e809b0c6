"""A match's report. Its structs are what `--json` prints."""

import shlex

from msgspec import Struct
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from fracas.cli.balance.wording import percent
from fracas.cli.versus.match import FightKey, Match, Score
from fracas.clients.sdk.errors import printable
from fracas.engine.balance.summary import seed_of
from fracas.engine.balance.sums import Estimate, Record


class Example(Struct, frozen=True):
    """One fight, and the command that plays it again."""

    seed: str
    command: str


class Row(Struct, frozen=True):
    script: str
    name: str
    win_rate: float
    win_interval: tuple[float, float]
    ahead_rate: float
    ahead_interval: tuple[float, float]
    errors: int
    first_error: str | None
    first_error_in: Example | None
    slowest_ms: float | None
    lost: Example | None


class Report(Struct, frozen=True):
    mode: str
    fights: int
    seeds: int
    scripts: list[Row]


def report_on(match: Match, scores: list[Score], options: list[str]) -> Report:
    """`options` are those that `fracas simulate` needs to play the same fights."""

    def example(key: FightKey) -> Example:
        seed = seed_of(match.series, key.number)
        words = ["fracas", "simulate", match.mode, "--seed", seed]
        for index in key.seating(len(scores)):
            words += "--script", match.contenders[index].given
        return Example(seed, shlex.join(words + options))

    rows = [
        Row(
            contender.given,
            contender.name,
            *_rate(score.wins),
            *_rate(score.ahead),
            errors=score.errors,
            first_error=score.first_error[1] if score.first_error else None,
            first_error_in=example(score.first_error[0]) if score.first_error else None,
            slowest_ms=round(score.slowest * 1000, 2) if score.slowest else None,
            lost=example(score.first_loss) if score.first_loss else None,
        )
        for contender, score in zip(match.contenders, scores, strict=True)
    ]
    return Report(match.mode, match.seeds * len(rows), match.seeds, rows)


def show(report: Report, with_bots: bool, console: Console) -> None:
    """Among bots, wins are rare, so it also tells how often each script beat the other scripts."""

    def say(words: str, style: str = "") -> None:
        console.print(Text(printable(words), style), soft_wrap=True)

    say(f"{report.mode}: {report.fights:,} fights, each seed played from each seat", "bold")
    say("Ranges are 95% confidence intervals. A draw is nobody's win.", "dim")
    if with_bots:
        say("Bots play the other sides. A script is ahead if it outlasts the other scripts.", "dim")
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("script", overflow="fold")
    for header in ("win rate", *["ahead"] * with_bots, "errors", "slowest"):
        table.add_column(header, justify="right", no_wrap=True)
    for row in report.scripts:
        table.add_row(
            Text(row.name),
            percent(Estimate(row.win_rate, *row.win_interval)),
            *[percent(Estimate(row.ahead_rate, *row.ahead_interval))] * with_bots,
            Text(f"{row.errors:,}", "bold red" if row.errors else ""),
            f"{row.slowest_ms:,.1f} ms" if row.slowest_ms else "",
        )
    console.print("", table)
    for row in report.scripts:
        say("")
        if row.lost:
            say(f"{row.name} lost on seed {row.lost.seed}:", "bold")
            say(f"  {row.lost.command}")
        else:
            say(f"{row.name} lost no fight.", "bold")
        if row.first_error and row.first_error_in:
            say(f"{row.name} first erred on seed {row.first_error_in.seed}:", "bold red")
            for line in [*row.first_error.splitlines(), row.first_error_in.command]:
                say(f"  {line}")


def _rate(record: Record) -> tuple[float, tuple[float, float]]:
    rate = record.share().times(1)
    return rate.value, (rate.low, rate.high)
