"""An arena's heroes: bringing them to life, and telling them what has been committed."""

from itertools import compress
from operator import is_not

from fracas.actors.fight.hero import (
    ControlChanged,
    Hero,
    HeroContext,
    HeroFailed,
    Ordered,
    SheetChanged,
    Stop,
    TurnTaken,
    YourTurn,
)
from fracas.actors.messages import Remind
from fracas.engine.commands import Act, Command, Forfeit, Order
from fracas.engine.fight import Fight
from fracas.engine.mode import Data
from fracas.engine.scene import fighter_in


class Heroes:
    """Part of the arena actor. It remembers what the heroes know, to tell them only the changes."""

    __slots__ = ("_casting", "_control", "_fight", "_heroes", "_prompts", "_sheets")

    def __init__(self, casting: HeroContext, fight: Fight) -> None:
        self._casting = casting
        self._fight = fight
        self._heroes: dict[str, Hero] = {}
        self._sheets: list[Data] = []
        self._prompts: dict[str, int] = {}
        self._control = fight.control.copy()

    def prompted(self, prompt: int) -> Hero | None:
        """The hero that holds an open prompt."""
        for fighter, number in self._prompts.items():
            if number == prompt:
                return self._heroes.get(fighter)
        return None

    def brief(self, command: Command | None, restart_clocks: bool = False) -> None:
        """Bring the heroes up to date with a committed command, or with None a recovered fight."""
        fight, heroes, was_open = self._fight, self._heroes, self._prompts
        self._prompts = fight.prompts.copy()
        for fighter, prompt in was_open.items():
            if self._prompts.get(fighter) != prompt and fighter in heroes:
                by = command.by if isinstance(command, Act) and command.prompt == prompt else None
                heroes[fighter].tell(TurnTaken(by))
        if fight.view["fighters"] is not self._sheets:
            self._hand_out_sheets()
        if fight.control != self._control:
            self._hand_over_controls()
        if isinstance(command, Order) and command.fighter in heroes:
            heroes[command.fighter].tell(Ordered(command.action))
        for fighter, prompt in self._prompts.items():
            is_new = was_open.get(fighter) != prompt
            # A forfeit can change what is legal under an open prompt.
            if is_new or restart_clocks or isinstance(command, Forfeit):
                new_deadline = restart_clocks or (is_new and not fight.game.mid_turn(fighter))
                self._prompt(fighter, new_deadline)

    def remind(self) -> None:
        for fighter in self._prompts:
            if fighter in self._heroes:
                self._heroes[fighter].tell(Remind())

    def restart(self, failure: HeroFailed) -> None:
        if failure.fighter in self._heroes:
            self._cast(fighter_in(self._fight.view, failure.fighter), failure.deadline)

    def dismiss(self) -> None:
        for hero in self._heroes.values():
            hero.tell(Stop())
        self._heroes.clear()

    def _hand_out_sheets(self) -> None:
        fight, known = self._fight, self._sheets
        self._sheets = fight.view["fighters"]
        # Views share what did not change, so a changed sheet is a new object.
        for sheet in compress(self._sheets, map(is_not, known, self._sheets)):
            if hero := self._heroes.get(sheet["id"]):
                hero.tell(SheetChanged(sheet))
        for sheet in self._sheets[len(known) :]:
            if sheet["side"] is not None:
                self._cast(sheet)
        if not fight.fallen.isdisjoint(self._heroes):
            for fighter in fight.fallen.intersection(self._heroes).difference(self._prompts):
                self._heroes.pop(fighter).tell(Stop())

    def _hand_over_controls(self) -> None:
        before, self._control = self._control, self._fight.control.copy()
        for fighter, hero in self._heroes.items():
            side = self._fight.side_of(fighter)
            if side is not None and self._control[side] is not before[side]:
                hero.tell(ControlChanged(self._control[side]))

    def _prompt(self, fighter: str, new_deadline: bool) -> None:
        fight = self._fight
        # A mode may bring a defeated fighter back.
        hero = self._heroes.get(fighter) or self._cast(fighter_in(fight.view, fighter))
        hero.tell(YourTurn(fight.prompts[fighter], fight.head, fight.turn(fighter), new_deadline))

    def _cast(self, sheet: Data, deadline: float = 0) -> Hero:
        fight, fighter, side = self._fight, sheet["id"], sheet["side"]
        player, order = fight.setup.seats[side].player, fight.orders.get(fighter)
        hero = Hero(self._casting, sheet, player, fight.control[side], order, deadline)
        self._heroes[fighter] = hero
        return hero
