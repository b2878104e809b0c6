"""Queries on players: accounts, guests, their seats and erasure."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from fracas.engine.clock import is_slow
from fracas.engine.player_names import ERASED_NAME
from fracas.store import packs, seasons
from fracas.store.query import Query, Row, insert
from fracas.store.records import (
    UNREADABLE,
    NewFight,
    intact_setup,
    pack,
    unpack_events,
)

RECENT_FIGHTS = 10
FIGHTS_PER_ERASURE = 50
FOR_GOOD_MS = 253_402_300_800_000

_ACCOUNTS = "SELECT id, name, seen_ms, renamed, banned_until_ms, ban_reason FROM players"


class Player(Struct, frozen=True):
    id: str
    name: str


class Ban(Struct, frozen=True):
    """`until_ms` is None for a ban for good."""

    until_ms: int | None
    reason: str | None

    @classmethod
    def stored(cls, until_ms: int, reason: str | None) -> "Ban":
        return cls(None if until_ms == FOR_GOOD_MS else until_ms, reason)


class Account(Struct, frozen=True):
    """`seen_ms` is None unless it is a guest that may expire. `renamed`: by an operator."""

    player: Player
    seen_ms: int | None
    renamed: bool = False
    latest_ban: Ban | None = None

    def ban_at(self, now_ms: int) -> Ban | None:
        ban = self.latest_ban
        return ban if ban and now_ms < (ban.until_ms or FOR_GOOD_MS) else None


class Seated(Struct, frozen=True):
    fight: str
    mode: str
    side: int
    ended: bool
    parked: bool = False


class Standing(Struct, frozen=True):
    """`rating` is None for a newcomer. `keyed_fight` is the fight that has used the queue key.

    `abandoned` are the player's live fights that all their players are out of, newest first.
    It plays in `fights`. Of its live and latest fights, it has acted in or left those in `seen`.
    """

    rating: int | None
    fights_playing: int
    keyed_fight: str | None
    abandoned: tuple[str, ...] = ()
    fights: tuple[str, ...] = ()
    seen: tuple[str, ...] = ()
    name: str | None = None


def save(player: Player) -> Query[None]:
    """Add a player, or change a known one's name unless an operator chose it."""
    update = "(id) DO UPDATE SET name = excluded.name WHERE NOT players.renamed"
    yield from insert("players (id, name)", [(player.id, player.name)], update)


def rename(player: Player) -> Query[None]:
    yield from introduce([player])
    yield "UPDATE players SET name = $2, renamed = TRUE WHERE id = $1", (player.id, player.name)


def ban(player: Player, new_ban: Ban) -> Query[None]:
    """A guest that has been banned no longer expires."""
    yield from introduce([player])
    yield (
        "UPDATE players SET banned_until_ms = $2, ban_reason = $3, seen_ms = NULL WHERE id = $1",
        (player.id, new_ban.until_ms or FOR_GOOD_MS, new_ban.reason),
    )


def unban(player: str, now_ms: int) -> Query[bool]:
    """Whether the player was banned."""
    rows = yield (
        "UPDATE players SET banned_until_ms = NULL, ban_reason = NULL"
        " WHERE id = $1 AND banned_until_ms > $2 RETURNING id",
        (player, now_ms),
    )
    return bool(rows)


def introduce(named: Sequence[Player]) -> Query[None]:
    """Add those who are not known yet."""
    yield from insert("players (id, name)", [(player.id, player.name) for player in named])


def add_guest(player: Player, token_hash: bytes, now_ms: int) -> Query[None]:
    row = (player.id, player.name, token_hash, now_ms)
    yield from insert("players (id, name, token_hash, seen_ms)", [row])


def see_guest(player: str, now_ms: int) -> Query[None]:
    yield "UPDATE players SET seen_ms = $2 WHERE id = $1 AND seen_ms < $2", (player, now_ms)


def guest(token_hash: bytes) -> Query[Account | None]:
    rows = yield f"{_ACCOUNTS} WHERE token_hash = $1", (token_hash,)
    return _account(rows[0]) if rows else None


def account(player: str) -> Query[Account | None]:
    rows = yield f"{_ACCOUNTS} WHERE id = $1", (player,)
    return _account(rows[0]) if rows else None


def seated(player: str, ended_since_ms: int) -> Query[list[Seated]]:
    """A player's live fights, and its latest that ended since a time."""
    seats = (
        "SELECT fight, mode, side, ended_ms, parked_ms, setup FROM seats JOIN fights ON id = fight"
    )
    live = yield f"{seats} WHERE player = $1 AND seats.finish_no IS NULL", (player,)
    ended = yield (
        f"{seats} WHERE player = $1 AND seats.finish_no > 0"
        f" ORDER BY seats.finish_no DESC LIMIT {RECENT_FIGHTS}",
        (player,),
    )
    # A fight that ends between the two reads is in both.
    latest = {row[0]: row for row in (*live, *ended)}
    return [
        Seated(fight, mode, side, ended_ms is not None, ended_ms is None and parked_ms is not None)
        for fight, mode, side, ended_ms, parked_ms, setup in latest.values()
        if (ended_ms is None or ended_ms >= ended_since_ms) and intact_setup(setup)
    ]


