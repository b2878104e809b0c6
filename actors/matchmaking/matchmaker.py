"""Everyone who is waiting for a fight, and the countdowns that start them.

A player is in at most one place: a queue, a room, or a match that is forming. While its match forms
its requests wait, so that their answer is definite: the fight is on disk, or it will never be.
"""

import asyncio
import math
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import TypeAlias

import structlog
from msgspec import Struct
from msgspec.structs import replace

from fracas.actors import messages
from fracas.actors.expiring import Expiring
from fracas.actors.fight.arena import ID_TAKEN
from fracas.actors.matchmaking.queues import Ladder, Lobbies, Queue, Ticket
from fracas.actors.matchmaking.rooms import Room, as_typed, new_code
from fracas.actors.messages import (
    COULD_NOT_START,
    DONE,
    UNAVAILABLE,
    Arrive,
    AwaitMatch,
    CreateRoom,
    Depart,
    Done,
    Enqueue,
    Entrant,
    FindRoom,
    JoinRoom,
    Leave,
    ListLobbies,
    LobbyRequest,
    LobbyState,
    Queued,
    Refused,
    Reply,
    RoomState,
    StartRoom,
    Verdict,
)
from fracas.actors.node import RETRY_SECONDS, Node
from fracas.actors.runtime import Actor, Alarm
from fracas.engine.commands import Seat
from fracas.store import players
from fracas.store.query import StoreUnavailable
from fracas.store.records import NewFight

log = structlog.get_logger()

MATCH_MEMORY_SECONDS = 60
KEYS_REMEMBERED = 8
MAX_WAITING_PER_PLAYER = 8
MAX_LOBBIES_LISTED = 100

NO_SUCH_ROOM = Refused("not_found", "no room has that code")
ROOM_STARTED = Refused("full", "that room is full, and its fight has started")
ROOM_CLASHED = Refused("stale", "that room's key has already led to a fight: make a new room")


class Asked(Struct, frozen=True):
    request: LobbyRequest
    reply: Reply


@dataclass(eq=False, slots=True)
class _Match:
    """One player's latest match, and the requests that wait for it to form."""

    fight: str
    ticket: Ticket
    room: RoomState | None
    waiting: list[Asked] = field(default_factory=list)


class _Opened(Struct, frozen=True):
    new_fight: NewFight
    verdict: Verdict


class _Retry(Struct, frozen=True):
    new_fight: NewFight


class _Clashed(Struct, frozen=True):
    """The fight will never open, since the keys of `spent` have led to others."""

    new_fight: NewFight
    spent: Set[str]


class _Tick:
    pass


Mail: TypeAlias = Asked | _Opened | _Retry | _Clashed | _Tick


