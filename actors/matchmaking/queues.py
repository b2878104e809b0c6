"""Who is matched with whom. Each mode and tier has a queue, which the matchmaker drives.

A game with teams uses a `TeamQueue`, one for two a `RatingQueue`, and any other a `LobbyQueue`.
"""

import heapq
import math
from bisect import bisect_left
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Protocol

from fracas.actors.matchmaking.team_queue import TeamQueue
from fracas.actors.matchmaking.tickets import Announce, Parties, Ticket, lobby_of
from fracas.actors.messages import Entrant, LobbyState
from fracas.actors.node import Node
from fracas.actors.settings import Timing
from fracas.engine.mode import AnyMode

OPENING_WINDOW = 300
WINDOW_GROWTH_PER_SECOND = 50


class Queue(Protocol):
    def add(self, ticket: Ticket, now: float) -> None: ...

    def remove(self, ticket: Ticket, now: float) -> None: ...

    def take_ready(self, now: float) -> Iterator[Sequence[Ticket | None]]:
        """Remove the groups that should fight now, each by side. Bots will fill the free seats."""

    def next_due(self) -> float:
        """When a group may next be ready."""

    def states(self, now: float) -> Iterator[LobbyState]: ...


class RatingQueue:
    """Pairs two tickets once either's window of rating takes in the other.

    The nearest rival is always a neighbour in rating order, so only neighbours are considered, and
    the time at which they will match is known when they meet. Nothing is ever scanned.
    """

    def __init__(self, timing: Timing) -> None:
        self._bot_fill = math.inf if timing.bot_fill_seconds is None else timing.bot_fill_seconds
        self._ranks: list[tuple[int, int]] = []
        self._oldest_first: OrderedDict[int, Ticket] = OrderedDict()
        # A heap of (due time, rating gap, serial, serial). An entry is void once either has left.
        self._pairings: list[tuple[float, int, int, int]] = []

    def add(self, ticket: Ticket, now: float) -> None:
        place = bisect_left(self._ranks, ticket.rank)
        self._ranks.insert(place, ticket.rank)
        self._oldest_first[ticket.serial] = ticket
        self._schedule_pair(place - 1, now)
        self._schedule_pair(place, now)

    def remove(self, ticket: Ticket, now: float) -> None:
        place = bisect_left(self._ranks, ticket.rank)
        del self._ranks[place], self._oldest_first[ticket.serial]
        if self._ranks:
            self._schedule_pair(place - 1, now)
        else:
            self._pairings.clear()

    def take_ready(self, now: float) -> Iterator[list[Ticket]]:
        waiting = self._oldest_first
        while self._pairings and self._pairings[0][0] <= now:
            _, _, *serials = heapq.heappop(self._pairings)
            if all(serial in waiting for serial in serials):
                yield self._take([waiting[serial] for serial in sorted(serials)], now)
        while self._bots_due() <= now:
            yield self._take([next(iter(waiting.values()))], now)

    def next_due(self) -> float:
        return min(self._pairings[0][0] if self._pairings else math.inf, self._bots_due())

    def states(self, now: float) -> Iterator[LobbyState]:
        if tickets := self._oldest_first.values():
            yield lobby_of(tickets)

    def _bots_due(self) -> float:
        oldest = next(iter(self._oldest_first.values()), None)
        return oldest.since + self._bot_fill if oldest else math.inf

    def _take(self, tickets: list[Ticket], now: float) -> list[Ticket]:
        for ticket in tickets:
            self.remove(ticket, now)
        return tickets

    def _schedule_pair(self, place: int, now: float) -> None:
        """Work out when the ticket at `place` will match the next one up."""
        if not 0 <= place < len(self._ranks) - 1:
            return
        (low, first), (high, second) = self._ranks[place : place + 2]
        pair = self._oldest_first[first], self._oldest_first[second]
        due = now
        if all(ticket.entrant.rating is not None for ticket in pair):
            wait = (high - low - OPENING_WINDOW) / WINDOW_GROWTH_PER_SECOND
            due = max(now, min(ticket.since for ticket in pair) + wait)
        heapq.heappush(self._pairings, (due, high - low, first, second))


@dataclass(eq=False, slots=True)
class _Lobby:
    tickets: list[Ticket] = field(default_factory=list)


