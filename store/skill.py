"""What a result does to each side's skill: openskill's Plackett-Luce model, by each team's place.

Each side is rated against only the rivals that count for it. That keeps absence and forfeits from
paying, however many sides there are.
"""

from collections.abc import Collection, Sequence, Set
from functools import cache
from statistics import fmean

from msgspec import Struct
from openskill.models import PlackettLuce, PlackettLuceRating

from fracas.engine.teams import in_teams

NEWCOMER_RATING = 1000
POINTS_PER_MU = 40

_MODEL = PlackettLuce()


class Skill(Struct, frozen=True):
    """Cheaper than the model's own ratings, which each draw a UUID."""

    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma

    @property
    def points(self) -> int:
        return NEWCOMER_RATING + round(POINTS_PER_MU * (self.mu - _MODEL.mu))


class Result(Struct, frozen=True):
    """What ratings need of a `fight_ended`. Event format 1 has only the places."""

    places: Sequence[int]
    absent: Set[int] = frozenset()
    forfeited: Set[int] = frozenset()
    acted: Set[int] = frozenset()


def skills_after(
    before: Sequence[Skill], result: Result, team_size: int, paid: Collection[tuple[int, int]]
) -> list[Skill]:
    """`paid` holds each (side, rival) for which the rival's forfeit pays the side."""
    places = result.places
    teams = in_teams([_MODEL.rating(skill.mu, skill.sigma) for skill in before], team_size)
    sides_of = in_teams(range(len(places)), team_size)
    best = [min(team) for team in in_teams(places, team_size)]

    @cache
    def rated(order: tuple[int, ...]) -> dict[int, list[PlackettLuceRating]]:
        return dict(zip(order, _MODEL.rate([list(teams[team]) for team in order]), strict=True))

    def counts(team: int, side: int) -> bool:
        if side in result.forfeited:
            return best[team] < places[side]
        if best[team] <= places[side]:
            return result.absent.isdisjoint(sides_of[team])
        return all((side, rival) in paid for rival in sides_of[team] if rival in result.forfeited)

    def by_place(side: int) -> Skill:
        """Teams that share a place take turns at its positions, and each member gets its mean.

        The model's own rule for ties can pay a shared first place less than the place after it.
        """
        own, member = divmod(side, team_size)
        # A deserter is placed below its allies, and is rated as if its team had come there.
        ranks = [*best[:own], places[side], *best[own + 1 :]]
        counted = [team for team in range(len(teams)) if team == own or counts(team, side)]
        if len(counted) == 1:
            return before[side]
        order = tuple(sorted(counted, key=ranks.__getitem__))
        tied = tuple(team for team in order if ranks[team] == places[side])
        start = order.index(tied[0])
        ahead, behind = order[:start], order[start + len(tied) :]
        turns = [rated(ahead + tied[turn:] + tied[:turn] + behind) for turn in range(len(tied))]
        skills = [turn[own][member] for turn in turns]
        return Skill(fmean([s.mu for s in skills]), fmean([s.sigma for s in skills]))

    after = []
    for side, old in enumerate(before):
        new = by_place(side)
        if side in result.forfeited:  # It costs a point at least, however strong the rival.
            new = Skill(min(new.mu, old.mu - 1 / POINTS_PER_MU), new.sigma)
        elif side in result.absent and new.mu >= old.mu:
            new = old
        after.append(new)
    return after
