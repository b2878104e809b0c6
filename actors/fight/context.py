"""What the arenas of one node share."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from fracas.actors.fight.offline_turns import OfflineTurns
from fracas.actors.fight.sleepers import Sleepers
from fracas.actors.journal import Journal
from fracas.actors.node import Node
from fracas.actors.uptime import Uptime


@dataclass(frozen=True, slots=True)
class ArenaContext:
    """`on_stop` is called with the id of each that stops.

    While `can_serve` is false, nothing is played for anyone. `Arena.restart_clocks` follows that.
    """

    node: Node
    journal: Journal
    uptime: Uptime
    offline_turns: OfflineTurns
    recoveries: asyncio.Semaphore
    on_stop: Callable[[str], None]
    can_serve: Callable[[], bool]
    parked: set[str] = field(default_factory=set)
    slow: set[str] = field(default_factory=set)
    sleepers: Sleepers = field(default_factory=Sleepers)