class LobbyQueue:
    """Seats players in order of arrival. A lobby counts down while it has the mode's minimum."""

    def __init__(self, mode: AnyMode, timing: Timing, on_change: Announce) -> None:
        self._mode = mode
        self._countdown = timing.lobby_seconds if mode.min_players < mode.max_players else 0
        self._bot_fill = math.inf if timing.bot_fill_seconds is None else timing.bot_fill_seconds
        self._on_change = on_change
        self._lobby_of: dict[Ticket, _Lobby] = {}
        self._with_seats: OrderedDict[_Lobby, None] = OrderedDict()
        # At most one lobby is below the minimum, or two would each wait for the other's players.
        self._short: _Lobby | None = None
        # All countdowns have the same length, so the first here is the next to end.
        self._starts: OrderedDict[_Lobby, float] = OrderedDict()

    def add(self, ticket: Ticket, now: float) -> None:
        lobby = next(iter(self._with_seats), None) or _Lobby()
        lobby.tickets.append(ticket)
        self._lobby_of[ticket] = lobby
        self._update(lobby, now)

    def remove(self, ticket: Ticket, now: float) -> None:
        lobby = self._lobby_of.pop(ticket)
        lobby.tickets.remove(ticket)
        if self._short and self._short is not lobby and self._is_short(lobby):
            self._merge(self._short, lobby, now)
        self._update(lobby, now)

    def take_ready(self, now: float) -> Iterator[list[Ticket]]:
        while True:
            due, lobby = self._next()
            if lobby is None or due > now:
                return
            tickets, lobby.tickets = lobby.tickets, []
            for ticket in tickets:
                del self._lobby_of[ticket]
            self._update(lobby, now)
            yield tickets

    def next_due(self) -> float:
        return self._next()[0]

    def states(self, now: float) -> Iterator[LobbyState]:
        if self._short:
            yield self._state(self._short, now)
        yield from (self._state(lobby, now) for lobby in self._starts)

    def _is_short(self, lobby: _Lobby) -> bool:
        return 0 < len(lobby.tickets) < self._mode.min_players

    def _next(self) -> tuple[float, _Lobby | None]:
        times = [(due, lobby) for lobby, due in islice(self._starts.items(), 1)]
        if short := self._short:
            times.append((min(ticket.since for ticket in short.tickets) + self._bot_fill, short))
        return min(times, key=lambda time: time[0], default=(math.inf, None))

    def _merge(self, source: _Lobby, target: _Lobby, now: float) -> None:
        while source.tickets and len(target.tickets) < self._mode.max_players:
            ticket = source.tickets.pop(0)
            target.tickets.append(ticket)
            self._lobby_of[ticket] = target
        self._update(source, now)

    def _update(self, lobby: _Lobby, now: float) -> None:
        size = len(lobby.tickets)
        if 0 < size < self._mode.max_players:
            self._with_seats.setdefault(lobby)
        else:
            self._with_seats.pop(lobby, None)
        if self._is_short(lobby):
            self._short = lobby
        elif self._short is lobby:
            self._short = None
        if size >= self._mode.min_players:
            self._starts.setdefault(lobby, now + self._countdown)
        else:
            self._starts.pop(lobby, None)
        if lobby.tickets:
            self._on_change(lobby.tickets, self._state(lobby, now))

    def _state(self, lobby: _Lobby, now: float) -> LobbyState:
        start = self._starts.get(lobby)
        return lobby_of(lobby.tickets, None if start is None else start - now)


class Queues:
    """The queues of all modes and tiers. A player has at most one ticket among them.

    Two who play in one fight are never in a queue together, and so are never matched again
    meanwhile: the later is `held` until the other has gone, or the fight is over.
    """

    def __init__(self, node: Node) -> None:
        self.tickets: dict[str, Ticket] = {}
        self.parties = Parties(self._announce)
        self._node = node
        self._queues: dict[tuple[str, str], Queue] = {}
        self._versus_bots: list[Ticket] = []
        self.held: dict[Ticket, None] = {}
        self._queued_fights: set[tuple[str, str, str]] = set()

    def add(self, ticket: Ticket) -> None:
        self.tickets[ticket.entrant.player.id] = ticket
        if (whole := self.parties.add(ticket)) is None:
            return
        if whole.entrant.party and whole.entrant.party.versus_bots:
            self._versus_bots.append(whole)
        else:
            self._admit(whole)

    def remove(self, player: str) -> bool:
        ticket = self.tickets.pop(player, None)
        if ticket and (queued := self.parties.remove(ticket)):
            if queued in self.held:
                del self.held[queued]
            else:
                self._queue_for(queued.entrant).remove(queued, self._node.runtime.now())
                self._release(queued.members)
        return ticket is not None

    def recheck(self, fights: Mapping[Ticket, frozenset[str]]) -> None:
        """Take note of the fights that some players are still in, and admit those who may enter."""
        for ticket in list(self.held):
            for member in ticket.members:
                member.fights = fights.get(member, member.fights)
            self._admit(ticket)

    def take_ready(self, now: float) -> Iterator[Sequence[Ticket | None]]:
        while self._versus_bots:
            yield self._take(self._versus_bots.pop().members)
        for queue in self._queues.values():
            for seats in list(queue.take_ready(now)):
                self._release(filter(None, seats))
                yield self._take(seats)

    def next_due(self) -> float:
        return min((queue.next_due() for queue in self._queues.values()), default=math.inf)

    def states(self, now: float) -> Iterator[LobbyState]:
        for queue in self._queues.values():
            yield from queue.states(now)

    def _admit(self, ticket: Ticket) -> None:
        fights = _fights_by_queue(ticket.members)
        if self._queued_fights.isdisjoint(fights):
            self.held.pop(ticket, None)
            self._queued_fights |= fights
            self._queue_for(ticket.entrant).add(ticket, self._node.runtime.now())
        else:
            self.held[ticket] = None

    def _release(self, leaving: Iterable[Ticket]) -> None:
        if fights := _fights_by_queue(leaving):
            self._queued_fights -= fights
            self.recheck({})

    def _take(self, seats: Sequence[Ticket | None]) -> Sequence[Ticket | None]:
        for ticket in filter(None, seats):
            del self.tickets[ticket.entrant.player.id]
            self.parties.disband(ticket)
        return seats

    def _queue_for(self, entrant: Entrant) -> Queue:
        name = (entrant.mode, entrant.tier)
        if name not in self._queues:
            mode, timing = self._node.rulebooks.current[entrant.mode].mode, self._node.timing
            if mode.team_size > 1:
                self._queues[name] = TeamQueue(mode, timing, self._announce)
            elif mode.min_players == mode.max_players == 2:
                self._queues[name] = RatingQueue(timing)
            else:
                self._queues[name] = LobbyQueue(mode, timing, self._announce)
        return self._queues[name]

    def _announce(self, tickets: list[Ticket], state: LobbyState) -> None:
        for ticket in tickets:
            self._node.bus.notify(ticket.entrant.player.id, state)


def _fights_by_queue(tickets: Iterable[Ticket]) -> set[tuple[str, str, str]]:
    return {(t.entrant.mode, t.entrant.tier, fight) for t in tickets for fight in t.fights}
