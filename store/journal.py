"""Writing and reading fights' entries. Every write here is idempotent."""

from collections.abc import Sequence

from msgspec.structs import astuple

from fracas.engine.mode import Event
from fracas.store import ratings
from fracas.store.query import Query, Row, insert
from fracas.store.records import Append, Entry, NewFight, PackedContent, pack, unpack_setup

ENTRIES_PER_PAGE = 100

_ENTRIES = "SELECT head, number, size, at_ms, prompt, side, final, command, events FROM entries"


def append(appends: Sequence[Append]) -> Query[set[str]]:
    """Returns the new fights whose id, or one of whose queue keys, has been used before."""
    refused: set[str] = set()
    for item in appends:
        if item.new_fight and not (yield from open_fight(item.new_fight, item.entry.at_ms)):
            refused.add(item.fight)
    accepted = [item for item in appends if item.fight not in refused]
    yield from insert(
        "entries", [(item.fight, *astuple(item.entry), item.clocks) for item in accepted]
    )
    for item in accepted:
        if item.result or item.sides_out:
            yield from record_outcome(item)
    return refused


def open_fight(new_fight: NewFight, at_ms: int) -> Query[bool]:
    setup, packed = new_fight.setup, pack(new_fight.setup)
    inserted = yield (
        "INSERT INTO fights (id, mode, setup, content, private, started_ms)"
        " VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING RETURNING id",
        (new_fight.fight, setup.mode, packed, new_fight.content, new_fight.private, at_ms),
    )
    if not inserted:
        # The same commit may be tried again. A later opening would restart a fight under way.
        stored = yield "SELECT setup, started_ms FROM fights WHERE id = $1", (new_fight.fight,)
        return tuple(stored[0]) == (packed, at_ms)
    keys = dict(enumerate(new_fight.keys))
    seats = [
        (new_fight.fight, side, seat.player, keys.get(side), True)
        for side, seat in enumerate(setup.seats)
        if seat.player is not None
    ]
    yield from insert("seats (fight, side, player, queue_key, playing)", seats)
    if any(key is not None for key in new_fight.keys):
        # A seat whose key has already led to a fight is skipped, even in a race between nodes.
        seated = yield "SELECT COUNT(*) FROM seats WHERE fight = $1", (new_fight.fight,)
        if seated[0][0] < len(seats):
            yield "DELETE FROM seats WHERE fight = $1", (new_fight.fight,)
            yield "DELETE FROM fights WHERE id = $1", (new_fight.fight,)
            return False
    if new_fight.room:
        yield "DELETE FROM rooms WHERE code = $1", (new_fight.room,)
    return True


def record_outcome(item: Append) -> Query[None]:
    """Record what an entry decided: the whole fight, or that some sides are out of it."""
    if item.result:
        yield from _finish(item.fight, item.result, item.entry.at_ms)
        return
    for side in item.sides_out:
        yield "UPDATE seats SET playing = FALSE WHERE fight = $1 AND side = $2", (item.fight, side)


def _finish(fight: str, result: Event, at_ms: int) -> Query[None]:
    counted = yield (
        "UPDATE counters SET value = value + 1 WHERE name = 'finished' RETURNING value",
        (),
    )
    finish_no = counted[0][0]
    finished = yield (
        "UPDATE fights SET ended_ms = $2, finish_no = $3, result = $4"
        " WHERE id = $1 AND finish_no IS NULL RETURNING setup",
        (fight, at_ms, finish_no, pack(result)),
    )
    if not finished:
        return
    yield "UPDATE seats SET playing = FALSE, finish_no = $2 WHERE fight = $1", (fight, finish_no)
    if result["rated"]:
        yield from ratings.rate(fight, unpack_setup(finished[0][0]), result, at_ms)


def save_content(content: PackedContent) -> Query[None]:
    yield from insert("contents", [(content.digest, content.body)])


def content(digest: str) -> Query[bytes]:
    rows = yield "SELECT body FROM contents WHERE digest = $1", (digest,)
    return bytes(rows[0][0])


def entries_after(fight: str, previous: Entry | None) -> Query[list[Entry]]:
    """The next page of a fight's entries."""
    rows = yield (
        f"{_ENTRIES} WHERE fight = $1 AND (head, number) > ($2, $3)"
        f" ORDER BY head, number LIMIT {ENTRIES_PER_PAGE}",
        (fight, previous.head, previous.number) if previous else (fight, 0, 0),
    )
    return [_entry(row) for row in rows]


def events_after(fight: str, seq: int) -> Query[list[Entry]]:
    """A page of the entries that hold events after `seq`. The first may hold earlier ones too."""
    rows = yield (
        f"{_ENTRIES} WHERE fight = $1 AND head > $2 AND size > 0"
        f" ORDER BY head, number LIMIT {ENTRIES_PER_PAGE}",
        (fight, seq),
    )
    return [_entry(row) for row in rows]


def last_entry(fight: str, until_ms: int = 2**62) -> Query[Entry | None]:
    """The latest entry as of a time. The first counts whatever the time."""
    rows = yield (
        f"{_ENTRIES} WHERE fight = $1 AND (at_ms <= $2 OR number = 0)"
        " ORDER BY head DESC, number DESC LIMIT 1",
        (fight, until_ms),
    )
    return _entry(rows[0]) if rows else None


def time_of(fight: str, seq: int) -> Query[int | None]:
    """When an event happened, if it has."""
    rows = yield (
        "SELECT at_ms FROM entries WHERE fight = $1 AND head >= $2 ORDER BY head, number LIMIT 1",
        (fight, seq),
    )
    return int(rows[0][0]) if rows else None


def answer_to(fight: str, prompt: int) -> Query[Entry | None]:
    rows = yield f"{_ENTRIES} WHERE fight = $1 AND prompt = $2 LIMIT 1", (fight, prompt)
    return _entry(rows[0]) if rows else None


def _entry(row: Row) -> Entry:
    head, number, size, at_ms, prompt, side, final, command, events = row
    return Entry(head, number, size, at_ms, prompt, side, bool(final), command, events)


def probe() -> Query[None]:
    """The smallest write that reaches the disk."""
    yield from insert(
        "counters", [("probes", 1)], "(name) DO UPDATE SET value = counters.value + 1"
    )
