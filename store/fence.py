"""Fencing: only the node that holds a fight's lease can append to its journal.

An entry is written only by the statement that also moves its fight's lease on from the entry
before, for the node that holds the lease. The row lock orders that against an adoption, so the next
owner reads all that the last could have acknowledged. (A mere join with the lease would not: it can
read the old owner while the adoption commits.)
"""

from collections.abc import Sequence

from fracas.store import journal, packs, presence, results
from fracas.store.leases import rules_of
from fracas.store.query import Query
from fracas.store.records import Append

_APPEND = """
WITH passed AS (
    UPDATE leases SET number = offered.number
    FROM unnest(
        $2::text[], $3::int[], $4::int[], $5::int[], $6::bigint[], $7::int[], $8::int[],
        $9::boolean[], $10::bytea[], $11::bytea[], $12::bytea[]
    ) AS offered (fight, head, number, size, at_ms, prompt, side, final, command, events, clocks)
    WHERE leases.fight = ANY($2) AND leases.fight = offered.fight
        AND leases.node = $1 AND leases.number = offered.number - 1
    RETURNING offered.*
)
INSERT INTO entries SELECT * FROM passed RETURNING fight
"""


def needs_transaction(appends: Sequence[Append]) -> bool:
    """Plain turns take one statement and no transaction."""
    return not all(item.plain for item in appends)


def append(node: str, appends: Sequence[Append]) -> Query[set[str]]:
    """Returns the fights that were refused."""
    if openings := [item for item in appends if item.new_fight]:
        yield from _open(node, openings)
    columns = zip(*map(journal.row_of, appends), strict=True)
    written = {row[0] for row in (yield _APPEND, (node, *columns))}
    refused = set()
    for item in appends:
        if item.fight not in written and not (yield from _already_committed(item)):
            refused.add(item.fight)
    if len(written) + len(refused) < len(appends):
        # The earlier commit may not have reached the standby. A new one waits until it has.
        yield from journal.probe()
    accepted = [item for item in appends if item.fight in written]
    if opened := [item.fight for item in accepted if item.new_fight]:
        yield from presence.add_match_notices(opened)
    if ended := [item.fight for item in accepted if item.result]:
        yield "DELETE FROM leases WHERE fight = ANY($1)", (ended,)
    # Results come last, because they take a lock that all nodes share.
    yield from results.record(accepted)
    return refused


def _open(node: str, openings: Sequence[Append]) -> Query[None]:
    """Lease the fights that are new. The others' first entries will then be refused."""
    if not (yield "SELECT FROM nodes WHERE name = $1 FOR KEY SHARE", (node,)):
        return
    opened = yield from journal.open_fights(sorted(openings, key=lambda item: item.fight))
    rules = {
        item.fight: rules_of(item.new_fight.setup)
        for item in openings
        if item.new_fight and item.fight in opened
    }
    yield (
        "INSERT INTO leases SELECT fight, $1, rules, -1"
        " FROM unnest($2::text[], $3::text[]) AS opened (fight, rules)"
        " WHERE (SELECT TRUE FROM entries WHERE entries.fight = opened.fight LIMIT 1) IS NULL"
        " AND (SELECT finish_no FROM fights WHERE id = opened.fight) IS NULL",
        (node, list(rules), list(rules.values())),
    )


def _already_committed(item: Append) -> Query[bool]:
    """Tell the retry of a commit whose answer was lost from the write of a stale owner."""
    entry = item.entry
    rows = yield (
        "SELECT FROM entries WHERE (fight, head, number, at_ms, command, events)"
        " = ($1, $2, $3, $4, $5, $6)",
        (item.fight, entry.head, entry.number, entry.at_ms, entry.command, entry.events),
    )
    before = entry.head, entry.number - 1
    return bool(rows) or [entry] == (yield from packs.read_on(item.fight, before, (), 1))


def heads(fights: Sequence[str]) -> Query[dict[str, int]]:
    """The latest event of each of some fights."""
    rows = yield (
        "SELECT id, COALESCE((SELECT max(head) FROM entries WHERE fight = id),"
        " (SELECT max(head) FROM packs WHERE fight = id)) FROM unnest($1::text[]) AS id",
        (fights,),
    )
    return {fight: head for fight, head in rows if head is not None}
