"""Each player's latest match: first while its fight is being opened, and then for a minute more.

While a match forms, its players' requests wait, so that their answer is definite: the fight is on
disk, or never will be.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from fracas.actors import log
from fracas.actors.expiring import Expiring
from fracas.actors.matchmaking.opening import OpenResult
from fracas.actors.matchmaking.tickets import Ticket
from fracas.actors.messages import (
    COULD_NOT_START,
    UNAVAILABLE,
    Depart,
    Entrant,
    LobbyRequest,
    Refused,
    Reply,
    RoomState,
    Verdict,
)
from fracas.actors.node import Node
from fracas.actors.runtime import Actor
from fracas.engine.commands import DEFAULT_TERMS, Seat, Terms
from fracas.store.records import NewFight

MATCH_MEMORY_SECONDS = 60
SECOND_TAP_SECONDS = 2
MAX_WAITING_PER_PLAYER = 8


class Call(Struct, frozen=True):
    request: LobbyRequest
    reply: Reply


@dataclass(eq=False, slots=True)
class Match:
    """One player's part in a match, and the requests that wait for it to form."""

    fight: str
    ticket: Ticket
    room: RoomState | None
    waiting: list[Call] = field(default_factory=list)
    opened_at: float = 0

    def defer(self, call: Call) -> None:
        if len(self.waiting) < MAX_WAITING_PER_PLAYER or isinstance(call.request, Depart):
            self.waiting.append(call)
        else:
            call.reply(UNAVAILABLE)

    def answers(self, entrant: Entrant, versus_bots: bool, now: float) -> bool:
        """Whether a `queue` repeats the one that led here: by its key, or as a second tap."""
        first = self.ticket.entrant
        if entrant.key is not None:
            return entrant.key in self.ticket.keys
        return (
            entrant.at_limit is None
            and self.fight not in entrant.seen
            and self.room is None
            and now - self.opened_at < SECOND_TAP_SECONDS
            and (entrant.mode, entrant.loadout) == (first.mode, first.loadout)
            and versus_bots == self.ticket.versus_bots
        )


class Matches:
    """Part of the matchmaker actor. `save_room` stores a room anew once its match is settled."""

    def __init__(self, node: Node, actor: Actor[Any], save_room: Callable[[str], None]) -> None:
        self.forming: dict[str, Match] = {}
        self.latest: Expiring[Match] = Expiring(MATCH_MEMORY_SECONDS)
        self._node = node
        self._tell = actor.tell
        self._save_room = save_room

    def fights_of(self, entrant: Entrant) -> tuple[str, ...]:
        """The player's latest match may have opened after its fights were read from the store."""
        match = self.latest.get(entrant.player.id)
        if match and match.fight not in entrant.seen:
            return (*entrant.fights, match.fight)
        return entrant.fights

    def form(
        self,
        by_side: Sequence[Ticket | None],
        rated: bool,
        private: bool = False,
        terms: Terms = DEFAULT_TERMS,
        room: RoomState | None = None,
    ) -> None:
        """Ask for the fight to be opened. The actor is then told an `OpenResult`."""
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
                self._save_room(room.code)
            return
        new_fight = replace(new_fight, room=room.code if room else None)
        for ticket in tickets:
            self.forming[ticket.entrant.player.id] = Match(new_fight.fight, ticket, room)
        self._node.bus.open_fight(new_fight, lambda said: self._tell(OpenResult(new_fight, said)))

    def settle(self, new_fight: NewFight, verdict: Verdict) -> None:
        now = self._node.runtime.now()
        for player, match in self.release(new_fight):
            if isinstance(verdict, Refused):
                self._node.bus.notify(player, verdict)
            else:
                match.opened_at = now
                self.latest.put(player, match, now)

    def release(self, new_fight: NewFight) -> Iterator[tuple[str, Match]]:
        """Yield each player of a match that has stopped forming, and requeue its requests."""
        if new_fight.room:
            self._save_room(new_fight.room)
        for player in filter(None, (seat.player for seat in new_fight.setup.seats)):
            match = self.forming.pop(player)
            yield player, match
            while match.waiting:
                self._tell(match.waiting.pop(0))

    def stop(self) -> None:
        for match in self.forming.values():
            for call in match.waiting:
                call.reply(UNAVAILABLE)
        self.forming.clear()
