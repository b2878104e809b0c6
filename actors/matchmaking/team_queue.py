"""The queue of a mode with teams: parties stay whole, and the teams' ratings are evened out."""

import math
from collections import OrderedDict
from collections.abc import Iterator
from itertools import combinations, islice, product
from typing import TypeAlias

from fracas.actors.matchmaking.tickets import Announce, Ticket, lobby_of
from fracas.actors.messages import LobbyState
from fracas.actors.settings import Timing
from fracas.engine.mode import AnyMode
from fracas.engine.teams import in_seats

Team: TypeAlias = list[Ticket]
"""A ticket for each of its parties and lone players."""


class TeamQueue:
    """Keeps a line-up for the next fight, which starts at once when it is full.

    It counts down while it has the mode's minimum, as a lobby does.
    """

    def __init__(self, mode: AnyMode, timing: Timing, on_change: Announce) -> None:
        self._mode = mode
        self._countdown = timing.lobby_seconds
        self._bot_fill = math.inf if timing.bot_fill_seconds is None else timing.bot_fill_seconds
        self._on_change = on_change
        # By the size of their party, largest first, and then oldest first.
        self._waiting: dict[int, OrderedDict[Ticket, None]] = {
            size: OrderedDict() for size in range(mode.team_size, 0, -1)
        }
        self._lineup: list[Team] = []
        self._starts: float | None = None

    def add(self, ticket: Ticket, now: float) -> None:
        self._waiting[len(ticket.members)][ticket] = None
        self._line_up(now)

    def remove(self, ticket: Ticket, now: float) -> None:
        del self._waiting[len(ticket.members)][ticket]
        self._line_up(now)

    def take_ready(self, now: float) -> Iterator[list[Ticket | None]]:
        while self.next_due() <= now:
            teams = self._lineup
            for ticket in (ticket for team in teams for ticket in team):
                del self._waiting[len(ticket.members)][ticket]
            self._starts = None
            self._line_up(now)
            _balance(teams)
            yield in_seats([_players(team) for team in teams], self._mode.team_size)

    def next_due(self) -> float:
        if self._starts is not None:
            return self._starts
        oldest = (next(iter(tickets)).since for tickets in self._waiting.values() if tickets)
        return min(oldest, default=math.inf) + self._bot_fill

    def states(self, now: float) -> Iterator[LobbyState]:
        if players := self._seated():
            yield lobby_of(players, None if self._starts is None else self._starts - now)

    def _seated(self) -> list[Ticket]:
        return [player for team in self._lineup for player in _players(team)]

    def _line_up(self, now: float) -> None:
        mode = self._mode
        candidates = [
            ticket
            for size, tickets in self._waiting.items()
            for ticket in islice(tickets, mode.max_players // size)
        ]
        self._lineup = []
        while candidates and len(self._lineup) < mode.max_players // mode.team_size:
            self._lineup.append(team := _fullest_team(candidates, mode.team_size))
            candidates = [ticket for ticket in candidates if ticket not in team]
        seated = self._seated()
        if len(seated) == mode.max_players:
            self._starts = now
        elif len(seated) < mode.min_players:
            self._starts = None
        elif self._starts is None:
            self._starts = now + self._countdown
        for state in self.states(now):
            self._on_change(seated, state)


def _players(team: Team) -> list[Ticket]:
    return [member for ticket in team for member in ticket.members]


def _fullest_team(candidates: list[Ticket], team_size: int) -> Team:
    """The tickets that fill most of a team's seats, preferring those that are listed first."""
    by_size: dict[int, Team] = {0: []}
    for ticket in candidates:
        for size, team in list(by_size.items()):
            if (larger := size + len(ticket.members)) <= team_size:
                by_size.setdefault(larger, [*team, ticket])
    return by_size[max(by_size)]


def _balance(teams: list[Team]) -> None:
    """Swap tickets of one size between two teams, for as long as that narrows their rating gap."""
    while any(_swap(one, other) for one, other in combinations(teams, 2)):
        pass


def _swap(one: Team, other: Team) -> bool:
    if len(_players(one)) != len(_players(other)):
        return False  # Bots will join, whose strength is unknown.
    gap = sum(map(_rating, one)) - sum(map(_rating, other))
    swaps = [
        (abs(gap - 2 * (_rating(leaving) - _rating(coming))), here, there)
        for (here, leaving), (there, coming) in product(enumerate(one), enumerate(other))
        if len(leaving.members) == len(coming.members)
    ]
    new_gap, here, there = min(swaps, default=(abs(gap), 0, 0))
    if new_gap < abs(gap):
        one[here], other[there] = other[there], one[here]
    return new_gap < abs(gap)


def _rating(ticket: Ticket) -> int:
    return sum(member.rank[0] for member in ticket.members)
