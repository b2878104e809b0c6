"""Answers to the requests that make a private room, take a seat in one, or start its fight."""

from collections.abc import Callable

from msgspec.structs import replace

from fracas.actors.matchmaking.loadouts import rechecked
from fracas.actors.matchmaking.matches import Matches
from fracas.actors.matchmaking.rooms import Room, Rooms
from fracas.actors.matchmaking.tickets import Ticket
from fracas.actors.messages import DONE, Entrant, Refused, Verdict
from fracas.actors.node import Node
from fracas.engine.commands import Terms

MAX_ROOMS = 50_000

NO_SUCH_ROOM = Refused("not_found", "no room has that code")
NOT_IN_A_ROOM = Refused("not_found", "you are not in a room")
ROOM_STARTED = Refused("full", "that room is full, and its fight has started")


class Seating:
    """Part of the matchmaker actor. `withdraw` takes a player out of wherever it waits."""

    def __init__(
        self, node: Node, rooms: Rooms, matches: Matches, withdraw: Callable[[str], bool]
    ) -> None:
        self._node = node
        self._rooms = rooms
        self._matches = matches
        self._withdraw = withdraw

    def create(self, entrant: Entrant, terms: Terms) -> Verdict:
        player, key = entrant.player.id, entrant.key
        old, match = self._rooms.by_player.get(player), self._matches.latest.get(player)
        if key is not None and old and key == old.members[player].key:
            return old.state()
        if key is not None and match and match.room and key == match.ticket.entrant.key:
            return match.room
        if len(self._rooms.by_code) >= MAX_ROOMS:
            return Refused("full", "the server holds as many rooms as it may")
        return self._seat(entrant, self._rooms.create(entrant.mode, terms))

    def join(self, entrant: Entrant, code: str) -> Verdict:
        if room := self._rooms.by_code.get(code):
            return self._seat(entrant, room)
        if started := self._rooms.started.get(code):
            seated = any(player.id == entrant.player.id for player in started.players)
            return started if seated else ROOM_STARTED
        return NO_SUCH_ROOM

    def _seat(self, entrant: Entrant, room: Room) -> Verdict:
        player = entrant.player.id
        if entrant.at_limit:
            return entrant.at_limit
        if isinstance(team := room.team_for(entrant), Refused):
            return team
        entrant = replace(entrant, team=team)
        if self._rooms.by_player.get(player) is room:
            entrant = replace(entrant, key=room.members[player].key)
        else:
            self._withdraw(player)
        self._matches.latest.discard(player)
        self._rooms.add(entrant, room)
        if len(room.members) == room.seats:
            self._start(room)
        return room.state()

    def choose_team(self, player: str, team: int) -> Verdict:
        if room := self._rooms.by_player.get(player):
            return self._seat(replace(room.members[player], team=team), room)
        return NOT_IN_A_ROOM

    def start_by_host(self, player: str) -> Verdict:
        room, match = self._rooms.by_player.get(player), self._matches.latest.get(player)
        if room is None:
            return DONE if match and match.room else NOT_IN_A_ROOM
        if next(iter(room.members)) != player:
            return Refused("not_yours", "only the room's host can start it")
        self._start(room)
        return DONE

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
        now = self._node.runtime.now()
        tickets = [Ticket(each, now) if each else None for each in room.by_side()]
        self._matches.form(tickets, rated=False, private=True, terms=room.terms, room=room.state())
