"""The way to the cluster's one matchmaker, and its home while it is on this node.

Tickets and rooms are in its memory. When it moves, SDKs queue again, and those in rooms are told.
"""

from collections.abc import Callable
from functools import partial

import structlog

from fracas.actors.expiring import Expiring
from fracas.actors.fight.registry import ArenaRegistry
from fracas.actors.matchmaking.matchmaker import Matchmaker
from fracas.actors.messages import (
    UNAVAILABLE,
    Arrive,
    CreateRoom,
    Depart,
    Enqueue,
    JoinRoom,
    Leave,
    LobbyRequest,
    Notice,
    Refused,
    Reply,
    RoomState,
    Verdict,
    no_reply,
)
from fracas.actors.node import Node
from fracas.net.bus.envelopes import ForMatchmaker, Subjects
from fracas.net.bus.rpc import PATIENCE_SECONDS, Call, Rpc
from fracas.net.cluster.player_directory import PlayerDirectory
from fracas.store.leases import Roster

log = structlog.get_logger()

# A sign-in must not wait long for a matchmaker, and a ticket must not outlive its connection.
PATIENCE: dict[type, float] = {Arrive: 1.5, Depart: 60}

ROOM_GONE = Refused("not_found", "the room was lost when a server restarted: make a new one")


class MatchmakerHost:
    def __init__(
        self,
        node: Node,
        registry: ArenaRegistry,
        name: str,
        rpc: Rpc,
        subjects: Subjects,
        directory: PlayerDirectory,
        deliver: Callable[[str, Notice], None],
    ) -> None:
        self.matchmaker: Matchmaker | None = None
        self._node = node
        self._registry = registry
        self._name = name
        self._rpc = rpc
        self._subjects = subjects
        self._directory = directory
        self._deliver = deliver
        self._roster = Roster()
        self._in_rooms: set[str] = set()
        self._asking: set[str] = set()
        self._verdicts: Expiring[Verdict] = Expiring(2 * PATIENCE_SECONDS)
        self._pending: set[str] = set()
        node.runtime.metrics.matchmaker.set_function(lambda: self.matchmaker is not None)

    def review(self, roster: Roster) -> None:
        before, self._roster = self._roster, roster
        if (roster.matchmaker, roster.term) != (before.matchmaker, before.term):
            self.close()
            if roster.matchmaker == self._name and not self._registry.halted:
                log.info("matchmaker taken over")
                self.matchmaker = Matchmaker(self._node)
            while self._in_rooms:
                self._deliver(self._in_rooms.pop(), ROOM_GONE)
        gone = {one.name for one in before.members} - {one.name for one in roster.members}
        if self.matchmaker and gone:
            for entrant in list(self.matchmaker.entrants()):
                if entrant.connection.partition(".")[0] in gone:
                    self.matchmaker.ask(Depart(entrant.player.id, entrant.connection), no_reply)

    def close(self) -> None:
        if self.matchmaker:
            self.matchmaker.stop()
            self.matchmaker = None
            self._node.runtime.metrics.tickets.set_function(lambda: 0)

    def ask(self, request: LobbyRequest, reply: Reply) -> None:
        def attempt(call: Call) -> None:
            host = self._roster.matchmaker
            if self._is_abandoned(request):
                call.end(UNAVAILABLE)
            elif host is None or host == self._name:
                self._ask_here(request, call.hear)
            else:
                call.send(self._subjects.of("node", host), ForMatchmaker(request))

        def note_room(player: str, verdict: Verdict) -> None:
            # A full room's fight can still be lost, unless its `Matched` has overtaken this.
            unmatched = player in self._asking
            self._asking.discard(player)
            if isinstance(verdict, RoomState) and (
                unmatched or len(verdict.players) < verdict.seats
            ):
                self._in_rooms.add(player)
            elif not isinstance(verdict, Refused):
                self._in_rooms.discard(player)
            reply(verdict)

        match request:
            case Enqueue(entrant) | CreateRoom(entrant) | JoinRoom(entrant):
                self._asking.add(entrant.player.id)
                then: Reply = partial(note_room, entrant.player.id)
            case Arrive(player) | Leave(player):
                then = partial(note_room, player)
            case _:
                then = reply
        self._rpc.make(attempt, then, patience=PATIENCE.get(type(request), PATIENCE_SECONDS))

    def out_of_room(self, player: str) -> None:
        self._in_rooms.discard(player)
        self._asking.discard(player)

    def serve(self, request: LobbyRequest, call: str, reply: Reply) -> None:
        """Answer another node's call only once: a request with no key is not safe to repeat."""

        def remember(verdict: Verdict) -> None:
            self._pending.discard(call)
            if verdict != UNAVAILABLE:
                self._verdicts.put(call, verdict, self._node.runtime.now())
            reply(verdict)

        self._verdicts.expire(self._node.runtime.now())
        if (known := self._verdicts.get(call)) is not None:
            reply(known)
        elif call not in self._pending:
            self._pending.add(call)
            self._ask_here(request, remember)

    def _is_abandoned(self, request: LobbyRequest) -> bool:
        """Tried again after its connection's `Depart`, it would hold a place for nobody."""
        match request:
            case Enqueue(entrant) | CreateRoom(entrant) | JoinRoom(entrant):
                return not self._directory.is_here(entrant.player.id, entrant.connection)
            case Arrive(player, connection):
                return not self._directory.is_here(player, connection)
        return False

    def _ask_here(self, request: LobbyRequest, reply: Reply) -> None:
        if self.matchmaker and self._registry.can_serve():
            self.matchmaker.ask(request, reply)
        else:
            reply(UNAVAILABLE)
