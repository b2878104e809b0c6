"""What the server sends: replies, which echo a request's `id` as `re`, and pushes."""

from typing import Any, Literal, TypeAlias

from msgspec import Struct

from fracas.engine.clock import Clock, ClockReading, TimeLeft
from fracas.engine.tournament.bracket import Format, Match, State

Data: TypeAlias = dict[str, Any]


class Reply(Struct, kw_only=True, omit_defaults=True, gc=False):
    re: int | str | None = None


class Error(Reply, tag="error"):
    """The request changed nothing, unless `code` is `unavailable`: then send it again.

    `until_ms` is when a `banned` player's ban ends, if it does.
    """

    code: str
    message: str
    retry_ms: int | None = None
    until_ms: int | None = None


class Ok(Reply, tag="ok"):
    """`head` answers a `watch` with `after`; `fight` has overtaken a `leave` or a `rematch`."""

    head: int | None = None
    fight: str | None = None


class Pong(Reply, tag="pong"):
    pass


class Member(Struct, omit_defaults=True):
    """`team` is there in a room of a mode with teams."""

    player: str
    name: str
    team: int | None = None


class Room(Reply, tag="room"):
    """A private room, also pushed on each change. The first of `players` is the host.

    `level` is the host's, if its loadout has one.
    """

    code: str
    mode: str
    players: list[Member]
    seats: int
    options: Data | None = None
    clock: Clock | None = None
    level: int | None = None


class Ticket(Struct):
    mode: str
    tier: str
    key: str | None


class OwnFight(Struct, omit_defaults=True):
    fight: str
    mode: str
    side: int
    ended: bool
    parked: bool = False


class Welcome(Reply, tag="welcome"):
    """`player` and `token` are nil for a spectator or the backend. Only the latter gets `node`.

    `level` is the one that a studio's token sets, which overrides any that the player asks for.
    """

    player: str | None
    name: str | None
    token: str | None
    heartbeat_ms: int
    fights: list[OwnFight]
    ticket: Ticket | None = None
    room: Room | None = None
    node: str | None = None
    level: int | None = None


class ModeRow(Struct):
    """`options` is the JSON Schema of the options that a fight of this mode may be given.

    `drawing` is where the page finds the mode's own drawing, relative to its own address.
    """

    mode: str
    title: str
    summary: str
    min_players: int
    max_players: int
    rules_version: int
    team_size: int = 1
    options: Data | None = None
    drawing: str | None = None


class Modes(Reply, tag="modes"):
    modes: list[ModeRow]


class Lobby(Struct, tag="lobby"):
    """Who waits together. `waiting` counts them; `players` names the first 20."""

    mode: str
    tier: str
    players: list[Member]
    waiting: int
    starts_in_ms: int | None


class Lobbies(Reply, tag="lobbies"):
    lobbies: list[Lobby]


class Catalog(Reply, tag="catalog"):
    """A mode's catalog, unlike a fight's, comes with the default `loadout`, if there is one."""

    mode: str
    catalog: Data
    loadout: Data | None = None


class Queued(Reply, tag="queued"):
    """`fight` is there when the request's `key` has already led to one."""

    mode: str
    tier: str
    fight: str | None = None


class Side(Struct, omit_defaults=True):
    side: int
    player: str | None
    name: str
    bot: bool
    autopilot: bool = False
    team: int | None = None


class Snapshot(Reply, tag="snapshot"):
    """A fight as of event `seq`. `result` is its `fight_ended`, if it is over."""

    fight: str
    seq: int
    mode: str
    sides: list[Side]
    state: Data
    result: Data | None = None
    options: Data | None = None
    mark: int | None = None


class Ack(Reply, tag="ack"):
    """The action is on disk."""

    fight: str
    prompt: int


class FightRow(Struct, kw_only=True):
    """The result's fields are nil while the fight is live. Only the backend gets its `key`.

    `rating_changes` and the new `ratings` are by side, and nil unless the fight was rated.
    """

    fight: str
    mode: str
    sides: list[Side]
    rated: bool
    private: bool
    options: Data | None = None
    clock: Clock | None = None
    audience: int
    started_ms: int
    ended_ms: int | None
    reason: str | None
    winner: int | None
    winners: list[int] | None = None
    absent: list[int] | None = None
    places: list[int] | None
    rating_changes: list[int | None] | None = None
    ratings: list[int | None] | None = None
    report: Data | None
    parked: bool = False
    voided: bool = False
    key: str | None = None


class Fights(Reply, tag="fights"):
    rows: list[FightRow]
    next: str | None


class Result(Reply, tag="result"):
    row: FightRow


class HistoryRow(FightRow, kw_only=True):
    side: int
    rating_change: int | None


