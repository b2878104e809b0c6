"""Reading a ladder. Ranks are summed from `rating_counts`, so they cost the same at any depth."""

from typing import TypeAlias

from msgspec import Struct

from fracas.store.query import Query, Row

# The schema's index and triggers repeat this condition.
_ESTABLISHED = "fights - uncounted >= 10"

Position: TypeAlias = tuple[int, str]
"""A rating and a player, by which a ladder is ordered."""

TOP: Position = (2**31 - 1, "")


class Ranked(Struct, frozen=True):
    rank: int
    player: str
    name: str
    rating: int
    fights: int
    provisional: bool


def page(
    ladder: str, below: Position, limit: int, established: bool = False
) -> Query[list[Ranked]]:
    """The best players below a position. With `established`, the others are not even ranked."""
    rows = yield (
        f"{_select(established)} AND (rating, player) < ($2, $3)"
        " ORDER BY rating DESC, player DESC LIMIT $4",
        (ladder, *below, limit),
    )
    return (yield from _ranked(ladder, list(rows), established))


def start_around(ladder: str, player: str, above: int, established: bool) -> Query[Position | None]:
    """Where a page starts that has so many rows above a player. None if it has no rating."""
    own = yield "SELECT rating FROM ratings WHERE player = $1 AND mode = $2", (player, ladder)
    if not own:
        return None
    rows = yield (
        f"{_select(established)} AND (rating, player) > ($2, $3)"
        " ORDER BY rating, player LIMIT 1 OFFSET $4",
        (ladder, own[0][0], player, above),
    )
    return (rows[0][2], rows[0][0]) if rows else TOP


def _select(established: bool) -> str:
    return (
        f"SELECT player, COALESCE(name, player), rating, fights, {_ESTABLISHED} FROM ratings"
        " LEFT JOIN players ON id = player WHERE mode = $1"
    ) + (f" AND {_ESTABLISHED}" if established else "")


def _ranked(ladder: str, rows: list[Row], established: bool) -> Query[list[Ranked]]:
    if not rows:
        return []
    counts = yield (
        f"SELECT rating, {'established' if established else 'players'} FROM rating_counts"
        " WHERE mode = $1 AND rating > $2",
        (ladder, rows[-1][2]),
    )
    higher, rank, ranked = sorted(map(tuple, counts)), 1, []
    for player, name, rating, fights, settled in rows:
        while higher and higher[-1][0] > rating:
            rank += higher.pop()[1]
        ranked.append(Ranked(rank, player, name, rating, fights, not settled))
    return ranked
