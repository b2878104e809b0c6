"""Pages of fights, ratings and history, as lines."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec import to_builtins
from rich.text import Text

from fracas.clients.results import result_for
from fracas.clients.terminal.text import fitted, harmless, ordinal
from fracas.net.wire.replies import FightRow, HistoryRow, Inspection, LeaderboardRow, Side

WIDEST_NAME = 16


def fights_table(rows: Sequence[FightRow], finished: bool) -> list[Text]:
    last = "Winner" if finished else "Watching"
    cells = [
        (row.fight, row.mode, _who(row.sides), _winner(row) if finished else _audience(row))
        for row in rows
    ]
    return table(("Fight", "Mode", "Players", last), cells)


def leaderboard_table(rows: Sequence[LeaderboardRow]) -> list[Text]:
    cells = [
        (str(r.rank), r.name, f"{r.rating}{'?' * r.provisional}", str(r.fights), r.player)
        for r in rows
    ]
    return table(("Rank", "Name", "Rating", "Fights", "Player"), cells)


def history_table(rows: Sequence[HistoryRow]) -> list[Text]:
    cells = [
        (
            f"{datetime.fromtimestamp(row.started_ms / 1000):%b %d %H:%M}",
            row.mode,
            _who(_rivals(row), " and "),
            _result(row),
            _rating_change(row),
            row.fight,
        )
        for row in rows
    ]
    return table(("When", "Mode", "Against", "Result", "Rating", "Fight"), cells)


def inspection_lines(found: Inspection) -> list[Text]:
    place = f" on node {found.node}" if found.node else ""
    heading = f"{found.mode}, {found.state}{place}, idle for {_duration(found.idle_ms)}"
    if found.state == "parked":
        heading += ": it waits for a server that has its rules"
    cells = [
        (
            str(one.side),
            one.name,
            f"on node {one.node}" if one.online else "no",
            ", ".join(
                f"{each.fighter} ({_duration(each.ms_left)} left{', held' if each.held else ''})"
                for each in found.waiting
                if each.side == one.side
            ),
            one.player,
        )
        for one in found.players
    ]
    headings = "Side", "Name", "Connected", "Waiting for", "Player"
    return [Text(harmless(heading)), *table(headings, cells)]


def _duration(ms: int) -> str:
    return str(timedelta(seconds=round(ms / 1000)))


def _rating_change(row: HistoryRow) -> str:
    if row.voided:
        return "voided"
    return "" if row.rating_change is None else f"{row.rating_change:+}"


def table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[Text]:
    """Ids are never cut, whatever the terminal's width: they are there to be copied."""
    cells = [[Text(heading, "bold") for heading in headings]]
    cells += [[Text(harmless(cell)) for cell in row] for row in rows]
    widths = [max(cell.cell_len for cell in column) for column in zip(*cells, strict=True)]
    lines = [Text("  ").join(map(fitted, row, widths)) for row in cells]
    for line in lines:
        line.rstrip()
    return lines


def _who(sides: Sequence[Side], between: str = " v ") -> str:
    if len(sides) > 2:
        return f"{_short(sides[0])} and {len(sides) - 1} more"
    return between.join(map(_short, sides))


def _short(side: Side) -> str:
    return fitted(harmless(side.name), WIDEST_NAME).plain.rstrip()


def _audience(row: FightRow) -> str:
    return f"{row.audience} (parked)" if row.parked else str(row.audience)


def _winner(row: FightRow) -> str:
    if row.voided:
        return "voided"
    if row.winner is None:
        return str(row.reason)
    return _who([row.sides[side] for side in row.winners or [row.winner]], " and ")


def _rivals(row: HistoryRow) -> list[Side]:
    own = row.sides[row.side]
    return [
        side for side in row.sides if side != own and (own.team is None or side.team != own.team)
    ]


def _result(row: HistoryRow) -> str:
    fields = to_builtins(row)
    word, place, _ = result_for(fields["sides"], fields, row.side)
    return {"drew": "draw", "placed": ordinal(place)}.get(word, word)
