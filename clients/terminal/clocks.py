"""Clocks and presence in words."""

import math

from rich.text import Text

from fracas.clients import Clock, LiveFight
from fracas.clients.terminal.text import side_name


def duration(ms: float) -> str:
    """Seconds, or the two largest units, as in "2 d 23 h"."""
    seconds = math.ceil(ms / 1000)
    if seconds < 600:
        return f"{seconds} s"
    days, hours, minutes = seconds // 86_400, seconds // 3600 % 24, seconds // 60 % 60
    parts = [(days, "d"), (hours, "h")] if days else [(hours, "h"), (minutes, "min")]
    return " ".join(f"{count} {unit}" for count, unit in parts if count)


def clock_in_words(clock: Clock) -> str:
    parts = [f"{duration(clock.turn_seconds * 1000)} a turn"]
    if clock.bank_seconds:
        parts.append(f"{duration(clock.bank_seconds * 1000)} bank")
    if clock.increment_seconds:
        parts.append(f"+{duration(clock.increment_seconds * 1000)}")
    return ", ".join(parts)


def status_line(fight: LiveFight) -> Text:
    """Who is on the clock or offline, and the others' banks. A player's own prompt has its time."""
    parts, waiting = [], {one.side: one for one in fight.clocks}
    for side, seat in enumerate(fight.scene.sides):
        notes = ["offline"] if side in fight.offline else []
        if time := waiting.get(side):
            if side != fight.side:
                notes.append(f"{duration(time.ms_left)} {'stopped' if time.held else 'left'}")
        elif fight.banks_ms and not seat["bot"]:
            notes.append(f"bank {duration(fight.banks_ms[side])}")
        if notes:
            parts.append(Text.assemble(side_name(fight.scene, side), ": ", ", ".join(notes)))
    return Text(" · ").join(parts)
