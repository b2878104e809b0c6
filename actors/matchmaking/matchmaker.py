"""The actor that moves players between the queues, the rooms and their next fight.

A player is in at most one place: a queue, a room, a rematch, or a match that is forming.
"""

import asyncio
import math
from collections.abc import Iterator, Sequence, Set
from functools import partial
from itertools import islice
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from fracas.actors import log
from fracas.actors.expiring import Expiring
from fracas.actors.matchmaking.loadouts import rechecked
from fracas.actors.matchmaking.matches import MATCH_MEMORY_SECONDS, Call, Matches
from fracas.actors.matchmaking.opening import UNCERTAIN, KeyConflict, OpenResult, retry_open
from fracas.actors.matchmaking.queues import Queues
from fracas.actors.matchmaking.rematches import Rematches
from fracas.actors.matchmaking.rooms import Rooms, normalize_code
from fracas.actors.matchmaking.seating import NO_SUCH_ROOM, Seating
from fracas.actors.matchmaking.tickets import Ticket
from fracas.actors.messages import (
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
from fracas.store import players, rooms
from fracas.store.records import NewFight

REQUEUE_SECONDS = 30
RECHECK_SECONDS = 0.5
KEYS_REMEMBERED = 8
MAX_LOBBIES_LISTED = 100

ALREADY_FACING = Refused("full", "you already face each other in another fight")
ROOM_KEY_USED = Refused("stale", "that room's key has already led to a fight: make a new room")


class _Rechecked(Struct, frozen=True):
    fights: dict[Ticket, frozenset[str]]


class _StoredRooms(Struct, frozen=True):
    by_code: dict[str, bytes]


class _Tick:
    pass


Mail: TypeAlias = Call | OpenResult | KeyConflict | _Rechecked | _StoredRooms | _Tick


class Matchmaker(Actor[Mail]):
    metric_label = "matchmaker"
    mailbox_limit = 20_000

    def __init__(self, node: Node) -> None:
        super().__init__(node.runtime)
        self._node = node
        self._queues = Queues(node)
        self._rooms = Rooms(node, MATCH_MEMORY_SECONDS)
        self._rematches = Rematches(node)
        self._matches = Matches(node, self, self._rooms.writer.note_change)
        self._seating = Seating(node, self._rooms, self._matches, self._withdraw)
        self._rechecking = False
        self._departed: Expiring[Ticket] = Expiring(REQUEUE_SECONDS)
        self._alarm = Alarm(self, _Tick())
        # Requests wait here until the stored rooms have been read.
        self._early: list[Call] | None = []
        node.runtime.metrics.tickets.set_function(
            lambda: len(self._queues.tickets) + len(self._rooms.by_player)
        )

    def ask(self, request: LobbyRequest, reply: Reply) -> None:
        if isinstance(request, Depart):
            self.tell(Call(request, reply))
        elif not self.offer(Call(request, reply)):
            reply(UNAVAILABLE)

    def entrants(self) -> Iterator[Entrant]:
        """Everyone who waits in a queue or a room, or for a rematch."""
        yield from (ask.entrant for ask in self._rematches.by_player.values())
        yield from (ticket.entrant for ticket in self._queues.tickets.values())
        yield from (room.members[player] for player, room in self._rooms.by_player.items())

    def receive(self, message: Mail) -> None:
        match message:
            case Call():
                self._take(message)
            case _StoredRooms(by_code):
                early, self._early = self._early or [], None
                self._rooms.restore(by_code)
                for call in early:
                    self._take(call)
            case OpenResult(new_fight, verdict) if verdict in UNCERTAIN:
                self.spawn(lambda: retry_open(self._node, new_fight, verdict))
            case OpenResult(new_fight, verdict):
                self._matches.settle(new_fight, verdict)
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
        if isinstance(message, Call):
            message.reply(UNAVAILABLE)

    def stop(self) -> None:
        super().stop()
        self._alarm.cancel()
        self._rooms.writer.stop()
        self._matches.stop()
        while self._early:
            self._early.pop().reply(UNAVAILABLE)

    def _take(self, call: Call) -> None:
        if self._early is not None:
            self._await_rooms(call, self._early)
        elif match := self._matches.forming.get(_player_of(call.request)):
            match.defer(call)
        else:
            self._serve(call)

    def _await_rooms(self, call: Call, early: list[Call]) -> None:
        """They are read at the first request: only then is any former server sure to be gone."""

        async def read() -> Mail:
            return _StoredRooms(await self._node.read_with_retry(rooms.load))

        if not early:
            self.spawn(read)
        if len(early) < self.mailbox_limit or isinstance(call.request, Depart):
            early.append(call)
        else:
            call.reply(UNAVAILABLE)

    def _serve(self, call: Call) -> None:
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
                late = None if self._withdraw(player) else self._matches.latest.get(player)
                return Done(late.fight) if late else DONE
            case AwaitMatch():
                return DONE
            case CreateRoom(entrant, terms):
                return self._seating.create(entrant, terms)
            case FindRoom(code):
                return self._rooms.find(normalize_code(code)) or NO_SUCH_ROOM
            case JoinRoom(entrant, code):
                return self._seating.join(entrant, normalize_code(code))
            case StartRoom(player):
                return self._seating.start_by_host(player)
            case ChooseTeam(player, team):
                return self._seating.choose_team(player, team)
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
        self._matches.latest.expire(now)
        self._departed.expire(now)
        timed = self._queues, self._rooms, self._matches.latest, self._departed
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
        old, match = self._queues.tickets.get(player), self._matches.latest.get(player)
        if key is not None and old and key in old.keys:
            return _queued(old.entrant)
        if match and match.answers(entrant, versus_bots, self.runtime.now()):
            return _queued(match.ticket.entrant, match.fight)
        if refusal := entrant.at_limit or self._queues.parties.refusal(entrant):
            return refusal
        keys = (key, *old.keys) if old else (key,)
        ticket = Ticket(entrant, self.runtime.now(), keys[:KEYS_REMEMBERED])
        departed = self._departed.get(player)
        if key is not None and departed and key in departed.keys:
            ticket.since = departed.since
        ticket.fights, ticket.versus_bots = frozenset(self._matches.fights_of(entrant)), versus_bots
        self._withdraw(player)
        self._matches.latest.discard(player)
        if versus_bots and not entrant.party:
            self._start_from_queue([ticket], rated=False)
        else:
            self._queues.add(ticket)
        return _queued(entrant)

    def _rematch(self, ask: AskRematch) -> Verdict:
        player = ask.entrant.player.id
        old, match = self._rematches.by_player.get(player), self._matches.latest.get(player)
        if match and match.ticket.entrant.key == ask.entrant.key:
            return Done(match.fight)
        if ask.entrant.at_limit:
            return ask.entrant.at_limit
        fights = self._matches.fights_of(ask.entrant)
        ask = replace(ask, entrant=replace(ask.entrant, fights=fights))
        if ask.rated and self._rematches.already_facing(ask):
            return ALREADY_FACING
        if not (old and old.fight == ask.fight):
            self._withdraw(player)
        self._matches.latest.discard(player)
        if by_side := self._rematches.add(ask):
            self._matches.form(by_side, rated=ask.rated, private=ask.private, terms=ask.terms)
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

    def _start_from_queue(self, by_side: Sequence[Ticket | None], rated: bool = True) -> None:
        """If a loadout is no longer valid, the other players go back to the queue."""
        tickets, valid = list(filter(None, by_side)), []
        for ticket in tickets:
            if entrant := rechecked(self._node, ticket.entrant):
                ticket.entrant = entrant
                valid.append(entrant)
        if len(valid) == len(tickets):
            self._matches.form(by_side, rated)
            return
        for entrant in valid:
            self._enqueue(entrant, versus_bots=False)
        self.tell(_Tick())

    def _cancel_match(self, new_fight: NewFight, with_used_keys: Set[str]) -> None:
        for player, match in self._matches.release(new_fight):
            if match.room:
                self._node.bus.notify(player, ROOM_KEY_USED)
            elif player not in with_used_keys:
                self._enqueue(match.ticket.entrant, versus_bots=False)


def _player_of(request: LobbyRequest) -> str:
    if isinstance(request, Enqueue | CreateRoom | JoinRoom | AskRematch):
        return request.entrant.player.id
    return "" if isinstance(request, FindRoom | ListLobbies) else request.player


def _queued(entrant: Entrant, fight: str | None = None) -> Queued:
    return Queued(entrant.mode, entrant.tier, entrant.key, fight)
