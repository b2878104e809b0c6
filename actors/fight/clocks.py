"""How much time each open prompt and each side's bank has left. Times are uptimes, in seconds."""

import math
from collections.abc import Container
from dataclasses import dataclass

from fracas.engine.clock import MAX_BANK_SECONDS, Clock, ClockReading, TimeLeft
from fracas.engine.fight import PLAYER, Fight
from fracas.store.clocks import SavedClocks
from fracas.store.records import pack

# The SDKs wait up to 5 seconds between attempts to connect, and the player then has to act.
RECONNECT_SECONDS = 7


@dataclass(slots=True)
class Countdown:
    """One prompt's time. It had `left` at the time `since`, which is None while it is stopped.

    `own_seconds` is what `Game.seconds` gave it, in place of the turn's time and the bank.
    """

    prompt: int
    side: int
    mid_turn: bool
    own_seconds: float | None
    left: float
    since: float | None = None

    def left_at(self, now: float) -> float:
        if self.since is None:
            return self.left
        left = self.left - (now - self.since)
        return left if left > 0 else 0.0


class Clocks:
    __slots__ = ("_banks", "_fight", "clock", "countdowns", "unused")

    def __init__(self, fight: Fight, default_seconds: float) -> None:
        self.clock = clock = fight.setup.clock or Clock(default_seconds)
        self.countdowns: dict[str, Countdown] = {}
        self._fight = fight
        self._banks: list[float] | None = None
        if clock.bank_seconds or clock.increment_seconds:
            self._banks = [clock.bank_seconds or 0.0] * len(fight.setup.seats)
        # What is left of each fighter's turn between two of its actions, the bank aside.
        self.unused: dict[str, float] = {}

    def follow_prompts(self, now: float) -> None:
        """Charge the prompts that have closed. Those that have opened wait for `run`.

        This calls the mode, and so must be `guarded`.
        """
        prompts, banks, still_open = self._fight.prompts, self._banks, {}
        for fighter, countdown in self.countdowns.items():
            if prompts.get(fighter) == countdown.prompt:
                still_open[fighter] = countdown
            elif countdown.own_seconds is None:
                left = countdown.left_at(now)
                if banks:
                    bank = banks[countdown.side]
                    # Not a subtraction, so that fighters who choose at once spend it only once.
                    banks[countdown.side] = min(bank, left)
                    left = max(0.0, left - bank)
                self.unused[fighter] = left
        for fighter, prompt in prompts.items():
            if fighter not in still_open:
                still_open[fighter] = self._new_countdown(fighter, prompt)
        self.countdowns = still_open

    def run(self, held: Container[int], now: float) -> float:
        """Stop the clocks of the `held` sides and run the rest. Returns the next deadline."""
        deadline = math.inf
        for countdown in self.countdowns.values():
            left = countdown.left = countdown.left_at(now)
            if countdown.side in held:
                countdown.since = None
            else:
                countdown.since = now
                if left and now + left < deadline:
                    deadline = now + left
        return deadline

    def allow_reconnecting(self, sides: Container[int], now: float) -> None:
        """Stop these sides' clocks until `run`, with enough on them to come back and act."""
        for countdown in self.countdowns.values():
            if countdown.side in sides:
                least = min(RECONNECT_SECONDS, countdown.own_seconds or self.clock.turn_seconds)
                countdown.left, countdown.since = max(countdown.left_at(now), least), None

    def time_left(self, held: Container[int], now: float) -> list[TimeLeft]:
        return [
            TimeLeft(fighter, one.side, round(one.left_at(now) * 1000), one.side in held)
            for fighter, one in self.countdowns.items()
        ]

    def reading(self, held: Container[int], now: float) -> ClockReading | None:
        """What viewers may see."""
        fight = self._fight
        if not fight.mode.show_clocks:
            return None
        waiting = []
        for fighter, one in self.countdowns.items():
            if fight.control[one.side] is PLAYER:
                ms_left = round(one.left_at(now) * 1000)
                waiting.append(TimeLeft(fighter, one.side, ms_left, one.side in held))
        return ClockReading(waiting, self._banks_ms())

    def packed(self, held: Container[int], process: int, now: float) -> bytes | None:
        seats, waiting = self._fight.setup.seats, {}
        for fighter, one in self.countdowns.items():
            if not seats[one.side].bot:
                waiting[fighter] = round(one.left_at(now) * 1000), one.side not in held
        if not (waiting or self._banks):
            return None
        return pack(SavedClocks(process, round(now * 1000), waiting, self._banks_ms()))

    def restore(self, saved: SavedClocks) -> None:
        if saved.banks_ms:
            self._banks = [bank_ms / 1000 for bank_ms in saved.banks_ms]
        for fighter, countdown in self.countdowns.items():
            if fighter in saved.waiting:
                countdown.left = saved.waiting[fighter][0] / 1000

    def _new_countdown(self, fighter: str, prompt: int) -> Countdown:
        fight, clock, banks = self._fight, self.clock, self._banks
        side, own_seconds = fight.side_of(fighter), fight.seconds(fighter)
        assert side is not None, "the game waits for scenery"
        if not (mid_turn := fight.mid_turn(fighter)):
            self.unused.pop(fighter, None)
        if own_seconds is not None:
            return Countdown(prompt, side, mid_turn, own_seconds, own_seconds)
        left = self.unused.get(fighter, clock.turn_seconds)
        if banks:
            if clock.increment_seconds and not mid_turn and fighter in fight.acted_at:
                banks[side] = min(banks[side] + clock.increment_seconds, MAX_BANK_SECONDS)
            left += banks[side]
        return Countdown(prompt, side, mid_turn, None, left)

    def _banks_ms(self) -> list[int] | None:
        return [round(bank * 1000) for bank in self._banks] if self._banks else None
