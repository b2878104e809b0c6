"""What a client may send. Each request gets one reply, which echoes its `id` as `re`.

A field that may be left out may also be nil, which is how many languages leave one out. No such
field takes an empty string, so that `lenient` can read one as left out too.
"""

from functools import reduce
from operator import or_
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct

from fracas.engine.clock import Clock
from fracas.engine.tournament.bracket import MAX_PLAYERS, MAX_REPLAYS, MAX_ROUNDS, Format, State

Int32: TypeAlias = Annotated[int, Meta(ge=-(2**31), le=2**31 - 1)]
Count: TypeAlias = Annotated[int, Meta(ge=0, le=2**31 - 1)]
# No NUL, which PostgreSQL cannot store.
Word: TypeAlias = Annotated[str, Meta(min_length=1, max_length=128, pattern="^[^\\x00]*$")]
Text: TypeAlias = Annotated[str, Meta(min_length=1)]
PlayerId: TypeAlias = Annotated[str, Meta(min_length=1, max_length=255, pattern="^[^\\x00]*$")]
# A cursor may end in a player's id.
Cursor: TypeAlias = Annotated[str, Meta(min_length=1, max_length=384, pattern="^[^\\x00]*$")]
EmoteName: TypeAlias = Literal["hello", "thanks", "wow", "oops", "gg"]
RequestId: TypeAlias = Int32 | Annotated[str, Meta(max_length=128)] | None

DEFAULT_PAGE = 20
MAX_PAGE = 100


