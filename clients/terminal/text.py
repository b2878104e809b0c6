"""Helpers that build, fit and sanitize the text of pictures and log lines."""

import re
from collections.abc import Sequence

from rich.text import Text

from fracas.clients.results import team_of
from fracas.engine.scene import Scene, fighter_in

SIDE_COLOURS = ("bright_cyan", "bright_magenta", "bright_yellow", "bright_green", "bright_blue")

# Control codes, line breaks, lone surrogates, and the marks that reverse what follows them.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """Replace each character that a terminal would treat as a command, keeping the length."""
    return _UNSAFE.sub("\ufffd", text)


def harmless_line(line: Text) -> Text:
    safe = line.copy()
    safe.plain = harmless(line.plain)
    return safe


def side_colour(side: int | None) -> str:
    return "" if side is None else SIDE_COLOURS[side % len(SIDE_COLOURS)]


def side_name(scene: Scene, side: int) -> Text:
    colour = side_colour(team_of(scene.sides, side))
    return Text.assemble((scene.sides[side]["name"], f"bold {colour}"))


def side_names(scene: Scene, sides: Sequence[int]) -> Text:
    """As in "Ada, Bo and Cy"."""
    *others, last = (side_name(scene, side) for side in sides)
    return Text.assemble(Text(", ").join(others), " and ", last) if others else last


def fighter_name(scene: Scene, fighter: str) -> Text:
    """With its owner's name, if another fighter is called the same."""
    sheet = fighter_in(scene.state, fighter)
    name, side = sheet["name"], sheet["side"]
    if sum(other["name"] == name for other in scene.state["fighters"]) > 1:
        name = f"{scene.sides[side]['name']}'s {name}"
    return Text.assemble((name, side_colour(side)))


def fitted(text: Text | str, width: int) -> Text:
    """Cut or padded to exactly `width` cells."""
    cell = Text.assemble(text)
    cell.truncate(width, overflow="ellipsis", pad=True)
    return cell


def life_bar(life: int, most: int, width: int) -> Text:
    """It is empty only when nothing is left, and full only when nothing is lost."""
    share = life / most if most > 0 else 0
    filled = 0 if share <= 0 else width if share >= 1 else max(1, int(share * width))
    colour = "green" if share > 0.5 else "yellow" if share > 0.25 else "red"
    return Text.assemble(("█" * filled, colour), ("░" * (width - filled), "bright_black"))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def ordinal(place: int) -> str:
    ending = "th" if 11 <= place % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place}{ending}"
