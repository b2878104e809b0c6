"""Pure rules. The names here are all that a mode needs; its tests need `conformance`."""

from fracas.engine.clock import Clock
from fracas.engine.dice import Dice
from fracas.engine.errors import BadLoadout, FracasError, IllegalAction, unknown
from fracas.engine.exact import Factors, floor_product, half_up, spelled
from fracas.engine.mode import Action, Column, Data, Event, Game, Mode, Outcome, Problem, Turn, View
from fracas.engine.names import Keyword, folded, name_problems, named
from fracas.engine.original import Original
from fracas.engine.scene import fighter_in, with_fighter

__all__ = [
    "Action",
    "BadLoadout",
    "Clock",
    "Column",
    "Data",
    "Dice",
    "Event",
    "Factors",
    "FracasError",
    "Game",
    "IllegalAction",
    "Keyword",
    "Mode",
    "Original",
    "Outcome",
    "Problem",
    "Turn",
    "View",
    "fighter_in",
    "floor_product",
    "folded",
    "half_up",
    "name_problems",
    "named",
    "spelled",
    "unknown",
    "with_fighter",
]
