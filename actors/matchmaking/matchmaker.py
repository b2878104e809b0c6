"""The actor that moves players between the queues, the rooms and their next fight.

A player is in at most one place: a queue, a room, a rematch, or a match that is forming. While its
match forms its requests wait, so that their answer is definite: the fight is on disk, or never will
be.
"""

import asyncio
import math
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from fracas.actors import log
from fracas.actors.expiring import Expiring
from fracas.actors.matchmaking.loadouts import rechecked
from fracas.actors.matchmaking.opening import UNCERTAIN, KeyConflict, OpenResult, retry_open
from fracas.actors.matchmaking.queues import Queues
from fracas.actors.matchmaking.rematches import Rematches
from fracas.actors.matchmaking.rooms import Room, Rooms, normalize_code
from fracas.actors.matchmaking.tickets import Ticket
from fracas.actors.messages import (
    COULD_NOT_START,
    DONE,
    UNAVAILABLE,
    Arrive,
    AskRematch,
    AwaitMatch,
    ChooseTeam,
    CreateRoom,
    Depart,
    Done,
    Enqueue,
    Entrant,
    FindRoom,
    JoinRoom,
    Leave,
    ListLobbies,
    Lobbies,
    LobbyRequest,
    Queued,
    Refused,
    Reply,
    RoomState,
    StartRoom,
    Verdict,
)
from fracas.actors.node import Node
from fracas.actors.runtime import Actor, Alarm
from fracas.engine.commands import DEFAULT_TERMS, Seat, Terms
from fracas.store import players, rooms
from fracas.store.records import NewFight

MATCH_MEMORY_SECONDS = 60
SECOND_TAP_SECONDS = 2
REQUEUE_SECONDS = 30
RECHECK_SECONDS = 0.5
KEYS_REMEMBERED = 8
MAX_WAITING_PER_PLAYER = 8
MAX_LOBBIES_LISTED = 100
MAX_ROOMS = 50_000

NO_SUCH_ROOM = Refused("not_found", "no room has that code")
NOT_IN_A_ROOM = Refused("not_found", "you are not in a room")
ROOM_STARTED = Refused("full", "that room is full, and its fight has started")
ALREADY_FACING = Refused("full", "you already face each other in another fight")
ROOM_KEY_USED = Refused("stale", "that room's key has already led to a fight: make a new room")


class _Call(Struct, frozen=True):
    request: LobbyRequest
    reply: Reply


@dataclass(eq=False, slots=True)
class _Match:
    """One player's latest match, and the requests that wait for it to form."""

    fight: str
    ticket: Ticket
    room: RoomState | None
    waiting: list[_Call] = field(default_factory=list)
    opened_at: float = 0


class _Rechecked(Struct, frozen=True):
    fights: dict[Ticket, frozenset[str]]


class _StoredRooms(Struct, frozen=True):
    by_code: dict[str, bytes]


class _Tick:
    pass


Mail: TypeAlias = _Call | OpenResult | KeyConflict | _Rechecked | _StoredRooms | _Tick


