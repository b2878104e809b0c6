"""A balance report as one HTML page, with no script and nothing to fetch."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib.resources import files

from fracas.cli.balance import wording
from fracas.engine.balance.report import FAIR_SHARES, Change, Length, Matchup, Report, WinRate
from fracas.engine.balance.sums import Estimate

POLICY = "default-src 'none'; style-src 'unsafe-inline'"


class Html(str):
    """Markup. Any other string is text, and `tag` escapes it."""


def tag(name: str, /, *children: str | Iterable[str], **attributes: object) -> Html:
    parts = (part for child in children for part in ([child] if isinstance(child, str) else child))
    inside = "".join(part if isinstance(part, Html) else escape(part) for part in parts)
    listed = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(str(value))}"'
        for key, value in attributes.items()
    )
    return Html(f"<{name}{listed}>{inside}</{name}>")


def render(report: Report) -> str:
    head = tag(
        "head",
        Html('<meta charset="utf-8">'),
        Html('<meta name="viewport" content="width=device-width, initial-scale=1">'),
        Html(f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'),
        tag("title", wording.headline(report)),
        tag("style", Html((files(__package__) / "page.css").read_text(encoding="utf-8"))),
    )
    return f"<!doctype html>\n{tag('html', head, tag('body', _body(report)), lang='en')}\n"


def _body(report: Report) -> Iterator[Html]:
    yield tag("h1", wording.headline(report))
    yield tag("p", wording.KEY, class_="key")
    if report.against:
        yield tag("h2", "What changes")
        yield tag("p", wording.changes_key(report, report.against), class_="key")
        reach = max(
            [0.25, *(abs(c.difference.value) * 1.25 for c in report.changes if c.difference)]
        )
        for title, changes in wording.sections(report.changes):
            yield _changes(title, changes, reach)
    for each in wording.versions(report):
        if report.against:
            yield tag("h1", f"With {wording.version(each)}")
        yield from _version(each)


def _version(report: Report) -> Iterator[Html]:
    yield tag("h2", "Outliers")
    if not report.outliers:
        yield tag("p", wording.no_outliers(report))
    for outlier in report.outliers:
        finding = tag("strong", wording.finding(outlier))
        yield tag("p", finding, tag("code", outlier.replay), class_=f"outlier {outlier.verdict}")

    yield tag("h2", "Fights")
    yield tag("dl", *((tag("dt", label), tag("dd", fact)) for label, fact in wording.facts(report)))
    charts = (_histogram(unit, length) for unit, length in report.lengths.items())
    yield tag("div", charts, class_="figures")

    if rates := [*report.win_rates, *filter(None, [report.first_mover])]:
        yield tag("h2", "Win rates")
        yield tag("p", f"The shaded band is a share of {wording.BAND}.", class_="key")
        reach = max(0.5, *(abs(rate.share.value - 1) * 1.25 for rate in rates))
        for title, section in wording.sections(rates):
            yield _win_rates(title, section, reach)

    if report.matchups:
        yield tag("h2", "Match-ups")
        yield tag("p", wording.MATRIX_KEY, class_="key")
        yield tag("div", map(_matrix, wording.matrices(report)), class_="figures")


def _table(header: Sequence[str], rows: Iterable[Html]) -> Html:
    head = tag("thead", tag("tr", (tag("th", each, scope="col") for each in header)))
    return tag("div", tag("table", head, tag("tbody", rows), class_="rates"), class_="scrolls")


def _row(name: str, kind: str, *cells: str) -> Html:
    return tag("tr", tag("th", name, scope="row"), (tag("td", cell) for cell in cells), class_=kind)


def _win_rates(title: str, rates: Sequence[WinRate], reach: float) -> Html:
    rows = (
        _row(
            rate.name,
            rate.verdict,
            _whisker(rate.share, 1, reach, FAIR_SHARES),
            wording.share(rate.share),
            wording.percent(rate.win_rate),
            f"{rate.fights:,}",
            wording.VERDICTS[rate.verdict],
        )
        for rate in rates
    )
    return _table((title, "", "share", "win rate", "fights", "verdict"), rows)


def _changes(title: str, changes: Sequence[Change], reach: float) -> Html:
    rows = (
        _row(
            change.name,
            wording.CHANGE_TONES[change.verdict],
            _whisker(change.difference, 0, reach, (0, 0)) if change.difference else "",
            wording.difference(change),
            wording.both_shares(change),
            change.seed or "",
            change.verdict or "",
        )
        for change in changes
    )
    return _table((title, "", "B − A", "A → B", "seed", "in B"), rows)


def _whisker(estimate: Estimate, centre: float, reach: float, band: tuple[float, float]) -> Html:
    def x(value: float) -> str:
        return f"{min(100, max(0, 50 + 50 * (value - centre) / reach)):.1f}%"

    band_width = f"{50 * (band[1] - band[0]) / reach:.1f}%"
    return tag(
        "svg",
        tag("rect", x=x(band[0]), width=band_width, height="100%", class_="band"),
        tag("line", x1="50%", x2="50%", y2="100%", class_="centre"),
        tag("line", x1=x(estimate.low), x2=x(estimate.high), y1="50%", y2="50%", class_="range"),
        tag("circle", cx=x(estimate.value), cy="50%", r=4),
        aria_hidden="true",
    )


def _histogram(unit: str, length: Length) -> Html:
    bars = length.histogram
    tallest, step = max(bar.fights for bar in bars), 400 / len(bars)
    shapes = []
    for index, bar in enumerate(bars):
        height = round(110 * bar.fights / tallest, 1)
        span = f"{bar.low:,}" if bar.low == bar.high else f"{bar.low:,}–{bar.high:,}"
        left, hint = round(index * step, 1), tag("title", f"{span} {unit}: {bar.fights:,} fights")
        shapes.append(
            tag("rect", hint, x=left, y=round(112 - height, 1), width=int(step - 1), height=height)
        )
        if index % -(-len(bars) // 8) == 0:
            shapes.append(tag("text", f"{bar.low:,}", x=left + 1, y=128))
    caption = f"Fights by length, in {unit}"
    chart = tag("svg", shapes, viewBox="0 0 420 134", role="img", aria_label=caption)
    return tag("figure", tag("figcaption", caption), chart, class_="histogram")


def _matrix(matrix: wording.Matrix) -> Html:
    caption = tag("figcaption", matrix.title)
    if len(matrix.columns) > wording.MAX_MATRIX_COLUMNS:
        return tag("figure", caption, wording.MATRIX_TOO_LARGE)
    columns = (tag("th", tag("span", name), scope="col") for name in matrix.columns)
    rows = (
        tag(
            "tr",
            tag("th", row, scope="row"),
            (_cell(matrix.cells.get((row, column))) for column in matrix.columns),
        )
        for row in matrix.rows
    )
    table = tag("table", tag("tr", tag("td"), columns), rows, class_="matrix")
    return tag("figure", caption, table, class_="scrolls")


def _cell(matchup: Matchup | None) -> Html:
    if matchup is None:
        return tag("td")
    ahead = matchup.ahead
    colour = "strong" if ahead.value > 0.5 else "weak"
    tint = f"color-mix(in srgb, var(--{colour}) {abs(ahead.value - 0.5) + 0.1:.0%}, transparent)"
    return tag(
        "td",
        f"{ahead.value * 100:.0f}",
        title=f"{matchup.name} against {matchup.opponent}: "
        f"{wording.percent(ahead)} in {matchup.fights:,} fights",
        style=f"font-weight: 600; background: {tint}" if matchup.uneven else "",
    )
