"""What a swarm counts. Tallies add up, over time and across processes."""

import math
from collections import Counter
from dataclasses import dataclass, field, fields

_BUCKETS_PER_E = 100  # A bucket is 1% wider than the one before.
_SHORTEST = 1e-6


class Durations(Counter[int]):
    """A histogram, whose size does not grow with the length of the run."""

    def record(self, seconds: float, interval: float = 0) -> None:
        """With an `interval`, also record the turns that this wait kept from being played.

        A client that waits sends nothing, so a stall would otherwise count as a single slow turn.
        """
        while True:
            self[math.ceil(math.log(max(seconds, _SHORTEST)) * _BUCKETS_PER_E)] += 1
            seconds -= interval
            if not 0 < interval <= seconds:
                return

    def percentile_ms(self, percent: float) -> float | None:
        rank = self.total() * percent / 100
        for bucket in sorted(self):
            rank -= self[bucket]
            if rank <= 0:
                return round(math.exp(bucket / _BUCKETS_PER_E) * 1000, 3)
        return None


@dataclass
class Tally:
    """The fields from `gaps` on count from the first connection; the rest only while measuring."""

    turns: int = 0
    fights_played: int = 0
    player_events: int = 0
    spectator_events: int = 0
    latency: Durations = field(default_factory=Durations)
    loop_lag: Durations = field(default_factory=Durations)
    cpu_seconds: float = 0
    gaps: int = 0
    resumes: int = 0
    restarts: int = 0
    errors: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        for name in (each.name for each in fields(self)):
            total = getattr(self, name)
            total += getattr(other, name)
            setattr(self, name, total)

    def faults_only(self) -> "Tally":
        return Tally(
            gaps=self.gaps, resumes=self.resumes, restarts=self.restarts, errors=self.errors
        )
