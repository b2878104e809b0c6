"""Which connections a cluster's players have, and what those must be told even if the bus fails.

Each statement commits alone, and can be repeated.
"""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from fracas.store.players import Ban
from fracas.store.query import Query


class RevokedConnection(Struct, frozen=True):
    """A connection that its node must close."""

    player: str
    connection: str
    fate: Literal["replaced", "erased"]


class MatchNotice(Struct, frozen=True):
    """A row of the table `summonses`: a connection has yet to be told of its new fight."""

    serial: int
    player: str
    connection: str
    fight: str
    mode: str
    side: int


def arrive(node: str, players_by_connection: Mapping[str, str]) -> Query[set[str]]:
    """Record new connections, and return the nodes that have one which is now replaced.

    Each node looks for older connections after its own is committed. So of two that race, at least
    one sees both, and they agree on which is the older.
    """
    players = list(players_by_connection.values())
    yield (
        "WITH back AS (DELETE FROM stranded WHERE player = ANY($3))"
        " INSERT INTO connections (node, id, player)"
        " SELECT $1, * FROM unnest($2::text[], $3::text[]) ON CONFLICT DO NOTHING",
        (node, list(players_by_connection), players),
    )
    rows = yield (
        "UPDATE connections old SET fate = 'replaced' WHERE player = ANY($1) AND fate IS NULL"
        " AND serial < (SELECT max(serial) FROM connections WHERE player = old.player)"
        " RETURNING node",
        (players,),
    )
    return {row[0] for row in rows}


def depart(departures: Sequence[tuple[str, str]]) -> Query[None]:
    """Each is a player and a connection.

    A player who is still stranded was turned away by an expelled node, so its time starts over.
    """
    players, connections = zip(*departures, strict=True)
    yield (
        "WITH turned_away AS (UPDATE stranded SET since = now() WHERE player = ANY($1))"
        " DELETE FROM connections WHERE id = ANY($2)",
        (players, connections),
    )


def unreachable_sides(
    node: str, silent: Sequence[str], stranded_seconds: float
) -> Query[dict[str, set[int]]]:
    """In each of a node's fights, the sides whose player is on a silent node or is stranded."""
    rows = yield (
        "WITH expired AS ("
        "DELETE FROM stranded WHERE since < now() - $3 * interval '1 s' RETURNING player)"
        " SELECT fight, side FROM (SELECT player FROM stranded EXCEPT TABLE expired"
        " UNION SELECT player FROM connections WHERE node = ANY($2) AND fate IS NULL) AS away"
        " JOIN seats USING (player) JOIN leases USING (fight)"
        " WHERE finish_no IS NULL AND node = $1",
        (node, silent, stranded_seconds),
    )
    sides: dict[str, set[int]] = {}
    for fight, side in rows:
        sides.setdefault(fight, set()).add(side)
    return sides


def erase(players: Sequence[str]) -> Query[None]:
    yield "UPDATE connections SET fate = 'erased' WHERE player = ANY($1)", (players,)


def revoked_connections(node: str) -> Query[list[RevokedConnection]]:
    rows = yield (
        "SELECT player, id, fate FROM connections WHERE node = $1 AND fate IS NOT NULL",
        (node,),
    )
    return [RevokedConnection(*row) for row in rows]


def banned_connections(node: str, now_ms: int) -> Query[list[tuple[str, str, Ban]]]:
    """Each is a player, its connection and its ban."""
    rows = yield (
        "SELECT player, connections.id, banned_until_ms, ban_reason FROM connections"
        " JOIN players ON players.id = player WHERE node = $1 AND banned_until_ms > $2",
        (node, now_ms),
    )
    return [(player, connection, Ban.stored(*ban)) for player, connection, *ban in rows]


def add_match_notices(fights: Sequence[str]) -> Query[None]:
    """Record a notice for each connected player, in the transaction that opens these fights."""
    yield (
        "INSERT INTO summonses (node, player, connection, fight, mode, side)"
        " SELECT node, player, connections.id, fight, mode, side FROM seats"
        " JOIN fights ON fights.id = fight JOIN connections USING (player)"
        " WHERE fight = ANY($1) AND fights.id = ANY($1)",
        (fights,),
    )


def match_notices(node: str) -> Query[list[MatchNotice]]:
    rows = yield (
        "SELECT serial, player, connection, fight, mode, side FROM summonses WHERE node = $1",
        (node,),
    )
    return [MatchNotice(*row) for row in rows]


def delete_match_notices(serials: Sequence[int]) -> Query[None]:
    yield "DELETE FROM summonses WHERE serial = ANY($1)", (serials,)
