"""What is wrong with some content, collected so that it can all be reported at once."""

import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from fracas.engine.errors import ContentWarning, FracasError


class Finding(NamedTuple):
    file: Path
    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.file}{', ' if self.place else ''}{self.place}: {self.cause}"


@dataclass
class Findings:
    """A problem makes the content unfit. A note tells of something that was left unread."""

    problems: list[Finding] = field(default_factory=list)
    notes: list[Finding] = field(default_factory=list)

    def problem(self, file: Path, cause: str, place: str = "") -> None:
        self.problems.append(Finding(file, place, cause))

    def note(self, file: Path, cause: str, place: str = "") -> None:
        self.notes.append(Finding(file, place, cause))

    def raise_problems(self) -> None:
        """Warn of the notes, and raise the problems, one a line."""
        for note in self.notes:
            warnings.warn(str(note), ContentWarning, stacklevel=1)
        if self.problems:
            count = [f"{len(self.problems)} problems:"] if len(self.problems) > 1 else []
            raise FracasError("\n".join([*count, *map(str, self.problems)]))


class UnreadableError(Exception):
    """A file of which nothing more can be read."""

    def __init__(self, cause: str, place: str = "") -> None:
        self.cause = cause
        self.place = place


def quoted(value: object) -> str:
    """A user's value, short enough for a message."""
    if isinstance(value, str):
        return repr(value if len(value) <= 50 else f"{value[:50]}…")
    if isinstance(value, list):
        return f"a list of {len(value)}"
    return "a group of settings" if isinstance(value, dict) else str(value).lower()[:50]