class Matchmaker(Actor[Mail]):
    mailbox_limit = 20_000

    def __init__(self, node: Node) -> None:
        super().__init__(node.runtime)
        self._node = node
        self._queues = Queues(node)
        self._rooms = Rooms(node, MATCH_MEMORY_SECONDS)
        self._rematches = Rematches(node)
        self._rechecking = False
        self._forming: dict[str, _Match] = {}
        self._matched: Expiring[_Match] = Expiring(MATCH_MEMORY_SECONDS)
        self._departed: Expiring[Ticket] = Expiring(REQUEUE_SECONDS)
        self._alarm = Alarm(self, _Tick())
        # Requests wait here until the stored rooms have been read.
        self._early: list[_Call] | None = []
        node.runtime.metrics.tickets.set_function(
            lambda: len(self._queues.tickets) + len(self._rooms.by_player)
        )

    def ask(self, request: LobbyRequest, reply: Reply) -> None:
        if isinstance(request, Depart):
            self.tell(_Call(request, reply))
        elif not self.offer(_Call(request, reply)):
            reply(UNAVAILABLE)

    def entrants(self) -> Iterator[Entrant]:
        """Everyone who waits in a queue or a room, or for a rematch."""
        yield from (ask.entrant for ask in self._rematches.by_player.values())
        yield from (ticket.entrant for ticket in self._queues.tickets.values())
        yield from (room.members[player] for player, room in self._rooms.by_player.items())

    def receive(self, message: Mail) -> None:
        match message:
            case _Call():
                self._take(message)
            case _StoredRooms(by_code):
                early, self._early = self._early or [], None
                self._rooms.restore(by_code)
                for call in early:
                    self._take(call)
            case OpenResult(new_fight, verdict):
                self._opened(new_fight, verdict)
            case KeyConflict(new_fight, with_used_keys):
                self._cancel_match(new_fight, with_used_keys)
            case _Rechecked(fights):
                self._rechecking = False
                self._queues.recheck(fights)
        self._tick()

    def failed(self, error: Exception, message: Mail | None) -> None:
        log.error("matchmaker failed", exc_info=error)
        self.dead_letter(message)

    def dead_letter(self, message: Mail | None) -> None:
        if isinstance(message, _Call):
            message.reply(UNAVAILABLE)

    def stop(self) -> None:
        super().stop()
        self._alarm.cancel()
        self._rooms.writer.stop()
        while self._early:
            self._early.pop().reply(UNAVAILABLE)
        for match in self._forming.values():
            for call in match.waiting:
                call.reply(UNAVAILABLE)
        self._forming.clear()

    def _take(self, call: _Call) -> None:
        if self._early is not None:
            self._await_rooms(call, self._early)
        elif match := self._forming.get(_player_of(call.request)):
            self._defer(call, match)
        else:
            self._serve(call)

    def _await_rooms(self, call: _Call, early: list[_Call]) -> None:
        """They are read at the first request: only then is any former server sure to be gone."""

        async def read() -> Mail:
            return _StoredRooms(await self._node.read_with_retry(rooms.load))

        if not early:
            self.spawn(read)
        if len(early) < self.mailbox_limit or isinstance(call.request, Depart):
            early.append(call)
        else:
            call.reply(UNAVAILABLE)

    def _serve(self, call: _Call) -> None:
        """A change to a player's room is confirmed only once it is on disk."""
        player = _player_of(call.request)
        had_room = player in self._rooms.by_player
        verdict = self._answer(call.request)
        room = self._rooms.by_player.get(player)
        if room and isinstance(verdict, RoomState) and not isinstance(call.request, Arrive):
            self._rooms.writer.reply_once_written(call.reply, room.state)
        elif had_room and isinstance(call.request, Leave):
            self._rooms.writer.reply_once_written(call.reply, lambda: verdict)
        else:
            call.reply(verdict)

    def _defer(self, call: _Call, match: _Match) -> None:
        if len(match.waiting) < MAX_WAITING_PER_PLAYER or isinstance(call.request, Depart):
            match.waiting.append(call)
        else:
            call.reply(UNAVAILABLE)

    def _answer(self, request: LobbyRequest) -> Verdict:
        match request:
            case Enqueue(entrant, versus_bots):
                return self._enqueue(entrant, versus_bots)
            case Arrive(player, connection):
                return self._arrive(player, connection)
            case Depart(player, connection):
                ticket = self._queues.tickets.get(player)
                if ticket and ticket.entrant.connection == connection:
                    self._queues.remove(player)
                    self._departed.put(player, ticket, self.runtime.now())
                ask = self._rematches.by_player.get(player)
                if ask and ask.entrant.connection == connection:
                    self._rematches.remove(player)
                self._rooms.depart(player, connection)
                return DONE
            case Leave(player):
                late = None if self._withdraw(player) else self._matched.get(player)
                return Done(late.fight) if late else DONE
            case AwaitMatch():
                return DONE
            case CreateRoom(entrant, terms):
                return self._create(entrant, terms)
            case FindRoom(code):
                return self._rooms.find(normalize_code(code)) or NO_SUCH_ROOM
            case JoinRoom(entrant, code):
                return self._join(entrant, normalize_code(code))
            case StartRoom(player):
                return self._start_by_host(player)
            case ChooseTeam(player, team):
                return self._choose_team(player, team)
            case AskRematch():
                return self._rematch(request)
            case ListLobbies():
                states = self._queues.states(self.runtime.now())
                return Lobbies(tuple(islice(states, MAX_LOBBIES_LISTED)))

    def _tick(self) -> None:
        """Start the matches that are ready, drop what has expired, and set the next alarm."""
        now = self.runtime.now()
        for by_side in list(self._queues.take_ready(now)):
            self._start_from_queue(by_side)
        if self._queues.held and not self._rechecking:
            self._rechecking = True
            self.spawn(self._recheck)
        self._rooms.expire(now)
        self._matched.expire(now)
        self._departed.expire(now)
        timed = self._queues, self._rooms, self._matched, self._departed
        due = min(each.next_due() for each in timed)
        if due < math.inf:
            self._alarm.set(due)

    async def _recheck(self) -> _Rechecked:
        """No fight tells the matchmaker that it has ended, so it asks the store."""
        await asyncio.sleep(RECHECK_SECONDS)
        held = [member for ticket in self._queues.held for member in ticket.members]
        query = partial(players.fights_of, [ticket.entrant.player.id for ticket in held])
        return _Rechecked(dict(zip(held, await self._node.read_with_retry(query), strict=True)))

    def _enqueue(self, entrant: Entrant, versus_bots: bool) -> Verdict:
        player, key = entrant.player.id, entrant.key
        old, match = self._queues.tickets.get(player), self._matched.get(player)
        if key is not None and old and key in old.keys:
            return _queued(old.entrant)
        if key is not None and match and key in match.ticket.keys:
            return _queued(match.ticket.entrant, match.fight)
        if match and self._is_second_tap(entrant, versus_bots, match):
            return _queued(entrant, match.fight)
        if refusal := self._queues.parties.refusal(entrant):
            return refusal
        self._withdraw(player)
        self._matched.discard(player)
        keys = (key, *old.keys) if old else (key,)
        ticket = Ticket(entrant, self.runtime.now(), keys[:KEYS_REMEMBERED])
        departed = self._departed.get(player)
        if key is not None and departed and key in departed.keys:
            ticket.since = departed.since
        ticket.fights, ticket.versus_bots = frozenset(_fights_of(entrant, match)), versus_bots
        if versus_bots and not entrant.party:
            self._start_from_queue([ticket], rated=False)
        else:
            self._queues.add(ticket)
        return _queued(entrant)

    def _is_second_tap(self, entrant: Entrant, versus_bots: bool, match: _Match) -> bool:
        """Whether a request with no key repeats the one just matched, and so crossed `matched`."""
        first = match.ticket.entrant
        return (
            entrant.key is None
            and match.fight not in entrant.seen
            and match.room is None
            and self.runtime.now() - match.opened_at < SECOND_TAP_SECONDS
            and (entrant.mode, entrant.loadout) == (first.mode, first.loadout)
            and versus_bots == match.ticket.versus_bots
        )

    def _rematch(self, ask: AskRematch) -> Verdict:
        player = ask.entrant.player.id
        old, match = self._rematches.by_player.get(player), self._matched.get(player)
        if match and match.ticket.entrant.key == ask.entrant.key:
            return Done(match.fight)
        ask = replace(ask, entrant=replace(ask.entrant, fights=_fights_of(ask.entrant, match)))
        if ask.rated and self._rematches.already_facing(ask):
            return ALREADY_FACING
        if not (old and old.fight == ask.fight):
            self._withdraw(player)
        self._matched.discard(player)
        if by_side := self._rematches.add(ask):
            self._form(by_side, rated=ask.rated, private=ask.private, terms=ask.terms)
        return DONE

    def _arrive(self, player: str, connection: str) -> Verdict:
        if ask := self._rematches.by_player.get(player):
            entrant = replace(ask.entrant, connection=connection)
            self._rematches.add(replace(ask, entrant=entrant))
        if ticket := self._queues.tickets.get(player):
            ticket.entrant = replace(ticket.entrant, connection=connection)
            return _queued(ticket.entrant)
        return self._rooms.arrive(player, connection) or DONE

    def _withdraw(self, player: str) -> bool:
        """Take a player out of its queue, room or rematch, and say whether it was in one."""
        return any(place.remove(player) for place in (self._queues, self._rooms, self._rematches))

    def _create(self, entrant: Entrant, terms: Terms) -> Verdict:
        player, key = entrant.player.id, entrant.key
        old, match = self._rooms.by_player.get(player), self._matched.get(player)
        if key is not None and old and key == old.members[player].key:
            return old.state()
        if key is not None and match and match.room and key == match.ticket.entrant.key:
            return match.room
        if len(self._rooms.by_code) >= MAX_ROOMS:
            return Refused("full", "the server holds as many rooms as it may")
        return self._seat(entrant, self._rooms.create(entrant.mode, terms))

    def _join(self, entrant: Entrant, code: str) -> Verdict:
        if room := self._rooms.by_code.get(code):
            return self._seat(entrant, room)
        if started := self._rooms.started.get(code):
            seated = any(player.id == entrant.player.id for player in started.players)
            return started if seated else ROOM_STARTED
        return NO_SUCH_ROOM

    def _seat(self, entrant: Entrant, room: Room) -> Verdict:
        player = entrant.player.id
        if isinstance(team := room.team_for(entrant), Refused):
            return team
        entrant = replace(entrant, team=team)
        if self._rooms.by_player.get(player) is room:
            entrant = replace(entrant, key=room.members[player].key)
        else:
            self._withdraw(player)
        self._matched.discard(player)
        self._rooms.add(entrant, room)
        if len(room.members) == room.seats:
            self._start(room)
        return room.state()

    def _choose_team(self, player: str, team: int) -> Verdict:
        if room := self._rooms.by_player.get(player):
            return self._seat(replace(room.members[player], team=team), room)
        return NOT_IN_A_ROOM

    def _start_by_host(self, player: str) -> Verdict:
        room, match = self._rooms.by_player.get(player), self._matched.get(player)
        if room is None:
            return DONE if match and match.room else NOT_IN_A_ROOM
        if next(iter(room.members)) != player:
            return Refused("not_yours", "only the room's host can start it")
        self._start(room)
        return DONE

    def _start_from_queue(self, by_side: Sequence[Ticket | None], rated: bool = True) -> None:
        """If a loadout is no longer valid, the other players go back to the queue."""
        tickets, valid = list(filter(None, by_side)), []
        for ticket in tickets:
            if entrant := rechecked(self._node, ticket.entrant):
                ticket.entrant = entrant
                valid.append(entrant)
        if len(valid) == len(tickets):
            self._form(by_side, rated)
            return
        for entrant in valid:
            self._enqueue(entrant, versus_bots=False)
        self.tell(_Tick())

    def _start(self, room: Room) -> None:
        """If a loadout is no longer valid, its player loses the seat and the room stays open."""
        seated = list(room.members.items())
        for player, member in seated:
            if entrant := rechecked(self._node, member):
                room.members[player] = entrant
            else:
                self._rooms.remove(player)
        if len(room.members) < len(seated):
            return
        self._rooms.start(room)
        tickets = [Ticket(each, self.runtime.now()) if each else None for each in room.by_side()]
        self._form(tickets, rated=False, private=True, terms=room.terms, room=room.state())

    def _form(
        self,
        by_side: Sequence[Ticket | None],
        rated: bool,
        private: bool = False,
        terms: Terms = DEFAULT_TERMS,
        room: RoomState | None = None,
    ) -> None:
        tickets = list(filter(None, by_side))
        book = self._node.rulebooks.current[tickets[0].entrant.mode]
        entrants = [ticket.entrant if ticket else None for ticket in by_side]
        try:
            new_fight = book.new_fight(
                [Seat(e.player.id, e.player.name, e.loadout) if e else None for e in entrants],
                rated=rated,
                private=private,
                keys=[e.key if e else None for e in entrants],
                terms=terms,
            )
        except Exception as error:  # The mode's bots are at fault, and only this fight suffers.
            log.error("fight could not start", mode=book.mode.name, exc_info=error)
            for ticket in tickets:
                self._node.bus.notify(ticket.entrant.player.id, COULD_NOT_START)
            if room:
                self._rooms.writer.note_change(room.code)
            return
        new_fight = replace(new_fight, room=room.code if room else None)
        for ticket in tickets:
            self._forming[ticket.entrant.player.id] = _Match(new_fight.fight, ticket, room)
        self._node.bus.open_fight(new_fight, lambda said: self.tell(OpenResult(new_fight, said)))

    def _opened(self, new_fight: NewFight, verdict: Verdict) -> None:
        if verdict in UNCERTAIN:
            self.spawn(lambda: retry_open(self._node, new_fight, verdict))
            return
        for player, match in self._release(new_fight):
            if isinstance(verdict, Refused):
                self._node.bus.notify(player, verdict)
            else:
                match.opened_at = self.runtime.now()
                self._matched.put(player, match, self.runtime.now())

    def _cancel_match(self, new_fight: NewFight, with_used_keys: Set[str]) -> None:
        for player, match in self._release(new_fight):
            if match.room:
                self._node.bus.notify(player, ROOM_KEY_USED)
            elif player not in with_used_keys:
                self._enqueue(match.ticket.entrant, versus_bots=False)

    def _release(self, new_fight: NewFight) -> Iterator[tuple[str, _Match]]:
        """Yield each player of a match that has stopped forming, and requeue its requests."""
        if new_fight.room:
            self._rooms.writer.note_change(new_fight.room)
        for player in filter(None, (seat.player for seat in new_fight.setup.seats)):
            match = self._forming.pop(player)
            yield player, match
            while match.waiting:
                self.tell(match.waiting.pop(0))


def _fights_of(entrant: Entrant, latest: _Match | None) -> tuple[str, ...]:
    """The player's latest match may have opened after its fights were read from the store."""
    if latest and latest.fight not in entrant.seen:
        return (*entrant.fights, latest.fight)
    return entrant.fights


def _player_of(request: LobbyRequest) -> str:
    if isinstance(request, Enqueue | CreateRoom | JoinRoom | AskRematch):
        return request.entrant.player.id
    return "" if isinstance(request, FindRoom | ListLobbies) else request.player


def _queued(entrant: Entrant, fight: str | None = None) -> Queued:
    return Queued(entrant.mode, entrant.tier, entrant.key, fight)
