"""Which node runs what, on PostgreSQL and by its clock.

A node renews one lease. Once that has lapsed, any other node may delete it, which orphans the
node's fights and the matchmaker; those go to whoever claims them first. None of this is needed for
safety, which `fence.py` sees to.
"""

from collections.abc import Sequence

from msgspec import Struct

from fracas.engine.commands import Setup
from fracas.store.query import Query

# The serving nodes that have the rules of a lease's fight, and have not yet parked it.
_CANDIDATES = (
    "SELECT FROM nodes WHERE serves_until > now() AND leases.rules = ANY(nodes.rules)"
    " AND name <> ALL(parked_by)"
)


class NodeStatus(Struct, frozen=True):
    """`serving`: it has lately said that it can take fights. `alone`: it has no bus.

    `silent` names the nodes that did not answer its latest probe.
    """

    name: str
    alone: bool
    rules: list[str]
    fights: int
    serving: bool
    seconds_left: float
    silent: list[str]
    draining: bool

    @property
    def lapsed(self) -> bool:
        return self.seconds_left < 0


class ClusterState(Struct, frozen=True):
    members: Sequence[NodeStatus] = ()
    matchmaker: str | None = None
    term: int = 0
    orphans: int = 0


def rules_name(mode: str, rules_version: int, event_format: int) -> str:
    """To a node that knows only format 1, a later format reads as a mode that it does not have."""
    suffix = f"/{event_format}" if event_format > 1 else ""
    return f"{mode}{suffix}:{rules_version}"


def rules_of(setup: Setup) -> str:
    return rules_name(setup.mode, setup.rules_version, setup.event_format)


def cluster_id() -> Query[str]:
    rows = yield "SELECT id FROM cluster", ()
    return str(rows[0][0])


def join(name: str, alone: bool, rules: Sequence[str], lease: float) -> Query[bool]:
    """Take a lease, unless that would put a server that has no bus beside another."""
    yield "SELECT FROM cluster FOR UPDATE", ()
    if (yield "SELECT FROM nodes WHERE name <> $1 AND (alone OR $2)", (name, alone)):
        return False
    yield (
        "INSERT INTO nodes (name, alone, rules, fights, expires, serves_until, reads_packs)"
        " VALUES ($1, $2, $3, 0, now() + $4 * interval '1 s', now(), TRUE) ON CONFLICT DO NOTHING",
        (name, alone, rules, lease),
    )
    return True


def renew(name: str, fights: int, lease: float, on_bus: bool, serves_for: float) -> Query[bool]:
    """False if the lease is gone. That of a node which alone has lost the bus is left to lapse."""
    rows = yield (
        "UPDATE nodes SET fights = $2, serves_until = now() + $5 * interval '1 s', expires = CASE"
        " WHEN $4 OR NOT EXISTS (SELECT FROM nodes WHERE name <> $1 AND serves_until > now())"
        " THEN now() + $3 * interval '1 s' ELSE expires END WHERE name = $1 RETURNING name",
        (name, fights, lease, on_bus, serves_for),
    )
    return bool(rows)


def all_read_packs() -> Query[bool]:
    return not (yield "SELECT FROM nodes WHERE NOT reads_packs", ())


def report_silent(name: str, silent: Sequence[str]) -> Query[None]:
    yield "UPDATE nodes SET silent = $2 WHERE name = $1", (name, silent)


def cluster_state() -> Query[ClusterState]:
    rows = yield (
        "SELECT matchmaker, term, (SELECT count(*) FROM leases WHERE node IS NULL),"
        " name, alone, rules, fights, serves_until > now(), date_part('epoch', expires - now()),"
        " silent, name IN (TABLE drains) FROM cluster LEFT JOIN nodes ON TRUE ORDER BY name",
        (),
    )
    return ClusterState([NodeStatus(*row[3:]) for row in rows if row[3]], *rows[0][:3])


def drain(name: str) -> Query[bool]:
    """False if there is no such node, and none of that name has been drained."""
    yield (
        "INSERT INTO drains SELECT name FROM nodes WHERE name = $1 ON CONFLICT DO NOTHING",
        (name,),
    )
    return bool((yield "SELECT FROM drains WHERE node = $1", (name,)))


def leave(name: str) -> Query[None]:
    yield "DELETE FROM nodes WHERE name = $1", (name,)
    yield "DELETE FROM summonses WHERE node NOT IN (SELECT name FROM nodes)", ()


def expel(name: str) -> Query[bool]:
    """End a lease that has lapsed, and first the sessions of its node, which may hold locks.

    The players who were connected to it become stranded.
    """
    yield (
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity, nodes WHERE name = $1"
        " AND expires < now() AND application_name = 'fracas ' || name"
        # A restored copy on the same server lists the original's living nodes.
        " AND usename = current_user AND datname = current_database()",
        (name,),
    )
    rows = yield (
        "WITH expelled AS (DELETE FROM nodes WHERE name = $1 AND expires < now() RETURNING name),"
        " noted AS (INSERT INTO stranded SELECT DISTINCT player, now() FROM connections"
        " JOIN expelled ON name = node JOIN players ON players.id = player WHERE fate IS NULL"
        " ON CONFLICT (player) DO UPDATE SET since = now()) SELECT name FROM expelled",
        (name,),
    )
    yield "DELETE FROM summonses WHERE node NOT IN (SELECT name FROM nodes)", ()
    return bool(rows)


def claim_matchmaker(name: str) -> Query[None]:
    yield "UPDATE cluster SET matchmaker = $1, term = term + 1 WHERE matchmaker IS NULL", (name,)


def shortfall(name: str, nodes: int) -> Query[int]:
    """How many fights a node lacks of an equal share."""
    rows = yield "SELECT count(*), count(*) FILTER (WHERE node = $1) FROM leases", (name,)
    total, own = rows[0]
    return int(max(0, -(-total // nodes) - own))


def adopt(name: str, limit: int, among: Sequence[str] | None = None) -> Query[list[str]]:
    """Take orphans that this node may be able to run, and those that no node can, to park them.

    The newest come first, because quick fights are young and can least afford to wait.
    """
    chosen, parameters = ("", ()) if among is None else (" AND fight = ANY($3)", (among,))
    rows = yield (
        "UPDATE leases SET node = $1 WHERE fight = ANY(ARRAY(SELECT fight FROM leases"
        f" WHERE node IS NULL{chosen} AND (EXISTS ({_CANDIDATES} AND name = $1)"
        f" OR NOT EXISTS ({_CANDIDATES})) ORDER BY fight DESC LIMIT $2"
        " FOR UPDATE SKIP LOCKED)) RETURNING fight",
        (name, limit, *parameters),
    )
    return [row[0] for row in rows]


def release_parked(name: str, parked: Sequence[str]) -> Query[set[str]]:
    """Orphan those that another node may be able to run. Returns all that are no longer held."""
    yield (
        "UPDATE leases SET node = NULL, parked_by = array_append(parked_by, $1)"
        f" WHERE fight = ANY($2) AND node = $1 AND EXISTS ({_CANDIDATES} AND name <> $1)",
        (name, parked),
    )
    kept = yield "SELECT fight FROM leases WHERE fight = ANY($2) AND node = $1", (name, parked)
    return set(parked) - {row[0] for row in kept}


def held(name: str, expected: int) -> Query[list[str]]:
    """A node's fights, or none if there are as many as `expected`."""
    rows = yield (
        "SELECT fight FROM leases WHERE node = $1"
        " AND (SELECT count(*) FROM leases WHERE node = $1) <> $2",
        (name, expected),
    )
    return [row[0] for row in rows]
