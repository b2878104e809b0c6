"""Writing fights' entries, and reading them, packed or not. Every write here is idempotent."""

from collections.abc import Sequence

from msgspec.structs import astuple

from fracas.store import packs, results
from fracas.store.query import Query, Row, among, insert
from fracas.store.records import SELECT_ENTRIES, Append, Entry, NewFight, PackedContent, pack

ENTRIES_PER_PAGE = 100


def append(appends: Sequence[Append]) -> Query[set[str]]:
    """Returns the new fights whose id, or one of whose queue keys, has been used before."""
    refused: set[str] = set()
    if new := [item for item in appends if item.new_fight]:
        refused = {item.fight for item in new} - (yield from open_fights(new))
        appends = [item for item in appends if item.fight not in refused]
    if deciding := [item for item in appends if item.result or item.sides_out]:
        # A repeat must not bring back an entry that has been packed since.
        over = yield from results.record(deciding)
        appends = [item for item in appends if item.fight not in over]
    yield from insert("entries", list(map(row_of, appends)))
    return refused


def row_of(item: Append) -> Row:
    return (item.fight, *astuple(item.entry), item.clocks)


def open_fights(openings: Sequence[Append]) -> Query[set[str]]:
    """Returns those that were opened, now or by an earlier try of the same commit."""
    rows = [
        (item.fight, pack(new.setup), item.entry.at_ms, new.setup.mode, new.content, new.private)
        for item in openings
        if (new := item.new_fight)
    ]
    table = "fights (id, setup, started_ms, mode, content, private)"
    opened = {row[0] for row in (yield from insert(table, rows, "DO NOTHING RETURNING id"))}
    fresh = [item.new_fight for item in openings if item.new_fight and item.fight in opened]
    if not (yield from _seat(fresh)):
        yield from among("DELETE FROM seats WHERE fight IN {}", opened)
        yield from among("DELETE FROM fights WHERE id IN {}", opened)
        opened = set()
        # Each alone, so that no fight is refused for a key that only a refused one took.
        for item in openings if len(openings) > 1 else ():
            opened |= yield from open_fights([item])
        return opened
    yield from among("DELETE FROM rooms WHERE code IN {}", {new.room for new in fresh if new.room})
    # The same commit may be tried again. A later opening would restart a fight under way.
    taken = {row[0]: row[:3] for row in rows if row[0] not in opened}
    stored = yield from among("SELECT id, setup, started_ms FROM fights WHERE id IN {}", taken)
    return opened | {row[0] for row in stored if tuple(row) == taken[row[0]]}


def _seat(new_fights: Sequence[NewFight]) -> Query[bool]:
    """False if a key has already led to a fight, even in a race between nodes."""
    seats = [
        (new.fight, side, seat.player, new.keys[side] if side < len(new.keys) else None, True)
        for new in new_fights
        for side, seat in enumerate(new.setup.seats)
        if seat.player is not None
    ]
    yield from insert("seats (fight, side, player, queue_key, playing)", seats)
    if not any(key is not None for new in new_fights for key in new.keys):
        return True
    counts = yield from among(
        "SELECT count(*) FROM seats WHERE fight IN {}", [new.fight for new in new_fights]
    )
    return sum(row[0] for row in counts) == len(seats)


def save_content(content: PackedContent) -> Query[None]:
    yield from insert("contents", [(content.digest, content.body)])


def content(digest: str) -> Query[bytes]:
    rows = yield "SELECT body FROM contents WHERE digest = $1", (digest,)
    return bytes(rows[0][0])


def entries_after(fight: str, previous: Entry | None) -> Query[list[Entry]]:
    """The next page of a fight's entries. It works on a database that is not yet migrated."""
    start = previous.position if previous else (0, 0)
    entries = yield from _read(
        f"(head, number) >= ($2, $3) ORDER BY head, number LIMIT {ENTRIES_PER_PAGE + 1}",
        (fight, *start),
    )
    if entries and entries[0].number == start[1]:
        return entries[1:] if previous else entries[:ENTRIES_PER_PAGE]
    return (yield from packs.read_on(fight, start, entries, ENTRIES_PER_PAGE))


def events_after(fight: str, seq: int, limit: int = ENTRIES_PER_PAGE) -> Query[list[Entry]]:
    """A page of the entries that hold events after `seq`. The first may hold earlier ones too."""
    entries = yield from _read(
        f"head > $2 AND size > 0 ORDER BY head, number LIMIT {limit}", (fight, seq)
    )
    if entries and entries[0].head - entries[0].size <= seq:
        return entries
    return (yield from packs.read_on(fight, (seq, 2**31 - 1), entries, limit, least_size=1))


def last_entry(fight: str, until_ms: int = 2**62) -> Query[Entry | None]:
    """The latest entry as of a time. The first counts whatever the time."""
    entries = yield from _read(
        "(at_ms <= $2 OR number = 0) ORDER BY head DESC, number DESC LIMIT 1", (fight, until_ms)
    )
    return entries[0] if entries else (yield from packs.last_entry(fight, until_ms))


def time_of(fight: str, seq: int) -> Query[int | None]:
    """When an event happened, if it has."""
    entries = yield from events_after(fight, seq - 1, limit=1)
    return entries[0].at_ms if entries else None


def answer_to(fight: str, prompt: int) -> Query[Entry | None]:
    entries = yield from _read("prompt = $2 LIMIT 1", (fight, prompt))
    return entries[0] if entries else (yield from packs.answer_to(fight, prompt))


def _read(condition: str, parameters: Row) -> Query[list[Entry]]:
    rows = yield f"{SELECT_ENTRIES} WHERE fight = $1 AND {condition}", parameters
    return list(map(Entry.stored, rows))


def probe() -> Query[None]:
    """The smallest write that reaches the disk."""
    yield from insert(
        "counters", [("probes", 1)], "(name) DO UPDATE SET value = counters.value + 1"
    )
