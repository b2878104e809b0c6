"""What is wrong with some content, collected so that it can all be reported at once."""

import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from fracas.engine.errors import ContentWarning, FracasError

MAX_LINES = 100
MAX_EXAMPLES = 5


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
        """Warn of the notes, and raise the problems, one cause a line."""
        for note in _grouped(self.notes):
            warnings.warn(note, ContentWarning, stacklevel=1)
        if lines := list(_grouped(self.problems)):
            count = [f"{len(lines)} problems:"] if len(lines) > 1 else []
            rest = [f"and {len(lines) - MAX_LINES} more"] if len(lines) > MAX_LINES else []
            raise FracasError("\n".join([*count, *lines[:MAX_LINES], *rest]))


def _grouped(findings: Iterable[Finding]) -> Iterator[str]:
    """A line for each cause, however many rows have it.

    Causes of one column that differ only in their values are one kind, of which a few are shown.
    """
    kinds: dict[Finding, dict[str, list[Finding]]] = {}
    for finding in dict.fromkeys(findings):
        file, place, cause = finding
        column, is_in_a_row = re.subn(r"^row \d+", "", place)
        kind = Finding(file, column, re.sub(r"['\"].*['\"]|\d+", "", cause))
        kinds.setdefault(kind if is_in_a_row else finding, {}).setdefault(cause, []).append(finding)
    for kind, causes in kinds.items():
        groups = list(causes.values())
        for group in groups[:MAX_EXAMPLES]:
            yield f"{group[0]} (in {_rows(group)})" if group[1:] else str(group[0])
        if rest := [finding for group in groups[MAX_EXAMPLES:] for finding in group]:
            yield f"{kind.file}{kind.place}: the same with other values, in {_rows(rest)}"


def _rows(findings: list[Finding]) -> str:
    numbers = [row[1] for each in findings if (row := re.match(r"row (\d+)", each.place))]
    listed = ", ".join(numbers[:MAX_EXAMPLES]) + (", …" if numbers[MAX_EXAMPLES:] else "")
    return f"{len(numbers)} rows: {listed}" if numbers[1:] else f"row {listed}"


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
