"""Private rooms: seats that are taken by code, and held a while for a player who disconnects."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

import msgspec
from msgspec.structs import replace

from fracas.actors import log
from fracas.actors.expiring import Expiring
from fracas.actors.matchmaking.room_writer import RoomWriter
from fracas.actors.messages import Entrant, Refused, RoomState
from fracas.actors.node import Node
from fracas.engine.commands import Terms
from fracas.engine.teams import in_seats
from fracas.store.records import UNREADABLE, pack

# No 0, 1, I, L or O, which are misread. Six of these make 887 million codes.
ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
CODE_LENGTH = 6


def normalize_code(code: str) -> str:
    """People copy a code in any case, and with spaces or a dash."""
    return "".join(code.replace("-", " ").split()).upper()


@dataclass(eq=False, slots=True)
class Room:
    """The first member is the host. It is stored as it is, so a new field needs a default."""

    code: str
    mode: str
    seats: int
    team_size: int
    terms: Terms
    members: dict[str, Entrant] = field(default_factory=dict)

    def state(self) -> RoomState:
        players = tuple(member.player for member in self.members.values())
        shown = self.members.values() if self.team_size < self.seats else ()
        teams = tuple(each.team for each in shown if each.team is not None)
        level = next((host.loadout.get("level") for host in self.members.values()), None)
        level = level if type(level) is int else None
        return RoomState(self.code, self.mode, players, self.seats, teams, self.terms, level)

    def team_for(self, entrant: Entrant) -> int | Refused | None:
        """The team that it asks for, or is in, or else the first with a free seat."""
        if self.team_size == 1:
            # Some libraries write a number that is not set as 0.
            return Refused("bad_message", f"team: {self.mode} has none") if entrant.team else None
        seated, teams = self.members.get(entrant.player.id), self._teams()
        wanted = seated.team if seated and entrant.team is None else entrant.team
        if wanted is not None and wanted >= len(teams):
            return Refused("bad_message", f"team must be from 0 to {len(teams) - 1}")
        for team, members in enumerate(teams):
            if wanted in (team, None) and (len(members) < self.team_size or seated in members):
                return team
        return Refused("full", "that team is full")

    def by_side(self) -> list[Entrant | None]:
        if self.team_size == 1:
            return list(self.members.values())
        return in_seats(self._teams(), self.team_size)

    def _teams(self) -> list[list[Entrant]]:
        teams = range(self.seats // self.team_size)
        return [[each for each in self.members.values() if each.team == team] for team in teams]


class Rooms:
    """The open rooms, and those that started in the last `started_ttl` seconds."""

    def __init__(self, node: Node, started_ttl: float) -> None:
        self.by_code: dict[str, Room] = {}
        self.by_player: dict[str, Room] = {}
        self.started: Expiring[RoomState] = Expiring(started_ttl)
        self._absent: Expiring[None] = Expiring(node.timing.room_grace_seconds)
        self._node = node
        self.writer = RoomWriter(node, partial(_packed, self.by_code))

    def restore(self, stored: Mapping[str, bytes]) -> None:
        """Take up the stored rooms. Their members count as absent until they arrive."""
        for code, body in stored.items():
            try:
                room = msgspec.msgpack.decode(body, type=Room)
                rules = self._node.rulebooks.current[room.mode].mode
                if (room.seats, room.team_size) != (rules.max_players, rules.team_size):
                    raise ValueError("its mode now has other seats")
            except (KeyError, *UNREADABLE) as error:
                log.warning("room dropped", cause=repr(error))
                self.writer.note_change(code)
                continue
            self.by_code[code] = room
            for player in room.members:
                self.remove(player)
                self.by_player[player] = room
                self._absent.put(player, None, self._node.runtime.now())

    def find(self, code: str) -> RoomState | None:
        if room := self.by_code.get(code):
            return room.state()
        started = self.started.get(code)
        return replace(started, started=True) if started else None

    def create(self, mode: str, terms: Terms) -> Room:
        rules = self._node.rulebooks.current[mode].mode
        while True:
            code = "".join(secrets.choice(ALPHABET) for _ in range(CODE_LENGTH))
            if code not in self.by_code and code not in self.started:
                return Room(code, mode, rules.max_players, rules.team_size, terms)

    def add(self, entrant: Entrant, room: Room) -> None:
        room.members[entrant.player.id] = entrant
        self.by_code[room.code] = room
        self.by_player[entrant.player.id] = room
        if len(room.members) < room.seats:  # A full room starts, and `start` leaves its row.
            self.writer.note_change(room.code)
        self._announce(room, but=entrant.player.id)

    def remove(self, player: str) -> bool:
        if room := self.by_player.pop(player, None):
            self._absent.discard(player)
            del room.members[player]
            self.writer.note_change(room.code)
            self._announce(room, but=player)
            if not room.members:
                del self.by_code[room.code]
        return room is not None

    def arrive(self, player: str, connection: str) -> RoomState | None:
        if room := self.by_player.get(player):
            room.members[player] = replace(room.members[player], connection=connection)
            self._absent.discard(player)
        return room.state() if room else None

    def depart(self, player: str, connection: str) -> None:
        """The seat is held for a while, because a phone disconnects while it shares the code."""
        if (room := self.by_player.get(player)) and room.members[player].connection == connection:
            self._absent.put(player, None, self._node.runtime.now())

    def start(self, room: Room) -> None:
        """Its row is left for the fight's first commit to delete, so a crash loses neither."""
        del self.by_code[room.code]
        self.started.put(room.code, room.state(), self._node.runtime.now())
        for member in room.members:
            del self.by_player[member]
            self._absent.discard(member)

    def expire(self, now: float) -> None:
        for player in self._absent.expire(now):
            self.remove(player)
        self.started.expire(now)

    def next_due(self) -> float:
        return min(self._absent.next_due(), self.started.next_due())

    def _announce(self, room: Room, but: str) -> None:
        state = room.state()
        for member in room.members:
            if member != but:
                self._node.bus.notify(member, state)


def _packed(rooms: Mapping[str, Room], code: str) -> bytes | None:
    return pack(rooms[code]) if code in rooms else None
