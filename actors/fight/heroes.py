"""An arena's heroes: starting them, telling them what has been committed, and stopping them."""

from collections.abc import Container
from typing import Any

from fracas.actors.fight.clocks import Clocks
from fracas.actors.fight.hero import Hero
from fracas.actors.fight.hero_mail import HeroContext, Reminder, Stop, TimeUp, TurnTaken, YourTurn
from fracas.actors.fight.private_views import PrivateViews
from fracas.actors.node import Node
from fracas.actors.runtime import Actor
from fracas.engine.commands import Act, Command, Forfeit
from fracas.engine.fight import Fight
from fracas.engine.mode import Game


class Heroes:
    """Part of the arena actor. It keeps each open prompt as its hero last heard it.

    A fighter's hero starts with its first prompt, and stops when the fighter falls.
    """

    __slots__ = ("_fight_id", "_heroes", "_node", "_private", "_told")

    def __init__(self, node: Node, fight_id: str) -> None:
        self._node = node
        self._fight_id = fight_id
        self._private: PrivateViews | None = None
        self._heroes: dict[str, Hero] = {}
        self._told: dict[str, YourTurn] = {}

    def update(
        self,
        arena: Actor[Any],
        fight: Fight,
        command: Command | None,
        clocks: Clocks,
        restarted: Container[int],
    ) -> None:
        """Bring the heroes up to date with the fight, in which `command` was just committed.

        The clocks have just been run. The `restarted` sides are prompted again.
        """
        heroes, was_open = self._heroes, self._told
        if not (was_open or self._private) and type(fight.game).private is not Game.private:
            self._private = PrivateViews(self._node, self._fight_id)
        self.show_private(fight)
        for fighter, told in was_open.items():
            if fight.prompts.get(fighter) != told.prompt:
                by = None
                if isinstance(command, Act) and command.prompt == told.prompt:
                    by = command.by
                heroes[fighter].tell(TurnTaken(by))
        self._told = {}
        for fighter, prompt in fight.prompts.items():
            countdown = clocks.countdowns[fighter]
            side, left = countdown.side, countdown.left
            if fighter not in heroes:
                context = HeroContext(
                    self._node, self._fight_id, arena, fight.autopilot, self._private
                )
                heroes[fighter] = Hero(context, fight.setup.seats[side].player)
            control, order = fight.control[side], fight.orders.get(fighter)
            turn = was_open.get(fighter)
            if (
                turn is None
                or turn.prompt != prompt
                or side in restarted
                or turn.control is not control
                or turn.order is not order
                # A forfeit can change what is legal under an open prompt.
                or type(command) is Forfeit
            ):
                choice, mid_turn = fight.turn(fighter), countdown.mid_turn
                turn = YourTurn(prompt, fight.head, choice, control, order, mid_turn, left)
                heroes[fighter].tell(turn)
            if not left and countdown.since is not None:
                heroes[fighter].tell(TimeUp())
            self._told[fighter] = turn
        if not fight.fallen.isdisjoint(heroes):
            # A mode may bring a fallen fighter back, and prompt it.
            for fighter in fight.fallen.intersection(heroes).difference(fight.prompts):
                heroes.pop(fighter).tell(Stop())

    def show_private(self, fight: Fight) -> None:
        if self._private:
            self._private.update(fight)

    def remind(self, clocks: Clocks, now: float) -> None:
        if self._private:
            self._private.repeat_all()
        for fighter in self._told:
            self._heroes[fighter].tell(Reminder(clocks.countdowns[fighter].left_at(now)))

    def stop(self) -> None:
        for hero in self._heroes.values():
            hero.stop()
        self._heroes, self._told = {}, {}
