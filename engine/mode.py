"""What a game must provide to run on Fracas.

A `Mode` is the game's declaration: content, loadouts, autopilot, and how events change what viewers
see. A `Game` is the mutable state of one fight. Both are pure: given the same dice and actions they
make the same events, with no clock, I/O or other randomness.

All that crosses this interface, content aside, is plain data as JSON could hold it, and is never
changed once handed over. Sides are numbered from 0.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeAlias, TypeVar

from msgspec import Struct

from fracas.engine.clock import Clock
from fracas.engine.dice import Dice
from fracas.engine.errors import BadLoadout, FracasError, IllegalAction

Data: TypeAlias = dict[str, Any]
Action: TypeAlias = Data
Event: TypeAlias = Data
View: TypeAlias = Data
Problem: TypeAlias = tuple[Sequence[str | int], str]

ContentT = TypeVar("ContentT")


@dataclass(frozen=True, eq=False, kw_only=True)
class Column:
    """How designers may write a table's column, as in `Annotated[int, Column(percent=True)]`."""

    aliases: Sequence[str] = ()
    """Its other headings."""

    hints: Sequence[str] = ()
    """Headings that may mean it. They are refused, with this column as the suggestion."""

    words: Mapping[str, str] = field(default_factory=dict)
    """Other words for the values of a `Literal`, each with the value that it means."""

    keys_of: str | None = None
    """The setting, a map, whose keys are its values. A designer's entries add to that map."""

    percent: bool = False
    """Whether `50%` may stand for 50."""

    unique: bool = False
    """Whether every row must differ in it, case and spacing aside."""


class Outcome(Struct, frozen=True):
    """How a fight ended: each side's place, 1 being first.

    Allies all take the best place among them. A first place that rivals share is a draw.
    """

    places: tuple[int, ...]
    report: Data | None = None
    all_lost: bool = False

    @classmethod
    def won_by(cls, winner: int | None, sides: int = 2, report: Data | None = None) -> Self:
        """One winner and the rest second or, with no winner, a draw."""
        return cls(tuple(1 if winner in (side, None) else 2 for side in range(sides)), report)

    @classmethod
    def lost(cls, sides: int, report: Data | None = None) -> Self:
        """Nobody wins, as when a raid fails."""
        return cls((2,) * sides, report, all_lost=True)


class Turn(Struct, frozen=True, gc=False):
    """All that a player, or an autopilot in its place, knows when it must choose."""

    fighter: str
    view: View
    legal: list[Action]
    secrets: Data | None = None
    private: Data | None = None


class Game(ABC):
    """One fight's state and rules."""

    outcome: Outcome | None = None
    """Set this to end the fight."""

    round_over: bool = False
    """Set this to have `round_ended` announced and `end_round` called."""

    @abstractmethod
    def opening(self) -> View:
        """What everyone sees at the start.

        Its `fighters` is a list of maps, each with an `id`, a `kind` and a `side` (None for
        scenery). Such a map is the fighter's sheet. The list may grow, but never shrinks or
        changes order.
        """

    def begin(self) -> list[Event]:
        """What happens before the first action."""
        return []

    @abstractmethod
    def waiting(self) -> Sequence[str]:
        """The fighters that must choose now: several if they choose at once."""

    @abstractmethod
    def legal(self, fighter: str) -> list[Action]:
        """What a waiting fighter can do. The first is played if all else fails."""

    def validate(self, fighter: str, action: object) -> Action:
        """Turn what a client sent into an action for `act`, or raise `IllegalAction`.

        Override this to accept more than `legal` lists. It must change nothing.
        """
        for listed in self.legal(fighter):
            if listed == action:
                return listed
        raise IllegalAction("that is not one of the prompt's legal actions")

    @abstractmethod
    def act(self, fighter: str, action: Action) -> list[Event]:
        """Play a valid action. Report each fighter that falls as `defeated {fighter, by}`."""

    def mid_turn(self, fighter: str) -> bool:
        """Whether a waiting fighter is going on with its turn, and so keeps its deadline."""
        return False

    def seconds(self, fighter: str) -> float | None:
        """The time for a waiting fighter's prompt, such as a reaction, in place of the clock."""
        return None

    def secrets(self, fighter: str) -> Data | None:
        """What only this fighter's player may see."""
        return None

    def private(self, side: int) -> Data | None:
        """What only this side may see, on its turn or not, such as a hand of cards."""
        return None

    def autopilot_action(self, fighter: str) -> Action | None:
        """What `Mode.autopilot` would choose, if the game can tell sooner from its own state.

        Fights with no server ask this first, and so need not list the legal actions.
        """
        return None

    def end_round(self) -> list[Event]:
        """Run what happens between rounds, and begin the next."""
        return []

    def forfeit(self, side: int) -> list[Event]:
        """Take a side out of the fight.

        If this leaves it standing, its autopilot plays on and it is placed last. In any case the
        fight ends when a single team is left or, in a co-operative mode, when no side is.
        """
        return []


