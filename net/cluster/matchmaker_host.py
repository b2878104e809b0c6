"""Reaches the cluster's one matchmaker, and runs it while it is this node's.

When it moves to another node, the SDKs queue again, since tickets are only in its memory. It reads
the rooms from the store, and each node tells it which of their members are still connected.
"""

from collections.abc import Callable
from functools import partial

from fracas.actors import log
from fracas.actors.expiring import Expiring
from fracas.actors.matchmaking.matchmaker import Matchmaker
from fracas.actors.messages import (
    UNAVAILABLE,
    Arrive,
    AskRematch,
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
from fracas.actors.node import RETRY_SECONDS, Node
from fracas.net.bus.envelopes import ForMatchmaker, Subjects
from fracas.net.bus.rpc import TIMEOUT_SECONDS, Call, Rpc
from fracas.net.cluster.membership import Membership
from fracas.net.cluster.player_directory import PlayerDirectory

# A sign-in must not wait long for a matchmaker, and a ticket must not outlive its connection.
TIMEOUTS: dict[type, float] = {Arrive: 1.5, Depart: 60}

SEAT_GONE = Refused("not_found", "your seat was lost when a server restarted: join the room again")


class MatchmakerHost:
    def __init__(
        self,
        node: Node,
        membership: Membership,
        rpc: Rpc,
        subjects: Subjects,
        directory: PlayerDirectory,
        deliver: Callable[[str, Notice], None],
    ) -> None:
        self.local: Matchmaker | None = None
        self._node = node
        self._membership = membership
        self._rpc = rpc
        self._subjects = subjects
        self._directory = directory
        self._deliver = deliver
        self._cluster = membership.cluster
        self._stopped = False
        self._in_rooms: dict[str, str] = {}
        self._asking: set[str] = set()
        self._verdicts: Expiring[Verdict] = Expiring(2 * TIMEOUT_SECONDS)
        self._pending: set[str] = set()
        node.runtime.metrics.matchmaker.set_function(lambda: self.local is not None)

    def on_cluster_read(self) -> None:
        before, cluster = self._cluster, self._membership.cluster
        self._cluster = cluster
        if (cluster.matchmaker, cluster.term) != (before.matchmaker, before.term):
            self._resign()
            if cluster.matchmaker == self._membership.name and not self._stopped:
                log.info("matchmaker taken over")
                self.local = Matchmaker(self._node)
            for player, connection in list(self._in_rooms.items()):
                self._reclaim_seat(player, connection)
        gone = {one.name for one in before.members} - {one.name for one in cluster.members}
        if self.local and gone:
            for entrant in list(self.local.entrants()):
                if entrant.connection.partition(".")[0] in gone:
                    self.local.ask(Depart(entrant.player.id, entrant.connection), no_reply)

    def _reclaim_seat(self, player: str, connection: str) -> None:
        def answered(verdict: Verdict) -> None:
            if self._stopped or self._in_rooms.get(player) != connection:
                return
            if isinstance(verdict, RoomState):
                self._deliver(player, verdict)
            elif verdict != UNAVAILABLE:
                self._deliver(player, SEAT_GONE)
            elif self._directory.is_here(player, connection):
                self._node.runtime.loop.call_later(
                    RETRY_SECONDS, self._reclaim_seat, player, connection
                )

        self._call(Arrive(player, connection), answered)

    def stop(self) -> None:
        self._stopped = True
        self._resign()

    def _resign(self) -> None:
        if self.local:
            self.local.stop()
            self.local = None
            self._node.runtime.metrics.tickets.set_function(lambda: 0)

    def _call(self, request: LobbyRequest, reply: Reply) -> None:
        def attempt(call: Call) -> None:
            host = self._cluster.matchmaker
            if self._is_abandoned(request):
                call.end(UNAVAILABLE)
            elif host is None or host == self._membership.name:
                self._ask_here(request, call.receive)
            else:
                call.send(self._subjects.of("node", host), ForMatchmaker(request))

        self._rpc.call(attempt, reply, timeout=TIMEOUTS.get(type(request), TIMEOUT_SECONDS))

    def ask(self, request: LobbyRequest, reply: Reply) -> None:
        def note_room(player: str, connection: str, verdict: Verdict) -> None:
            # Even a full room can be lost with the matchmaker, until its `Matched` has come.
            unmatched = player in self._asking
            self._asking.discard(player)
            if isinstance(verdict, RoomState) and (
                unmatched or len(verdict.players) < verdict.seats
            ):
                self._in_rooms[player] = connection
            elif not isinstance(verdict, Refused):
                self._in_rooms.pop(player, None)
            reply(verdict)

        match request:
            case Enqueue(entrant) | CreateRoom(entrant) | JoinRoom(entrant) | AskRematch(entrant):
                self._asking.add(entrant.player.id)
                then: Reply = partial(note_room, entrant.player.id, entrant.connection)
            case Arrive(player, connection):
                then = partial(note_room, player, connection)
            case Leave(player):
                then = partial(note_room, player, "")
            case _:
                then = reply
        self._call(request, then)

    def forget_room(self, player: str) -> None:
        self._in_rooms.pop(player, None)
        self._asking.discard(player)

    def serve(self, request: LobbyRequest, call: str, reply: Reply) -> None:
        """Run another node's call only once, since not every request is safe to repeat."""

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
        """Whether its connection has closed. A retry would then hold a place for nobody."""
        match request:
            case Enqueue(entrant) | CreateRoom(entrant) | JoinRoom(entrant) | AskRematch(entrant):
                return not self._directory.is_here(entrant.player.id, entrant.connection)
            case Arrive(player, connection):
                return not self._directory.is_here(player, connection)
        return False

    def _ask_here(self, request: LobbyRequest, reply: Reply) -> None:
        if self.local and self._membership.can_serve():
            self.local.ask(request, reply)
        else:
            reply(UNAVAILABLE)
