"""One fighter's actor, which owns its prompt, its waiting order and its autopilot.

A hero decides who chooses its action, and when; the arena decides what comes of it. A player's
answer goes straight to the arena, and the hero then hears that its turn was taken. Allies share a
bank, so the arena keeps the clocks, and tells a hero when its time is up.

| if at its turn it        | then it                                                     |
|--------------------------|-------------------------------------------------------------|
| has an order             | plays that                                                  |
| is past the deadline     | plays the autopilot's choice at once                        |
| is on autopilot          | plays the autopilot's choice after a pause                  |
| has a player who is away | prompts it for the length of that pause, then does the same |
| has a player             | prompts it, and waits until the deadline                    |
"""

import math
from functools import partial
from typing import Any

from fracas.actors import log
from fracas.actors.fight.hero_mail import (
    HeroContext,
    Mail,
    PauseOver,
    Probed,
    Reminder,
    Stop,
    TimeUp,
    TurnTaken,
    YourTurn,
)
from fracas.actors.messages import Closure, PromptClosed, PromptOpened
from fracas.actors.runtime import Actor, Alarm
from fracas.engine.commands import Abort, Act, Chooser
from fracas.engine.fight import AUTOPILOT, PLAYER
from fracas.engine.guard import OverLimitError
from fracas.engine.scene import fighter_in

# An autopilot pauses in full before its turn, and for this share of that between its actions.
MID_TURN_PACE = 0.25


_PAUSE_OVER = PauseOver()


class Hero(Actor[Mail]):
    metric_label = "hero"

    __slots__ = ("_alarm", "_chosen", "_context", "_due", "_open", "_player", "_shown")

    def __init__(self, context: HeroContext, player: str | None) -> None:
        super().__init__(context.node.runtime)
        self._context = context
        self._player = player
        self._open: YourTurn | None = None
        self._shown = self._chosen = False
        # When the autopilot's pause ends.
        self._due = math.inf
        self._alarm: Alarm[Mail] | None = None

    def receive(self, message: Mail) -> None:
        if type(message) is YourTurn:
            self._begin(message)
        elif type(message) is TurnTaken:
            if message.by == "player":
                self._shown = False
            elif self._open:
                self._withdraw(self._open, message.by or "withdrawn")
            self._open = None
        elif type(message) is Stop:
            self.stop()
        elif type(message) is Reminder:
            if self._open and self._shown and not self._chosen:
                pause_left = max(0, self._due - self.runtime.now())
                self._show(self._open, min(message.seconds_left, pause_left), reminder=True)
        elif type(message) is PauseOver:
            if self._due <= self.runtime.now():
                self._play_autopilot()
        elif type(message) is TimeUp:
            # The player may have answered in time, on a node that has just gone silent.
            self._context.node.bus.after_probe(partial(self.tell, Probed(self._open)))
        elif type(message) is Probed and message.turn is self._open:
            self._play_autopilot()

    def failed(self, error: Exception, message: Mail | None) -> None:
        """Play the first legal action. The next prompt replaces all that this one left behind."""
        fighter = self._open and self._open.turn.fighter
        log.error("hero failed", fight=self._context.fight, fighter=fighter, exc_info=error)
        if isinstance(error, OverLimitError):  # Playing on would hold up the server at every turn.
            self._context.arena.tell(Abort())
        elif self._open:
            self._choose(self._open, next(iter(self._open.turn.legal), None))

    def stop(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        super().stop()

    def _begin(self, turn: YourTurn) -> None:
        self._open, self._chosen, self._due = turn, False, math.inf
        if turn.order is not None:
            self._choose(turn, turn.order, "order")
            return
        seconds = turn.seconds_left
        if turn.control is not PLAYER:
            pace_ms = self._context.node.timing.pace_ms * (MID_TURN_PACE if turn.mid_turn else 1)
            seconds = min(seconds, pace_ms / 1000)
            self._due = self.runtime.now() + seconds
            if seconds:
                self._alarm = self._alarm or Alarm(self, _PAUSE_OVER)
                self._alarm.set(self._due)
            else:
                self.runtime.tell_later(self, _PAUSE_OVER)
        if turn.control is AUTOPILOT:
            self._withdraw(turn, "autopilot")
        elif turn.seconds_left:
            self._show(turn, seconds)

    def _play_autopilot(self) -> None:
        if self._open and not self._chosen:
            self._choose(self._open, self._context.autopilot(self._open.turn, self._open.prompt))

    def _show(self, turn: YourTurn, seconds_left: float, reminder: bool = False) -> None:
        if self._player is None:
            return
        self._shown = True
        # Whoever gets a prompt must have its hand first, even if it has only just subscribed.
        context, choice = self._context, turn.turn
        if context.private:
            context.private.repeat(self._player)
        prompt = PromptOpened(
            self._player,
            turn.prompt,
            turn.seq,
            choice.fighter,
            fighter_in(choice.view, choice.fighter),
            round(seconds_left * 1000),
            choice.legal,
            choice.secrets,
            reminder,
        )
        context.node.bus.publish(context.fight, prompt)

    def _withdraw(self, turn: YourTurn, reason: Closure) -> None:
        if self._shown and self._player is not None:
            self._shown = False
            closed = PromptClosed(self._player, turn.prompt, reason)
            self._context.node.bus.publish(self._context.fight, closed)

    def _choose(self, turn: YourTurn, action: Any, by: Chooser | None = None) -> None:
        self._chosen = True
        by = by or ("timeout" if turn.control is PLAYER else "autopilot")
        self._context.arena.tell(Act(turn.prompt, turn.turn.fighter, action, by))
