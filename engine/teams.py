"""How sides make up teams. Side `s` is in team `s // team_size`, so by default each is its own."""

from collections.abc import Collection, Sequence
from typing import TypeVar

from fracas.engine.errors import FracasError
from fracas.engine.mode import AnyMode

T = TypeVar("T")


def check_team_size(mode: AnyMode) -> None:
    size = mode.team_size
    if type(size) is not int or size < 1 or mode.max_players % size:
        raise FracasError(
            f"{mode.name}: team_size must be a whole number that divides max_players "
            f"({mode.max_players}), not {size!r}"
        )


def sides_needed(mode: AnyMode, players: int) -> int:
    """The sides of a fight for so many players. Rival teams are whole, and two or more."""
    sides, size = max(players, mode.min_players), mode.team_size
    if 1 < size < mode.max_players:
        return max(2 * size, sides + -sides % size)
    return sides


def in_teams(by_side: Sequence[T], team_size: int) -> list[Sequence[T]]:
    return [by_side[first : first + team_size] for first in range(0, len(by_side), team_size)]


def in_seats(teams: Sequence[Sequence[T]], team_size: int) -> list[T | None]:
    """The teams' members by side, up to the last of them. None is a seat that is still free."""
    seats: list[T | None] = []
    for number, team in enumerate(teams):
        if team:
            seats += [None] * (number * team_size - len(seats))
            seats += team
    return seats


def teams_out(sides_out: Sequence[int], sides: int, team_size: int) -> list[int]:
    """The teams that have no side left, in the order in which they lost their last."""
    left = [len(team) for team in in_teams(range(sides), team_size)]
    out = []
    for team in (side // team_size for side in sides_out):
        left[team] -= 1
        if not left[team]:
            out.append(team)
    return out


def final_places(places: Sequence[int], team_size: int, deserters: Collection[int]) -> list[int]:
    """Each side takes the best place in its team, except that deserters come last."""
    best = [min(team) for team in in_teams(places, team_size)]
    shared = [best[side // team_size] for side in range(len(places))]
    if not deserters:
        return shared
    ranks = [(side in deserters, place) for side, place in enumerate(shared)]
    return [1 + sum(other < rank for other in ranks) for rank in ranks]
