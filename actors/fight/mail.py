"""The messages that an arena takes."""

from typing import TypeAlias

from msgspec import Struct

from fracas.actors.fight.recovery import NeedsRules, Over, Recovered, Unplayable
from fracas.actors.fight.timekeeper import CheckClocks
from fracas.actors.journal import Receipt
from fracas.actors.messages import OperatorRequest, PlayerRequest, Remind, Reply
from fracas.engine.commands import Abort, Act
from fracas.store.records import NewFight


class Open(Struct, frozen=True):
    """Start a new fight. A repeat is answered once the fight is on disk."""

    new_fight: NewFight
    reply: Reply


class FromPlayer(Struct, frozen=True):
    request: PlayerRequest
    reply: Reply


class FromOperator(Struct, frozen=True):
    request: OperatorRequest
    reply: Reply


# A bare `Act` is a hero's choice for a player that has not made one: an order or the autopilot's.
# A bare `Abort` is from a hero whose autopilot was over its time limit.
Deferrable: TypeAlias = FromPlayer | FromOperator | Act | Abort | Open | Remind | CheckClocks
Mail: TypeAlias = Deferrable | Recovered | NeedsRules | Unplayable | Over | Receipt
