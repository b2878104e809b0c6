"""A player's place in a queue, and the parties that gather before they enter one."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from itertools import count, islice
from typing import TypeAlias

from fracas.actors.messages import Entrant, LobbyState, Refused
from fracas.store.skill import NEWCOMER_RATING

PLAYERS_SHOWN = 20

_serials = count()


@dataclass(eq=False, slots=True)
class Ticket:
    """`keys` are the idempotency keys of this ticket and of the latest that it replaced.

    A party waits in its queue as its first member's ticket, which holds the `others`.
    """

    entrant: Entrant
    since: float
    keys: tuple[str | None, ...] = ()
    serial: int = field(default_factory=lambda: next(_serials))
    others: tuple["Ticket", ...] = ()
    fights: frozenset[str] = frozenset()
    """The live fights that the player plays in."""
    versus_bots: bool = False

    @property
    def rank(self) -> tuple[int, int]:
        rating = self.entrant.rating
        return NEWCOMER_RATING if rating is None else rating, self.serial

    @property
    def members(self) -> tuple["Ticket", ...]:
        return (self, *self.others)


Announce: TypeAlias = Callable[[list[Ticket], LobbyState], None]


def lobby_of(tickets: Collection[Ticket], starts_in: float | None = None) -> LobbyState:
    """The lobby that one or more tickets make. `starts_in` is in seconds."""
    first = next(iter(tickets)).entrant
    shown = tuple(ticket.entrant.player for ticket in islice(tickets, PLAYERS_SHOWN))
    starts_in_ms = None if starts_in is None else max(0, round(starts_in * 1000))
    return LobbyState(first.mode, first.tier, shown, len(tickets), starts_in_ms)


class Parties:
    """Each party's members, by mode and secret word. Only a whole party is in a queue."""

    def __init__(self, announce: Announce) -> None:
        self._members: dict[tuple[str, str], list[Ticket]] = {}
        self._announce = announce

    def refusal(self, entrant: Entrant) -> Refused | None:
        """Why the entrant cannot join the party that it names, if it cannot."""
        if (party := entrant.party) is None:
            return None
        members = self._members.get((entrant.mode, party.word), [])
        others = [each.entrant for each in members if each.entrant.player.id != entrant.player.id]
        if not others:
            return None
        first = others[0]
        assert first.party
        if len(others) == first.party.size:
            return Refused("full", "party: that word's party is already whole")
        if party.size != first.party.size:
            return Refused("bad_message", f"party_size: the party is of {first.party.size}")
        if party.versus_bots != first.party.versus_bots:
            return Refused("bad_message", "versus: the party has asked for other rivals")
        if entrant.tier != first.tier:
            return Refused("bad_loadout", f"the party is in tier {first.tier}, not {entrant.tier}")
        return None

    def add(self, ticket: Ticket) -> Ticket | None:
        """Returns the ticket that should now enter the queue, unless its party is still short."""
        if (party := ticket.entrant.party) is None:
            return ticket
        members = self._members.setdefault((ticket.entrant.mode, party.word), [])
        members.append(ticket)
        if len(members) < party.size:
            self._announce(members, lobby_of(members))
            return None
        first = members[0]
        first.others, first.since = tuple(members[1:]), ticket.since
        return first

    def remove(self, ticket: Ticket) -> Ticket | None:
        """Returns the ticket that must now leave the queue, if the party was in it."""
        if (party := ticket.entrant.party) is None:
            return ticket
        name = (ticket.entrant.mode, party.word)
        members = self._members[name]
        queued = members[0] if len(members) == party.size else None
        members.remove(ticket)
        if members:
            self._announce(members, lobby_of(members))
        else:
            del self._members[name]
        return queued

    def disband(self, ticket: Ticket) -> None:
        """Free the word of a party that has been matched."""
        if party := ticket.entrant.party:
            self._members.pop((ticket.entrant.mode, party.word), None)