class History(Reply, tag="history"):
    rows: list[HistoryRow]
    next: str | None


class LeaderboardRow(Struct):
    """Equal ratings share a `rank`. A rating is `provisional` until 10 fights have moved it."""

    rank: int
    player: str
    name: str
    rating: int
    fights: int
    provisional: bool = False


class Leaderboard(Reply, tag="leaderboard"):
    """The rows are of `season`. The mode has had `seasons`, the last of which is under way."""

    rows: list[LeaderboardRow]
    next: str | None
    season: int | None = None
    seasons: int | None = None


class TournamentRow(Struct):
    tournament: str
    name: str
    mode: str
    format: Format
    state: State
    starts_at_ms: int
    players: int
    max_players: int


class Tournaments(Reply, tag="tournaments"):
    rows: list[TournamentRow]
    next: str | None


class StandingRow(Struct):
    """Matches name a player by its `seed`. One who is `out` gets no more fights."""

    place: int
    player: str | None
    name: str
    seed: int
    points: float
    buchholz: float
    sonneborn_berger: float
    out: bool


class Tournament(Reply, tag="tournament"):
    """`rounds` are those begun so far. `winner` is a player, once it has ended with one."""

    tournament: str
    name: str
    mode: str
    format: Format
    state: State
    starts_at_ms: int
    players: int
    max_players: int
    rated: bool
    options: Data | None
    clock: Clock | None
    planned_rounds: int
    rounds: list[list[Match]]
    standings: list[StandingRow]
    winner: str | None


class Exported(Reply, tag="export"):
    """`replay` is the replay file, in base64."""

    fight: str
    replay: str


class Started(Reply, tag="started"):
    fight: str


class Results(Reply, tag="results"):
    """`next` is never nil: keep it, and ask again from there later."""

    rows: list[FightRow]
    next: str


class InspectedPlayer(Struct):
    """A player is `online` while it watches the fight, from `node`."""

    side: int
    player: str
    name: str
    online: bool
    node: str | None


class Inspection(Reply, tag="inspection"):
    """`node` has the fight, and `idle_ms` is the time since its latest command."""

    fight: str
    mode: str
    state: Literal["live", "parked", "stalled", "ended"]
    node: str | None
    waiting: list[TimeLeft]
    idle_ms: int
    players: list[InspectedPlayer]


class Matched(Struct, tag="matched"):
    """The fight's events follow, from the first."""

    fight: str
    mode: str
    side: int


class Events(Struct, tag="events", omit_defaults=True, gc=False):
    """`seq` numbers the first event, and `at_ms` is when it happened, in Unix time."""

    fight: str
    seq: int
    at_ms: int
    events: list[Data]
    mark: int | None = None
    clocks: ClockReading | None = None


class Clocks(Struct, tag="clocks"):
    """Sent after a `watch`, and when clocks stop or start. Live `events` carry them too."""

    fight: str
    clocks: ClockReading


class Presence(Struct, tag="presence"):
    """To a fight's players. After `matched` or `watch`, all are online until this says not."""

    fight: str
    side: int
    online: bool


class Prompt(Struct, tag="prompt", omit_defaults=True, gc=False):
    """Sent after event `seq`. `view` holds secrets that others are not sent."""

    fight: str
    prompt: int
    seq: int
    fighter: str
    sheet: Data
    ms_left: int
    legal: list[Data]
    view: Data | None = None


class Private(Struct, tag="private"):
    """What only this player may see after event `seq`. It replaces the one before."""

    fight: str
    seq: int
    view: Data | None


class PromptClosed(Struct, tag="prompt_closed"):
    fight: str
    prompt: int
    reason: Literal["timeout", "autopilot", "order", "withdrawn"]


class Parked(Struct, tag="parked"):
    """While `parked`, the fight waits for a server that has its rules, and its clocks stand."""

    fight: str
    parked: bool


class RematchAsked(Struct, tag="rematch_asked"):
    """The `sides` of a finished fight that now wait for a rematch."""

    fight: str
    sides: list[int]


class Emote(Struct, tag="emote"):
    fight: str
    side: int
    emote: str


ServerMessage: TypeAlias = (
    Error
    | Ok
    | Pong
    | Room
    | Welcome
    | Modes
    | Lobby
    | Lobbies
    | Catalog
    | Queued
    | Snapshot
    | Ack
    | Fights
    | Result
    | History
    | Leaderboard
    | Tournaments
    | Tournament
    | Exported
    | Started
    | Results
    | Inspection
    | Matched
    | RematchAsked
    | Emote
    | Events
    | Clocks
    | Presence
    | Prompt
    | PromptClosed
    | Private
    | Parked
)
