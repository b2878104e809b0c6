"""What crosses the bus: between a connection and an actor, or between actors on different nodes.

Nodes of two releases meet during an upgrade, so a message's tag (by default its class's name) and
its fields' names never change. Messages that stay within one fight are in `fight/hero.py`.
"""

from collections.abc import Callable, Sequence
from typing import Any, Literal, Self, TypeAlias

from msgspec import Raw, Struct, msgpack
from msgspec.structs import replace

from fracas.engine.clock import ClockReading, TimeLeft
from fracas.engine.commands import DEFAULT_TERMS, Terms
from fracas.engine.mode import Action, Data
from fracas.store.players import Ban, Player
from fracas.store.records import Entry, pack

_split = msgpack.Decoder(list[Raw]).decode


class Message(Struct, frozen=True, tag=True, gc=False):
    pass


# What a player asks of a fight.


class Answer(Message, frozen=True):
    player: str
    prompt: int
    action: Any


class PlaceOrder(Message, frozen=True):
    player: str
    fighter: str
    action: Any
    after: int


class SwitchAutopilot(Message, frozen=True):
    player: str
    on: bool


class Concede(Message, frozen=True):
    player: str


class Abandon(Message, frozen=True):
    """Ends an unrated fight in which only bots are left."""

    player: str


PlayerRequest: TypeAlias = Answer | PlaceOrder | SwitchAutopilot | Concede | Abandon


# What an operator asks of a fight.


class Inspect(Message, frozen=True):
    pass


class AbortFight(Message, frozen=True):
    pass


OperatorRequest: TypeAlias = Inspect | AbortFight
FightRequest: TypeAlias = PlayerRequest | OperatorRequest


class Remind(Message, frozen=True):
    """Asks a fight to publish its head and its open prompts again."""


class Watching(Message, frozen=True):
    """All of a fight's players that watch it on one node."""

    node: str
    players: list[str]


# What a fight tells its feeds.


class Batch(Message, frozen=True):
    """Committed events, numbered `seq` to `head`, as one MessagePack list.

    `at_ms` is the first event's time. Only a merged batch has another for its last, in `last_ms`.
    One that was read from the store has no `clocks`.
    """

    seq: int
    head: int
    at_ms: int
    final: bool
    events: bytes
    last_ms: int | None = None
    clocks: ClockReading | None = None

    @classmethod
    def of(cls, entry: Entry, clocks: ClockReading | None = None) -> Self:
        seq = entry.head - entry.size + 1
        return cls(seq, entry.head, entry.at_ms, entry.final, entry.events, None, clocks)

    @classmethod
    def merged(cls, batches: Sequence[Self]) -> Self:
        first, last = batches[0], batches[-1]
        if first is last:
            return first
        events = pack([event for batch in batches for event in _split(batch.events)])
        return cls(first.seq, last.head, first.at_ms, last.final, events, last.at_ms, last.clocks)

    def after(self, seq: int) -> Self:
        if seq < self.seq:
            return self
        events = _split(self.events)[seq + 1 - self.seq :]
        return replace(self, seq=seq + 1, events=pack(events))


class Head(Message, frozen=True):
    """The latest committed event, so that a feed can tell whether it has missed some."""

    head: int


class PromptOpened(Message, frozen=True, tag="Prompt"):
    player: str
    prompt: int
    seq: int
    fighter: str
    sheet: Data
    ms_left: int
    legal: list[Action]
    secrets: Data | None
    reminder: bool


Closure: TypeAlias = Literal["timeout", "autopilot", "order", "withdrawn"]


class PromptClosed(Message, frozen=True):
    player: str
    prompt: int
    reason: Closure


class Parked(Message, frozen=True):
    """The fight waits for a node that has its rules, or no longer does."""

    parked: bool


class PrivateView(Message, frozen=True):
    """What only this player may see after event `seq`, as MessagePack.

    A `final` one goes ahead of its events, since every stream ends with `fight_ended`.
    """

    player: str
    seq: int
    view: bytes
    final: bool = False


class ClocksRead(Message, frozen=True):
    """The clocks between two batches. `reading` is None if the mode hides them."""

    reading: ClockReading | None
    reminder: bool


class Attendance(Message, frozen=True):
    """Players, each with its side. One that may still be on its way is in neither."""

    online: dict[str, int]
    offline: dict[str, int]


News: TypeAlias = (
    PrivateView | Batch | Head | ClocksRead | Attendance | Parked | PromptOpened | PromptClosed
)


# What a connection asks of the matchmaker.


class Party(Message, frozen=True):
    """Friends who send the same secret `word` enter a queue together, once there are `size`."""

    word: str
    size: int
    versus_bots: bool


class Wish(Struct, frozen=True):
    """What a player asked to field, and the version of the rulebook that checked it."""

    loadout: Any
    level: int | None
    rulebook: str