class Matchmaker(Actor[Mail]):
    mailbox_limit = 20_000

    def __init__(self, node: Node) -> None:
        super().__init__(node.runtime)
        self._node = node
        self._queues: dict[tuple[str, str], Queue] = {}
        self._tickets: dict[str, Ticket] = {}
        self._rooms: dict[str, Room] = {}
        self._room_of: dict[str, Room] = {}
        self._absent: Expiring[None] = Expiring(node.timing.room_grace)
        self._forming: dict[str, _Match] = {}
        self._matched: Expiring[_Match] = Expiring(MATCH_MEMORY_SECONDS)
        self._started_rooms: Expiring[RoomState] = Expiring(MATCH_MEMORY_SECONDS)
        self._alarm = Alarm(self, _Tick())
        node.runtime.metrics.tickets.set_function(lambda: len(self._tickets) + len(self._room_of))

    def ask(self, request: LobbyRequest, reply: Reply) -> None:
        if isinstance(request, Depart):
            self.tell(Asked(request, reply))
        elif not self.offer(Asked(request, reply)):
            reply(UNAVAILABLE)

    def entrants(self) -> Iterator[Entrant]:
        """All who wait, in a queue or a room."""
        yield from (ticket.entrant for ticket in self._tickets.values())
        yield from (room.members[player] for player, room in self._room_of.items())

    def receive(self, message: Mail) -> None:
        match message:
            case Asked(request, reply):
                if match := self._forming.get(_asker(request)):
                    self._defer(message, match)
                else:
                    reply(self._answer(request))
            case _Opened(new_fight, verdict):
                self._opened(new_fight, verdict)
            case _Retry(new_fight):
                self._open(new_fight)
            case _Clashed(new_fight, spent):
                self._disband(new_fight, spent)
        self._tick()

    def failed(self, error: Exception, message: Mail | None) -> None:
        log.error("matchmaker failed", exc_info=error)
        self.dead_letter(message)

    def dead_letter(self, message: Mail | None) -> None:
        if isinstance(message, Asked):
            message.reply(UNAVAILABLE)

    def stop(self) -> None:
        super().stop()
        self._alarm.cancel()
        for match in self._forming.values():
            for asked in match.waiting:
                asked.reply(UNAVAILABLE)
        self._forming.clear()

    def _defer(self, asked: Asked, match: _Match) -> None:
        if len(match.waiting) < MAX_WAITING_PER_PLAYER or isinstance(asked.request, Depart):
            match.waiting.append(asked)
        else:
            asked.reply(UNAVAILABLE)

    def _answer(self, request: LobbyRequest) -> Verdict:
        match request:
            case Enqueue(entrant, versus_bots):
                return self._enqueue(entrant, versus_bots)
            case Arrive(player, connection):
                return self._arrive(player, connection)
            case Depart(player, connection):
                self._depart(player, connection)
                return DONE
            case Leave(player):
                late = None if self._withdraw(player) else self._matched.get(player)
                return Done(late.fight) if late else DONE
            case AwaitMatch():
                return DONE
            case CreateRoom(entrant):
                return self._create(entrant)
            case FindRoom(code):
                room = self._rooms.get(code := as_typed(code))
                return room.state() if room else self._started_rooms.get(code) or NO_SUCH_ROOM
            case JoinRoom(entrant, code):
                return self._join(entrant, as_typed(code))
            case StartRoom(player):
                return self._start_by_host(player)
            case ListLobbies():
                now = self.runtime.now()
                states = chain.from_iterable(queue.states(now) for queue in self._queues.values())
                return messages.Lobbies(tuple(islice(states, MAX_LOBBIES_LISTED)))

    def _tick(self) -> None:
        """Start what is ripe, forget what has expired, and wake for whichever is next."""
        now = self.runtime.now()
        for queue in self._queues.values():
            for tickets in queue.take_ripe(now):
                for ticket in tickets:
                    del self._tickets[ticket.entrant.player.id]
                self._form(tickets, rated=True)
        for player in self._absent.expire(now):
            self._withdraw(player)
        self._matched.expire(now)
        self._started_rooms.expire(now)
        dues = [queue.next_due() for queue in self._queues.values()]
        dues += self._absent.next_due(), self._matched.next_due(), self._started_rooms.next_due()
        if (due := min(dues)) < math.inf:
            self._alarm.set(due)

    def _enqueue(self, entrant: Entrant, versus_bots: bool) -> Verdict:
        player, key = entrant.player.id, entrant.key
        old, match = self._tickets.get(player), self._matched.get(player)
        if key is not None and old and key in old.keys:
            return _queued(old.entrant)
        if key is not None and match and key in match.ticket.keys:
            return _queued(match.ticket.entrant, match.fight)
        self._withdraw(player)
        self._matched.discard(player)
        now, keys = self.runtime.now(), (key, *old.keys) if old else (key,)
        ticket = Ticket(entrant, now, keys[:KEYS_REMEMBERED])
        if versus_bots:
            self._form([ticket], rated=False)
        else:
            self._tickets[player] = ticket
            self._queue_for(entrant).add(ticket, now)
        return _queued(entrant)

    def _queue_for(self, entrant: Entrant) -> Queue:
        name = (entrant.mode, entrant.tier)
        if name not in self._queues:
            mode, timing = self._node.rulebooks.current[entrant.mode].mode, self._node.timing
            if mode.min_players == mode.max_players == 2:
                self._queues[name] = Ladder(mode, entrant.tier, timing)
            else:
                self._queues[name] = Lobbies(mode, entrant.tier, timing, self._show_lobby)
        return self._queues[name]

    def _show_lobby(self, tickets: list[Ticket], state: LobbyState) -> None:
        for ticket in tickets:
            self._node.bus.notify(ticket.entrant.player.id, state)

    def _arrive(self, player: str, connection: str) -> Verdict:
        if ticket := self._tickets.get(player):
            ticket.entrant = replace(ticket.entrant, connection=connection)
            return _queued(ticket.entrant)
        if room := self._room_of.get(player):
            room.members[player] = replace(room.members[player], connection=connection)
            self._absent.discard(player)
            return room.state()
        return DONE

    def _depart(self, player: str, connection: str) -> None:
        """A ticket goes with its connection. A seat waits: phones drop while sharing a code."""
        ticket, room = self._tickets.get(player), self._room_of.get(player)
        if ticket and ticket.entrant.connection == connection:
            self._withdraw(player)
        elif room and room.members[player].connection == connection:
            self._absent.put(player, None, self.runtime.now())

    def _withdraw(self, player: str) -> bool:
        """Take a player out of its queue or room, and say whether it was in one."""
        if ticket := self._tickets.pop(player, None):
            self._queue_for(ticket.entrant).remove(ticket, self.runtime.now())
        elif room := self._room_of.pop(player, None):
            self._absent.discard(player)
            del room.members[player]
            if room.members:
                self._show_room(room, but=player)
            else:
                del self._rooms[room.code]
        else:
            return False
        return True

    def _create(self, entrant: Entrant) -> Verdict:
        player, key = entrant.player.id, entrant.key
        old, match = self._room_of.get(player), self._matched.get(player)
        if key is not None and old and key == old.members[player].key:
            return old.state()
        if key is not None and match and match.room and key == match.ticket.entrant.key:
            return match.room
        code = new_code(self._rooms, self._started_rooms)
        seats = self._node.rulebooks.current[entrant.mode].mode.max_players
        room = self._rooms[code] = Room(code, entrant.mode, seats)
        return self._seat(entrant, room)

    def _join(self, entrant: Entrant, code: str) -> Verdict:
        if room := self._rooms.get(code):
            return self._seat(entrant, room)
        if started := self._started_rooms.get(code):
            seated = any(player.id == entrant.player.id for player in started.players)
            return started if seated else ROOM_STARTED
        return NO_SUCH_ROOM

    def _seat(self, entrant: Entrant, room: Room) -> RoomState:
        player = entrant.player.id
        if self._room_of.get(player) is room:
            entrant = replace(entrant, key=room.members[player].key)
        else:
            self._withdraw(player)
        self._matched.discard(player)
        room.members[player] = entrant
        self._room_of[player] = room
        self._show_room(room, but=player)
        if len(room.members) == room.seats:
            self._start(room)
        return room.state()

    def _show_room(self, room: Room, but: str) -> None:
        state = room.state()
        for member in room.members:
            if member != but:
                self._node.bus.notify(member, state)

    def _start_by_host(self, player: str) -> Verdict:
        room, match = self._room_of.get(player), self._matched.get(player)
        if room is None:
            return DONE if match and match.room else Refused("not_found", "you are not in a room")
        if next(iter(room.members)) != player:
            return Refused("not_yours", "only the room's host can start it")
        self._start(room)
        return DONE

    def _start(self, room: Room) -> None:
        del self._rooms[room.code]
        self._started_rooms.put(room.code, room.state(), self.runtime.now())
        for member in room.members:
            del self._room_of[member]
            self._absent.discard(member)
        tickets = [Ticket(member, self.runtime.now()) for member in room.members.values()]
        self._form(tickets, rated=False, room=room.state())

    def _form(self, tickets: Sequence[Ticket], rated: bool, room: RoomState | None = None) -> None:
        entrants = [ticket.entrant for ticket in tickets]
        book = self._node.rulebooks.current[entrants[0].mode]
        seats = [Seat(e.player.id, e.player.name, e.loadout) for e in entrants]
        try:
            new_fight = book.new_fight(
                seats, rated=rated, private=room is not None, keys=[e.key for e in entrants]
            )
        except Exception as error:  # The mode's bots are at fault, and only this fight suffers.
            log.error("fight could not start", mode=book.mode.name, exc_info=error)
            for entrant in entrants:
                self._node.bus.notify(entrant.player.id, COULD_NOT_START)
            return
        for ticket in tickets:
            self._forming[ticket.entrant.player.id] = _Match(new_fight.fight, ticket, room)
        self._open(new_fight)

    def _open(self, new_fight: NewFight) -> None:
        self._node.bus.open_fight(new_fight, lambda verdict: self.tell(_Opened(new_fight, verdict)))

    def _opened(self, new_fight: NewFight, verdict: Verdict) -> None:
        if verdict in (UNAVAILABLE, ID_TAKEN):
            self.spawn(lambda: self._find_out_why(new_fight, verdict))
            return
        for player, match in self._release(new_fight):
            if isinstance(verdict, Refused):
                self._node.bus.notify(player, verdict)
            else:
                self._matched.put(player, match, self.runtime.now())

    async def _find_out_why(self, new_fight: NewFight, verdict: Verdict) -> Mail:
        with suppress(StoreUnavailable):
            if spent := await self._node.store.read(players.with_used_keys(new_fight)):
                return _Clashed(new_fight, spent)
            if verdict == ID_TAKEN:  # An earlier try has opened this very fight.
                return _Opened(new_fight, DONE)
        return await asyncio.sleep(RETRY_SECONDS, _Retry(new_fight))

    def _disband(self, new_fight: NewFight, spent: Set[str]) -> None:
        """A former matchmaker's last fight can open after its players have queued here again."""
        for player, match in self._release(new_fight):
            if match.room:
                self._node.bus.notify(player, ROOM_CLASHED)
            elif player not in spent:
                self._enqueue(match.ticket.entrant, versus_bots=False)

    def _release(self, new_fight: NewFight) -> Iterator[tuple[str, _Match]]:
        """Each player of a match that has stopped forming. Its waiting requests are heard next."""
        for player in filter(None, (seat.player for seat in new_fight.setup.seats)):
            match = self._forming.pop(player)
            yield player, match
            while match.waiting:
                self.tell(match.waiting.pop(0))


def _asker(request: LobbyRequest) -> str:
    if isinstance(request, Enqueue | CreateRoom | JoinRoom):
        return request.entrant.player.id
    return "" if isinstance(request, FindRoom | ListLobbies) else request.player


def _queued(entrant: Entrant, fight: str | None = None) -> Queued:
    return Queued(entrant.mode, entrant.tier, entrant.key, fight)
