"""How a setting is declared, and the settings that actors read.

A setting is one annotated field, here or in the `settings.py` of `net` or `server`. That field is
also a flag of `fracas serve`, a `FRACAS_` variable and a keyword of `serve()`. Every command
imports these three files, so they import none of the server's libraries.
"""

from dataclasses import dataclass
from typing import Annotated

DAY = 86_400


@dataclass(frozen=True)
class Flag:
    """A setting's line in `--help`, and its inclusive bounds."""

    help: str
    min: float | None = None
    max: float | None = None
    metavar: str | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class Timing:
    HEADING = "Fights"

    turn_seconds: Annotated[float, Flag("The time for a turn.", 0.01, 7 * DAY)] = 30
    pace_ms: Annotated[int, Flag("The pause before an autopilot acts.", 0, DAY * 1000)] = 500
    lobby_seconds: Annotated[float, Flag("A lobby's countdown.", 0, DAY)] = 20
    bot_fill_seconds: Annotated[
        float | None, Flag("Fill a fight with bots after this wait.", 0, DAY)
    ] = None
    room_grace_seconds: Annotated[
        float, Flag("Keep a dropped player's seat in a room this long.", 0, DAY)
    ] = 1800
    park_minutes: Annotated[
        float, Flag("Abort a fight that has waited this long for its rules.", 0, 525_600)
    ] = 15
    spectator_delay_seconds: Annotated[
        float, Flag("Show spectators fights this late.", 0, 3600)
    ] = 0
    spectator_batch_ms: Annotated[
        int, Flag("The least time between writes to spectators.", 0, 10_000)
    ] = 50
    max_sleeping_fights: Annotated[
        int, Flag("Fights that wait on a long clock outside memory.", 0)
    ] = 200_000
    max_fight_entries: Annotated[int, Flag("Abort a fight with more commands.", 1)] = 100_000
    # Even if it does not compress, the replay then fits the largest message that the SDKs take.
    max_fight_bytes: Annotated[int, Flag("Abort a fight with a larger journal.", 1)] = 40 * 2**20
