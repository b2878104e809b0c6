"""Who has entered a tournament. Until it starts, `seed` is the order of entry."""

from typing import Any

import msgspec
from msgspec import Struct

from fracas.engine.player_names import ERASED_NAME
from fracas.store import seasons
from fracas.store.query import Query
from fracas.store.records import pack


class Entrant(Struct, frozen=True):
    """One who is `gone` has withdrawn, or is banned or erased. An erased one has no `player`."""

    player: str | None
    name: str
    gone: bool


def of(tournament: str, now_ms: int) -> Query[dict[int, Entrant]]:
    """By seed, in order."""
    rows = yield (
        "SELECT seed, id, name, withdrawn OR id IS NULL OR banned_until_ms > $2 FROM entrants"
        " LEFT JOIN players ON id = player WHERE tournament = $1 ORDER BY seed",
        (tournament, now_ms),
    )
    return {
        seed: Entrant(player, name or ERASED_NAME, bool(gone)) for seed, player, name, gone in rows
    }


def wishes(tournament: str) -> Query[dict[int, tuple[Any, int | None]]]:
    """By seed, the loadout and the level that each asked for."""
    rows = yield "SELECT seed, loadout, level FROM entrants WHERE tournament = $1", (tournament,)
    return {seed: (msgspec.msgpack.decode(loadout), level) for seed, loadout, level in rows}


def add(tournament: str, most: int, player: str, loadout: Any, level: int | None) -> Query[bool]:
    """Enter a player, or change its loadout. False if `most` others have entered."""
    ((others, last),) = yield (
        "SELECT count(*) FILTER (WHERE player <> $2), max(seed) FROM entrants"
        " WHERE tournament = $1",
        (tournament, player),
    )
    if others >= most:
        return False
    yield (
        "INSERT INTO entrants VALUES ($1, $2, $3, $4, $5, FALSE) ON CONFLICT (player, tournament)"
        " DO UPDATE SET loadout = excluded.loadout, level = excluded.level",
        (tournament, player, (last or 0) + 1, pack(loadout), level),
    )
    # A guest that has entered no longer expires.
    yield "UPDATE players SET seen_ms = NULL WHERE id = $1", (player,)
    return True


def withdraw(tournament: str, player: str, started: bool) -> Query[None]:
    change = "UPDATE entrants SET withdrawn = TRUE" if started else "DELETE FROM entrants"
    yield f"{change} WHERE tournament = $1 AND player = $2", (tournament, player)


def give_seeds(tournament: str, mode: str, now_ms: int) -> Query[int]:
    """Drop those who are gone, and number the rest by rating. Returns how many there are."""
    for seed, entrant in (yield from of(tournament, now_ms)).items():
        if entrant.gone:
            yield "DELETE FROM entrants WHERE tournament = $1 AND seed = $2", (tournament, seed)
    ladder = seasons.ladder(mode, (yield from seasons.current(mode)))
    # The old numbers are made negative, so that they cannot be taken for new ones.
    yield "UPDATE entrants SET seed = -seed WHERE tournament = $1", (tournament,)
    rows = yield (
        "SELECT seed FROM entrants LEFT JOIN ratings ON ratings.player = entrants.player"
        " AND mode = $2 WHERE tournament = $1 ORDER BY rating DESC NULLS LAST, seed DESC",
        (tournament, ladder),
    )
    for seed, (old,) in enumerate(rows, 1):
        yield (
            "UPDATE entrants SET seed = $3 WHERE tournament = $1 AND seed = $2",
            (tournament, old, seed),
        )
    return len(rows)
