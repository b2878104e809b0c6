"""Voiding a finished fight."""

from fracas.store import ratings, webhooks
from fracas.store.query import Query


def void(fight: str, now_ms: int) -> Query[dict[str, int] | None]:
    """Take back the fight's rating changes, and return them. None if it was void already."""
    # On PostgreSQL, results and erasures take this lock before that of a fight's row.
    yield "UPDATE counters SET value = value WHERE name = 'finished'", ()
    rows = yield (
        "UPDATE fights SET voided_ms = $2 WHERE id = $1 AND voided_ms IS NULL RETURNING mode",
        (fight, now_ms),
    )
    if not rows:
        return None
    yield from webhooks.add(webhooks.FIGHT_VOIDED, fight, now_ms)
    return (yield from ratings.take_back(fight, rows[0][0]))
