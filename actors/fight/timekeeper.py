"""When a fight's clocks run, and who is told so.

| a clock is held                  | until                                                  |
|----------------------------------|--------------------------------------------------------|
| while no player is connected     | one is, or for four turns' time, two minutes at most   |
| for the sides given to `hold`    | the next `hold` leaves them out                        |
| from a `restart`, as in a stall  | the arena is idle again                                |
| while the uptime stands still    | the process runs and can serve again                   |

The last three are the server's fault, so they leave time to reconnect and send the prompts again.
"""

import math
from collections.abc import Collection, Set
from typing import Any

from fracas.actors.fight.clocks import Clocks
from fracas.actors.fight.offline_turns import OfflineTurns
from fracas.actors.fight.presence import Presence
from fracas.actors.messages import ClocksRead
from fracas.actors.node import Node
from fracas.actors.runtime import Actor, Alarm
from fracas.actors.uptime import Uptime
from fracas.engine.clock import ClockReading, TimeLeft
from fracas.engine.fight import Fight
from fracas.engine.guard import guarded
from fracas.store.clocks import Checkpoint, SavedClocks
from fracas.store.records import Entry

UNATTENDED_TURNS = 4
MAX_UNATTENDED_SECONDS = 120

NO_SIDES: Set[int] = frozenset()


class CheckClocks:
    """To an arena: a deadline may have passed, or a hold may have begun or ended."""


CHECK_CLOCKS = CheckClocks()


class Timekeeper:
    """Part of the arena actor, with one timer for the earliest deadline.

    `report`, `hold` and `restart` may be called in any phase, and want a `CheckClocks` afterwards.
    """

    clocks: Clocks
    _fight: Fight

    def __init__(
        self,
        arena: Actor[Any],
        node: Node,
        uptime: Uptime,
        offline_turns: OfflineTurns,
        fight_id: str,
    ) -> None:
        self.presence = Presence()
        self._node = node
        self._uptime = uptime
        self._offline_turns = offline_turns
        self._fight_id = fight_id
        self._alarm = Alarm(arena, CHECK_CLOCKS)
        self._sides = self._asked_to_hold = self._restarted = NO_SIDES
        # The sides held as of the last `check`, and when that may end by itself.
        self._held = self._shown_held = NO_SIDES
        self._review_at = math.inf
        self._clocks_changed = self._presence_changed = False

    def begin(self, fight: Fight) -> None:
        self._fight, self._sides = fight, frozenset(range(len(fight.setup.seats)))
        self.clocks = Clocks(fight, self._node.timing.turn_seconds)
        now = self._uptime.now()
        self.presence.expect_arrivals(now)
        self._review_holds(now)

    def resume(self, fight: Fight, saved: SavedClocks | None) -> None:
        self.begin(fight)
        guarded(fight.mode, self.clocks.follow_prompts, self._uptime.now())
        if saved:
            self.clocks.restore(saved)
        self.restart()
        # Feeds answer an attendance that lacks their players.
        self._presence_changed = True

    def report(self, node: str, players: Collection[str]) -> bool:
        changed = self.presence.report(node, players, self._uptime.now())
        self._presence_changed |= changed
        return changed

    def hold(self, sides: Set[int]) -> None:
        changed, self._asked_to_hold = sides ^ self._asked_to_hold, sides
        self.restart(changed)

    def is_asked_to_hold(self, fighter: str) -> bool:
        return self._fight.side_of(fighter) in self._asked_to_hold

    def restart(self, sides: Set[int] | None = None) -> None:
        """These sides, or all, could not reach the fight."""
        sides = self._sides if sides is None else sides & self._sides
        if sides:
            self.clocks.allow_reconnecting(sides, self._uptime.now())
            self._restarted |= sides
            self._clocks_changed = True

    def after_command(self) -> bytes | None:
        """Follow a command that has been played, and return the clocks for its entry."""
        now = self._uptime.now()
        guarded(self._fight.mode, self.clocks.follow_prompts, now)
        return self.clocks.packed(self._held, self._uptime.process, now)

    def after_commit(self) -> Set[int]:
        """Start the new prompts' clocks. Returns the sides to prompt again, as `check` does."""
        self._uptime.checkpoints.pop(self._fight_id, None)
        return self._run(self._uptime.now())

    def check(self, last: Entry) -> Set[int]:
        """Apply, store and announce what has changed. Returns the sides to prompt again."""
        now, was_held, was_shown = self._uptime.now(), self._held, self._shown_held
        if self.presence.settles_at is not None and self.presence.settles_at <= now:
            self.presence.settles_at, self._presence_changed = None, True
        self._review_holds(now)
        restarted = self._run(now)
        # If nothing has run since a recovery, what is stored still stands.
        if self._held != was_held or (self._clocks_changed and self._held != self._sides):
            packed = self.clocks.packed(self._held, self._uptime.process, now)
            self._uptime.checkpoints[self._fight_id] = Checkpoint(self._fight_id, last, packed)
        if self._presence_changed:
            self.announce_presence()
        if self._clocks_changed or self._shown_held != was_shown:
            self._node.bus.publish(self._fight_id, ClocksRead(self.reading(), reminder=False))
        self._clocks_changed = self._presence_changed = False
        return restarted

    def reading(self) -> ClockReading | None:
        return self.clocks.reading(self._shown_held, self._uptime.now())

    def waiting(self) -> list[TimeLeft]:
        """Every open prompt, even if the mode hides its clocks or an autopilot will answer it."""
        return self.clocks.time_left(self._held, self._uptime.now())

    def announce_presence(self) -> None:
        self._node.bus.publish(self._fight_id, self.presence.attendance(self._fight.setup))

    def remind(self) -> None:
        self.announce_presence()
        self._node.bus.publish(self._fight_id, ClocksRead(self.reading(), reminder=True))

    def stop(self) -> None:
        self._alarm.cancel()

    def _review_holds(self, now: float) -> None:
        presence = self.presence
        self._held = self._shown_held = self._asked_to_hold
        self._review_at = presence.settles_at or math.inf
        if presence.empty_since is not None:
            turns = UNATTENDED_TURNS * self.clocks.clock.turn_seconds
            until = presence.empty_since + min(turns, MAX_UNATTENDED_SECONDS)
            if now < until:
                self._held, self._review_at = self._sides, min(until, self._review_at)
                # Every fight begins with this hold, which is no news while its players arrive.
                if presence.settles_at is None:
                    self._shown_held = self._sides

    def _run(self, now: float) -> Set[int]:
        due = min(self.clocks.run(self._held, now), self._review_at)
        # While the uptime stands still no time comes nearer, and a `restart` follows that.
        if due < math.inf and self._uptime.can_serve():
            self._alarm.set(self._node.runtime.now() + due - now)
        if self._offline_turns.on:
            self._offline_turns.review(self._fight_id, self._fight, self.clocks, self.presence)
        restarted, self._restarted = self._restarted, NO_SIDES
        return restarted
