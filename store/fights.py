"""Looking fights up. Lists page by key, so a page costs the same however many are stored.

A fight whose row is damaged is logged, and then treated as if it were not there.
"""

import logging
from collections.abc import Sequence
from functools import lru_cache
from heapq import nlargest

from msgspec import Struct

from fracas.store import packs
from fracas.store.query import Query, Row, among, insert
from fracas.store.records import UNREADABLE, FightRecord, Rated, unpack_event, unpack_setup

LATEST = 2**62
# Retention looks no further, so that a backlog of webhooks cannot make it hold up commits.
MAX_OWED_SKIPPED = 1000

_COLUMNS = (
    "id, setup, content, private, started_ms, ended_ms, fights.finish_no, result, parked_ms,"
    " voided_ms, (SELECT start_key FROM start_keys WHERE start_keys.fight = fights.id)"
)


class Played(Struct, frozen=True):
    record: FightRecord
    side: int
    rating_change: int | None


def record(fight: str) -> Query[FightRecord | None]:
    rows = yield f"SELECT {_COLUMNS} FROM fights WHERE id = $1", (fight,)
    if found := _record(rows[0]) if rows else None:
        yield from _add_ratings([found])
    return found


def unfinished() -> Query[list[FightRecord]]:
    rows = yield f"SELECT {_COLUMNS} FROM fights WHERE finish_no IS NULL ORDER BY started_ms", ()
    return [found for row in rows if (found := _record(row))]


def beginning(fight: str) -> Query[tuple[bytes, bytes] | None]:
    """A fight's setup and content, packed. It works on a database that is not yet migrated."""
    rows = yield (
        "SELECT setup, body FROM fights LEFT JOIN contents ON digest = content WHERE id = $1",
        (fight,),
    )
    return (rows[0][0], rows[0][1]) if rows else None


def unfinished_ids() -> Query[list[str]]:
    """It works on a database that is not yet migrated."""
    rows = yield "SELECT id FROM fights WHERE finish_no IS NULL ORDER BY started_ms", ()
    return [row[0] for row in rows]


def live(mode: str | None, before: tuple[int, str] | None, limit: int) -> Query[list[FightRecord]]:
    """Public live fights, newest first, from just `before` a start time and id."""
    page = yield from _page(
        f"SELECT {_COLUMNS} FROM fights WHERE finish_no IS NULL AND NOT private"
        " AND (started_ms, id) < ($1, $2) AND mode = COALESCE($3, mode)"
        " ORDER BY started_ms DESC, id DESC LIMIT $4",
        (*(before or (LATEST, "")), mode),
        limit,
    )
    return [found for found, _ in page]


def finished(modes: Sequence[str], before: int, limit: int) -> Query[list[FightRecord]]:
    """Public finished fights, newest first.

    Each mode is queried apart, because the index by mode leaves out private fights.
    """
    records: list[FightRecord] = []
    for mode in modes:
        page = yield from _page(
            f"SELECT {_COLUMNS} FROM fights WHERE mode = $1 AND finish_no < $2 AND NOT private"
            " ORDER BY finish_no DESC LIMIT $3",
            (mode, before),
            limit,
        )
        records += (found for found, _ in page)
    return nlargest(limit, records, key=lambda found: found.finish_no or 0)


def results(after: int, limit: int) -> Query[list[FightRecord]]:
    """All finished fights, in the order in which they were committed."""
    page = yield from _page(
        f"SELECT {_COLUMNS} FROM fights WHERE finish_no > $1 ORDER BY finish_no LIMIT $2",
        (after,),
        limit,
    )
    return [found for found, _ in page]


def counter(name: str) -> Query[int]:
    rows = yield "SELECT value FROM counters WHERE name = $1", (name,)
    return int(rows[0][0])


def results_cursor(finish_no: int, ended_ms: int | None) -> Query[str]:
    """A restored database gives its numbers out again, so a cursor also holds its result's time."""
    bare = finish_no <= (yield from counter("bare_cursors"))
    return str(finish_no) if bare else f"{finish_no}:{ended_ms}"


def is_lost_cursor(cursor: str, finish_no: int) -> Query[bool]:
    """Whether a cursor follows a result that was lost when a backup was restored."""
    if rows := (yield "SELECT ended_ms FROM fights WHERE finish_no = $1", (finish_no,)):
        return cursor != (yield from results_cursor(finish_no, rows[0][0]))
    # Retention deletes the oldest results first, so no stored one lies behind a deleted one.
    return finish_no > (yield from counter("finished"))


