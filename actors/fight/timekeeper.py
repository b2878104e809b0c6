"""When a fight's clocks run, and who is told so.

| a clock is held                  | until                                                  |
|----------------------------------|--------------------------------------------------------|
| while no player is connected     | one is, or for four turns' time, two minutes at most   |
| for the sides given to `hold`    | the next `hold` leaves them out                        |
| from a `restart`, as in a stall  | the arena is idle again                                |
| while the uptime stands still    | the process runs and can serve again                   |

The last three are the server's fault, so they leave time to reconnect and send the prompts again.

A fight may sleep once no player is connected and every open prompt waits on a long clock. A hold
that viewers have been shown keeps it awake, because they must also be shown its end.
"""

import math
from collections.abc import Collection, Set
from typing import Any

from fracas.actors.fight.clocks import RECONNECT_SECONDS, Clocks
from fracas.actors.fight.offline_turns import OfflineTurns
from fracas.actors.fight.presence import Presence
from fracas.actors.fight.sleepers import Sleeper, Timekeeping
from fracas.actors.messages import ClocksRead
from fracas.actors.node import Node
from fracas.actors.runtime import Actor, Alarm
from fracas.actors.uptime import Uptime
from fracas.engine.clock import ClockReading, TimeLeft
from fracas.engine.fight import PLAYER, Fight
from fracas.engine.guard import guarded
from fracas.store.clocks import Checkpoint, SavedClocks, unpack_clocks
from fracas.store.records import Entry, pack

UNATTENDED_TURNS = 4
MAX_UNATTENDED_SECONDS = 120
LONG_CLOCK_SECONDS = 300
# Waking costs a replay, so one request keeps a fight awake for those that may follow.
LINGER_SECONDS = 10
# Players who are connected when a fight opens are watching it by then.
OPENING_SECONDS = 1
# A fight must be awake for the end of its clock, which an outage may lengthen.
WAKE_AHEAD_SECONDS = RECONNECT_SECONDS + 3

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
        self._awake_until = uptime.now() + OPENING_SECONDS
        self._clocks_changed = self._presence_changed = False

    def begin(self, fight: Fight) -> None:
        self._fight, self._sides = fight, frozenset(range(len(fight.setup.seats)))
        self.clocks = Clocks(fight, self._node.timing.turn_seconds)
        now = self._uptime.now()
        self.presence.expect_arrivals(now)
        self._review_holds(now)

    def resume(self, fight: Fight, saved: SavedClocks | None, sleeper: Sleeper | None) -> None:
        self.begin(fight)
        now, presence = self._uptime.now(), self.presence
        guarded(fight.mode, self.clocks.follow_prompts, now)
        if sleeper:
            kept = Timekeeping.unpack(sleeper.timekeeping)
            saved, self.clocks.unused = kept.clocks.at(round(now * 1000)), kept.unused
            presence.settles_at = None
            if not presence.nodes:  # No player has come since.
                presence.empty_since = kept.empty_since
        if saved:
            self.clocks.restore(saved)
        self.restart()
        # Feeds answer an attendance that lacks their players.
        self._presence_changed = True

    def report(self, node: str, players: Collection[str]) -> bool:
        changed = self.presence.report(node, players, self._uptime.now())
        if changed:
            self._presence_changed = True
            self.stay_awake(LINGER_SECONDS)
        return changed

    def stay_awake(self, seconds: float) -> None:
        self._awake_until = self._uptime.now() + seconds

    def wants_sleep(self) -> bool:
        now = self._uptime.now()
        return self._awake_until <= now and self._waits_long(now)

    def fall_asleep(self, last: Entry) -> Sleeper:
        """Start the clocks as of the end of any hold, so that nothing need happen then."""
        now, presence, clocks = self._uptime.now(), self.presence, self.clocks
        start = max(now, self._unattended_until())
        clocks.run(self._sides, now)
        deadline = clocks.run(NO_SIDES, start)
        packed = clocks.packed(NO_SIDES, self._uptime.process, start)
        assert packed
        self._uptime.checkpoints[self._fight_id] = Checkpoint(self._fight_id, last, packed)
        if start > now:
            self._node.bus.publish(self._fight_id, ClocksRead(self.reading(now), reminder=False))
        if self._offline_turns.on and presence.settles_at is not None:
            wait, presence.settles_at = max(0, presence.settles_at - now), None
            self._offline_turns.review(self._fight_id, self._fight, clocks, presence, wait)
        kept = Timekeeping(unpack_clocks(packed), clocks.unused, presence.empty_since)
        return Sleeper(deadline - WAKE_AHEAD_SECONDS, self._fight_id, pack(kept))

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

    def after_commit(self, now: float) -> Set[int]:
        """Start the new prompts' clocks. Returns the sides to prompt again, as `check` does."""
        self._uptime.checkpoints.pop(self._fight_id, None)
        return self._run(now)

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
            self._node.bus.publish(self._fight_id, ClocksRead(self.reading(now), reminder=False))
        self._clocks_changed = self._presence_changed = False
        return restarted

    def reading(self, now: float) -> ClockReading | None:
        return self.clocks.reading(self._shown_held, now)

    def waiting(self) -> list[TimeLeft]:
        """Every open prompt, even if the mode hides its clocks or an autopilot will answer it."""
        return self.clocks.time_left(self._held, self._uptime.now())

    def announce_presence(self) -> None:
        self._node.bus.publish(self._fight_id, self.presence.attendance(self._fight.setup))

    def remind(self, now: float) -> None:
        self.announce_presence()
        self._node.bus.publish(self._fight_id, ClocksRead(self.reading(now), reminder=True))

    def stop(self) -> None:
        self._alarm.cancel()

    def _review_holds(self, now: float) -> None:
        presence = self.presence
        self._held = self._shown_held = self._asked_to_hold
        self._review_at = presence.settles_at or math.inf
        if now < (until := self._unattended_until()):
            self._held, self._review_at = self._sides, min(until, self._review_at)
            # Every fight begins with this hold, which is no news while its players arrive.
            if presence.settles_at is None:
                self._shown_held = self._sides

    def _unattended_until(self) -> float:
        if self.presence.empty_since is None:
            return -math.inf
        turns = UNATTENDED_TURNS * self.clocks.clock.turn_seconds
        return self.presence.empty_since + min(turns, MAX_UNATTENDED_SECONDS)

    def _waits_long(self, now: float) -> bool:
        fight = self._fight
        return not (self.presence.online or self._shown_held or self._asked_to_hold) and all(
            one.left_at(now) >= LONG_CLOCK_SECONDS
            and fight.control[one.side] is PLAYER
            and fighter not in fight.orders
            for fighter, one in self.clocks.countdowns.items()
        )

    def _run(self, now: float) -> Set[int]:
        due = self.clocks.run(self._held, now)
        if self._review_at < due:
            due = self._review_at
        if not self.presence.online and self._waits_long(now):
            due = min(due, self._awake_until)
        # While the uptime stands still no time comes nearer, and a `restart` follows that.
        if due < math.inf and self._uptime.can_serve():
            self._alarm.set(self._node.runtime.now() + due - now)
        if self._offline_turns.on:
            self._offline_turns.review(self._fight_id, self._fight, self.clocks, self.presence)
        restarted, self._restarted = self._restarted, NO_SIDES
        return restarted
