"""Each mode's seasons. A season's ratings are the rows of `ratings` under its ladder's name."""

from collections.abc import Iterable

from fracas.store.query import Query, insert


def ladder(mode: str, season: int) -> str:
    """What `ratings.mode` holds. A new season takes a new name, and so moves no row."""
    return mode if season == 1 else f"{mode} season {season}"


def current(mode: str) -> Query[int]:
    rows = yield "SELECT COALESCE(MAX(season), 1) FROM seasons WHERE mode = $1", (mode,)
    return int(rows[0][0])


def begin(key: str, modes: Iterable[str]) -> Query[dict[str, int]]:
    """Start the next season of each mode for which the key is new, and return those seasons."""
    # On PostgreSQL this row's lock keeps out results, and other new seasons.
    yield "UPDATE counters SET value = value WHERE name = 'finished'", ()
    used = {row[0] for row in (yield "SELECT mode FROM seasons WHERE season_key = $1", (key,))}
    begun = {}
    for mode in modes:
        if mode not in used:
            begun[mode] = (yield from current(mode)) + 1
    yield from insert("seasons", [(mode, season, key) for mode, season in begun.items()])
    return begun
