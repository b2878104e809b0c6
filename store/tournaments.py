"""Queries on tournaments. Each change locks its tournament's row, and is one transaction.

A fight's id is stored, in the bracket and in `tournament_fights`, before the fight is opened. An id
can be opened only once, so no crash or failover can double a fight or leave one out.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from fracas.engine.mode import Event
from fracas.engine.tournament.bracket import Bracket, Plan, State
from fracas.engine.tournament.progress import advance
from fracas.store import entrants, jobs, webhooks
from fracas.store.query import Query, Row, insert
from fracas.store.records import FightRecord, pack

JOB = "tournaments"
STARTS_PER_STEP = 20

_COLUMNS = "id, plan, starts_at_ms, state"
_UNOPENED = "NOT EXISTS (SELECT 1 FROM fights WHERE fights.id = fight)"


class Tournament(Struct, frozen=True):
    id: str
    plan: Plan
    starts_at_ms: int
    state: State = "open"
    bracket: Bracket = Bracket()


class Due(Struct, frozen=True):
    """The tournaments to start, and the fights to open in each of the others."""

    starts: list[str]
    fights: dict[str, list[str]]


def create(key: str, new: Tournament) -> Query[None]:
    """A used key changes nothing."""
    yield from jobs.register(JOB)
    row = (new.id, key, new.plan.mode, pack(new.plan), new.starts_at_ms, new.state)
    yield from insert("tournaments", [(*row, pack(new.bracket), None)])


def created_by(key: str) -> Query[str | None]:
    rows = yield "SELECT id FROM tournaments WHERE create_key = $1", (key,)
    return str(rows[0][0]) if rows else None


def key_of(tournament: str) -> Query[str | None]:
    rows = yield "SELECT create_key FROM tournaments WHERE id = $1", (tournament,)
    return str(rows[0][0]) if rows else None


def by_id(tournament: str) -> Query[Tournament | None]:
    rows = yield f"SELECT {_COLUMNS}, bracket FROM tournaments WHERE id = $1", (tournament,)
    return _tournament(rows[0]) if rows else None


def page(
    mode: str | None, state: State | None, before: tuple[int, str], limit: int
) -> Query[list[tuple[Tournament, int]]]:
    """Latest start first, each without its bracket and with its number of players."""
    rows = yield (
        f"SELECT {_COLUMNS}, (SELECT count(*) FROM entrants WHERE tournament = id) FROM tournaments"
        " WHERE (starts_at_ms, id) < ($1, $2) AND mode = COALESCE($3, mode)"
        " AND state = COALESCE($4, state) ORDER BY starts_at_ms DESC, id DESC LIMIT $5",
        (*before, mode, state, limit),
    )
    return [(_tournament(row[:-1]), row[-1]) for row in rows]


def unopened(tournament: str) -> Query[set[str]]:
    rows = yield (
        f"SELECT fight FROM tournament_fights WHERE tournament = $1 AND {_UNOPENED}",
        (tournament,),
    )
    return {fight for (fight,) in rows}


def enter(
    tournament: str, player: str, loadout: Any, level: int | None, now_ms: int
) -> Query[bool | None]:
    """Whether there was room, or None if it is too late."""
    found = yield from _lock(tournament)
    if found is None or found.state != "open" or now_ms >= found.starts_at_ms:
        return None
    return (yield from entrants.add(tournament, found.plan.max_players, player, loadout, level))


def withdraw(tournament: str, player: str) -> Query[None]:
    if (found := (yield from _lock(tournament))) and found.state != "ended":
        yield from entrants.withdraw(tournament, player, started=found.state != "open")


def due(now_ms: int) -> Query[Due]:
    starts = yield (
        "SELECT id FROM tournaments WHERE state = 'open' AND starts_at_ms <= $1"
        f" ORDER BY starts_at_ms LIMIT {STARTS_PER_STEP}",
        (now_ms,),
    )
    rows = yield (
        f"SELECT tournament, fight FROM tournament_fights WHERE due_ms <= $1 AND {_UNOPENED}"
        " ORDER BY due_ms, fight",
        (now_ms,),
    )
    fights: dict[str, list[str]] = {}
    for tournament, fight in rows:
        fights.setdefault(tournament, []).append(fight)
    return Due([tournament for (tournament,) in starts], fights)


def start(tournament: str, now_ms: int, new_id: Callable[[], str]) -> Query[None]:
    if (found := (yield from _lock(tournament))) and found.state == "open":
        players = yield from entrants.give_seeds(tournament, found.plan.mode, now_ms)
        yield from _advance(found, Bracket(players), {}, now_ms, new_id)


def take_results(
    records: Sequence[FightRecord], now_ms: int, new_id: Callable[[], str]
) -> Query[None]:
    results = {record.fight: record.result for record in records if record.result}
    rows = yield (
        "SELECT DISTINCT tournament FROM tournament_fights"
        f" WHERE fight IN ({','.join(f'${n}' for n, _ in enumerate(results, 1))}) ORDER BY 1",
        tuple(results),
    )
    for (tournament,) in rows:
        if found := (yield from _lock(tournament)):
            yield from _advance(found, found.bracket, results, now_ms, new_id)


def call_off(
    tournament: str, results: Mapping[str, Event | None], now_ms: int, new_id: Callable[[], str]
) -> Query[None]:
    """Take results for fights that will not be opened, unless another node has opened them."""
    found = yield from _lock(tournament)
    waiting = yield from unopened(tournament)
    if found and (results := {fight: results[fight] for fight in waiting.intersection(results)}):
        yield from _advance(found, found.bracket, results, now_ms, new_id)


def delete(tournament: str) -> Query[bool]:
    """Whether there was one. Its fights stay."""
    deleted = yield "DELETE FROM tournaments WHERE id = $1 RETURNING id", (tournament,)
    for table in "entrants", "tournament_fights":
        yield f"DELETE FROM {table} WHERE tournament = $1", (tournament,)
    return bool(deleted)


def forget_oldest(ended_before_ms: int, limit: int) -> Query[int]:
    """Delete up to `limit` tournaments that ended before a time, and count them."""
    rows = yield (
        "SELECT id FROM tournaments WHERE ended_ms < $1"
        " AND NOT EXISTS (SELECT 1 FROM webhooks WHERE subject = tournaments.id) LIMIT $2",
        (ended_before_ms, limit),
    )
    for (tournament,) in rows:
        yield from delete(tournament)
    return len(rows)


def _advance(
    tournament: Tournament,
    before: Bracket,
    results: Mapping[str, Event | None],
    now_ms: int,
    new_id: Callable[[], str],
) -> Query[None]:
    field = yield from entrants.of(tournament.id, now_ms)
    gone = {seed for seed, entrant in field.items() if entrant.gone}
    after = advance(tournament.plan, before, results, gone, new_id)
    pending = after.pending
    for fight in before.pending:
        if fight not in pending:
            yield "DELETE FROM tournament_fights WHERE fight = $1", (fight,)
    due_ms = now_ms + (round(tournament.plan.break_seconds * 1000) if before.rounds else 0)
    yield from insert("tournament_fights", [(fight, tournament.id, due_ms) for fight in pending])
    state, ended_ms = ("running", None) if pending else ("ended", now_ms)
    yield (
        "UPDATE tournaments SET bracket = $2, state = $3, ended_ms = $4 WHERE id = $1",
        (tournament.id, pack(after), state, ended_ms),
    )
    if not pending:
        yield from webhooks.add(webhooks.TOURNAMENT_ENDED, tournament.id, now_ms)


def _lock(tournament: str) -> Query[Tournament | None]:
    rows = yield (
        f"UPDATE tournaments SET state = state WHERE id = $1 RETURNING {_COLUMNS}, bracket",
        (tournament,),
    )
    return _tournament(rows[0]) if rows else None


def _tournament(row: Row) -> Tournament:
    tournament, plan, starts_at_ms, state, *packed = row
    bracket = msgspec.msgpack.decode(packed[0], type=Bracket) if packed else Bracket()
    plan = msgspec.msgpack.decode(plan, type=Plan)
    return Tournament(tournament, plan, starts_at_ms, state, bracket)