class Entrant(Message, frozen=True):
    """A player, on one of its connections, with a checked loadout. `team` is for a room.

    It plays in `fights`, and must know of those in `seen`: it has acted there, or is out.
    `at_limit` answers one who may start no more fights, unless it repeats a key or a `join`.
    """

    player: Player
    connection: str
    mode: str
    tier: str
    loadout: Data
    key: str | None
    rating: int | None
    party: Party | None = None
    team: int | None = None
    wish: Wish | None = None
    fights: tuple[str, ...] = ()
    seen: tuple[str, ...] = ()
    at_limit: "Refused | None" = None


class Enqueue(Message, frozen=True):
    entrant: Entrant
    versus_bots: bool


class CreateRoom(Message, frozen=True):
    entrant: Entrant
    terms: Terms = DEFAULT_TERMS


class FindRoom(Message, frozen=True):
    code: str


class JoinRoom(Message, frozen=True):
    entrant: Entrant
    code: str


class StartRoom(Message, frozen=True):
    player: str


class ChooseTeam(Message, frozen=True):
    player: str
    team: int


class AskRematch(Message, frozen=True):
    """`players` are those of the finished `fight`, by side, with None for a bot."""

    entrant: Entrant
    fight: str
    players: tuple[str | None, ...]
    rated: bool
    private: bool
    terms: Terms


class Leave(Message, frozen=True):
    player: str


class AwaitMatch(Message, frozen=True):
    """Done once no match of this player's is forming."""

    player: str


class Arrive(Message, frozen=True):
    """A player has signed in, and takes its ticket or room seat over."""

    player: str
    connection: str


class Depart(Message, frozen=True):
    player: str
    connection: str


class ListLobbies(Message, frozen=True):
    pass


LobbyRequest: TypeAlias = (
    Enqueue
    | CreateRoom
    | FindRoom
    | JoinRoom
    | StartRoom
    | ChooseTeam
    | AskRematch
    | Leave
    | AwaitMatch
    | Arrive
    | Depart
    | ListLobbies
)


# Answers, and what a player is told unasked.


class Done(Message, frozen=True):
    fight: str | None = None


class Repeated(Message, frozen=True):
    """That action had already been accepted."""


class Refused(Message, frozen=True):
    code: str
    reason: str


class Queued(Message, frozen=True):
    mode: str
    tier: str
    key: str | None
    fight: str | None = None


class RoomState(Message, frozen=True):
    """`teams` holds each player's team, if the mode has teams. `level` is the host's."""

    code: str
    mode: str
    players: tuple[Player, ...]
    seats: int
    teams: tuple[int, ...] = ()
    terms: Terms = DEFAULT_TERMS
    level: int | None = None
    started: bool = False


class LobbyState(Message, frozen=True):
    mode: str
    tier: str
    players: tuple[Player, ...]
    waiting: int
    starts_in_ms: int | None


class Lobbies(Message, frozen=True):
    lobbies: tuple[LobbyState, ...]


class Matched(Message, frozen=True):
    fight: str
    mode: str
    side: int


class RematchAsked(Message, frozen=True):
    fight: str
    sides: tuple[int, ...]


class Emote(Message, frozen=True):
    fight: str
    side: int
    emote: str


class SignedIn(Message, frozen=True):
    """Any other connection of this player is replaced."""

    connection: str


class Erased(Message, frozen=True):
    pass


class Banned(Message, frozen=True):
    ban: Ban


class Inspection(Message, frozen=True):
    """`online` gives each connected player's node. `last_ms` is the latest command's time."""

    state: Literal["live", "parked", "stalled", "ended"]
    node: str | None
    waiting: list[TimeLeft]
    online: dict[str, str]
    last_ms: int


Verdict: TypeAlias = Inspection | Done | Repeated | Refused | Queued | RoomState | Lobbies
Notice: TypeAlias = (
    Matched | RoomState | LobbyState | Refused | RematchAsked | Emote | SignedIn | Erased | Banned
)

Reply: TypeAlias = Callable[[Verdict], None]
"""Called exactly once."""

DONE = Done()
UNAVAILABLE = Refused("unavailable", "the server cannot do that just now: send it again")
COULD_NOT_START = Refused("internal", "the fight could not start; the server's log says why")
ID_TAKEN = Refused("stale", "that fight has already been started")
NO_SUCH_FIGHT = Refused("not_found", "there is no such fight")
NOT_YOUR_FIGHT = Refused("not_yours", "you do not play in that fight")
NOT_YOUR_PROMPT = Refused("not_yours", "that prompt is another player's")
STALE_PROMPT = Refused("stale", "that prompt is not open")


def no_reply(verdict: Verdict) -> None:
    """The reply for a sender that needs none."""
