"""The stored cursors of durable jobs, each of which sees every result once, in commit order.

A cursor is the `finish_no` of the last result that its job has passed. Retention stops there.
"""

from collections.abc import Callable

from fracas.store import fights
from fracas.store.query import Query, insert
from fracas.store.records import FightRecord

RESULTS_PER_STEP = 100


def register(job: str) -> Query[None]:
    """Give a job a cursor at the latest result, unless it has one."""
    yield from insert("counters", [(f"job:{job}", (yield from fights.counter("finished")))])


def is_behind(job: str) -> Query[bool]:
    """A read, so that a job with nothing to do writes nothing."""
    rows = yield (
        "SELECT 1 FROM fights WHERE finish_no > (SELECT value FROM counters WHERE name = $1)"
        " ORDER BY finish_no LIMIT 1",
        (f"job:{job}",),
    )
    return bool(rows)


def advance(job: str, handle: Callable[[list[FightRecord]], Query[None]]) -> Query[bool]:
    """Handle the next results and move the cursor, in one transaction. True if more may wait."""
    name = f"job:{job}"
    # The row's lock keeps out a former leader, which may still be in the middle of a step.
    rows = yield "UPDATE counters SET value = value WHERE name = $1 RETURNING value", (name,)
    records = (yield from fights.results(rows[0][0], RESULTS_PER_STEP)) if rows else []
    if records:
        yield from handle(records)
        yield "UPDATE counters SET value = $2 WHERE name = $1", (name, records[-1].finish_no)
    return len(records) == RESULTS_PER_STEP
