"""One fighter: its sheet, its prompt and clock, its waiting order and its autopilot.

A hero decides *who* chooses its action and *when*; the arena decides what comes of it.

| if at its turn it        | then it                                                     |
|--------------------------|-------------------------------------------------------------|
| has an order             | plays that                                                  |
| is past the deadline     | plays the autopilot's choice at once                        |
| is on autopilot          | plays the autopilot's choice after a pause                  |
| has a player who is away | prompts it for the length of that pause, then does the same |
| has a player             | prompts it, and waits until the deadline                    |
"""

from typing import Any, TypeAlias

import structlog
from msgspec import Struct

from fracas.actors.messages import (
    NOT_YOUR_PROMPT,
    UNAVAILABLE,
    Answer,
    Closure,
    PromptClosed,
    PromptOpened,
    Remind,
    Reply,
)
from fracas.actors.node import Node
from fracas.actors.rulebooks import Rulebook
from fracas.actors.runtime import Actor, Alarm
from fracas.engine.commands import Act, Chooser
from fracas.engine.dice import autopilot_dice
from fracas.engine.fight import AUTOPILOT, PLAYER, Control
from fracas.engine.mode import Data, Turn

log = structlog.get_logger()

# An autopilot pauses in full before its turn, and for this share of that between its actions.
MID_TURN_PACE = 0.25


class HeroContext(Struct, frozen=True):
    """What all of a fight's heroes share."""

    node: Node
    fight: str
    seed: str
    book: Rulebook
    arena: Actor[Any]


class YourTurn(Struct, frozen=True, gc=False):
    prompt: int
    seq: int
    turn: Turn
    new_deadline: bool


class Answered(Struct, frozen=True):
    answer: Answer
    reply: Reply


class TurnTaken(Struct, frozen=True, gc=False):
    """The prompt is closed: by a committed action, or with None by something else."""

    by: Chooser | None


class SheetChanged(Struct, frozen=True, gc=False):
    """Committed events have changed the sheet: a blow, a buff, power gained."""

    sheet: Data


class Stop:
    pass


class Ordered(Struct, frozen=True):
    action: Any


class ControlChanged(Struct, frozen=True):
    control: Control


class _Ring:
    pass


class Chosen(Struct, frozen=True):
    """To the arena. `answered` is there if the player chose."""

    act: Act
    answered: Answered | None = None


class HeroFailed(Struct, frozen=True):
    """To the arena, which plays the default action and restarts the hero."""

    fighter: str
    deadline: float


Mail: TypeAlias = (
    YourTurn
    | Answered
    | TurnTaken
    | SheetChanged
    | Stop
    | Ordered
    | ControlChanged
    | Remind
    | _Ring
)

_RING = _Ring()


class Hero(Actor[Mail]):
    __slots__ = (
        "_alarm",
        "_casting",
        "_control",
        "_deadline",
        "_due",
        "_open",
        "_order",
        "_player",
        "_shown",
        "sheet",
    )

    def __init__(
        self,
        casting: HeroContext,
        sheet: Data,
        player: str | None,
        control: Control,
        order: Any,
        deadline: float = 0,
    ) -> None:
        super().__init__(casting.node.runtime)
        self.sheet = sheet
        self._casting = casting
        self._player = player
        self._control = control
        self._order = order
        self._deadline = deadline
        self._open: YourTurn | None = None
        self._shown = False
        self._due: float | None = None
        self._alarm = Alarm(self, _RING)

    def receive(self, message: Mail) -> None:
        match message:
            case SheetChanged():
                self.sheet = message.sheet
            case YourTurn():
                self._open = message
                if message.new_deadline or not self._deadline:
                    self._deadline = self.runtime.now() + self._casting.node.timing.turn
                self._consider(message)
            case Answered():
                self._forward(message)
            case TurnTaken():
                self._close(message.by)
            case _Ring():
                if self._open and self._due is not None and self._due <= self.runtime.now():
                    self._play_autopilot(self._open)
            case Remind():
                if self._open and self._shown and self._due is not None:
                    self._show(self._open, self._due - self.runtime.now(), reminder=True)
            case Ordered(action):
                self._order = action
                # Playing an order stops the clock, which must run again if the order is dropped.
                if self._open and (action is not None or self._due is None):
                    self._consider(self._open)
            case ControlChanged(control):
                self._control = control
                if self._open:
                    self._consider(self._open)
            case Stop():
                self.stop()

    def failed(self, error: Exception, message: Mail | None) -> None:
        fighter = self.sheet["id"]
        log.error("hero failed", fight=self._casting.fight, fighter=fighter, exc_info=error)
        self.stop()
        self._casting.arena.tell(HeroFailed(fighter, self._deadline))
        if isinstance(message, Answered):
            message.reply(UNAVAILABLE)

    def dead_letter(self, message: Mail) -> None:
        if isinstance(message, Answered):
            message.reply(UNAVAILABLE)

    def stop(self) -> None:
        self._alarm.cancel()
        super().stop()

    def _consider(self, turn: YourTurn) -> None:
        if self._order is not None:
            self._choose(turn, self._order, "order")
            return
        now = self.runtime.now()
        due = self._deadline
        if self._control is not PLAYER:
            pace = self._casting.node.timing.pace
            due = min(due, now + (pace if turn.new_deadline else pace * MID_TURN_PACE))
        self._due = due
        if self._control is AUTOPILOT:
            self._withdraw(turn, "autopilot")
        elif now < self._deadline:
            self._show(turn, due - now)
        if due > now:
            self._alarm.set(due)
        else:
            self.runtime.tell_later(self, _RING)

    def _show(self, turn: YourTurn, seconds_left: float, reminder: bool = False) -> None:
        if self._player is None:
            return
        self._shown = True
        prompt = PromptOpened(
            self._player,
            turn.prompt,
            turn.seq,
            turn.turn.fighter,
            self.sheet,
            max(0, round(seconds_left * 1000)),
            turn.turn.legal,
            turn.turn.secrets,
            reminder,
        )
        self._casting.node.bus.publish(self._casting.fight, prompt)

    def _withdraw(self, turn: YourTurn, reason: Closure) -> None:
        if self._shown and self._player is not None:
            self._shown = False
            closed = PromptClosed(self._player, turn.prompt, reason)
            self._casting.node.bus.publish(self._casting.fight, closed)

    def _forward(self, answered: Answered) -> None:
        answer = answered.answer
        if answer.player != self._player:
            answered.reply(NOT_YOUR_PROMPT)
        else:
            act = Act(answer.prompt, self.sheet["id"], answer.action, "player")
            self._casting.arena.tell(Chosen(act, answered))

    def _play_autopilot(self, turn: YourTurn) -> None:
        book = self._casting.book
        dice = autopilot_dice(self._casting.seed, turn.prompt)
        action = book.mode.autopilot(book.content, turn.turn, dice)
        self._choose(turn, action, "timeout" if self._control is PLAYER else "autopilot")

    def _choose(self, turn: YourTurn, action: Any, by: Chooser) -> None:
        self._due = None
        self._casting.arena.tell(Chosen(Act(turn.prompt, turn.turn.fighter, action, by)))

    def _close(self, by: Chooser | None) -> None:
        if by == "player":
            self._shown = False
        elif self._open:
            self._withdraw(self._open, by or "withdrawn")
        if by == "order":
            self._order = None
        self._open = self._due = None
        self._alarm.clear()
