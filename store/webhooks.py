"""The webhooks that are still owed. A row is deleted once the receiver has taken it.

A row only names its fight or tournament, which is read at each attempt, so erasure finds no player
here. Webhooks are on for a database while it has the cursor of their job.
"""

from collections.abc import Sequence
from hashlib import sha256
from typing import Self

from msgspec import Struct
from msgspec.structs import astuple

from fracas.store.query import Query, insert
from fracas.store.records import FightRecord

JOB = "webhooks"

FIGHT_ENDED = "fight.ended"
FIGHT_VOIDED = "fight.voided"
TOURNAMENT_ENDED = "tournament.ended"
TURN_WAITING = "turn.waiting"

_CURSOR = f"counters WHERE name = 'job:{JOB}'"
_UNSEEN_RESULTS = f"fights WHERE finish_no > (SELECT value FROM {_CURSOR})"


class Webhook(Struct, frozen=True):
    """`subject` is a fight or a tournament. The last three fields are a turn's."""

    id: str
    type: str
    subject: str
    at_ms: int
    due_ms: int
    failures: int = 0
    side: int | None = None
    prompt: int | None = None
    deadline_ms: int | None = None

    @classmethod
    def new(cls, kind: str, subject: str, at_ms: int, **turn: int) -> Self:
        """The same event always gets the same id, whichever node notices it."""
        digest = sha256(f"{kind} {subject} {turn.get('prompt')}".encode()).hexdigest()
        return cls(f"msg_{digest[:32]}", kind, subject, at_ms, at_ms, **turn)


def add(kind: str, subject: str, at_ms: int) -> Query[None]:
    """Call it in the transaction of the event. It adds nothing while webhooks are off."""
    if (yield f"SELECT 1 FROM {_CURSOR}", ()):
        yield from insert("webhooks", [astuple(Webhook.new(kind, subject, at_ms))])


def add_results(records: list[FightRecord]) -> Query[None]:
    ended = (Webhook.new(FIGHT_ENDED, one.fight, one.ended_ms or 0) for one in records)
    yield from insert("webhooks", [astuple(webhook) for webhook in ended])


def add_turns(turns: Sequence[Webhook]) -> Query[None]:
    """A seat remembers its latest, so a turn is added once however often its fight recovers."""
    # On PostgreSQL, results and erasures take this lock before those of seats.
    yield "UPDATE counters SET value = value WHERE name = 'finished'", ()
    for turn in turns:
        is_new = yield (
            "UPDATE seats SET webhook_prompt = $3 WHERE fight = $1 AND side = $2 AND playing"
            " AND COALESCE(webhook_prompt, -1) < $3 RETURNING side",
            (turn.subject, turn.side, turn.prompt),
        )
        if is_new:
            yield from insert("webhooks", [astuple(turn)])


def due(now_ms: int, limit: int) -> Query[list[Webhook]]:
    rows = yield (
        "SELECT * FROM webhooks WHERE due_ms <= $1 ORDER BY due_ms, id LIMIT $2",
        (now_ms, limit),
    )
    return [Webhook(*row) for row in rows]


def record_attempts(attempts: Sequence[tuple[Webhook, int | None]]) -> Query[None]:
    """Each comes with the time of its next attempt, or None if it needs none."""
    for webhook, due_ms in attempts:
        if due_ms is None:
            yield "DELETE FROM webhooks WHERE id = $1", (webhook.id,)
        else:
            yield (
                "UPDATE webhooks SET due_ms = $2, failures = $3 WHERE id = $1",
                (webhook.id, due_ms, webhook.failures + 1),
            )


def backlog() -> Query[tuple[int, int | None]]:
    """How many are owed, and the time of the oldest. Results that have no row yet count too."""
    ((count, oldest_ms),) = yield (
        "SELECT count(*), min(at_ms) FROM"
        f" (SELECT at_ms FROM webhooks UNION ALL SELECT ended_ms FROM {_UNSEEN_RESULTS}) AS owed",
        (),
    )
    return count, oldest_ms


def give_up(before_ms: int) -> Query[None]:
    """For a server with no receiver: stop owing what happened before a time."""
    yield "DELETE FROM webhooks WHERE at_ms < $1", (before_ms,)
    yield (
        f"DELETE FROM {_CURSOR}"
        f" AND (SELECT ended_ms FROM {_UNSEEN_RESULTS} ORDER BY finish_no LIMIT 1) < $1",
        (before_ms,),
    )