def history(player: str, with_private: bool, before: int, limit: int) -> Query[list[Played]]:
    page = yield from _page(
        f"SELECT {_COLUMNS}, side, rating_change FROM seats JOIN fights ON id = fight"
        " WHERE player = $1 AND seats.finish_no < $2 AND ($3 OR NOT private)"
        " ORDER BY seats.finish_no DESC LIMIT $4",
        (player, before, with_private),
        limit,
    )
    return [Played(found, *row[-2:]) for found, row in page]


def set_parked(fight: str, since_ms: int | None) -> Query[None]:
    yield "UPDATE fights SET parked_ms = $2 WHERE id = $1", (fight, since_ms)


def started_by(key: str) -> Query[str | None]:
    """The fight that a backend's idempotency key has started, if it got that far."""
    rows = yield "SELECT id FROM start_keys JOIN fights ON id = fight WHERE start_key = $1", (key,)
    return str(rows[0][0]) if rows else None


def claim_start_key(key: str, fight: str) -> Query[str]:
    """The fight that a backend's idempotency key stands for: `fight`, if the key is new."""
    yield from insert("start_keys", [(key, fight)])
    rows = yield "SELECT fight FROM start_keys WHERE start_key = $1", (key,)
    return str(rows[0][0])


def forget_oldest(ended_before_ms: int, limit: int) -> Query[int]:
    """Delete up to `limit` fights that ended before a time, and count them.

    Ratings stay, and so does a result that a durable job has yet to see, or a webhook to tell.
    """
    oldest = yield (
        "SELECT id, ended_ms FROM (SELECT id, ended_ms, finish_no FROM fights"
        " WHERE finish_no > 0 AND finish_no <="
        " (SELECT min(value) FROM counters WHERE name = 'finished' OR name LIKE 'job:%')"
        " ORDER BY finish_no LIMIT $1) AS oldest"
        " WHERE NOT EXISTS (SELECT 1 FROM webhooks WHERE subject = oldest.id)"
        " ORDER BY finish_no LIMIT $2",
        (MAX_OWED_SKIPPED + limit, limit),
    )
    expired = [fight for fight, ended_ms in oldest if ended_ms < ended_before_ms]
    if expired:
        yield from packs.lock()
    for table in ("entries", "packs", "seats", "start_keys"):
        yield from among(f"DELETE FROM {table} WHERE fight IN {{}}", expired)
    yield from among("DELETE FROM fights WHERE id IN {}", expired)
    return len(expired)


def _page(sql: str, parameters: Row, limit: int) -> Query[list[tuple[FightRecord, Row]]]:
    """The SQL's last parameter is its limit. A short page ends a list, so damage is read past."""
    wanted = limit
    while True:
        rows = yield sql, (*parameters, wanted)
        page = [(found, row) for row in rows if (found := _record(row))]
        if len(page) >= limit or len(rows) < wanted:
            yield from _add_ratings([found for found, _ in page])
            return page[:limit]
        wanted *= 2


def _add_ratings(records: Sequence[FightRecord]) -> Query[None]:
    rated = {each.fight: each for each in records if each.result and each.result["rated"]}
    moved = "SELECT fight, side, rating_change, new_rating FROM seats WHERE fight IN {}"
    for fight, side, change, rating in (yield from among(moved, rated)):
        if change is not None:
            rated[fight].ratings[side] = Rated(change, rating)


def _record(row: Row) -> FightRecord | None:
    fight, setup, content, private, started_ms, ended_ms, finish_no, result, parked_ms = row[:9]
    voided_ms, start_key = row[9:11]
    try:
        setup, result = unpack_setup(setup), None if finish_no is None else unpack_event(result)
    except UNREADABLE as error:
        _report_once(fight, str(error))
        return None
    return FightRecord(
        fight,
        setup,
        content,
        bool(private),
        started_ms,
        ended_ms,
        finish_no,
        result,
        parked_ms,
        voided=voided_ms is not None,
        start_key=start_key,
    )


@lru_cache(maxsize=10_000)
def _report_once(fight: str, cause: str) -> None:
    logging.getLogger("fracas").error("fight %s is damaged, and set aside: %s", fight, cause)
