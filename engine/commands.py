"""A fight is its `Setup` and an ordered list of commands. Both are stored, so both only grow."""

from typing import Any, Literal, Self, TypeAlias

from msgspec import Struct

from fracas.engine.clock import Clock
from fracas.engine.mode import AnyMode, Data
from fracas.engine.options import plain_options

# Recovery compares events with the stored ones, so a fight keeps the format that it began with.
EVENT_FORMAT = 2


class Seat(Struct, frozen=True):
    """Who plays a side. `player` is None for a bot, and for a player who has been erased."""

    player: str | None
    name: str
    loadout: Data
    bot: bool = False


class Terms(Struct, frozen=True):
    """What a room or the backend has chosen for one fight. None stands for the default."""

    options: Data | None = None
    clock: Clock | None = None


DEFAULT_TERMS = Terms()


class Setup(Struct, frozen=True):
    mode: str
    rules_version: int
    seed: str
    seats: tuple[Seat, ...]
    rated: bool = False
    event_format: int = 1
    team_size: int = 1
    options: Data | None = None
    clock: Clock | None = None
    """None for the server's own."""

    @classmethod
    def new(
        cls,
        mode: AnyMode,
        seed: str,
        seats: tuple[Seat, ...],
        rated: bool = False,
        terms: Terms = DEFAULT_TERMS,
    ) -> Self:
        """A fight with a single team is never rated."""
        options = terms.options
        if options is None and mode.options_type:
            options = plain_options(mode.options_type())
        rated = rated and len(seats) > mode.team_size
        return cls(
            mode.name,
            mode.rules_version,
            seed,
            seats,
            rated,
            EVENT_FORMAT,
            mode.team_size,
            options,
            terms.clock or mode.clock,
        )

    def side_of(self, player: str | None) -> int | None:
        if player is not None:
            for side, seat in enumerate(self.seats):
                if seat.player == player:
                    return side
        return None

    def sides(self) -> list[Data]:
        """The seats as everyone may see them."""
        return [
            {"side": side, "player": seat.player, "name": seat.name, "bot": seat.bot}
            | ({"team": side // self.team_size} if self.event_format >= 2 else {})
            for side, seat in enumerate(self.seats)
        ]


Chooser: TypeAlias = Literal["player", "order", "timeout", "autopilot"]


class Start(Struct, frozen=True, tag="start"):
    """Always first."""


class Act(Struct, frozen=True, tag="act", gc=False):
    prompt: int
    fighter: str
    action: Any
    by: Chooser


class Order(Struct, frozen=True, tag="order"):
    """Leave an action for a fighter's next turn, or with None withdraw it."""

    fighter: str
    action: Any


class SetAutopilot(Struct, frozen=True, tag="autopilot"):
    side: int
    on: bool


class Forfeit(Struct, frozen=True, tag="forfeit"):
    side: int


class Abort(Struct, frozen=True, tag="abort"):
    """The rules can no longer run this fight."""


Command: TypeAlias = Start | Act | Order | SetAutopilot | Forfeit | Abort
