"""What a swarm is asked to do."""

from typing import Any, Literal

from msgspec import Struct, structs


class Plan(Struct, frozen=True, kw_only=True):
    """Clients arrive over `ramp_seconds`; then `seconds` are measured."""

    url: str
    mode: str
    loadout: Any
    level: int | None
    versus: Literal["players", "bots"]
    bots: int
    spectators: int
    seconds: float
    ramp_seconds: float
    think_seconds: float
    drop_share: float
    expect_restarts: bool

    def split(self, parts: int) -> list["Plan"]:
        return [
            structs.replace(
                self,
                bots=len(range(part, self.bots, parts)),
                spectators=len(range(part, self.spectators, parts)),
            )
            for part in range(parts)
        ]
