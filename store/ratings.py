"""Moving the ratings of a finished fight's players, and moving them back."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import msgspec
from msgspec import Struct

from fracas.engine.commands import Setup
from fracas.engine.mode import Event
from fracas.store import seasons
from fracas.store.query import Query, among, insert, overwrite
from fracas.store.skill import NEWCOMER_RATING, POINTS_PER_MU, Result, Skill, skills_after

DAY_MS = 86_400_000

_RATING = "mu, sigma, rating, fights, uncounted"


class Ending(Struct, frozen=True):
    """A fight to rate. `players` are by side, and leave out the erased."""

    fight: str
    setup: Setup
    players: Mapping[int, str]
    fight_ended: Event
    at_ms: int


class Move(NamedTuple):
    """What a fight did to a player's rating, as its seat keeps it."""

    season: int
    new_rating: int
    rating_change: int
    mu_change: float
    sigma_change: float


Moves: TypeAlias = dict[tuple[str, int], Move]
"""By fight and side."""


class _Rating(NamedTuple):
    skill: Skill = Skill()
    points: int = NEWCOMER_RATING
    fights: int = 0
    uncounted: int = 0


def rate(endings: Iterable[Ending]) -> Query[Moves]:
    """Rate fights in order, each in its mode's current season."""
    by_mode: dict[str, list[Ending]] = {}
    for ending in endings:
        by_mode.setdefault(ending.setup.mode, []).append(ending)
    moves: Moves = {}
    for mode, of_mode in by_mode.items():
        moves |= yield from _rate_in(mode, of_mode)
    return moves


def _rate_in(mode: str, endings: Sequence[Ending]) -> Query[Moves]:
    season = yield from seasons.current(mode)
    ladder = seasons.ladder(mode, season)
    held = {player: _Rating() for ending in endings for player in ending.players.values()}
    # With a bare `mode`, PostgreSQL may keep a plan that reads the whole ladder.
    stored = f"SELECT player, {_RATING} FROM ratings WHERE mode || '' = $1 AND player IN {{}}"
    for player, mu, sigma, *rest in (yield from among(stored, held, ladder)):
        held[player] = _Rating(Skill(mu, sigma), *rest)
    moves: Moves = {}
    for ending in endings:
        result, players = msgspec.convert(ending.fight_ended, Result), ending.players
        # An erased player counts as a newcomer.
        before = [
            held[players[side]].skill if side in players else Skill()
            for side in range(len(result.places))
        ]
        paid = yield from _pay_forfeits(ending, result)
        after = skills_after(before, result, ending.setup.team_size, paid)
        for side, player in players.items():
            (old, points, fights, uncounted), new = held[player], after[side]
            change = new.points - old.points
            held[player] = _Rating(new, points + change, fights + 1, uncounted + (new == old))
            moves[ending.fight, side] = Move(
                season, points + change, change, new.mu - old.mu, new.sigma - old.sigma
            )
    yield from insert(
        f"ratings (player, mode, {_RATING})",
        [(player, ladder, skill.mu, skill.sigma, *rest) for player, (skill, *rest) in held.items()],
        overwrite("player, mode", _RATING),
    )
    return moves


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


def _pay_forfeits(ending: Ending, result: Result) -> Query[set[tuple[int, int]]]:
    """Record and return each (side, rival) for which the rival's forfeit pays the side."""
    paid: set[tuple[int, int]] = set()
    if not result.forfeited:
        return paid
    players, team_size, at_ms = ending.players, ending.setup.team_size, ending.at_ms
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
                    (players[side], players[rival], ending.fight, at_ms),
                )
            ):
                paid.add((side, rival))
    return paid
