"""Players' names as a reader sees them: which look alike, and which pass for the server's own."""

import re
import unicodedata
from collections.abc import Sequence

from fracas.engine.bot_names import PARTS

ERASED_NAME = "Erased player"

# Default-ignorable characters, noncharacters, and the blanks of Braille and hieroglyphs.
_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u2800\u3164\ufdd0-\ufdef\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffc"
    "\U00013430-\U00013442\U0001bca0-\U0001bca3\U0001d159\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
    + "".join(chr(plane << 16 | last) for plane in range(17) for last in (0xFFFE, 0xFFFF))
    + "]"
)
# Cyrillic and Greek letters, and a few others, that are drawn like Latin ones in some case.
_LOOKALIKES = str.maketrans(
    "\u0430\u0432\u0435\u043a\u043c\u043d\u043e\u0440\u0441\u0442\u0443\u0445\u0455\u0456\u0458"
    "\u04cf\u0501\u03b1\u03b2\u03b5\u03b9\u03ba\u03bf\u03c1\u03c4\u03c5\u03c7i|",
    "abekmhopctyxsljldabelkoptyxll",
)


def without_invisibles(name: str) -> str:
    return _INVISIBLE.sub("", name)


def likeness(name: str) -> str:
    """It is the same for names that differ only in case, spacing or what cannot be seen."""
    plain = unicodedata.normalize("NFKD", without_invisibles(name)).casefold()
    return "".join(plain.translate(_LOOKALIKES).split())


def _letters(name: str) -> str:
    return "".join(filter(str.isalpha, likeness(name)))


_RESERVED = {_letters(name) for name in (ERASED_NAME, *(f"{part}bot" for part in PARTS))}


def is_reserved(name: str) -> bool:
    """Whether a name passes for a bot's or an erased player's."""
    return _letters(name) in _RESERVED


def told_apart(names: Sequence[str]) -> list[str]:
    """The names, with a number after each that looks like an earlier one."""
    given: set[str] = set()
    wanted, distinct = set(map(likeness, names)), []
    for name in names:
        shown, number = name, 1
        while likeness(shown) in (wanted | given if number > 1 else given):
            number += 1
            shown = f"{name} ({number})"
        given.add(likeness(shown))
        distinct.append(shown)
    return distinct
