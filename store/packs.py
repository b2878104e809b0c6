"""Packs: the entries of finished fights, compressed a page at a time.

Fights are packed in the order of their results, and each from its first entry on. A pack replaces
its entries in one transaction. So whatever is missing from the front of a fight's `entries` is in
its packs, and a reader that looks in that order misses nothing while the packer works.
"""

import zlib
from collections.abc import Callable, Sequence
from itertools import accumulate, takewhile
from typing import TypeAlias

import msgspec
from msgspec.structs import astuple, replace

from fracas.engine import FracasError
from fracas.store.query import Query, Row, insert
from fracas.store.records import SELECT_ENTRIES, UNREADABLE, Entry, pack

ENTRIES_PER_PACK = 100
# Live fights' commits may wait for a step, so it ends with the pack that takes it past this.
BYTES_PER_STEP = 2**17
FIGHTS_PER_STEP = 32

Position: TypeAlias = tuple[int, int]
"""An entry's `head` and `number`."""


def lock() -> Query[None]:
    """Keeps out the packer on PostgreSQL, for those who change or delete a fight's entries."""
    yield "UPDATE counters SET value = value WHERE name = 'packed'", ()


def due(now_ms: int, rest_ms: int) -> Query[list[Row]]:
    """The next fights to pack, each with its `finish_no`. None ended within `rest_ms` of now."""
    rows = yield (
        "SELECT id, finish_no, abs(ended_ms - $1) FROM fights"
        " WHERE finish_no > (SELECT value FROM counters WHERE name = 'packed')"
        f" ORDER BY finish_no LIMIT {FIGHTS_PER_STEP}",
        (now_ms,),
    )
    return [row[:2] for row in takewhile(lambda row: (row[2] or 0) >= rest_ms, rows)]


def advance(now_ms: int, rest_ms: int) -> Query[bool]:
    """Pack some of the fights that are due, and say if more may wait. Any node may, at any time."""
    yield from lock()
    fights = yield from due(now_ms, rest_ms)
    packs: list[Row] = []
    room, passed = BYTES_PER_STEP, 0
    while passed < len(fights) and room > 0:
        fight = fights[passed][0]
        rows = yield (
            f"{SELECT_ENTRIES} WHERE fight = $1 ORDER BY head, number LIMIT {ENTRIES_PER_PACK}",
            (fight,),
        )
        try:
            entries, size = _as_many_as_fit(list(map(Entry.stored, rows)))
            packs.append(_row(fight, entries))
        except (*UNREADABLE, IndexError):  # A damaged fight is left as it is, to be mended.
            passed += 1
            continue
        yield (
            "DELETE FROM entries WHERE fight = $1 AND (head, number) <= ($2, $3)",
            (fight, *entries[-1].position),
        )
        room, passed = room - size, passed + entries[-1].final
    yield from insert("packs", packs)
    if passed:
        yield from move_past(fights[passed - 1][1])
    return room <= 0 or passed == FIGHTS_PER_STEP


def move_past(finish_no: int) -> Query[None]:
    yield "UPDATE counters SET value = $1 WHERE name = 'packed'", (finish_no,)


def read_on(
    fight: str, after: Position, unpacked: Sequence[Entry], limit: int, least_size: int = 0
) -> Query[list[Entry]]:
    """The entries after a position: those in packs, and then the `unpacked`, read beforehand."""
    found: list[Entry] = []
    while len(found) < limit:
        following = "(head, number) > ($2, $3) ORDER BY head, number LIMIT 1"
        if not (entries := (yield from _read(fight, following, *after))):
            break
        found += (each for each in entries if each.position > after and each.size >= least_size)
        after = entries[-1].position
        if entries[-1].final:
            break
    found += (each for each in unpacked if each.position > after)
    return found[:limit]


def last_entry(fight: str, until_ms: int) -> Query[Entry | None]:
    latest = "earliest_ms <= $2 ORDER BY head DESC, number DESC LIMIT 1"
    entries = yield from _read(fight, latest, until_ms)
    timely = [each for each in entries if each.at_ms <= until_ms]
    found = timely or (yield from read_on(fight, (0, -1), (), 1))
    return found[-1] if found else None


def answer_to(fight: str, prompt: int) -> Query[Entry | None]:
    entries = yield from _read(fight, "$2 BETWEEN least_prompt AND most_prompt", prompt)
    return next((each for each in entries if each.prompt == prompt), None)


def change_first_events(fight: str, change: Callable[[bytes], bytes]) -> Query[None]:
    """The caller holds the `lock`. A damaged pack cannot be changed, so it is emptied."""
    rows = yield (
        "SELECT head, number, body FROM packs WHERE fight = $1 ORDER BY head, number LIMIT 1",
        (fight,),
    )
    for head, number, body in rows:
        try:
            first, *rest = _opened(fight, body)
            body = _body([replace(first, events=change(first.events)), *rest])
        except FracasError:
            body = b""
        yield (
            "UPDATE packs SET body = $4 WHERE fight = $1 AND head = $2 AND number = $3",
            (fight, head, number, body),
        )


def _as_many_as_fit(entries: list[Entry]) -> tuple[list[Entry], int]:
    """One at least, and their size."""
    totals = list(accumulate(len(each.command) + len(each.events) for each in entries))
    count = max(1, sum(total <= BYTES_PER_STEP for total in totals))
    return entries[:count], totals[count - 1]


def _row(fight: str, entries: Sequence[Entry]) -> Row:
    earliest_ms = min(each.at_ms for each in entries)
    prompts = sorted(each.prompt for each in entries if each.prompt is not None)
    least, most = (prompts[0], prompts[-1]) if prompts else (None, None)
    return fight, *entries[-1].position, earliest_ms, least, most, _body(entries)


def _body(entries: Sequence[Entry]) -> bytes:
    """By column, since like compresses best beside like."""
    return zlib.compress(pack(list(zip(*map(astuple, entries), strict=True))))


def _read(fight: str, condition: str, *parameters: int) -> Query[list[Entry]]:
    rows = yield f"SELECT body FROM packs WHERE fight = $1 AND {condition}", (fight, *parameters)
    return [entry for (body,) in rows for entry in _opened(fight, body)]


def _opened(fight: str, body: bytes) -> list[Entry]:
    try:
        return list(map(Entry, *msgspec.msgpack.decode(zlib.decompress(body))))
    except (*UNREADABLE, zlib.error) as error:
        raise FracasError(f"fight {fight} has a damaged entry: {error}") from error
