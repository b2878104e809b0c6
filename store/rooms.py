"""The private rooms that have not started, each packed whole by the matchmaker."""

from collections.abc import Mapping

from fracas.store.query import Query, insert


def load() -> Query[dict[str, bytes]]:
    rows = yield "SELECT code, body FROM rooms ORDER BY code", ()
    return {row[0]: row[1] for row in rows}


def save(rooms: Mapping[str, bytes | None]) -> Query[None]:
    """Write each room, or for None delete it."""
    kept = [(code, body) for code, body in rooms.items() if body is not None]
    yield from insert("rooms", kept, "(code) DO UPDATE SET body = excluded.body")
    for code, body in rooms.items():
        if body is None:
            yield "DELETE FROM rooms WHERE code = $1", (code,)
