"""Recording what entries decide, in the transaction that writes them.

So a result counts exactly once, and whoever hears of it finds it in every list and rating. All the
results of a commit share a few statements, because on PostgreSQL they hold a lock that every node's
results need.
"""

from collections.abc import Sequence

from fracas.store import ratings
from fracas.store.query import Query, Row, among, insert, overwrite
from fracas.store.records import Append, intact_setup, pack

_BEGUN = "id, mode, setup, content, private, started_ms"
_ENDED = "ended_ms, finish_no, result"
_SETTLED = "playing, finish_no, season, new_rating, rating_change, mu_change, sigma_change"
_UNRATED = (None,) * 5


def record(appends: Sequence[Append]) -> Query[set[str]]:
    """Returns the fights that had already ended, as when a commit is repeated."""
    endings = {item.fight: item for item in appends if item.result}
    rows = yield from among(f"SELECT {_BEGUN}, finish_no FROM fights WHERE id IN {{}}", endings)
    live = {row[0]: row[:-1] for row in rows if row[-1] is None}
    if live:
        yield from _finish([(end, live[fight]) for fight, end in endings.items() if fight in live])
    for item in appends:
        for side in () if item.result else item.sides_out:
            yield (
                "UPDATE seats SET playing = FALSE WHERE fight = $1 AND side = $2",
                (item.fight, side),
            )
    return endings.keys() - live.keys()


def _finish(endings: Sequence[tuple[Append, Row]]) -> Query[None]:
    # This row's lock keeps out other results, and all else that writes ratings or deletes seats.
    ((last,),) = yield (
        "UPDATE counters SET value = value + $1 WHERE name = 'finished' RETURNING value",
        (len(endings),),
    )
    numbers = {item.fight: n for n, (item, _) in enumerate(endings, last - len(endings) + 1)}
    yield from insert(
        f"fights ({_BEGUN}, {_ENDED})",
        [(*row, item.entry.at_ms, numbers[item.fight], pack(item.result)) for item, row in endings],
        overwrite("id", _ENDED),
    )
    seats = yield from among("SELECT fight, side, player FROM seats WHERE fight IN {}", numbers)
    players: dict[str, dict[int, str]] = {fight: {} for fight in numbers}
    for fight, side, player in seats:
        players[fight][side] = player
    moves = yield from ratings.rate(
        ratings.Ending(fight, setup, players[fight], item.result, item.entry.at_ms)
        for item, (fight, _, packed, *_) in endings
        if item.result and item.result["rated"] and (setup := intact_setup(packed))
    )
    yield from insert(
        f"seats (fight, side, player, {_SETTLED})",
        [
            (fight, side, player, False, numbers[fight], *moves.get((fight, side), _UNRATED))
            for fight, side, player in seats
        ],
        overwrite("fight, side", _SETTLED),
    )