class Request(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    id: RequestId = None


class Hello(Request, frozen=True, tag="hello"):
    """Comes first. Guests send no token. With `spectate` nobody is registered or disconnected."""

    name: Text | None = None
    token: Text | None = None
    spectate: bool | None = None


class Ping(Request, frozen=True, tag="ping"):
    """A heartbeat, for clients that cannot send ping frames."""


class ListModes(Request, frozen=True, tag="modes"):
    pass


class ListLobbies(Request, frozen=True, tag="lobbies"):
    pass


class GetCatalog(Request, frozen=True, tag="catalog"):
    """Today's content of a `mode`, or the content that a `fight` began with."""

    mode: Word | None = None
    fight: Word | None = None


class Queue(Request, frozen=True, tag="queue"):
    """Cancels any earlier ticket. Sent again with its `key`, it is harmless even once matched.

    Those who send the same secret word as `party` enter as one team, once `party_size` have.
    """

    mode: Word
    loadout: Any = None
    level: Int32 | None = None
    versus: Literal["players", "bots"] | None = None
    key: Word | None = None
    party: Word | None = None
    party_size: Count | None = None


class Create(Request, frozen=True, tag="create"):
    """Open a private room. `options` are the mode's own."""

    mode: Word
    loadout: Any = None
    level: Int32 | None = None
    key: Word | None = None
    team: Count | None = None
    options: dict[str, Any] | None = None
    clock: Clock | None = None


class GetInvitation(Request, frozen=True, tag="invitation"):
    """Look at a private room without taking a seat."""

    code: Word


class Join(Request, frozen=True, tag="join"):
    code: Word
    loadout: Any = None
    level: Int32 | None = None
    team: Count | None = None


class ChooseTeam(Request, frozen=True, tag="choose_team"):
    """Move to another team of the room that the player sits in."""

    team: Count


class StartRoom(Request, frozen=True, tag="start"):
    """The host starts its room now. Bots take the seats that the mode cannot do without."""


class Leave(Request, frozen=True, tag="leave"):
    """Leave the queue or the room, or stop waiting for a rematch."""


class Watch(Request, frozen=True, tag="watch"):
    """Every event after number `after` or, without it, a snapshot and all that follows.

    `mark` is that of the `events` or `snapshot` that ended with event `after`.
    """

    fight: Word
    after: Count | None = None
    mark: Count | None = None


class Unwatch(Request, frozen=True, tag="unwatch"):
    fight: Word


class Act(Request, frozen=True, tag="act"):
    """Answer a prompt. It is safe to send again."""

    fight: Word
    prompt: Int32
    action: Any


class Order(Request, frozen=True, tag="order"):
    """Leave an action for a fighter's next turn, unless it has acted since event `after`."""

    fight: Word
    fighter: Word
    action: Any
    after: Count


class Forfeit(Request, frozen=True, tag="forfeit"):
    fight: Word


class Autopilot(Request, frozen=True, tag="autopilot"):
    fight: Word
    on: bool


class Rematch(Request, frozen=True, tag="rematch"):
    """Cancels any earlier ticket. `matched` follows once all the fight's players have asked."""

    fight: Word


class SendEmote(Request, frozen=True, tag="emote"):
    """Show an emote to a fight's players, during the fight or just after it."""

    fight: Word
    emote: EmoteName


class Paged(Request, frozen=True, kw_only=True):
    """`cursor` is the `next` of the page before. At most 100 rows come, whatever the `limit`."""

    cursor: Cursor | None = None
    limit: Annotated[int, Meta(ge=1, le=2**31 - 1)] | None = None

    @property
    def page_size(self) -> int:
        return min(self.limit or DEFAULT_PAGE, MAX_PAGE)


class ListFights(Paged, frozen=True, tag="fights"):
    """Public fights, newest first: the live ones, or the `finished`."""

    mode: Word | None = None
    finished: bool | None = None


class GetHistory(Paged, frozen=True, tag="history"):
    """A player's finished fights, newest first; one's own by default."""

    player: PlayerId | None = None


class GetLeaderboard(Paged, frozen=True, tag="leaderboard"):
    """From the top, or `around` a player. `established` leaves out provisional ratings."""

    mode: Word
    around: PlayerId | None = None
    established: bool | None = None
    season: Count | None = None


class GetResult(Request, frozen=True, tag="result"):
    """A finished fight's row, which says what it did to its players' ratings."""

    fight: Word


class Export(Request, frozen=True, tag="export"):
    """A finished fight's replay file."""

    fight: Word


class ListTournaments(Paged, frozen=True, tag="tournaments"):
    """Tournaments, the latest start first."""

    mode: Word | None = None
    state: State | None = None


class GetTournament(Request, frozen=True, tag="tournament"):
    """A tournament's rounds and standings."""

    tournament: Word


class Enter(Request, frozen=True, tag="enter"):
    """Enter a tournament, or change one's loadout, until it starts. Each fight is `matched`."""

    tournament: Word
    loadout: Any = None
    level: Int32 | None = None


class Withdraw(Request, frozen=True, tag="withdraw"):
    """Leave a tournament. A fight that the player has already been given goes on."""

    tournament: Word


class Entrant(Struct, frozen=True, omit_defaults=True):
    player: PlayerId
    name: Text | None = None
    loadout: Any = None
    level: Int32 | None = None


class StartFight(Request, frozen=True, tag="start_fight"):
    """Backend only. A repeated `key` gets the same fight, or `conflict`. Bots fill empty seats."""

    key: Word
    mode: Word
    players: Annotated[list[Entrant], Meta(min_length=1)]
    rated: bool | None = None
    private: bool | None = None
    options: dict[str, Any] | None = None
    clock: Clock | None = None


class GetResults(Paged, frozen=True, tag="results"):
    """Backend only. Every finished fight, oldest first, none twice and none missed."""


class NewSeason(Request, frozen=True, tag="new_season"):
    """Backend only. Start a mode's ratings again, or every mode's. A repeated `key` is harmless."""

    key: Word
    mode: Word | None = None


class CreateTournament(Request, frozen=True, tag="create_tournament"):
    """Backend only. A repeated `key` gets the same tournament. `rounds` is for Swiss."""

    key: Word
    mode: Word
    format: Format
    starts_at_ms: Annotated[int, Meta(ge=0, le=10**14)]
    name: Text | None = None
    rounds: Annotated[int, Meta(ge=1, le=MAX_ROUNDS)] | None = None
    max_players: Annotated[int, Meta(ge=2, le=MAX_PLAYERS)] | None = None
    replays: Annotated[int, Meta(ge=0, le=MAX_REPLAYS)] | None = None
    break_seconds: Annotated[float, Meta(ge=0, le=604_800)] | None = None
    rated: bool | None = None
    options: dict[str, Any] | None = None
    clock: Clock | None = None


class CancelTournament(Request, frozen=True, tag="cancel_tournament"):
    """Backend only. Delete a tournament. Its live fights go on, and no more are started."""

    tournament: Word


class Erase(Request, frozen=True, tag="erase"):
    """Backend only. Forget a player, forfeiting its live fights."""

    player: PlayerId


class Reload(Request, frozen=True, tag="reload"):
    """Backend only. Every node reads its content folder again. Live fights keep their content."""


class Inspect(Request, frozen=True, tag="inspect"):
    """Backend only. Whom a fight waits for, who is connected, and which node has it."""

    fight: Word


class Abort(Request, frozen=True, tag="abort"):
    """Backend only. End a live fight, unrated."""

    fight: Word


class Void(Request, frozen=True, tag="void"):
    """Backend only. Take back a finished fight's rating changes, and mark it as voided."""

    fight: Word


class Ban(Request, frozen=True, tag="ban"):
    """Backend only. Keep a player out, for good or for `seconds`, forfeiting its live fights."""

    player: PlayerId
    seconds: Annotated[float, Meta(gt=0, le=2**31 - 1)] | None = None
    reason: Annotated[str, Meta(min_length=1, max_length=400, pattern="^[^\\x00]*$")] | None = None


class Unban(Request, frozen=True, tag="unban"):
    """Backend only. End a player's ban."""

    player: PlayerId


class Rename(Request, frozen=True, tag="rename"):
    """Backend only. Give a player a name that only another `rename` can change."""

    player: PlayerId
    name: Text


class Drain(Request, frozen=True, tag="drain"):
    """Backend only. Move the fights and players of a `node`, by default this one, to the others."""

    node: Word | None = None


# This union holds every struct above that has a tag, so a new request need not be listed.
AnyRequest: Any = reduce(
    or_,
    (
        struct
        for struct in list(globals().values())
        if isinstance(struct, type) and issubclass(struct, Request) and struct.__struct_config__.tag
    ),
)
