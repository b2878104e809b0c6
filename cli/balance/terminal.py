"""A balance report as terminal tables. The findings come last, so that they stay on screen."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from fracas.cli.balance import wording
from fracas.clients.sdk.errors import printable
from fracas.engine.balance.report import Change, Matchup, Report, WinRate

STYLES = {"strong": "bold red", "weak": "bold blue", "fair": "green", "unsure": "dim"}
NAME_WIDTH = 20


def show(report: Report, console: Console) -> None:
    for part in _figures(report, console.width):
        console.print(part)
    for each in wording.versions(report):
        console.print()
        if report.against:
            console.print(_text(f"With {wording.version(each)}", "bold underline"))
        for line in _summary(each):
            console.print(line, soft_wrap=True)  # So that a command can be copied whole.


def _figures(report: Report, width: int) -> Iterator[RenderableType]:
    yield _text(wording.headline(report), "bold")
    yield _text(wording.KEY, "dim")
    if report.against:
        yield _text(wording.changes_key(report, report.against), "dim")
        for title, changes in wording.sections(report.changes):
            yield from ("", _changes(title, changes))
    else:
        for title, rates in wording.sections(report.win_rates):
            yield from ("", _win_rates(title, rates))
        if report.matchups:
            yield from ("", _text(wording.MATRIX_KEY, "dim"))
        for matrix in wording.matrices(report):
            yield from _matrix(matrix, width)


def _text(words: str, style: str = "") -> Text:
    return Text(printable(words), style)


def _table(title: str, *figures: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column(_text(title), min_width=NAME_WIDTH, overflow="fold")
    for header in figures:
        table.add_column(header, justify="right", no_wrap=True)
    return table


def _win_rates(title: str, rates: Sequence[WinRate]) -> Table:
    table = _table(title, "fights", "win rate", "share", "verdict")
    for rate in rates:
        table.add_row(
            _text(rate.name),
            f"{rate.fights:,}",
            wording.percent(rate.win_rate),
            wording.share(rate.share),
            _text(wording.VERDICTS[rate.verdict], STYLES[rate.verdict]),
        )
    return table


def _changes(title: str, changes: Sequence[Change]) -> Table:
    table = _table(title, "A → B", "B − A", "in B", "seed")
    for change in changes:
        table.add_row(
            _text(change.name),
            wording.both_shares(change),
            wording.difference(change),
            _text(change.verdict or "", STYLES[wording.CHANGE_TONES[change.verdict]]),
            _text(change.seed or ""),
        )
    return table


def _matrix(matrix: wording.Matrix, width: int) -> Iterator[RenderableType]:
    """Columns are numbered, and continue in another table if the terminal is too narrow."""
    if len(matrix.columns) > wording.MAX_MATRIX_COLUMNS:
        yield from ("", _text(f"{matrix.title}: {wording.MATRIX_TOO_LARGE}", "dim"))
        return
    square = matrix.rows == matrix.columns
    numbered = list(enumerate(matrix.columns, 1))
    fitting = max(1, (width - NAME_WIDTH - 4) // 5)
    for start in range(0, len(numbered), fitting):
        columns = numbered[start : start + fitting]
        table = _table(matrix.title, *(f"{number:>3}" for number, _ in columns))
        for number, row in enumerate(matrix.rows, 1):
            cells = (_cell(matrix.cells.get((row, column))) for _, column in columns)
            table.add_row(_text(f"{number:>2} {row}" if square else row), *cells)
        yield from ("", table)
    if not square:
        yield _text(", ".join(f"{number} {column}" for number, column in numbered), "dim")


def _cell(matchup: Matchup | None) -> Text:
    if matchup is None:
        return Text("·", "dim")
    style = STYLES["strong" if matchup.ahead.value > 0.5 else "weak"] if matchup.uneven else ""
    return Text(f"{matchup.ahead.value * 100:.0f}", style)


def _summary(report: Report) -> Iterator[RenderableType]:
    for label, fact in wording.facts(report):
        yield Text.assemble((f"{label:<15}", "bold"), printable(fact))
    if not report.outliers:
        yield Text.assemble((f"{'Outliers':<15}", "bold"), wording.no_outliers(report))
    for outlier in report.outliers:
        yield _text(wording.finding(outlier), STYLES[outlier.verdict])
        yield _text(f"  {outlier.replay}")
