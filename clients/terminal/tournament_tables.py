"""Tournaments, their rounds and their standings, as lines."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from rich.text import Text

from fracas.clients.terminal.tables import table
from fracas.clients.terminal.text import counted, harmless
from fracas.engine.tournament.bracket import Match
from fracas.net.wire.replies import Tournament, TournamentRow

FORMATS = {"knockout": "knockout", "swiss": "Swiss"}
VERDICTS = {"won": "{}", "bye": "{} (bye)", "no_show": "{} (no-show)", "seed": "{} (higher seed)"}


def tournaments_table(rows: Sequence[TournamentRow]) -> list[Text]:
    cells = [
        (r.tournament, r.mode, FORMATS[r.format], r.state, _start(r), str(r.players), r.name)
        for r in rows
    ]
    return table(("Tournament", "Mode", "Format", "State", "Start", "In", "Name"), cells)


def tournament_lines(found: Tournament) -> list[Text]:
    names = {row.seed: row.name for row in found.standings}
    cells = [
        (
            str(number),
            " v ".join(names[seed] for seed in match.seeds),
            _verdict(match, names),
            " ".join(match.fights),
        )
        for number, matches in enumerate(found.rounds, 1)
        for match in matches
        if match.seeds
    ]
    rounds = [Text(), *table(("Round", "Players", "Winner", "Fights"), cells)] if cells else []
    return [headline(found), *rounds, Text(), *standings_table(found)]


def headline(found: Tournament) -> Text:
    if found.state == "open":
        stage = f"starts {_start(found)}"
    elif found.state == "running":
        stage = f"round {len(found.rounds)} of {found.planned_rounds}"
    else:
        stage = f"won by {found.standings[0].name}" if found.winner else "ended"
    facts = f"{FORMATS[found.format]}, {counted(found.players, 'player')}, {stage}"
    return Text(harmless(f"{found.name}: {facts}"), "bold")


def standings_table(found: Tournament) -> list[Text]:
    if found.state == "open":
        return table(("Entered",), [(row.name,) for row in found.standings])
    cells = [
        (
            str(row.place),
            row.name + " (out)" * (row.out and found.state == "running"),
            *(f"{each:g}" for each in (row.seed, row.points, row.buchholz, row.sonneborn_berger)),
        )
        for row in found.standings
    ]
    headings = "Place", "Name", "Seed", "Points", "Buchholz", "Sonneborn-Berger"
    shown = len(headings) if found.format == "swiss" else 3
    return table(headings[:shown], [row[:shown] for row in cells])


def _verdict(match: Match, names: Mapping[int, str]) -> str:
    if match.verdict is None:
        return "playing" if match.fights else "about to play"
    if match.verdict == "draw":
        return "draw"
    return VERDICTS[match.verdict].format(names[match.winner] if match.winner else "nobody")


def _start(tournament: Tournament | TournamentRow) -> str:
    return f"{datetime.fromtimestamp(tournament.starts_at_ms / 1000):%b %d %H:%M}"
