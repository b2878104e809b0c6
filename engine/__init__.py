"""Pure rules. The names here are all that a mode needs; its tests need `conformance`."""

from fracas.engine.clock import Clock
from fracas.engine.dice import Dice
from fracas.engine.errors import BadLoadout, FracasError, IllegalAction
from fracas.engine.mode import Action, Column, Data, Event, Game, Mode, Outcome, Turn, View
from fracas.engine.scene import fighter_in, with_fighter

__all__ = [
    "Action",
    "BadLoadout",
    "Clock",
    "Column",
    "Data",
    "Dice",
    "Event",
    "FracasError",
    "Game",
    "IllegalAction",
    "Mode",
    "Outcome",
    "Turn",
    "View",
    "fighter_in",
    "with_fighter",
]
