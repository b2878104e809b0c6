"""What a hero starts with, and what it is told."""

from collections.abc import Callable
from typing import Any, TypeAlias

from msgspec import Struct

from fracas.actors.fight.private_views import PrivateViews
from fracas.actors.node import Node
from fracas.actors.runtime import Actor
from fracas.engine.commands import Chooser
from fracas.engine.fight import Control
from fracas.engine.mode import Action, Turn


class HeroContext(Struct, frozen=True):
    node: Node
    fight: str
    arena: Actor[Any]
    autopilot: Callable[[Turn, int], Action]
    private: PrivateViews | None


class YourTurn(Struct, frozen=True, gc=False):
    """A prompt has opened, or who answers an open one has changed. The view has the sheet."""

    prompt: int
    seq: int
    turn: Turn
    control: Control
    order: Any
    mid_turn: bool
    seconds_left: float


class TurnTaken(Struct, frozen=True, gc=False):
    """The prompt is closed: by a committed action, or with None by something else."""

    by: Chooser | None


class Stop:
    """The fighter has fallen, or its arena has no more need of it."""


class Reminder(Struct, frozen=True, gc=False):
    """Show the open prompt again."""

    seconds_left: float


class TimeUp:
    """The open prompt's deadline has passed. This may be repeated."""


class Probed(Struct, frozen=True, gc=False):
    turn: YourTurn | None


class PauseOver:
    pass


Mail: TypeAlias = YourTurn | TurnTaken | Reminder | TimeUp | Stop | Probed | PauseOver