class Mode(ABC, Generic[ContentT]):
    """A game, registered under the `fracas.modes` entry point."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str] = ""

    rules_version: ClassVar[int] = 1
    """Raise this when the same seed and actions would give other events."""

    min_players: ClassVar[int] = 2
    max_players: ClassVar[int] = 2

    team_size: ClassVar[int] = 1
    """Side `s` is in team `s // team_size`. A mode with a single team is co-operative."""

    clock: ClassVar[Clock | None] = None
    """For a fight that is given none. Without it, the server's `--turn-seconds` serves."""

    show_clocks: ClassVar[bool] = True
    """Whether everyone sees who is on the clock. Turn it off if that would give a hand away."""

    options_type: ClassVar[type[Struct] | None] = None
    """What a room or the backend may choose for one fight. Every field needs a default.

    `start` then gets an instance, as the keyword `options`.
    """

    content_type: type[ContentT]
    """A msgspec struct, read from `<name>.toml`."""

    content_folder: ClassVar[Path | None] = None
    """Where the default content files are. Without them the struct's own defaults serve."""

    tables: ClassVar[Sequence[str]] = ()
    """The content's fields that are lists of flat structs, each read from `<field>.csv`."""

    table_prefix: ClassVar[str] = ""
    """Goes before each table's file name, since all modes share one content folder."""

    drawing: ClassVar[Path | None] = None
    """An ES module that draws the mode on the page. Without it, the mode gets the plain view."""

    def content_problems(self, content: ContentT) -> Iterator[Problem]:
        """What types cannot catch, each as a path such as `("heroes", 3, "skill")` and a cause."""
        return iter(())

    def option_problems(self, content: ContentT, options: Any) -> Iterator[Problem]:
        """What types cannot catch in a fight's options, as for `content_problems`."""
        return iter(())

    def loadout(self, content: ContentT, wish: object, level: int | None) -> Data:
        """Check what a client asks to field, and fill in the defaults; None asks for all of them.

        Raises `BadLoadout` with the reason.
        """
        if wish:
            raise BadLoadout(f"{self.name} takes no loadout")
        return {}

    def bot_loadout(self, content: ContentT, dice: Dice, rival: Data | None) -> Data:
        """Draw a loadout for a bot: a fair match for `rival`, if there is one yet."""
        return self.loadout(content, None, None)

    def tier(self, content: ContentT, loadout: Data) -> str:
        """Players are matched only within a tier."""
        return "open"

    def fielded(self, content: ContentT, loadout: Data) -> Sequence[str]:
        """The catalogue's names that a player must own to field this loadout."""
        return ()

    def traits(self, content: ContentT, loadout: Data) -> Mapping[str, Sequence[str]]:
        """What balance reports group a side by, such as `{"hero": [...], "element": [...]}`."""
        return {}

    def roster(self, content: ContentT) -> Mapping[str, Sequence[str]]:
        """All that bots should field, by trait. A balance report names any that none did."""
        return {}

    @abstractmethod
    def start(self, content: ContentT, loadouts: Sequence[Data], dice: Dice, rated: bool) -> Game:
        """Set a fight up, with one checked loadout a side."""

    @abstractmethod
    def apply(self, view: View, event: Event) -> View:
        """The view after an event, sharing what did not change. Unknown events change nothing."""

    def autopilot(self, content: ContentT, turn: Turn, dice: Dice) -> Action:
        """Choose for a bot or an absent player, within a few milliseconds."""
        return dice.choice(turn.legal)

    def calculate(self, content: ContentT, case: Data) -> Data:
        """Work one case out for `fracas calc`: its results, and a `breakdown`.

        The breakdown is a list of `{label, value}`. Decimals in `case` are `Decimal`s.
        """
        raise FracasError(f"{self.name} has no calculator")


AnyMode: TypeAlias = Mode[Any]