def standing(player: str, mode: str, key: str | None, slow: bool = False) -> Query[Standing]:
    """`fights_playing` counts either the slow fights or the others."""
    seats = yield (
        "SELECT id, setup, playing, EXISTS (SELECT 1 FROM seats WHERE fight = id AND playing)"
        " FROM seats JOIN fights ON id = fight WHERE player = $1 AND seats.finish_no IS NULL"
        " ORDER BY started_ms DESC",
        (player,),
    )
    fights, fights_playing, abandoned = [], 0, []
    for fight, packed_setup, playing, anyone_playing in seats:
        if setup := intact_setup(packed_setup):
            if playing:
                fights.append(fight)
                fights_playing += is_slow(setup.clock) == slow
            if not anyone_playing:
                abandoned.append(fight)
    ladder = seasons.ladder(mode, (yield from seasons.current(mode)))
    ((rating, keyed_fight, name),) = yield (
        "SELECT (SELECT rating FROM ratings WHERE player = $1 AND mode = $2),"
        " (SELECT fight FROM seats WHERE player = $1 AND queue_key = $3),"
        " (SELECT name FROM players WHERE id = $1)",
        (player, ladder, key),
    )
    seen_rows = yield (
        "SELECT fight FROM seats WHERE player = $1 AND finish_no IS NULL AND (NOT playing OR EXISTS"
        " (SELECT 1 FROM entries WHERE entries.fight = seats.fight AND entries.side = seats.side))"
        " UNION ALL SELECT fight FROM (SELECT fight FROM seats WHERE player = $1 AND finish_no > 0"
        f" ORDER BY finish_no DESC LIMIT {RECENT_FIGHTS}) AS latest",
        (player,),
    )
    seen = tuple(fight for (fight,) in seen_rows)
    return Standing(
        rating, fights_playing, keyed_fight, tuple(abandoned), tuple(fights), seen, name=name
    )


def fights_of(players: Sequence[str]) -> Query[list[frozenset[str]]]:
    """The live fights that each of some players is not yet out of."""
    found = []
    for player in players:
        rows = yield (
            "SELECT fight FROM seats WHERE player = $1 AND finish_no IS NULL AND playing",
            (player,),
        )
        found.append(frozenset(fight for (fight,) in rows))
    return found


def with_used_keys(new_fight: NewFight) -> Query[set[str]]:
    """The players of a new fight whose idempotency keys another fight has already used."""
    found = set()
    for seat, key in zip(new_fight.setup.seats, new_fight.keys, strict=False):
        if seat.player is not None:
            stands = yield from standing(seat.player, new_fight.setup.mode, key)
            if stands.keyed_fight not in (None, new_fight.fight):
                found.add(seat.player)
    return found


def forget_idle_guests(seen_before_ms: int, limit: int) -> Query[int]:
    """Go through up to `limit` absent guests, and count them. Those who have played stay."""
    absent = yield "SELECT id FROM players WHERE seen_ms < $1 LIMIT $2", (seen_before_ms, limit)
    for (player,) in absent:
        # Check the time again, because on PostgreSQL the guest may have signed in meanwhile.
        yield (
            "DELETE FROM players WHERE id = $1 AND seen_ms < $2"
            " AND NOT EXISTS (SELECT 1 FROM seats WHERE player = $1)"
            " AND NOT EXISTS (SELECT 1 FROM ratings WHERE player = $1)",
            (player, seen_before_ms),
        )
        yield (
            "UPDATE players SET seen_ms = NULL WHERE id = $1 AND seen_ms < $2",
            (player, seen_before_ms),
        )
    return len(absent)


def delete(player: str) -> Query[None]:
    yield "DELETE FROM players WHERE id = $1", (player,)


def erase_from_fights(player: str) -> Query[bool]:
    """Forget a player's part in some of its fights. Repeat it until it returns True.

    The fights stay, for the other players' sake, and still verify: the rules never see a name.
    """
    yield from packs.lock()
    # On PostgreSQL this row's lock keeps out results and other erasures, which write these rows.
    yield "UPDATE counters SET value = value WHERE name = 'finished'", ()
    rows = yield (
        "SELECT fight, side, setup FROM seats JOIN fights ON id = fight"
        f" WHERE player = $1 LIMIT {FIGHTS_PER_ERASURE}",
        (player,),
    )
    for fight, side, setup in rows:
        yield from _erase_seat(fight, side, setup)
    yield "DELETE FROM ratings WHERE player = $1", (player,)
    yield "UPDATE entrants SET player = NULL WHERE player = $1", (player,)
    yield "DELETE FROM paid_forfeits WHERE $1 IN (winner, loser)", (player,)
    return len(rows) < FIGHTS_PER_ERASURE


def _account(row: Row) -> Account:
    player, name, seen_ms, renamed, until_ms, reason = row
    latest_ban = None if until_ms is None else Ban.stored(until_ms, reason)
    return Account(Player(player, name), seen_ms, bool(renamed), latest_ban)


def _erase_seat(fight: str, side: int, packed_setup: bytes) -> Query[None]:
    """A damaged value may still hold the name, so it is emptied."""
    erased = b""
    if setup := intact_setup(packed_setup):
        seats = list(setup.seats)
        seats[side] = replace(seats[side], player=None, name=ERASED_NAME)
        erased = pack(replace(setup, seats=tuple(seats)))
    yield "UPDATE fights SET setup = $2 WHERE id = $1", (fight, erased)
    first = yield "SELECT head, events FROM entries WHERE fight = $1 AND number = 0", (fight,)
    for head, packed_events in first:
        yield (
            "UPDATE entries SET events = $3 WHERE fight = $1 AND head = $2 AND number = 0",
            (fight, head, _without_player(packed_events, side)),
        )
    if not first:
        yield from packs.change_first_events(fight, partial(_without_player, side=side))
    yield "DELETE FROM seats WHERE fight = $1 AND side = $2", (fight, side)


def _without_player(first_events: bytes, side: int) -> bytes:
    try:
        events = unpack_events(first_events)
        events[0]["sides"][side] |= {"player": None, "name": ERASED_NAME}
    except (*UNREADABLE, LookupError):
        return b""
    return pack(events)
