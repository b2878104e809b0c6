"""Moving the ratings of a finished fight's players, and moving them back."""

from collections.abc import Mapping

import msgspec

from fracas.engine.commands import Setup
from fracas.engine.mode import Event
from fracas.store import seasons
from fracas.store.query import Query, insert
from fracas.store.skill import POINTS_PER_MU, Result, Skill, skills_after

DAY_MS = 86_400_000


def rate(fight: str, setup: Setup, fight_ended: Event, at_ms: int) -> Query[None]:
    """Rate a fight in its mode's current season. An erased player counts as a newcomer."""
    result = msgspec.convert(fight_ended, Result)
    season = yield from seasons.current(setup.mode)
    ladder = seasons.ladder(setup.mode, season)
    seated = yield (
        "SELECT side, seats.player, mu, sigma, rating FROM seats"
        " LEFT JOIN ratings ON ratings.player = seats.player AND mode = $2 WHERE fight = $1",
        (fight, ladder),
    )
    known = {side: Skill(mu, sigma) for side, _, mu, sigma, _ in seated if mu is not None}
    before = [known.get(side, Skill()) for side in range(len(result.places))]
    players = {side: player for side, player, *_ in seated}
    paid = yield from _pay_forfeits(fight, players, result, setup.team_size, at_ms)
    after = skills_after(before, result, setup.team_size, paid)
    rows = []
    for side, player, _, _, rating in seated:
        old, new = before[side], after[side]
        change = new.points - old.points
        rating = (old.points if rating is None else rating) + change
        rows.append((player, ladder, new.mu, new.sigma, rating, 1, int(new == old)))
        yield (
            "UPDATE seats SET season = $3, new_rating = $4, rating_change = $5, mu_change = $6,"
            " sigma_change = $7 WHERE fight = $1 AND side = $2",
            (fight, side, season, rating, change, new.mu - old.mu, new.sigma - old.sigma),
        )
    yield from insert(
        "ratings",
        rows,
        "(player, mode) DO UPDATE SET mu = excluded.mu, sigma = excluded.sigma,"
        " rating = excluded.rating, fights = ratings.fights + 1,"
        " uncounted = ratings.uncounted + excluded.uncounted",
    )


def take_back(fight: str, mode: str) -> Query[dict[str, int]]:
    """Undo `rate`, in the season that it moved, and return the change that each player had had.

    Later fights keep their own changes. It is safe to repeat.
    """
    # On PostgreSQL this row's lock keeps out results, which write these rows.
    yield "UPDATE counters SET value = value WHERE name = 'finished'", ()
    seats = yield (
        "SELECT player, season, rating_change, mu_change, sigma_change FROM seats"
        " WHERE fight = $1 AND rating_change IS NOT NULL",
        (fight,),
    )
    for player, season, change, mu, sigma in seats:
        ladder, uncounted = seasons.ladder(mode, season or 1), int(mu == sigma == 0)
        if mu is None:  # Fracas 0.1 stored only the points.
            mu, sigma = change / POINTS_PER_MU, 0.0
        yield (
            "UPDATE ratings SET rating = rating - $3, mu = mu - $4, sigma = sigma - $5,"
            " fights = fights - 1, uncounted = uncounted - $6 WHERE player = $1 AND mode = $2",
            (player, ladder, change, mu, sigma, uncounted),
        )
        yield "DELETE FROM ratings WHERE player = $1 AND fights = 0", (player,)
    yield "UPDATE seats SET new_rating = NULL, rating_change = NULL WHERE fight = $1", (fight,)
    yield "DELETE FROM paid_forfeits WHERE fight = $1", (fight,)
    return {player: change for player, _, change, _, _ in seats}


def _pay_forfeits(
    fight: str, players: Mapping[int, str], result: Result, team_size: int, at_ms: int
) -> Query[set[tuple[int, int]]]:
    """Record and return each (side, rival) for which the rival's forfeit pays the side."""
    paid: set[tuple[int, int]] = set()
    if not result.forfeited:
        return paid
    yield "DELETE FROM paid_forfeits WHERE at_ms <= $1", (at_ms - DAY_MS,)
    for side in sorted(players.keys() & result.acted - result.absent - result.forfeited):
        for rival in sorted(result.forfeited):
            if side // team_size == rival // team_size:
                continue
            if result.places[side] >= result.places[rival]:
                continue
            # An erased rival has no id, and cannot forfeit a second time.
            if rival not in players or (
                yield (
                    "INSERT INTO paid_forfeits VALUES ($1, $2, $3, $4)"
                    " ON CONFLICT DO NOTHING RETURNING fight",
                    (players[side], players[rival], fight, at_ms),
                )
            ):
                paid.add((side, rival))
    return paid
