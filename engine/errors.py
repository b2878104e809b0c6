"""Mistakes that are the user's to mend. Any other exception is a bug in Fracas or in a mode."""

from collections.abc import Iterable
from difflib import get_close_matches


class FracasError(Exception):
    """A mistake whose message names its cause, fit to be shown as it is."""


class IllegalAction(FracasError):
    """The rules refuse this action now. Nothing has changed."""


class BadLoadout(FracasError):
    """A player may not field this."""


class ContentWarning(UserWarning):
    """Something among the content files was left unread."""


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is no `what`, and offer the nearest valid name or else the first few."""
    by_folded = {option.casefold(): option for option in known}
    shown = name[:40]
    if nearest := get_close_matches(shown.casefold(), by_folded, n=1, cutoff=0.65):
        return f"unknown {what} {shown!r}: did you mean {by_folded[nearest[0]]!r}?"
    options = list(by_folded.values())
    more = ", …" if len(options) > 8 else ""
    return f"unknown {what} {shown!r}: choose from {', '.join(options[:8])}{more}"
