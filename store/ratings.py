"""Ratings per mode: openskill's Plackett-Luce model, by each team's place."""

from collections.abc import Sequence
from functools import cache
from statistics import fmean

from msgspec import Struct
from openskill.models import PlackettLuce, PlackettLuceRating

from fracas.engine.teams import in_teams
from fracas.store.query import Query, insert

NEWCOMER_RATING = 1000
POINTS_PER_MU = 40

_MODEL = PlackettLuce()


class Ranked(Struct, frozen=True):
    player: str
    name: str
    rating: int
    fights: int


class _Skill(Struct, frozen=True):
    """Cheaper than the model's own ratings, which each draw a UUID."""

    mu: float
    sigma: float


def _points(skill: _Skill | PlackettLuceRating) -> int:
    return NEWCOMER_RATING + round(POINTS_PER_MU * (skill.mu - _MODEL.mu))


def _skills_after(
    before: Sequence[PlackettLuceRating], places: Sequence[int], team_size: int
) -> list[_Skill]:
    """Teams that share a place take turns at its positions, and each member gets its mean.

    The model's own rule for ties can pay a shared first place less than the place after it.
    """
    teams = in_teams(before, team_size)

    @cache
    def rated(order: tuple[int, ...]) -> dict[int, list[PlackettLuceRating]]:
        return dict(zip(order, _MODEL.rate([list(teams[team]) for team in order]), strict=True))

    best = [min(team) for team in in_teams(places, team_size)]
    after = []
    for side, place in enumerate(places):
        own, member = divmod(side, team_size)
        # A deserter is placed below its allies, and is rated as if its team had come there.
        ranks = [*best[:own], place, *best[own + 1 :]]
        order = tuple(sorted(range(len(teams)), key=ranks.__getitem__))
        tied = tuple(team for team in order if ranks[team] == place)
        start = order.index(tied[0])
        ahead, behind = order[:start], order[start + len(tied) :]
        turns = [rated(ahead + tied[turn:] + tied[:turn] + behind) for turn in range(len(tied))]
        skills = [turn[own][member] for turn in turns]
        after.append(_Skill(fmean([s.mu for s in skills]), fmean([s.sigma for s in skills])))
    return after


def rate(fight: str, mode: str, places: Sequence[int], team_size: int = 1) -> Query[None]:
    """Move the ratings of a fight's players. An erased player counts as a newcomer."""
    seated = yield (
        "SELECT side, seats.player, mu, sigma, fights FROM seats"
        " LEFT JOIN ratings ON ratings.player = seats.player AND mode = $2 WHERE fight = $1",
        (fight, mode),
    )
    known = {side: (mu, sigma) for side, _, mu, sigma, _ in seated}
    before = [_MODEL.rating(*known.get(side, (None, None))) for side in range(len(places))]
    points_before = [_points(skill) for skill in before]
    after = _skills_after(before, places, team_size)
    rows = []
    for side, player, _, _, fights in seated:
        skill = after[side]
        rows.append((player, mode, skill.mu, skill.sigma, _points(skill), (fights or 0) + 1))
        yield (
            "UPDATE seats SET rating_change = $3 WHERE fight = $1 AND side = $2",
            (fight, side, _points(skill) - points_before[side]),
        )
    yield from insert(
        "ratings",
        rows,
        "(player, mode) DO UPDATE SET mu = excluded.mu, sigma = excluded.sigma,"
        " rating = excluded.rating, fights = excluded.fights",
    )


def leaderboard(mode: str, below: tuple[int, str] | None, limit: int) -> Query[list[Ranked]]:
    """The best players, from just `below` a rating and player."""
    rows = yield (
        "SELECT player, COALESCE(name, player), rating, fights FROM ratings"
        " LEFT JOIN players ON id = player WHERE mode = $1 AND (rating, player) < ($2, $3)"
        " ORDER BY rating DESC, player DESC LIMIT $4",
        (mode, *(below or (2**31 - 1, "")), limit),
    )
    return [Ranked(*row) for row in rows]
