"""How a fight ended for one side, in the terms that people use."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from fracas.engine import Data, Event
from fracas.engine.scene import winners_of


class Result(NamedTuple):
    """`place` is among `teams`, and is worth telling only when the `word` is `placed`."""

    word: Literal["won", "drew", "lost", "placed", "aborted"]
    place: int
    teams: int


def team_of(sides: Sequence[Data], side: int) -> int:
    """A fight of event format 1 names no teams, so each side is its own."""
    team = sides[side].get("team")
    return side if team is None else int(team)


def teams_of(sides: Sequence[Data]) -> list[list[int]]:
    teams: dict[int, list[int]] = {}
    for side in range(len(sides)):
        teams.setdefault(team_of(sides, side), []).append(side)
    return list(teams.values())


def result_for(sides: Sequence[Data], ended: Event, side: int) -> Result:
    places, teams = ended["places"], teams_of(sides)
    rivals = (team for team in teams if side not in team)
    place = 1 + sum(min(places[rival] for rival in team) < places[side] for team in rivals)
    if ended["reason"] == "aborted":
        return Result("aborted", place, len(teams))
    if side in winners_of(ended):
        return Result("won", place, len(teams))
    if ended["reason"] == "draw" and places[side] == 1:
        return Result("drew", place, len(teams))
    return Result("placed" if len(teams) > 2 and place > 1 else "lost", place, len(teams))
